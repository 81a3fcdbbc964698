import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call } from "../../backend/ipc";
import type { PastImport } from "../../backend/types/memos/PastImport";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { ErrorNote, Loaded } from "../../components/states";
import { t } from "../../locales";
import { formatDayAndTime } from "../../locales/format";
import { undoImport } from "./undo";

export function PastImports({ onClose }: { onClose: () => void }): ReactNode {
  const imports = useQuery({ queryKey: ["memo", "imports"], queryFn: () => call("memo_imports") });
  const undo = useMutation({ mutationFn: undoImport, onSuccess: onClose });
  const row = ({ id, file, at, imported, planned, untouched }: PastImport): ReactNode => (
    <li key={id} className="flex items-center gap-3 px-3 py-2">
      <div className="min-w-0 flex-1">
        <p className="truncate">{file}</p>
        <p className="text-xs text-muted">
          {formatDayAndTime(at)} ·{" "}
          {t(imported < planned ? "memo.imports.stopped" : "memo.imports.count", { count: imported, planned })}
        </p>
      </div>
      <Button
        variant="danger"
        disabled={undo.isPending}
        busy={undo.isPending && undo.variables === id}
        onClick={() => undo.mutate(id)}
      >
        {t("memo.imports.remove", { count: untouched })}
      </Button>
    </li>
  );
  return (
    <Dialog title={t("memo.imports.title")} onClose={onClose}>
      <Loaded query={imports}>
        {(all) => (
          <>
            <p className="text-muted">{t(all.length > 0 ? "memo.imports.hint" : "memo.imports.none")}</p>
            <ul className="divide-y rounded-lg border empty:hidden">{all.map(row)}</ul>
          </>
        )}
      </Loaded>
      <ErrorNote error={undo.error} />
    </Dialog>
  );
}
