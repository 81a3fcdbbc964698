/** What the preview shows under the user's verdict: the findings that are undecided, and all that would be sent. */
import type { ReactNode } from "react";
import type { Finding } from "../../backend/types/review/Finding";
import type { SubmissionPreview } from "../../backend/types/review/SubmissionPreview";
import { Note } from "../../components/states";
import { t } from "../../locales";
import { GithubText } from "../conversation/Said";
import { placeName } from "../diff/cards";
import { FindingIndex } from "../Summary";

interface UndecidedProps {
  findings: Finding[];
  /** Whether they are posted all the same. */
  included: boolean;
  onShow: (finding: number) => void;
}

export function Undecided({ findings, included, onShow }: UndecidedProps): ReactNode {
  if (findings.length === 0) return null;
  const label = t(included ? "pr.post.undecided.in" : "pr.post.undecided.out", { count: findings.length });
  return (
    <div className="flex flex-col gap-1.5">
      <p className="text-xs font-medium text-warning">{label}</p>
      <FindingIndex label={label} findings={findings} onPick={onShow} />
    </div>
  );
}

interface OutgoingProps {
  preview: SubmissionPreview;
  hasOwnWords: boolean;
  withFindings: boolean;
}

export function Outgoing({ preview, hasOwnWords, withFindings }: OutgoingProps): ReactNode {
  const { body, comments, status, labels, reviewers } = preview;
  const notes = [
    body === null && withFindings && t("pr.post.nothing_new"),
    body !== null && preview.already_posted > 0 && t("pr.post.already", { count: preview.already_posted }),
    preview.clears_request && !hasOwnWords && t("pr.post.clears_request"),
    status && t(`pr.post.status.${status}`),
    labels.length > 0 && t("pr.post.labels", { labels: labels.join(", ") }),
    reviewers.length > 0 && t("pr.post.reviewers", { reviewers: reviewers.join(", ") }),
  ].filter((note) => typeof note === "string");
  return (
    <>
      {notes.length > 0 && (
        <Note>
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Note>
      )}
      {preview.own_comments.map(({ id, place, inline, body }) => (
        <Comment
          key={id}
          heading={[t("pr.comment.yours"), placeName(place), ...(inline ? [] : [t("finish.post.in_summary")])].join(
            " · ",
          )}
          body={body}
        />
      ))}
      {body !== null && <Comment heading={t("pr.post.summary")} body={body} />}
      {comments.map(({ finding, path, line, end_line, body }) => (
        <Comment key={finding} heading={placeName({ path, side: "new", line, end_line })} body={body} />
      ))}
    </>
  );
}

function Comment({ heading, body }: { heading: string; body: string }): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border">
      <p className="border-b bg-raised px-3 py-1.5 text-xs wrap-anywhere text-muted">{heading}</p>
      <GithubText text={body} className="px-3 py-2.5" />
    </div>
  );
}
