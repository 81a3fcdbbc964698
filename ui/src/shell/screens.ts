/** The screens, by the name that a route gives. The code of each is loaded when it is first shown. */
import { GitPullRequest, type LucideIcon, Settings, StickyNote, Sun, Telescope } from "lucide-react";
import type { Screen } from "../backend/types/Screen";
import { type Deferred, deferred } from "../components/deferred";

export const SCREENS: Record<Screen, { icon: LucideIcon; keys: string; View: Deferred<object> }> = {
  today: { icon: Sun, keys: "mod+1", View: deferred(() => import("../today/TodayScreen")) },
  memos: { icon: StickyNote, keys: "mod+2", View: deferred(() => import("../memos/MemosScreen")) },
  research: { icon: Telescope, keys: "mod+3", View: deferred(() => import("../research/ResearchScreen")) },
  review: { icon: GitPullRequest, keys: "mod+4", View: deferred(() => import("../review/ReviewScreen")) },
  settings: { icon: Settings, keys: "mod+,", View: deferred(() => import("./SettingsScreen")) },
};
export const SCREEN_NAMES = Object.keys(SCREENS) as Screen[];
