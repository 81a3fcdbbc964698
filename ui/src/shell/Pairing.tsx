import { type ReactNode, useState } from "react";
import { pair } from "../backend/http";
import { Button } from "../components/Button";
import { Input } from "../components/inputs";
import { ErrorNote } from "../components/states";
import { hasCode, t } from "../locales";

/** Stands in for every screen in a browser that is not let in. `failure` says why. */
export function Pairing({ failure }: { failure: unknown }): ReactNode {
  const [code, setCode] = useState("");
  const [error, setError] = useState(hasCode(failure, "serve.not_paired") ? null : failure);
  const submit = (): void => {
    if (code.trim()) pair(code).then(() => location.reload(), setError);
  };
  return (
    <main className="flex h-full overflow-y-auto bg-surface">
      <div className="m-auto flex w-full max-w-96 flex-col gap-3 p-6">
        <img src="/icon.png" alt="" className="size-14" />
        <h1 className="text-lg font-semibold">{t("pairing.title")}</h1>
        <p className="text-muted">{t("pairing.how")}</p>
        <Input
          aria-label={t("pairing.code")}
          placeholder={t("pairing.code")}
          autoCapitalize="characters"
          value={code}
          onChange={(event) => setCode(event.target.value)}
          onEnter={submit}
        />
        <Button variant="primary" onClick={submit}>
          {t("pairing.pair")}
        </Button>
        <ErrorNote error={error} />
      </div>
    </main>
  );
}
