/** The cards besides a finding's: a thread on GitHub, the user's comment, the model's answer, a filtered finding. */
import { Check, MessageSquare, MessageSquareDashed, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { FilteredFinding } from "../../backend/types/review/FilteredFinding";
import type { ModelAnswer } from "../../backend/types/review/ModelAnswer";
import type { OwnComment } from "../../backend/types/review/OwnComment";
import type { ReviewPlace } from "../../backend/types/review/ReviewPlace";
import type { ReviewThread } from "../../backend/types/review/ReviewThread";
import { Badge } from "../../components/Badge";
import { t } from "../../locales";
import { GithubText, Said, visible } from "../conversation/Said";
import { placeName, placeOf } from "../diff/cards";
import { Markdown } from "../Markdown";
import { LEVELS } from "../verdict";
import { Card, type CardFrame, Code, Prose } from "./Card";

function linesName({ side, line, end_line: end }: ReviewPlace): string {
  if (line === 0) return t("pr.whole_file");
  return t(side === "old" ? "pr.line.old" : "pr.line", { line: end > line ? `${line}–${end}` : line });
}

interface ThreadCardProps extends CardFrame {
  thread: ReviewThread;
  apart: boolean;
  /** Whether the finding that opened it has a card of its own. */
  hasFinding: boolean;
}

/** A resolved thread is one line until it is selected. */
export function ThreadCard({ thread, apart, hasFinding, ...frame }: ThreadCardProps): ReactNode {
  const isShut = thread.resolved && !frame.selected;
  const heading = (
    <>
      <Badge icon={thread.resolved ? Check : MessageSquare}>
        {t(thread.resolved ? "finish.resolved" : "pr.thread")}
      </Badge>
      {thread.outdated && <Badge>{t("finish.outdated")}</Badge>}
      <span className="min-w-0 flex-1 truncate">
        {isShut ? `${thread.messages[0]?.author}: ${visible(thread.messages[0]?.body ?? "")}` : linesName(thread.place)}
      </span>
    </>
  );
  return (
    <Card {...frame} verbs={isShut ? [] : frame.verbs} label={t("pr.thread")} heading={heading}>
      {!isShut && (
        <>
          {apart && thread.code && <Code label={t("pr.written_on")} text={thread.code} />}
          {thread.messages.map((message, index) => (
            <Said
              key={index}
              message={message}
              brief={hasFinding && index === 0 ? t("pr.thread.finding") : undefined}
            />
          ))}
          {thread.has_more && <p className="text-xs text-muted">{t("finish.thread.more")}</p>}
        </>
      )}
    </Card>
  );
}

interface CommentCardProps extends CardFrame {
  comment: OwnComment;
  apart: boolean;
  /** Whether it will go to GitHub. */
  pending: boolean;
}

export function CommentCard({ comment, apart, pending, ...frame }: CommentCardProps): ReactNode {
  const heading = (
    <>
      <Badge icon={MessageSquareDashed} tone="info">
        {t("pr.comment.yours")}
      </Badge>
      {comment.outdated && <Badge>{t("finish.outdated")}</Badge>}
      <span className="flex-1">{linesName(comment.place)}</span>
      {pending && t("pr.comment.pending")}
    </>
  );
  return (
    <Card {...frame} label={t("pr.comment.yours")} heading={heading}>
      {apart && <Code label={t("pr.written_on")} text={comment.code} />}
      <GithubText text={comment.body} />
    </Card>
  );
}

export function AnswerCard({ answer, ...frame }: CardFrame & { answer: ModelAnswer }): ReactNode {
  const heading = (
    <>
      <Badge icon={Sparkles}>{t("pr.answer")}</Badge>
      <span className="flex-1">{linesName(answer.place)}</span>
      {t("pr.answer.private")}
    </>
  );
  return (
    <Card {...frame} label={t("pr.answer")} heading={heading}>
      <Prose text={answer.question} className="font-medium" />
      <Markdown text={answer.answer} className="github-text text-sm!" />
    </Card>
  );
}

export function FilteredCard({ finding, ...frame }: CardFrame & { finding: FilteredFinding }): ReactNode {
  const filter = t(`reviewer.filter.${finding.filter}`);
  const heading = (
    <>
      <Badge icon={LEVELS[finding.level].icon}>{t(`pr.level.${finding.level}`)}</Badge>
      <span className="font-mono wrap-anywhere select-text">{finding.rule}</span>
    </>
  );
  return (
    <Card {...frame} label={finding.rule} heading={heading}>
      <Code label={placeName(placeOf(finding))} text={finding.code} />
      <Prose text={finding.message} />
      <Prose text={finding.reason === filter ? filter : `${filter} · ${finding.reason}`} className="text-muted" />
    </Card>
  );
}
