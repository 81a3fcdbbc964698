/** The pages of Settings, by the name that a route gives. */
import {
  Bot,
  Cpu,
  Database,
  GitPullRequest,
  Globe,
  KeyRound,
  type LucideIcon,
  Send,
  SlidersHorizontal,
  StickyNote,
  Telescope,
} from "lucide-react";
import { type ComponentType, lazy } from "react";

export const PAGES = {
  general: { icon: SlidersHorizontal, Page: lazy(() => import("./GeneralSettings")) },
  memos: { icon: StickyNote, Page: lazy(() => import("../memos/MemoSettings")) },
  research: { icon: Telescope, Page: lazy(() => import("../research/ResearchSettings")) },
  review: { icon: GitPullRequest, Page: lazy(() => import("../review/ReviewSettings")) },
  model: { icon: Cpu, Page: lazy(() => import("./ModelSettings")) },
  search: { icon: Globe, Page: lazy(() => import("./SearchSettings")) },
  hermes: { icon: Bot, Page: lazy(() => import("./HermesSettings")) },
  github: { icon: KeyRound, Page: lazy(() => import("../review/GithubSettings")) },
  feishu: { icon: Send, Page: lazy(() => import("../memos/FeishuSettings")) },
  data: { icon: Database, Page: lazy(() => import("./DataSettings")) },
} satisfies Record<string, { icon: LucideIcon; Page: ComponentType }>;

export type PageName = keyof typeof PAGES;
export const PAGE_NAMES = Object.keys(PAGES) as PageName[];
