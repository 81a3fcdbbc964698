/** Shows a file whose encoding is in doubt before it is imported, since an import cannot be undone. */
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { EncodingSelect } from "../components/EncodingSelect";
import { ErrorNote } from "../components/states";
import { errorText, t } from "../locales";
import { doubtfulFile, importFile } from "./actions";

export function ImportDialog({ file }: { file: string }): ReactNode {
  const [encoding, setEncoding] = useState<string | null>(null);
  const [error, setError] = useState<unknown>(null);
  const [importing, setImporting] = useState(false);
  const sample = useQuery({
    queryKey: ["import", file, encoding],
    queryFn: () => call("memo_import_sample", { file, encoding }),
    gcTime: 0,
    retry: false,
  });
  const close = (): void => doubtfulFile.set(null);
  const confirm = (): void => {
    setImporting(true);
    void importFile(file, encoding)
      .then(close, setError)
      .finally(() => setImporting(false));
  };
  const footer = (
    <>
      <Button onClick={close}>{t("common.cancel")}</Button>
      <Button variant="primary" disabled={!sample.data || importing} onClick={confirm}>
        {t("memo.import.confirm")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("memo.import.title")} onClose={close} footer={footer}>
      <p>{t("memo.import.encoding")}</p>
      <div className="flex items-center justify-between gap-3">
        {t("encoding.label")}
        <EncodingSelect
          value={encoding}
          onChange={(label) => {
            setEncoding(label);
            setError(null);
          }}
        />
      </div>
      {sample.data && (
        <pre
          aria-label={t("memo.import.sample")}
          className="max-h-48 overflow-y-auto rounded-md border p-3 font-sans wrap-anywhere whitespace-pre-wrap"
        >
          {sample.data.text}
        </pre>
      )}
      {sample.data?.guess && <p className="text-xs wrap-anywhere text-muted">{errorText(sample.data.guess)}</p>}
      <ErrorNote error={sample.error ?? error} />
    </Dialog>
  );
}
