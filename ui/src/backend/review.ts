/** Pull request review: the inbox, reviews, triage, posting and figures. */
import { call } from "./ipc";
import type { DeskError } from "./types/DeskError";
import type { Batch } from "./types/review/Batch";
import type { BatchScope } from "./types/review/BatchScope";
import type { ConfigOffer } from "./types/review/ConfigOffer";
import type { Decision } from "./types/review/Decision";
import type { FileDiff } from "./types/review/FileDiff";
import type { Inbox } from "./types/review/Inbox";
import type { InboxPull } from "./types/review/InboxPull";
import type { PostedReview } from "./types/review/PostedReview";
import type { PostPreview } from "./types/review/PostPreview";
import type { RepoSettings } from "./types/review/RepoSettings";
import type { Repository } from "./types/review/Repository";
import type { RepositoryList } from "./types/review/RepositoryList";
import type { Review } from "./types/review/Review";
import type { ReviewEstimate } from "./types/review/ReviewEstimate";
import type { ReviewFigures } from "./types/review/ReviewFigures";
import type { ReviewSummary } from "./types/review/ReviewSummary";
import type { ReviewTarget } from "./types/review/ReviewTarget";
import type { WeeklyReport } from "./types/review/WeeklyReport";

export const inbox = {
  /** Answers at once, from the last fetch. */
  get: (): Promise<Inbox> => call("review_inbox"),
  refresh: (): Promise<Inbox> => call("review_refresh"),
  pull: (subject: string): Promise<InboxPull | null> => call("review_pull", { subject }),
  /** Resolves to the account's name. */
  signInWithGh: (): Promise<string> => call("review_sign_in_with_gh"),
};

export const reviews = {
  list: (before: number | null, limit: number): Promise<ReviewSummary[]> => call("review_list", { before, limit }),
  latest: (subject: string): Promise<ReviewSummary | null> => call("review_latest", { subject }),
  get: (id: number): Promise<Review> => call("review_get", { id }),
  diff: (id: number): Promise<FileDiff[]> => call("review_diff", { id }),
  /** Resolves to the review's id as soon as it has begun. */
  start: (target: ReviewTarget): Promise<number> => call("review_start", { target }),
  stop: (id: number): Promise<void> => call("review_stop", { id }),
  delete: (id: number): Promise<void> => call("review_delete", { id }),
  triage: (id: number, decision: Decision): Promise<ConfigOffer | null> => call("review_triage", { id, decision }),
  configOffer: (id: number): Promise<ConfigOffer | null> => call("review_config_offer", { id }),
  preview: (id: number): Promise<PostPreview> => call("review_preview", { id }),
  /** `token` is the preview's: nothing but what was shown is posted. */
  post: (id: number, token: string): Promise<PostedReview> => call("review_post", { id, token }),
};

export const batch = {
  estimate: (scope: BatchScope): Promise<ReviewEstimate> => call("review_estimate", { scope }),
  /** The running batch, or else the last one. */
  get: (): Promise<Batch | null> => call("review_batch"),
  start: (scope: BatchScope): Promise<void> => call("review_start_batch", { scope }),
  stop: (): Promise<void> => call("review_stop_batch"),
};

export const repositories = {
  /** Asks GitHub. */
  all: (): Promise<RepositoryList> => call("review_repositories"),
  configured: (): Promise<Repository[]> => call("review_configured_repositories"),
  settings: (repo: string): Promise<RepoSettings> => call("review_repo_settings", { repo }),
  /** Resolves to the warnings about its `config`. */
  async change(repo: string, changed: Partial<RepoSettings>): Promise<DeskError[]> {
    const settings = { ...(await repositories.settings(repo)), ...changed };
    return call("review_set_repo_settings", { repo, settings });
  },
};

export const figures = {
  get: (weeks: number): Promise<ReviewFigures> => call("review_figures", { weeks }),
  weeklyReport: (weeksAgo: number): Promise<WeeklyReport> => call("review_weekly_report", { weeksAgo }),
  saveWeeklyReport: (weeksAgo: number, file: string): Promise<void> =>
    call("review_save_weekly_report", { weeksAgo, file }),
  pushWeeklyReport: (weeksAgo: number): Promise<void> => call("review_push_weekly_report", { weeksAgo }),
};
