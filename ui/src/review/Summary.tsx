/** What stands above the diff: the verdict, what the change does, what was not read, and an index of the findings. */
import { Check, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../backend/ipc";
import type { DeskError } from "../backend/types/DeskError";
import type { Finding } from "../backend/types/review/Finding";
import type { InboxPull } from "../backend/types/review/InboxPull";
import type { ReviewDetail } from "../backend/types/review/ReviewDetail";
import type { SkippedFile } from "../backend/types/review/SkippedFile";
import { Badge, Kbd } from "../components/Badge";
import { Button } from "../components/Button";
import { ExternalLink } from "../components/ExternalLink";
import { ErrorNote, Note } from "../components/states";
import { attempt } from "../state/toast";
import { errorText, t } from "../locales";
import { formatAgo, formatCompact } from "../locales/format";
import { Size } from "./inbox/rows";
import { Progress } from "./Progress";
import { formatCost } from "./cost";
import { Prose } from "./triage/Card";
import { LEVELS, Verdict } from "./verdict";

/** A change of thousands of files could otherwise list them all. */
const MOST_LISTED = 100;
/** The list of files has the rest, and the diff follows the same order. */
const FIRST_TO_READ = 5;

export function Facts({ pull }: { pull: InboxPull }): ReactNode {
  const name = `${pull.repo}#${pull.number}`;
  return (
    <p className="flex flex-wrap items-center gap-x-3 gap-y-1 text-xs text-muted">
      <ExternalLink href={pull.url ?? ""} className="underline underline-offset-2 hover:text-text">
        {name}
      </ExternalLink>
      <span>{pull.author}</span>
      <span>{t("pr.files", { count: pull.changed_files })}</span>
      <Size pull={pull} />
      {pull.draft && <Badge>{t("pr.draft")}</Badge>}
      {!pull.open && <Badge>{t("pr.closed")}</Badge>}
    </p>
  );
}

interface SummaryProps {
  review: ReviewDetail;
  pull: InboxPull | null;
  again?: () => void;
  onPick: (finding: number) => void;
  onFiltered: () => void;
  /** What GitHub says of the change. */
  children: ReactNode;
}

export function Summary({ review, pull, again, onPick, onFiltered, children }: SummaryProps): ReactNode {
  const { activity, usage } = review;
  const tokens = usage.input_tokens + usage.output_tokens;
  const price = formatCost(usage.cost);
  const spent = tokens > 0 && t(usage.estimated ? "pr.tokens.about" : "pr.tokens", { tokens: formatCompact(tokens) });
  const order = review.reading_order.slice(0, FIRST_TO_READ);
  const retry = again && <Button onClick={again}>{t("pr.again")}</Button>;
  const [gaps, skipped] = [review.skipped.filter(({ gap }) => gap), review.skipped.filter(({ gap }) => !gap)];
  return (
    <div className="flex flex-col gap-2.5 px-4 py-3">
      {pull ? (
        <Facts pull={pull} />
      ) : (
        review.kind !== "diff" && <p className="text-xs wrap-anywhere text-muted select-text">{review.subject}</p>
      )}
      {activity ? (
        <Progress
          label={t(`reviewer.stage.${activity.stage}`)}
          detail={activity.total > 0 ? `${activity.done} / ${activity.total}` : undefined}
          done={activity.done}
          total={activity.total}
        >
          <Button onClick={() => void attempt(() => call("review_stop", { id: review.id }))}>{t("common.stop")}</Button>
        </Progress>
      ) : (
        <div className="flex flex-wrap items-center gap-1.5">
          <Verdict review={review} outdated={pull?.new_commits} />
          {review.posted_at && (
            <ExternalLink href={review.posted_url ?? ""} className="flex">
              <Badge icon={Check}>{t("pr.posted")}</Badge>
            </ExternalLink>
          )}
          <span className="text-xs text-muted">
            {[formatAgo(review.created_at), review.model, spent, spent && price].filter(Boolean).join(" · ")}
          </span>
        </div>
      )}
      {review.outcome !== "running" && review.outcome !== "findings" && !review.error && (
        <p className="text-muted">{t(`pr.explain.${review.outcome}`)}</p>
      )}
      {pull?.new_commits && !activity && <Note action={retry}>{t("pr.new_commits.hint")}</Note>}
      <ErrorNote error={review.error} action={retry} />
      <ErrorNote error={review.post_error} />
      {gaps.length > 0 && (
        <Note tone="warning">
          <p className="font-medium">{t("pr.not_read", { count: gaps.length })}</p>
          <Files files={gaps} told={review.error} />
        </Note>
      )}
      {review.warnings.map((warning, index) => (
        <Note key={index} tone="warning">
          {errorText(warning)}
        </Note>
      ))}
      {review.summary && <Prose text={review.summary} />}
      {order.length > 1 && (
        <p className="text-xs wrap-anywhere text-muted">
          {t("reviewer.cli.reading_order", {
            paths: [...order, ...(review.reading_order.length > order.length ? ["…"] : [])].join(" → "),
          })}
        </p>
      )}
      {review.findings.length > 0 && (
        <FindingIndex label={t("pr.findings")} findings={review.findings} onPick={onPick} />
      )}
      {review.fixed.length > 0 && (
        <ul aria-label={t("reviewer.cli.fixed")} className="flex flex-col gap-1">
          {review.fixed.slice(0, MOST_LISTED).map(({ fingerprint, message, path }) => (
            <li key={fingerprint} title={message} className="flex items-center gap-2">
              <Badge icon={CircleCheck} tone="accent">
                {t("reviewer.cli.fixed")}
              </Badge>
              <span className="min-w-0 flex-1 truncate text-muted">{message.replaceAll("`", "")}</span>
              <span className="max-w-2/5 truncate font-mono text-xs text-muted">{nameOf(path)}</span>
            </li>
          ))}
        </ul>
      )}
      {review.filtered.length > 0 && (
        <Button variant="quiet" onClick={onFiltered} className="-my-1 -ml-2.5 self-start text-xs">
          {t("pr.filtered", { count: review.filtered.length })}
          <Kbd keys="shift+f" />
        </Button>
      )}
      {children}
      {skipped.length > 0 && (
        <details className="text-xs text-muted">
          <summary className="phone:py-3">{t("pr.skipped", { count: skipped.length })}</summary>
          <Files files={skipped} />
        </details>
      )}
    </div>
  );
}

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

interface FindingIndexProps {
  label: string;
  findings: Finding[];
  onPick: (finding: number) => void;
}

export function FindingIndex({ label, findings, onPick }: FindingIndexProps): ReactNode {
  return (
    <ul aria-label={label} className="divide-y overflow-hidden rounded-lg border">
      {findings.slice(0, MOST_LISTED).map((finding) => (
        <IndexEntry key={finding.id} finding={finding} onPick={onPick} />
      ))}
    </ul>
  );
}

function IndexEntry({ finding, onPick }: { finding: Finding; onPick: (finding: number) => void }): ReactNode {
  const { icon: Icon, colour } = LEVELS[finding.level];
  return (
    <li>
      <button
        type="button"
        onClick={() => onPick(finding.id)}
        className="flex h-8 w-full items-center gap-2 px-3 text-left outline-offset-[-2px] hover:bg-raised phone:h-11"
      >
        <Icon aria-label={t(`pr.level.${finding.level}`)} className={colour} />
        <span className="min-w-0 flex-1 truncate">{finding.message.replaceAll("`", "")}</span>
        {finding.triage.state === "accepted" && <Check aria-label={t("pr.accepted")} className="text-muted" />}
        <span className="max-w-2/5 truncate font-mono text-xs text-muted">
          {`${nameOf(finding.path)}:${finding.line}`}
        </span>
      </button>
    </li>
  );
}

/** Files are listed under their cause. `told` is an error that is on screen already. */
function Files({ files, told }: { files: SkippedFile[]; told?: DeskError | null }): ReactNode {
  const byCause = new Map<string, string[]>();
  for (const { path, reason, error } of files.slice(0, MOST_LISTED)) {
    const cause = [t(`skip.${reason}`), error && error.code !== told?.code && errorText(error)]
      .filter(Boolean)
      .join(" · ");
    byCause.set(cause, [...(byCause.get(cause) ?? []), path]);
  }
  return (
    <div className="text-xs wrap-anywhere select-text">
      {[...byCause].map(([cause, paths]) => (
        <div key={cause} className="mt-1.5">
          <p>{cause}</p>
          <p className="font-mono whitespace-pre-line text-muted">{paths.join("\n")}</p>
        </div>
      ))}
      {files.length > MOST_LISTED && (
        <p className="mt-1.5">{t("pr.and_more", { count: files.length - MOST_LISTED })}</p>
      )}
    </div>
  );
}
