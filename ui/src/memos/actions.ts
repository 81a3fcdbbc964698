import { Download, MessageCircleQuestion, Plus, Undo2, Upload } from "lucide-react";
import { chooseFile, chooseSavePath } from "../backend/dialogs";
import { pickFiles, saveFile } from "../backend/files";
import { call, can } from "../backend/ipc";
import type { FileBytes } from "../backend/types/FileBytes";
import type { MemoExportFormat } from "../backend/types/memos/MemoExportFormat";
import { toast } from "../state/toast";
import { t } from "../locales";
import type { Action } from "../state/actions";
import { createStore } from "../state/createStore";
import { navigate } from "../state/route";

const EXTENSIONS: Record<MemoExportFormat, string> = { json: "json", markdown: "md", icalendar: "ics" };

/** A path on this computer, or the bytes that a device has. */
export type ChosenFile = { file: string } | { upload: FileBytes };

/** The file whose preview is open, or the list of past imports. */
export const importing = createStore<ChosenFile | "past" | null>(null);

function show(dialog: ChosenFile | "past"): void {
  importing.set(dialog);
  navigate("memos");
}

export async function importMemos(): Promise<void> {
  const chosen = can("memo_import") ? await chooseFile() : (await pickFiles())[0];
  if (chosen) show(typeof chosen === "string" ? { file: chosen } : { upload: chosen });
}

async function exportMemos(format: MemoExportFormat): Promise<void> {
  if (!can("memo_export")) {
    const { content, count } = await call("memo_download", { format });
    return toast(t("memo_file.exported", { count, path: (await saveFile(content)) ?? "" }));
  }
  const path = await chooseSavePath(`memos.${EXTENSIONS[format]}`);
  if (path) toast(t("memo_file.exported", { count: await call("memo_export", { format, file: path }), path }));
}

export function transferActions(): Action[] {
  return [
    { id: "memo.import", title: t("memo.import"), icon: Upload, run: importMemos },
    { id: "memo.imports", title: t("memo.imports"), icon: Undo2, run: () => show("past") },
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
