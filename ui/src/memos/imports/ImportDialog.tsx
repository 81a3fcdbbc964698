/** Shows what each row of a file would become, and imports it. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { call } from "../../backend/ipc";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { EncodingSelect } from "../../components/EncodingSelect";
import { ErrorNote, Loading } from "../../components/states";
import { hasCode, t } from "../../locales";
import { toast } from "../../state/toast";
import type { ChosenFile } from "../actions";
import { Preview } from "./Preview";
import { undoImport } from "./undo";

export function ImportDialog({ chosen, onClose }: { chosen: ChosenFile; onClose: () => void }): ReactNode {
  const [encoding, setEncoding] = useState<string | null>(null);
  const preview = useQuery({
    queryKey: ["import", useId(), encoding],
    queryFn: () =>
      "file" in chosen
        ? call("memo_import_preview", { ...chosen, encoding })
        : call("memo_upload_preview", { ...chosen, encoding }),
    gcTime: 0,
    retry: false,
  });
  const save = useMutation({
    mutationFn: () =>
      "file" in chosen ? call("memo_import", { ...chosen, encoding }) : call("memo_upload", { ...chosen, encoding }),
    onSuccess: ({ id, imported, skipped }) => {
      onClose();
      toast(t("memo_file.imported", { imported, skipped }), id === null ? undefined : () => undoImport(id));
    },
  });
  const [count, sample] = [preview.data?.imported, preview.data?.sample];
  const isInDoubt = encoding !== null || Boolean(sample) || hasCode(preview.error, "base.wrong_encoding");
  const footer = (
    <>
      <Button onClick={onClose}>{t("common.cancel")}</Button>
      <Button variant="primary" disabled={!count} busy={save.isPending} onClick={() => save.mutate()}>
        {count ? t("memo.import.count", { count }) : t(count === 0 ? "memo.import.nothing" : "memo.import.confirm")}
      </Button>
    </>
  );
  return (
    <Dialog wide title={t("memo.import.title")} onClose={onClose} footer={footer}>
      <ErrorNote error={preview.error ?? save.error} />
      {isInDoubt && (
        <div className="flex items-center justify-between gap-3">
          {t("memo.import.encoding")}
          <EncodingSelect value={encoding} onChange={setEncoding} />
        </div>
      )}
      {sample && (
        <pre
          aria-label={t("memo.import.sample")}
          className="line-clamp-4 rounded-md border px-3 py-1 font-sans wrap-anywhere whitespace-pre-wrap"
        >
          {sample}
        </pre>
      )}
      {preview.isPending && <Loading />}
      {preview.data && <Preview preview={preview.data} />}
    </Dialog>
  );
}
