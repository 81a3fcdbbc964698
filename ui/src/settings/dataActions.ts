import { chooseFolder, chooseSavePath } from "../backend/dialogs";
import { call } from "../backend/ipc";
import { t } from "../locales";
import { toast } from "../state/toast";

export async function backUp(): Promise<void> {
  // The Swedish locale spells a local date as 2026-01-31.
  const file = await chooseSavePath(`hermes-desk-${new Date().toLocaleDateString("sv")}.db`);
  if (!file) return;
  await call("data_back_up", { file });
  toast(t("data.backed_up", { path: file }));
}

export async function exportEverything(): Promise<void> {
  const folder = await chooseFolder();
  if (folder) toast(t("data.exported", { path: await call("data_export", { folder }) }));
}
