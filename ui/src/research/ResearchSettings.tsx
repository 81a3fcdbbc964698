import type { ReactNode } from "react";
import { t } from "../locales";
import { call, can } from "../backend/ipc";
import { Button } from "../components/Button";
import { attempt, toast } from "../state/toast";
import { Group, Row, SelectField, SwitchField, TextField } from "../components/fields";
import { DEPTHS, PHASES } from "./words";

async function eraseDeleted(): Promise<void> {
  toast(t("research.erased", { count: await call("research_erase_deleted") }));
}

export default function ResearchSettings(): ReactNode {
  const engines = (["auto", "direct", "hermes"] as const).map((value) => ({ value, label: t(`form.engine.${value}`) }));
  const depths = DEPTHS.map((value) => ({ value, label: t(`form.depth.${value}`) }));
  return (
    <>
      <Group title={t("form.defaults")} hint={t("form.defaults.hint")}>
        <SelectField name="research.depth" label={t("form.depth")} options={depths} />
        <SelectField name="research.engine" label={t("form.engine")} hint={t("form.engine.hint")} options={engines} />
        <SwitchField name="research.review_plan" label={t("form.review_plan")} hint={t("form.review_plan.hint")} />
        <TextField name="research.language" label={t("form.language")} placeholder={t("form.language.placeholder")} />
        <TextField name="research.token_budget" label={t("form.budget")} hint={t("form.budget.hint")} />
      </Group>
      <Group>
        <SwitchField name="research.knowledge_base" label={t("form.knowledge")} hint={t("form.knowledge.hint")} />
        <SwitchField name="research.notify_feishu" label={t("form.feishu")} hint={t("form.feishu.hint")} />
        {can("research_erase_deleted") && (
          <Row label={t("form.trash")} hint={t("form.trash.hint")}>
            <Button onClick={() => void attempt(eraseDeleted)}>{t("form.trash.erase")}</Button>
          </Row>
        )}
      </Group>
      <Group title={t("form.models")} hint={t("form.models.hint")}>
        {PHASES.map((phase) => (
          <TextField
            key={phase}
            name={`research.${phase}_model`}
            label={t(`research.phase.${phase}`)}
            placeholder={t("form.models.placeholder")}
          />
        ))}
      </Group>
    </>
  );
}
