import { Download, MessageCircleQuestion, Plus, Upload } from "lucide-react";
import { chooseFile, chooseSavePath } from "../backend/dialogs";
import { call } from "../backend/ipc";
import type { MemoExportFormat } from "../backend/types/memos/MemoExportFormat";
import { toast } from "../state/toast";
import { hasCode, t } from "../locales";
import type { Action } from "../state/actions";
import { createStore } from "../state/createStore";
import { navigate } from "../state/route";

const EXTENSIONS: Record<MemoExportFormat, string> = { json: "json", markdown: "md", icalendar: "ics" };

/** A file that waits for the user to confirm its encoding. */
export const doubtfulFile = createStore<string | null>(null);

export async function importFile(file: string, encoding: string | null): Promise<void> {
  const { imported, skipped, notes = [] } = await call("memo_import", { file, encoding });
  toast([t("memo_file.imported", { imported, skipped }), ...notes].join(" "));
}

export async function importMemos(): Promise<void> {
  const file = await chooseFile();
  if (!file) return;
  const isInDoubt = await call("memo_import_sample", { file, encoding: null }).then(
    ({ guess }) => guess !== null,
    // Any other failure comes again from the import, which reports it.
    (error) => hasCode(error, "base.wrong_encoding"),
  );
  if (!isInDoubt) return importFile(file, null);
  doubtfulFile.set(file);
  navigate("memos");
}

async function exportMemos(format: MemoExportFormat): Promise<void> {
  const path = await chooseSavePath(`memos.${EXTENSIONS[format]}`);
  if (path) toast(t("memo_file.exported", { count: await call("memo_export", { format, file: path }), path }));
}

export function transferActions(): Action[] {
  return [
    { id: "memo.import", title: t("memo.import"), icon: Upload, run: importMemos },
    ...(Object.keys(EXTENSIONS) as MemoExportFormat[]).map((format) => ({
      id: `memo.export.${format}`,
      title: t(`memo.export.${format}`),
      icon: Download,
      run: () => exportMemos(format),
    })),
  ];
}

/** What the palette offers on every screen. This file is in the first bundle, so it imports little. */
export function memoActions(): Action[] {
  return [
    { id: "memo.new", title: t("tray.capture"), icon: Plus, keys: "mod+n", run: () => call("app_open_capture") },
    { id: "memo.ask", title: t("memo.search"), icon: MessageCircleQuestion, run: () => navigate("memos", "ask") },
    ...transferActions(),
  ];
}
