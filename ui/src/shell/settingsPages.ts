/** The pages of Settings, by the name that a route gives. */
import {
  Bot,
  Cpu,
  Database,
  GitPullRequest,
  Globe,
  KeyRound,
  type LucideIcon,
  Plug,
  Send,
  SlidersHorizontal,
  Smartphone,
  StickyNote,
  Telescope,
} from "lucide-react";
import type { ComponentType } from "react";
import { inBrowser } from "../backend/ipc";
import { deferred } from "../components/deferred";

export const PAGES = {
  general: { icon: SlidersHorizontal, Page: deferred(() => import("../settings/GeneralSettings")) },
  memos: { icon: StickyNote, Page: deferred(() => import("../memos/MemoSettings")) },
  research: { icon: Telescope, Page: deferred(() => import("../research/ResearchSettings")) },
  review: { icon: GitPullRequest, Page: deferred(() => import("../review/ReviewSettings")) },
  model: { icon: Cpu, Page: deferred(() => import("../settings/ModelSettings")) },
  search: { icon: Globe, Page: deferred(() => import("../settings/SearchSettings")) },
  hermes: { icon: Bot, Page: deferred(() => import("../settings/HermesSettings")) },
  github: { icon: KeyRound, Page: deferred(() => import("../review/GithubSettings")) },
  feishu: { icon: Send, Page: deferred(() => import("../memos/FeishuSettings")) },
  devices: { icon: Smartphone, Page: deferred(() => import("../settings/DeviceSettings")) },
  agents: { icon: Plug, Page: deferred(() => import("../settings/AgentSettings")) },
  data: { icon: Database, Page: deferred(() => import("../settings/DataSettings")) },
} satisfies Record<string, { icon: LucideIcon; Page: ComponentType }>;

export type PageName = keyof typeof PAGES;
/** The others hold nothing that a paired device may change. */
export const PAGE_NAMES = inBrowser
  ? (["general", "memos", "research", "review"] as const)
  : (Object.keys(PAGES) as PageName[]);
