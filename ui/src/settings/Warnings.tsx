import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { ErrorNote, Note } from "../components/states";
import { errorText, t } from "../locales";
import { canSet, setSetting } from "../state/status";
import { attempt } from "../state/toast";

/** Names each stored setting that this version cannot use, and any background work that is failing. */
export function Warnings(): ReactNode {
  const { data, error } = useQuery({ queryKey: ["settings", "warnings"], queryFn: () => call("settings_warnings") });
  if (!data) return <ErrorNote error={error} />;
  return data.map((warning, index) => {
    const { key } = warning.params;
    const reset = typeof key === "string" && canSet(key) && (
      <Button onClick={() => attempt(() => setSetting(key, null))}>{t("data.use_default")}</Button>
    );
    return (
      <Note key={index} tone="warning" action={reset}>
        {errorText(warning)}
      </Note>
    );
  });
}
