import { BookMarked, ChartLine, FileDiff, GitPullRequest } from "lucide-react";
import { t } from "../locales";
import type { Action } from "../state/actions";
import { navigate } from "../state/route";

/** What the palette offers on every screen. This file is in the first bundle, so it imports little. */
export function reviewActions(): Action[] {
  const go = (item: string) => () => navigate("review", item);
  return [
    { id: "review.open", title: t("tray.review"), icon: GitPullRequest, keys: "mod+shift+p", run: go("open") },
    { id: "review.new", title: t("pr.new.action"), icon: FileDiff, run: go("new") },
    { id: "review.repositories", title: t("pr.picker.action"), icon: BookMarked, run: go("repositories") },
    { id: "review.figures", title: t("pr.figures.action"), icon: ChartLine, run: go("figures") },
  ];
}
