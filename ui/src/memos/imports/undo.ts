import { call } from "../../backend/ipc";
import type { ImportId } from "../../backend/types/memos/ImportId";
import { t } from "../../locales";
import { toast } from "../../state/toast";

export async function undoImport(id: ImportId): Promise<void> {
  const { removed, kept } = await call("memo_undo_import", { id });
  toast(t(kept > 0 ? "memo_file.undone_some" : "memo_file.undone", { count: removed, kept }));
}
