import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { t } from "../locales";
import { Group, Row, SwitchField, TextField } from "../components/fields";
import { useSettings } from "../state/status";
import { RepositoryDialog } from "./repositories/RepositoryDialog";
import { RepositoryPicker } from "./repositories/RepositoryPicker";

export default function ReviewSettings(): ReactNode {
  const { model, review } = useSettings().settings;
  return (
    <>
      <Group title={t("pr.settings.model.group")} hint={t("pr.settings.sent")}>
        <TextField
          name="review.model"
          label={t("pr.settings.model")}
          hint={t("pr.settings.model.hint")}
          placeholder={model.name}
        />
        <TextField name="review.token_limit" label={t("pr.settings.limit")} hint={t("pr.settings.limit.hint")} />
      </Group>
      <Group title={t("tray.review")} hint={t("pr.settings.cover.hint")}>
        {(["mine", "requested", "repositories"] as const).map((section) => (
          <SwitchField key={section} name={`review.cover_${section}`} label={t(`pr.view.${section}`)} />
        ))}
        <SwitchField name="review.sweep" label={t("pr.settings.sweep")} hint={t("pr.settings.sweep.hint")} />
        {review.sweep && <TextField name="review.sweep_minutes" label={t("pr.settings.sweep_minutes")} />}
      </Group>
      <Group title={t("pr.view.all")}>
        <TextField
          name="review.refresh_minutes"
          label={t("pr.settings.refresh")}
          hint={t("pr.settings.refresh.hint")}
        />
        {review.refresh_minutes > 0 && <SwitchField name="review.notify_requests" label={t("pr.settings.notify")} />}
      </Group>
      <Repositories />
      <Group title={t("pr.settings.team")}>
        <SwitchField name="review.weekly_push" label={t("pr.settings.weekly")} hint={t("pr.settings.weekly.hint")} />
        <TextField name="review.trusted_logins" label={t("pr.settings.logins")} hint={t("pr.settings.logins.hint")} />
      </Group>
    </>
  );
}

function Repositories(): ReactNode {
  const { data, error } = useQuery({
    queryKey: ["review", "configured"],
    queryFn: () => call("review_configured_repositories"),
  });
  const [picking, setPicking] = useState(false);
  const [editing, setEditing] = useState<string | null>(null);
  return (
    <>
      <Group title={t("pr.view.repositories")}>
        {data?.map(({ name, watched, settings }) => (
          <Row
            key={name}
            label={name}
            hint={[
              watched && t("pr.repo.watched"),
              ...(["auto_post", "commit_status", "labels", "config"] as const).map(
                (key) => settings[key] && t(`pr.repo.${key}`),
              ),
            ]
              .filter(Boolean)
              .join(" · ")}
          >
            <Button onClick={() => setEditing(name)}>{t("common.edit")}</Button>
          </Row>
        ))}
        <Row label={t("pr.picker")} hint={t("pr.picker.hint")} error={error ?? undefined}>
          <Button onClick={() => setPicking(true)}>{t("common.choose")}</Button>
        </Row>
      </Group>
      {picking && <RepositoryPicker onClose={() => setPicking(false)} />}
      {editing && <RepositoryDialog repo={editing} onClose={() => setEditing(null)} />}
    </>
  );
}
