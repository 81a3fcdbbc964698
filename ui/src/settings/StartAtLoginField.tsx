import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call, can } from "../backend/ipc";
import { Switch } from "../components/inputs";
import { t } from "../locales";
import { Row } from "../components/fields";

export function StartAtLoginField(): ReactNode {
  return can("settings_start_at_login") && <Field />;
}

function Field(): ReactNode {
  const on = useQuery({ queryKey: ["settings", "login"], queryFn: () => call("settings_starts_at_login") });
  const change = useMutation({
    mutationFn: (on: boolean) => call("settings_start_at_login", { on }),
    onSettled: () => on.refetch(),
  });
  return (
    <Row label={t("settings.login")} hint={t("settings.login.hint")} error={change.error ?? undefined}>
      <Switch label={t("settings.login")} checked={on.data === true} onChange={change.mutate} />
    </Row>
  );
}
