import { MessageCircleQuestion, Plus } from "lucide-react";
import { app } from "../backend/app";
import { t } from "../locales";
import type { Action } from "../shell/actions";
import { navigate } from "../shell/route";

export function transferActions(): Action[] {
  return [];
}

/** What the palette offers on every screen. This file is in the first bundle, so it imports little. */
export function memoActions(): Action[] {
  return [
    { id: "memo.new", title: t("tray.capture"), icon: Plus, keys: "mod+n", run: app.openCapture },
    { id: "memo.ask", title: t("memo.search"), icon: MessageCircleQuestion, run: () => navigate("memos", "ask") },
    ...transferActions(),
  ];
}
