import { Archive, Download, Languages, SunMoon } from "lucide-react";
import { can } from "../backend/ipc";
import { backUp, exportEverything } from "../settings/dataActions";
import { t } from "../locales";
import type { Action } from "../state/actions";
import { navigate } from "../state/route";
import { setSetting } from "../state/status";
import { PAGE_NAMES, PAGES } from "./settingsPages";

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
    ...(can("data_back_up") ? [{ id: "back-up", title: t("data.back_up"), icon: Archive, run: backUp }] : []),
    ...(can("data_export") ? [{ id: "export", title: t("data.export"), icon: Download, run: exportEverything }] : []),
  ];
}
