import type { ReactNode } from "react";
import { can } from "../../backend/ipc";
import type { Readiness } from "../../backend/types/research/Readiness";
import { Input, Segmented, Switch } from "../../components/inputs";
import { t } from "../../locales";
import { Group, Row } from "../../components/fields";
import { useSettings } from "../../state/status";
import { PHASES } from "../words";
import { budgetDigits, type Request } from "./request";

interface MoreOptionsProps {
  request: Request;
  readiness: Readiness;
  badDay: boolean;
  onChange: (changes: Partial<Request>) => void;
}

export function MoreOptions({ request, readiness, badDay, onChange }: MoreOptionsProps): ReactNode {
  const defaults = useSettings().settings.research;
  const isLocal = can("research_start");
  const text = (
    label: string,
    placeholder: string,
    value: string,
    set: (text: string) => Partial<Request>,
    hint?: ReactNode,
  ): ReactNode => (
    <Row key={label} label={label} hint={hint}>
      <Input
        className="w-44 wide:w-60"
        aria-label={label}
        placeholder={placeholder}
        value={value}
        onChange={(event) => onChange(set(event.target.value))}
      />
    </Row>
  );
  const dayError = badDay && (
    <span role="alert" className="text-danger">
      {t("form.since.invalid")}
    </span>
  );
  return (
    <>
      <Group>
        {isLocal && (
          <Row label={t("form.engine")}>
            <Segmented
              label={t("form.engine")}
              value={request.engine ?? readiness.engine}
              options={(["direct", "hermes"] as const).map((value) => ({ value, label: t(`form.engine.${value}`) }))}
              onChange={(engine) => onChange({ engine: engine === readiness.engine ? null : engine })}
            />
          </Row>
        )}
        <Row label={t("form.review_plan")} hint={t("form.review_plan.hint")}>
          <Switch
            label={t("form.review_plan")}
            checked={request.reviewPlan ?? defaults.review_plan}
            onChange={(on) => onChange({ reviewPlan: on === defaults.review_plan ? null : on })}
          />
        </Row>
        {text(
          t("form.language"),
          defaults.language || t("form.language.placeholder"),
          request.language,
          (language) => ({ language }),
        )}
        {text(t("form.budget"), String(defaults.token_budget || t("form.budget.none")), request.budget, (typed) => ({
          budget: budgetDigits(typed),
        }))}
      </Group>
      <Group title={t("form.filters")}>
        {text(
          t("form.since"),
          t("form.since.placeholder"),
          request.since,
          (since) => ({ since: since.trim() }),
          dayError,
        )}
        {text(t("form.include"), t("form.include.placeholder"), request.include, (include) => ({ include }))}
        {text(t("form.exclude"), t("form.exclude.placeholder"), request.exclude, (exclude) => ({ exclude }))}
        {isLocal && (
          <Row label={t("form.private")} hint={t("form.private.hint")}>
            <Switch
              label={t("form.private")}
              checked={request.allowPrivate}
              onChange={(allowPrivate) => onChange({ allowPrivate })}
            />
          </Row>
        )}
      </Group>
      {isLocal && (
        <Group title={t("form.models")}>
          {PHASES.map((phase) =>
            text(
              t(`research.phase.${phase}`),
              defaults[`${phase}_model`] || t("form.models.placeholder"),
              request.models[phase],
              (name) => ({ models: { ...request.models, [phase]: name.trim() } }),
            ),
          )}
        </Group>
      )}
    </>
  );
}
