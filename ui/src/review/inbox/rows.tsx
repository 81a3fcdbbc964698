/** The rows of the list: pull requests under their sections, and earlier reviews. */
import { Check, FileDiff, Folder, GitCommitHorizontal, GitPullRequest, GitPullRequestDraft } from "lucide-react";
import type { ReactNode } from "react";
import type { Inbox } from "../../backend/types/review/Inbox";
import type { InboxPull } from "../../backend/types/review/InboxPull";
import type { ReviewSummary } from "../../backend/types/review/ReviewSummary";
import type { Section } from "../../backend/types/review/Section";
import type { SectionState } from "../../backend/types/review/SectionState";
import { Badge } from "../../components/Badge";
import { Note } from "../../components/states";
import { errorText, t } from "../../locales";
import { formatAgo, formatCompact } from "../../locales/format";
import { Verdict } from "../verdict";

export type Row = { key: string } & (
  | { kind: "section"; state: SectionState; count: number }
  | { kind: "pull"; pull: InboxPull }
  | { kind: "review"; review: ReviewSummary }
);

/** With every section in sight, a pull request stands only in the first that has it. */
export function inboxRows({ sections, pulls }: Inbox, only: Section | null, search: string): Row[] {
  const words = search.toLowerCase().split(/\s+/);
  const matches = ({ repo, number, title, author }: InboxPull): boolean => {
    const text = `${repo}#${number} ${title} ${author}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return sections.flatMap((state): Row[] => {
    if (only !== null && only !== state.section) return [];
    const isHere = (pull: InboxPull): boolean =>
      only === null ? pull.sections[0] === state.section : pull.sections.includes(only);
    const listed = pulls.filter((pull) => isHere(pull) && matches(pull));
    if (listed.length === 0 && state.problems.length === 0) return [];
    return [
      { key: state.section, kind: "section", state, count: listed.length },
      ...listed.map((pull): Row => ({ key: `${pull.repo}#${pull.number}`, kind: "pull", pull })),
    ];
  });
}

export function RowView({ row }: { row: Row }): ReactNode {
  if (row.kind === "section") return <SectionHeading state={row.state} count={row.count} />;
  return row.kind === "pull" ? <PullRow pull={row.pull} /> : <ReviewRow review={row.review} />;
}

function SectionHeading({ state, count }: { state: SectionState; count: number }): ReactNode {
  return (
    <div className="flex flex-col gap-1.5 px-4 pt-3 pb-1 text-xs">
      <p className="flex gap-2 text-muted">
        <span className="font-medium">{t(`pr.view.${state.section}`)}</span>
        <span className="tabular-nums">{count}</span>
      </p>
      {state.problems.map((problem, index) => (
        <Note key={index} tone="warning">
          {errorText(problem)}
        </Note>
      ))}
    </div>
  );
}

interface EntryProps {
  icon: typeof Folder;
  title: string;
  place: string;
  time: number;
  children: ReactNode;
}

function Entry({ icon: Icon, title, place, time, children }: EntryProps): ReactNode {
  return (
    <div className="flex gap-2 px-4 py-2">
      <Icon className="mt-0.5 text-muted" />
      <div className="flex min-w-0 flex-1 flex-col gap-0.5">
        <p title={title} className="truncate font-medium">
          {title}
        </p>
        <p className="flex gap-2 text-xs text-muted">
          <span className="min-w-0 flex-1 truncate">{place}</span>
          <span className="shrink-0">{formatAgo(time)}</span>
        </p>
        <div className="mt-0.5 flex min-h-5 flex-wrap items-center gap-1">{children}</div>
      </div>
    </div>
  );
}

export function Size({ pull }: { pull: InboxPull }): ReactNode {
  return (
    <span title={t("pr.files", { count: pull.changed_files })} className="mr-1 text-xs text-muted tabular-nums">
      {`+${formatCompact(pull.additions)} −${formatCompact(pull.deletions)}`}
    </span>
  );
}

function PullRow({ pull }: { pull: InboxPull }): ReactNode {
  return (
    <Entry
      icon={pull.draft ? GitPullRequestDraft : GitPullRequest}
      title={pull.title}
      place={`${pull.repo}#${pull.number} · ${pull.author}`}
      time={pull.created_at}
    >
      <Size pull={pull} />
      {pull.draft && <Badge>{t("pr.draft")}</Badge>}
      {pull.review && <Verdict review={pull.review} brief outdated={pull.new_commits} />}
      {pull.new_commits ? (
        <Badge tone="info" icon={GitCommitHorizontal}>
          {t("pr.new_commits")}
        </Badge>
      ) : (
        pull.review?.posted_at && <Badge icon={Check}>{t("pr.posted")}</Badge>
      )}
    </Entry>
  );
}

function ReviewRow({ review }: { review: ReviewSummary }): ReactNode {
  return (
    <Entry
      icon={{ pull: GitPullRequest, checkout: Folder, diff: FileDiff }[review.kind]}
      title={review.title}
      place={review.kind === "diff" ? t("pr.new.diff") : review.subject}
      time={review.created_at}
    >
      <Verdict review={review} brief />
      {review.posted_at && <Badge icon={Check}>{t("pr.posted")}</Badge>}
    </Entry>
  );
}
