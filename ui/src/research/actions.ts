import { Telescope } from "lucide-react";
import { t } from "../locales";
import type { Action } from "../state/actions";
import { navigate } from "../state/route";

/** What the palette offers on every screen. This file is in the first bundle, so it imports little. */
export function researchActions(): Action[] {
  return [
    {
      id: "research.new",
      title: t("library.new"),
      icon: Telescope,
      keys: "mod+shift+r",
      run: () => navigate("research", "new:"),
    },
  ];
}
