import { Archive, Download, Languages, SunMoon } from "lucide-react";
import { chooseFolder, chooseSavePath } from "../backend/dialogs";
import { call } from "../backend/ipc";
import { toast } from "../state/toast";
import { t } from "../locales";
import type { Action } from "../state/actions";
import { navigate } from "../state/route";
import { setSetting } from "../state/status";
import { PAGE_NAMES, PAGES } from "./settingsPages";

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

export function settingsActions(): Action[] {
  const root = document.documentElement;
  return [
    ...PAGE_NAMES.map((name) => ({
      id: `settings.${name}`,
      title: t("action.settings_page", { page: t(`settings.page.${name}`) }),
      icon: PAGES[name].icon,
      run: () => navigate("settings", name),
    })),
    {
      id: "theme",
      title: t("action.theme"),
      icon: SunMoon,
      run: () => setSetting("general.theme", root.dataset.theme === "dark" ? "light" : "dark"),
    },
    {
      id: "language",
      title: t("action.language"),
      icon: Languages,
      run: () => setSetting("general.language", root.lang === "en" ? "zh" : "en"),
    },
    { id: "back-up", title: t("data.back_up"), icon: Archive, run: backUp },
    { id: "export", title: t("data.export"), icon: Download, run: exportEverything },
  ];
}
