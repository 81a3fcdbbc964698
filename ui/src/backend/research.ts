/** Research tasks, their versions and their runs. */
import { call, channel } from "./ipc";
import type { ApprovalChoice } from "./types/research/ApprovalChoice";
import type { Comparison } from "./types/research/Comparison";
import type { ExportFormat } from "./types/research/ExportFormat";
import type { Plan } from "./types/research/Plan";
import type { Readiness } from "./types/research/Readiness";
import type { Report } from "./types/research/Report";
import type { ReportAnswer } from "./types/research/ReportAnswer";
import type { RunProgress } from "./types/research/RunProgress";
import type { StoredPage } from "./types/research/StoredPage";
import type { Task } from "./types/research/Task";
import type { TaskFilter } from "./types/research/TaskFilter";
import type { TaskOptions } from "./types/research/TaskOptions";
import type { TaskPage } from "./types/research/TaskPage";
import type { TextUpdate } from "./types/research/TextUpdate";
import type { TimelineEvent } from "./types/research/TimelineEvent";

/** Starts from the clock, so that a window made anew continues above the last one's numbers. */
let lastFeed = Date.now();

export const research = {
  readiness: (): Promise<Readiness> => call("research_readiness"),
  list: (filter: Partial<TaskFilter>): Promise<TaskPage> => call("research_list", { filter }),
  tags: (): Promise<string[]> => call("research_tags"),
  task: (id: number): Promise<Task> => call("research_task", { id }),
  report: (id: number, version: number): Promise<Report> => call("research_report", { id, version }),
  progress: (id: number, version: number): Promise<RunProgress> => call("research_progress", { id, version }),
  events: (id: number, version: number, after: number): Promise<TimelineEvent[]> =>
    call("research_events", { id, version, after }),
  storedPage: (id: number, version: number, evidence: number): Promise<StoredPage> =>
    call("research_stored_page", { id, version, evidence }),
  compare: (id: number, from: number, to: number): Promise<Comparison> => call("research_compare", { id, from, to }),
  answers: (id: number, version: number): Promise<ReportAnswer[]> => call("research_answers", { id, version }),

  /** Resolves to the new task's id. */
  start: (goal: string, options: Partial<TaskOptions>): Promise<number> => call("research_start", { goal, options }),
  /** Resolves to the new version, like `edit`. */
  followUp: (id: number, from: number, request: string): Promise<number> =>
    call("research_follow_up", { id, from, request }),
  edit: (id: number, from: number, markdown: string): Promise<number> => call("research_edit", { id, from, markdown }),
  stop: (id: number): Promise<void> => call("research_stop", { id }),
  resume: (id: number, budget: number | null): Promise<void> => call("research_resume", { id, budget }),
  acceptPlan: (id: number, edited: Plan | null): Promise<void> => call("research_accept_plan", { id, edited }),
  answerApproval: (approval: number, choice: ApprovalChoice): Promise<void> =>
    call("research_answer_approval", { approval, choice }),
  judge: (id: number, version: number): Promise<void> => call("research_judge", { id, version }),
  ask: (id: number, version: number, question: string): Promise<ReportAnswer> =>
    call("research_ask", { id, version, question }),
  setDiscarded: (id: number, version: number, discarded: boolean): Promise<void> =>
    call("research_set_discarded", { id, version, discarded }),
  setDeleted: (id: number, deleted: boolean): Promise<void> => call("research_set_deleted", { id, deleted }),
  setPinned: (id: number, pinned: boolean): Promise<void> => call("research_set_pinned", { id, pinned }),
  setTags: (id: number, tags: string[]): Promise<void> => call("research_set_tags", { id, tags }),
  export: (id: number, version: number, format: ExportFormat, file: string): Promise<void> =>
    call("research_export", { id, version, format, file }),
  markdown: (id: number, version: number): Promise<string> => call("research_markdown", { id, version }),

  /** Follows the text being written until the run ends, or until another is followed. */
  followText: (id: number, version: number, onUpdate: (update: TextUpdate) => void): Promise<void> =>
    call("research_follow_text", { id, version, feed: ++lastFeed, updates: channel(onUpdate) }),
};
