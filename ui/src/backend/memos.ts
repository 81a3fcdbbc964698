/** Memos, and the capture field that both windows have. */
import { call, on } from "./ipc";
import type { ChangedMemo } from "./types/memos/ChangedMemo";
import type { Memo } from "./types/memos/Memo";
import type { MemoAnswer } from "./types/memos/MemoAnswer";
import type { MemoChange } from "./types/memos/MemoChange";
import type { MemoCounts } from "./types/memos/MemoCounts";
import type { MemoCursor } from "./types/memos/MemoCursor";
import type { MemoExportFormat } from "./types/memos/MemoExportFormat";
import type { MemoId } from "./types/memos/MemoId";
import type { MemoPage } from "./types/memos/MemoPage";
import type { MemosImported } from "./types/memos/MemosImported";
import type { MemoView } from "./types/memos/MemoView";
import type { NewMemo } from "./types/memos/NewMemo";
import type { Reading } from "./types/memos/Reading";
import type { UndoId } from "./types/memos/UndoId";

export const capture = {
  read: (text: string): Promise<Reading> => call("capture_read", { text }),
  save: (memo: NewMemo): Promise<Memo> => call("capture_save", { memo }),
  hide: (): Promise<void> => call("capture_hide"),
  onShown: (handler: () => void): Promise<() => void> => on("shown", handler),
};

export const memos = {
  page: (view: MemoView, after: MemoCursor | null): Promise<MemoPage> => call("memo_page", { view, after }),
  counts: (): Promise<MemoCounts> => call("memo_counts"),
  get: (id: MemoId): Promise<Memo> => call("memo_get", { id }),
  ask: (question: string): Promise<MemoAnswer> => call("memo_ask", { question }),
  change: (id: MemoId, change: MemoChange): Promise<ChangedMemo> => call("memo_change", { id, change }),
  undo: (change: UndoId): Promise<Memo> => call("memo_undo", { change }),
  resend: (id: MemoId): Promise<void> => call("memo_resend", { id }),
  emptyTrash: (): Promise<number> => call("memo_empty_trash"),
  import: (file: string): Promise<MemosImported> => call("memo_import", { file }),
  /** Resolves to the number of memos written. */
  export: (format: MemoExportFormat, file: string): Promise<number> => call("memo_export", { format, file }),
};
