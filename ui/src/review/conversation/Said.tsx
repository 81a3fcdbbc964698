import type { ReactNode } from "react";
import type { ReviewMessage } from "../../backend/types/review/ReviewMessage";
import { Badge } from "../../components/Badge";
import { t } from "../../locales";
import { formatAgo } from "../../locales/format";
import { Markdown } from "../Markdown";
import "./conversation.css";

/** GitHub hides comments and sets `<sub>` small, where here HTML would show as text. Code keeps them. */
export function visible(text: string): string {
  return text.replace(/(```[^]*?```|`[^`\n]*`)|<!--[^]*?-->|<\/?(?:sub|details|summary)>/g, "$1").trim();
}

export function GithubText({ text, className = "" }: { text: string; className?: string }): ReactNode {
  return <Markdown text={visible(text)} className={`github-text text-sm! ${className}`} />;
}

/** One message of the discussion or of a thread. `brief` leaves out words that are on screen already. */
export function Said({ message, brief }: { message: ReviewMessage; brief?: string }): ReactNode {
  const { author, body, verdict, at } = message;
  return (
    <div className="flex flex-col gap-0.5">
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <span className="font-medium text-text">{author || t("pr.ghost")}</span>
        {verdict && <Badge tone={verdict === "approve" ? "accent" : "warning"}>{t(`finish.said.${verdict}`)}</Badge>}
        {brief}
        {at !== null && <span>{formatAgo(at)}</span>}
      </p>
      {!brief && body && <GithubText text={body} />}
    </div>
  );
}
