/** The two rows that every service has: its proxy and its Test button. */
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, CircleX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import type { Check } from "../backend/types/services/Check";
import type { Service } from "../backend/types/services/Service";
import { Button } from "../components/Button";
import { Select } from "../components/inputs";
import { errorText, t } from "../locales";
import { formatDuration } from "../locales/format";
import { Row, TextField, useField } from "../components/fields";

export function ProxyField({ service }: { service: Service }): ReactNode {
  const name = `${service}.proxy` as const;
  const { value, error, save } = useField(name);
  const [choosing, setChoosing] = useState(false);
  const stored = value === "system" || value === "none" ? value : "manual";
  const choice = choosing ? "manual" : stored;
  return (
    <>
      <Row label={t("settings.proxy")} hint={t("settings.proxy.hint")} error={error}>
        <Select
          label={t("settings.proxy")}
          value={choice}
          options={(["system", "manual", "none"] as const).map((mode) => ({
            value: mode,
            label: t(`settings.proxy.${mode}`),
          }))}
          onChange={(mode) => {
            setChoosing(mode === "manual");
            if (mode !== "manual") void save(mode);
          }}
          className="w-44"
        />
      </Row>
      {choice === "manual" && (
        <TextField
          name={name}
          label={t("settings.proxy.address")}
          placeholder="socks5://127.0.0.1:1080"
          blank={stored !== "manual"}
        />
      )}
    </>
  );
}

function CheckResult({ check }: { check: Check }): ReactNode {
  const route = t(`route.${check.route.via}`, "address" in check.route ? { address: check.route.address } : {});
  return (
    <li className="flex gap-2 px-3 py-2.5 select-text">
      {check.error ? <CircleX className="mt-0.5 text-danger" /> : <CircleCheck className="mt-0.5 text-accent" />}
      <div className="min-w-0 wrap-anywhere">
        <p>
          {t(check.error ? "settings.test.failed" : "settings.test.works", { target: check.target })}
          <span className="text-muted">{` · ${route} · ${formatDuration(check.millis)}`}</span>
        </p>
        {check.error && <p>{errorText(check.error)}</p>}
        {check.notes.map((note) => (
          <p key={note} className="text-muted">
            {note}
          </p>
        ))}
      </div>
    </li>
  );
}

/** The result appears under a button that is often at the edge of the view. */
function reveal(results: HTMLElement | null): void {
  results?.scrollIntoView({ block: "nearest" });
}

/** Tries the service, and names the route taken and the cause of a failure. */
export function TestField({ service, hint }: { service: Service; hint?: string }): ReactNode {
  const test = useMutation({ mutationFn: () => call("settings_check", { service }) });
  const unset = test.data?.length === 0;
  return (
    <>
      <Row
        label={t("settings.connection")}
        hint={unset ? t("settings.test.unset") : hint}
        error={test.error ?? undefined}
      >
        <Button busy={test.isPending} onClick={() => test.mutate()}>
          {t("settings.test")}
        </Button>
      </Row>
      {test.data && !unset && (
        <ul ref={reveal} aria-live="polite" className="divide-y">
          {test.data.map((check) => (
            <CheckResult key={check.target} check={check} />
          ))}
        </ul>
      )}
    </>
  );
}
