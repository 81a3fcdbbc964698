// Generated from the command table. Do not edit.
import type { Agenda } from "./memos/Agenda";
import type { AppSetup } from "./review/AppSetup";
import type { AppStatus } from "./review/AppStatus";
import type { ApprovalChoice } from "./research/ApprovalChoice";
import type { ApprovalId } from "./research/ApprovalId";
import type { Batch } from "./review/Batch";
import type { BatchScope } from "./review/BatchScope";
import type { ChangedMemo } from "./memos/ChangedMemo";
import type { ChangedMemos } from "./memos/ChangedMemos";
import type { ChangedRepoSettings } from "./review/ChangedRepoSettings";
import type { ChangesSince } from "./review/ChangesSince";
import type { Check } from "./services/Check";
import type { ClientSetup } from "./ClientSetup";
import type { CommentId } from "./review/CommentId";
import type { Comparison } from "./research/Comparison";
import type { ConfigOffer } from "./review/ConfigOffer";
import type { Conversation } from "./review/Conversation";
import type { Decision } from "./review/Decision";
import type { Depth } from "./research/Depth";
import type { DeskError } from "./DeskError";
import type { Device } from "./devices/Device";
import type { DeviceId } from "./devices/DeviceId";
import type { DeviceView } from "./devices/DeviceView";
import type { DrawnDiagram } from "./research/DrawnDiagram";
import type { Encoding } from "./Encoding";
import type { EntryAnswer } from "./memos/EntryAnswer";
import type { EntryPage } from "./memos/EntryPage";
import type { Estimate } from "./research/Estimate";
import type { ExportFormat } from "./research/ExportFormat";
import type { FeishuScan } from "./feishu/FeishuScan";
import type { FeishuStatus } from "./feishu/FeishuStatus";
import type { FiguresDetail } from "./review/FiguresDetail";
import type { FileBytes } from "./FileBytes";
import type { FileDiff } from "./review/FileDiff";
import type { FindingId } from "./review/FindingId";
import type { FindingsPosted } from "./review/FindingsPosted";
import type { FinishedImport } from "./memos/FinishedImport";
import type { Found } from "./overview/Found";
import type { FullReading } from "./memos/FullReading";
import type { ImportId } from "./memos/ImportId";
import type { ImportPreview } from "./memos/ImportPreview";
import type { Inbox } from "./review/Inbox";
import type { InboxPull } from "./review/InboxPull";
import type { Marks } from "./research/Marks";
import type { Memo } from "./memos/Memo";
import type { MemoChange } from "./memos/MemoChange";
import type { MemoCounts } from "./memos/MemoCounts";
import type { MemoCursor } from "./memos/MemoCursor";
import type { MemoDownload } from "./memos/MemoDownload";
import type { MemoExportFormat } from "./memos/MemoExportFormat";
import type { MemoGlance } from "./memos/MemoGlance";
import type { MemoId } from "./memos/MemoId";
import type { MemoTag } from "./memos/MemoTag";
import type { MemoTimeline } from "./memos/MemoTimeline";
import type { MemoView } from "./memos/MemoView";
import type { ModelAnswer } from "./review/ModelAnswer";
import type { NewMemo } from "./memos/NewMemo";
import type { OwnComment } from "./review/OwnComment";
import type { Pairing } from "./devices/Pairing";
import type { PastImport } from "./memos/PastImport";
import type { Plan } from "./research/Plan";
import type { PlanForm } from "./memos/PlanForm";
import type { PostReport } from "./review/PostReport";
import type { Readiness } from "./research/Readiness";
import type { RepoName } from "./review/RepoName";
import type { RepoSettings } from "./review/RepoSettings";
import type { RepoSettingsChange } from "./review/RepoSettingsChange";
import type { Report } from "./research/Report";
import type { ReportAnswer } from "./research/ReportAnswer";
import type { ReportConversation } from "./research/ReportConversation";
import type { ReportFile } from "./research/ReportFile";
import type { ReportSchedule } from "./research/ReportSchedule";
import type { Repository } from "./review/Repository";
import type { RepositoryList } from "./review/RepositoryList";
import type { ReviewDetail } from "./review/ReviewDetail";
import type { ReviewEstimate } from "./review/ReviewEstimate";
import type { ReviewId } from "./review/ReviewId";
import type { ReviewPlace } from "./review/ReviewPlace";
import type { ReviewSummary } from "./review/ReviewSummary";
import type { ReviewTarget } from "./review/ReviewTarget";
import type { RunProgress } from "./research/RunProgress";
import type { Service } from "./services/Service";
import type { StoredPage } from "./research/StoredPage";
import type { Submission } from "./review/Submission";
import type { SubmissionPreview } from "./review/SubmissionPreview";
import type { Task } from "./research/Task";
import type { TaskId } from "./research/TaskId";
import type { TaskPage } from "./research/TaskPage";
import type { TextUpdate } from "./research/TextUpdate";
import type { TimelineEvent } from "./research/TimelineEvent";
import type { Today } from "./overview/Today";
import type { UndoId } from "./memos/UndoId";
import type { UndoneImport } from "./memos/UndoneImport";
import type { UploadSize } from "./research/UploadSize";
import type { WeeklyReport } from "./review/WeeklyReport";
import type { Worksheet } from "./review/Worksheet";

export interface CoreCommands {
  /** The unsent text kept under a key */
  app_draft: { input: { key: string, }; output: string };
  /** Keeps a part of the interface's state; null forgets it */
  app_keep: { input: { key: string, value: string | null, }; output: null };
  /** Keeps unsent text; an empty one forgets it */
  app_keep_draft: { input: { key: string, text: string, 
/**
 * The text that the caller last read or kept. Another device's text is then not lost.
 */
base?: string, }; output: null };
  /** How the interface was left, by key */
  app_kept: { input: Record<symbol, never>; output: { [key in string]: string } };
  /** What a sentence would be saved as */
  capture_read: { input: { text: string, }; output: FullReading };
  /** Saves a memo */
  capture_save: { input: { memo: NewMemo, }; output: Memo };
  /** Saves each task of a sentence as a memo */
  capture_split: { input: { text: string, }; output: Array<Memo> };
  /** Writes the database to a file */
  data_back_up: { input: { file: string, }; output: null };
  /** Exports everything, and gives the folder that it made */
  data_export: { input: { folder: string, }; output: string };
  /** Writes what another command gave to a file */
  data_save: { input: { file: string, content: FileBytes, }; output: null };
  /** Adds a device, and gives its pairing link */
  device_add: { input: { name: string, }; output: Pairing };
  /** The paired devices */
  device_list: { input: Record<symbol, never>; output: Array<Device> };
  /** Locks a device out */
  device_remove: { input: { id: DeviceId, }; output: null };
  /** Sets one of the settings that a device may change */
  device_set: { input: { key: string, value: unknown, }; output: null };
  /** The settings that a device may see */
  device_view: { input: Record<symbol, never>; output: DeviceView };
  /** Tries each step of the Feishu bot */
  feishu_check: { input: Record<symbol, never>; output: FeishuStatus };
  /** Makes a code whose sender becomes the bot's owner */
  feishu_pair: { input: Record<symbol, never>; output: FeishuStatus };
  /** Asks whether that code has been scanned */
  feishu_poll_scan: { input: { scan: FeishuScan, }; output: FeishuScan | null };
  /** Asks for a QR code that makes the bot */
  feishu_scan: { input: Record<symbol, never>; output: FeishuScan };
  /** How each step of the Feishu bot last went */
  feishu_status: { input: Record<symbol, never>; output: FeishuStatus };
  /** Forgets the bot's owner */
  feishu_unpair: { input: Record<symbol, never>; output: null };
  /** Saves a sentence as a memo */
  memo_add: { input: { text: string, }; output: Memo };
  /** One page of the days to come */
  memo_agenda: { input: { after: MemoCursor | null, }; output: Agenda };
  /** Answers a question about memos */
  memo_ask: { input: { question: string, }; output: EntryAnswer };
  /** Changes a memo */
  memo_change: { input: { id: MemoId, change: MemoChange, 
/**
 * The text that an edit of the text began from. Such an edit is refused without it.
 */
started_from?: string, }; output: ChangedMemo };
  /** Makes one change to several memos */
  memo_change_many: { input: { ids: Array<MemoId>, change: MemoChange, }; output: ChangedMemos };
  /** How many memos each list has */
  memo_counts: { input: Record<symbol, never>; output: MemoCounts };
  /** All memos as a file */
  memo_download: { input: { format: MemoExportFormat, }; output: MemoDownload };
  /** Deletes the trash, and counts what was in it */
  memo_empty_trash: { input: Record<symbol, never>; output: number };
  /** Writes all memos to a file, and counts them */
  memo_export: { input: { format: MemoExportFormat, file: string, }; output: number };
  /** One memo */
  memo_get: { input: { id: MemoId, }; output: Memo };
  /** What is overdue, going on and next */
  memo_glance: { input: Record<symbol, never>; output: MemoGlance };
  /** Imports a file of memos */
  memo_import: { input: { file: string, encoding: Encoding | null, }; output: FinishedImport };
  /** What each row of a file would become */
  memo_import_preview: { input: { file: string, encoding: Encoding | null, }; output: ImportPreview };
  /** The imports that can be undone */
  memo_imports: { input: Record<symbol, never>; output: Array<PastImport> };
  /** Moves one occurrence of a repeat */
  memo_move: { input: { id: MemoId, 
/**
 * When the occurrence begins, in milliseconds. Without it, the one that is due or next.
 */
event?: number, words: string, }; output: ChangedMemo };
  /** One page of a list of memos */
  memo_page: { input: { view: MemoView, after: MemoCursor | null, }; output: EntryPage };
  /** A memo's plan, or what words would make of it */
  memo_plan: { input: { id: MemoId, words?: string, }; output: PlanForm | null };
  /** Sets a memo's event, alerts and repeat */
  memo_replan: { input: { id: MemoId, plan: PlanForm, }; output: ChangedMemo };
  /** Sends a failed reminder again */
  memo_resend: { input: { id: MemoId, }; output: null };
  /** Passes over one occurrence of a repeat */
  memo_skip: { input: { id: MemoId, 
/**
 * When the occurrence begins, in milliseconds. Without it, the one that is due or next.
 */
event?: number, }; output: ChangedMemo };
  /** Adds a tag to memos */
  memo_tag: { input: { ids: Array<MemoId>, tag: string, }; output: ChangedMemos };
  /** The tags of pending memos */
  memo_tags: { input: Record<symbol, never>; output: Array<MemoTag> };
  /** A memo's event, alerts and firing times */
  memo_timeline: { input: { id: MemoId, }; output: MemoTimeline };
  /** Takes a change back */
  memo_undo: { input: { change: UndoId, }; output: Memo };
  /** Removes an import's unchanged memos */
  memo_undo_import: { input: { id: ImportId, }; output: UndoneImport };
  /** Imports an uploaded file of memos */
  memo_upload: { input: { upload: FileBytes, encoding: Encoding | null, }; output: FinishedImport };
  /** What each row of an uploaded file would become */
  memo_upload_preview: { input: { upload: FileBytes, encoding: Encoding | null, }; output: ImportPreview };
  /** The first few memos, reports and pull requests with these words */
  overview_search: { input: { words: string, }; output: Found };
  /** Due reminders, recent research and waiting pull requests */
  overview_today: { input: Record<symbol, never>; output: Today };
  /** Lets a run go on with its plan, or an edited one */
  research_accept_plan: { input: { id: TaskId, edited: Plan | null, }; output: null };
  /** Allows or denies a gateway's command */
  research_answer_approval: { input: { approval: ApprovalId, choice: ApprovalChoice, }; output: null };
  /** Answers a question about a version */
  research_ask: { input: { id: TaskId, version: number, question: string, }; output: ReportAnswer };
  /** What changed between two versions */
  research_compare: { input: { id: TaskId, from: number, to: number, }; output: Comparison };
  /** The questions asked of a version, with their answers */
  research_conversation: { input: { id: TaskId, version: number, }; output: ReportConversation };
  /** Saves an edit as the next version, and gives its number */
  research_edit: { input: { id: TaskId, from: number, markdown: string, }; output: number };
  /** Erases the deleted tasks for good, and counts them */
  research_erase_deleted: { input: Record<symbol, never>; output: number };
  /** What research_start would spend */
  research_estimate: { input: { goal: string, options: Partial<import("./research/TaskOptions").TaskOptions>, }; output: Estimate };
  /** What research_new would spend */
  research_estimate_new: { input: { goal: string, depth?: Depth | null, docs_only?: boolean | null, token_budget?: number | null, addresses?: Array<string> | null, uploads?: Array<UploadSize> | null, }; output: Estimate };
  /** A run's timeline after an event */
  research_events: { input: { id: TaskId, version: number, after: number, }; output: Array<TimelineEvent> };
  /** Writes a version to a file */
  research_export: { input: { id: TaskId, version: number, format: ExportFormat, file: string, marks?: Marks, }; output: null };
  /** A version as the bytes of a Markdown, HTML or Word file */
  research_file: { input: { id: TaskId, version: number, format: ExportFormat, marks?: Marks, diagrams?: Array<DrawnDiagram>, }; output: ReportFile };
  /** The text of a run as it is written */
  research_follow_text: { input: { id: TaskId, version: number, }; update: TextUpdate };
  /** Starts the next version, and gives its number */
  research_follow_up: { input: { id: TaskId, from: number, request: string, }; output: number };
  /** Starts a version that takes in an answer, and gives its number */
  research_follow_up_on_answer: { input: { id: TaskId, version: number, 
/**
 * From 1.
 */
answer: number, }; output: number };
  /** Has the model judge each cited sentence */
  research_judge: { input: { id: TaskId, version: number, }; output: null };
  /** One page of tasks */
  research_list: { input: { filter: Partial<import("./research/TaskFilter").TaskFilter>, }; output: TaskPage };
  /** A version as Markdown */
  research_markdown: { input: { id: TaskId, version: number, marks?: Marks, }; output: string };
  /** Starts a new task on the web, addresses and uploads */
  research_new: { input: { 
/**
 * Documents to read, at most 20 and 20 MB in all.
 */
uploads?: Array<FileBytes> | null, 
/**
 * What to find out.
 */
goal: string, depth?: Depth | null, 
/**
 * The report's language, as a code or a name, in place of the goal's.
 */
language?: string | null, 
/**
 * Leave out what is known to be published before this day (`YYYY-MM-DD`).
 */
since?: string | null, include_domains?: Array<string> | null, exclude_domains?: Array<string> | null, 
/**
 * Tokens that one version may spend in all; 0 for no limit.
 */
token_budget?: number | null, 
/**
 * Wait after Plan until the user has accepted or edited it.
 */
review_plan?: boolean | null, 
/**
 * Read only the uploads and addresses, with no search and no knowledge base.
 */
docs_only?: boolean | null, 
/**
 * Public web pages to read.
 */
addresses?: Array<string> | null, 
/**
 * That of uploaded text, in place of a guess.
 */
encoding?: Encoding | null, }; output: TaskId };
  /** How far a run has come */
  research_progress: { input: { id: TaskId, version: number, }; output: RunProgress };
  /** What a schedule's words would mean */
  research_read_schedule: { input: { when: string, }; output: ReportSchedule };
  /** What a new run could use */
  research_readiness: { input: Record<symbol, never>; output: Readiness };
  /** Gives a task a title of your own */
  research_rename: { input: { id: TaskId, 
/**
 * Empty takes the name away.
 */
title: string, }; output: null };
  /** A version with its sources and claims */
  research_report: { input: { id: TaskId, version: number, }; output: Report };
  /** Runs a report again on today's sources, and gives the new version's number */
  research_rerun: { input: { id: TaskId, }; output: number };
  /** Takes a run up where it ended */
  research_resume: { input: { id: TaskId, budget: number | null, }; output: null };
  /** When a report is run again */
  research_schedule: { input: { id: TaskId, }; output: ReportSchedule | null };
  /** Deletes a task, or brings it back */
  research_set_deleted: { input: { id: TaskId, deleted: boolean, }; output: null };
  /** Discards a version, or brings it back */
  research_set_discarded: { input: { id: TaskId, version: number, discarded: boolean, }; output: null };
  /** Pins or unpins a task */
  research_set_pinned: { input: { id: TaskId, pinned: boolean, }; output: null };
  /** Sets or ends a report's schedule */
  research_set_schedule: { input: { id: TaskId, 
/**
 * As in a memo, such as "every Monday 9am". Null turns it off.
 */
when: string | null, }; output: ReportSchedule | null };
  /** Replaces a task's tags */
  research_set_tags: { input: { id: TaskId, tags: Array<string>, }; output: null };
  /** Starts a new task */
  research_start: { input: { goal: string, options: Partial<import("./research/TaskOptions").TaskOptions>, encoding?: Encoding | null, }; output: TaskId };
  /** Stops a run */
  research_stop: { input: { id: TaskId, }; output: null };
  /** The stored page around a quote */
  research_stored_page: { input: { id: TaskId, version: number, evidence: number, }; output: StoredPage };
  /** The tags in use */
  research_tags: { input: Record<symbol, never>; output: Array<string> };
  /** A task and its versions */
  research_task: { input: { id: TaskId, }; output: Task };
  /** The title of each renamed task */
  research_titles: { input: Record<symbol, never>; output: { [key in number]: string } };
  /** Keeps a comment until the review is posted */
  review_add_comment: { input: { id: ReviewId, place: ReviewPlace, text: string, }; output: OwnComment };
  /** Findings as a prompt for a coding agent */
  review_agent_prompt: { input: { id: ReviewId, finding: FindingId | null, }; output: string };
  /** How reviews on GitHub's webhooks stand */
  review_app: { input: Record<symbol, never>; output: AppStatus };
  /** A link that creates the GitHub App */
  review_app_setup: { input: { 
/**
 * Where GitHub reaches this server.
 */
address: string, organization: string | null, }; output: AppSetup };
  /** Writes a suggestion into the checkout */
  review_apply: { input: { id: FindingId, }; output: null };
  /** Asks the model about a finding */
  review_ask_about_finding: { input: { id: FindingId, text: string, }; output: ModelAnswer };
  /** Asks the model about some lines */
  review_ask_about_lines: { input: { id: ReviewId, place: ReviewPlace, text: string, }; output: ModelAnswer };
  /** The running batch, or else the last one */
  review_batch: { input: Record<symbol, never>; output: Batch | null };
  /** Changes some of a repository's settings */
  review_change_repo_settings: { input: { repo: RepoName, change: RepoSettingsChange, }; output: ChangedRepoSettings };
  /** What changed since the user's last review */
  review_changes_since: { input: { id: ReviewId, }; output: ChangesSince };
  /** The .hermes.yml that would silence a finding */
  review_config_offer: { input: { id: FindingId, }; output: ConfigOffer | null };
  /** The repositories with settings of their own */
  review_configured_repositories: { input: Record<symbol, never>; output: Array<Repository> };
  /** A pull request's description, checks and threads */
  review_conversation: { input: { pull: string, }; output: Conversation };
  /** Deletes a review */
  review_delete: { input: { id: ReviewId, }; output: null };
  /** The diff that a review read */
  review_diff: { input: { id: ReviewId, }; output: Array<FileDiff> };
  /** Deletes such a comment, or restores it */
  review_discard_comment: { input: { id: CommentId, discarded: boolean, }; output: null };
  /** Rewords a comment that is not posted */
  review_edit_comment: { input: { id: CommentId, text: string, 
/**
 * The text that the edit began from.
 */
was: string | null, }; output: null };
  /** What a batch would review and cost */
  review_estimate: { input: { scope: BatchScope, }; output: ReviewEstimate };
  /** Acceptance and cost over the last weeks */
  review_figures: { input: { weeks: number, }; output: FiguresDetail };
  /** One of a review's files, whole */
  review_file_text: { input: { id: ReviewId, path: string, }; output: string };
  /** A review with its findings */
  review_get: { input: { id: ReviewId, }; output: ReviewDetail };
  /** The inbox as it was last fetched */
  review_inbox: { input: Record<symbol, never>; output: Inbox };
  /** The newest review of a pull request or checkout */
  review_latest: { input: { subject: string, }; output: ReviewSummary | null };
  /** One page of reviews, newest first */
  review_list: { input: { before: ReviewId | null, limit: number, }; output: Array<ReviewSummary> };
  /** Marks a file as viewed, or not */
  review_mark_viewed: { input: { id: ReviewId, path: string, viewed: boolean, }; output: null };
  /** Posts exactly the preview with this token */
  review_post: { input: { id: ReviewId, token: string, submission: Submission, }; output: PostReport };
  /** What posting would send, with a token for it */
  review_preview: { input: { id: ReviewId, findings: FindingsPosted, }; output: SubmissionPreview };
  /** One pull request of the inbox */
  review_pull: { input: { subject: string, }; output: InboxPull | null };
  /** Sends a week's report to Feishu */
  review_push_weekly_report: { input: { weeks_ago: number, }; output: null };
  /** Fetches the inbox from GitHub */
  review_refresh: { input: Record<symbol, never>; output: Inbox };
  /** Answers a thread on GitHub */
  review_reply: { input: { pull: string, thread: number, body: string, }; output: null };
  /** A repository's settings */
  review_repo_settings: { input: { repo: RepoName, }; output: RepoSettings };
  /** The repositories that GitHub lists */
  review_repositories: { input: Record<symbol, never>; output: RepositoryList };
  /** Resolves or reopens a thread on GitHub */
  review_resolve: { input: { pull: string, thread: number, resolved: boolean, }; output: null };
  /** Shows a filtered finding, or hides it again */
  review_restore: { input: { id: FindingId, restored: boolean, }; output: null };
  /** Takes a suggestion out of the checkout */
  review_revert: { input: { id: FindingId, }; output: null };
  /** Takes the GitHub CLI's token, and names the account */
  review_sign_in_with_gh: { input: Record<symbol, never>; output: string };
  /** The diff of the files that were left out */
  review_skipped_diff: { input: { id: ReviewId, }; output: Array<FileDiff> };
  /** Starts a review, and gives its id at once */
  review_start: { input: { target: ReviewTarget, 
/**
 * Of a repository's files. Without it, each is guessed.
 */
encoding?: Encoding | null, }; output: ReviewId };
  /** Starts a batch, which posts where that is automatic */
  review_start_batch: { input: { scope: BatchScope, }; output: null };
  /** Starts the review of a unified diff */
  review_start_diff: { input: { text: string, }; output: ReviewId };
  /** Starts the review of a pull request */
  review_start_pull: { input: { 
/**
 * `OWNER/REPO#N` or its URL.
 */
pull: string, 
/**
 * Of the repository's files. Without it, each is guessed.
 */
encoding?: Encoding | null, }; output: ReviewId };
  /** Stops a review, keeping what it found */
  review_stop: { input: { id: ReviewId, }; output: null };
  /** Stops the batch */
  review_stop_batch: { input: Record<symbol, never>; output: null };
  /** Accepts, edits or dismisses a finding */
  review_triage: { input: { id: FindingId, decision: Decision, 
/**
 * For an edit, the message that it began from.
 */
was?: string | null, }; output: ConfigOffer | null };
  /** A week's report */
  review_weekly_report: { input: { weeks_ago: number, }; output: WeeklyReport };
  /** The user's comments, marks and questions */
  review_worksheet: { input: { id: ReviewId, }; output: Worksheet };
  /** The lines that connect MCP clients */
  settings_agents: { input: { read_only: boolean, }; output: Array<ClientSetup> };
  /** Tries each endpoint of a service */
  settings_check: { input: { service: Service, }; output: Array<Check> };
  /** The models that an endpoint offers */
  settings_models: { input: { service: Service, }; output: Array<string> };
  /** Sets a setting or a secret; null restores the default */
  settings_set: { input: { key: string, value: unknown, }; output: null };
  /** Unusable settings, and failing background work */
  settings_warnings: { input: Record<symbol, never>; output: Array<DeskError> };
}
