/** Under the diff: what can be done with the selected lines, or else how far the review is and how to end it. */
import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { ReviewDetail } from "../../backend/types/review/ReviewDetail";
import { Kbd } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { t } from "../../locales";
import type { Action } from "../../state/actions";
import { attempt } from "../../state/toast";
import { placeName } from "../diff/cards";
import { FileName } from "../diff/headings";
import type { Selection } from "../diff/selection";
import type { Verb } from "./Card";

const BAR = "flex h-11 shrink-0 items-center gap-2 border-t pr-2.5 pl-4 phone:h-14 phone:pr-1.5 phone:pl-3";

interface SelectionBarProps {
  selection: Selection;
  verbs: Verb[];
  onClear: () => void;
}

export function SelectionBar({ selection, verbs, onClear }: SelectionBarProps): ReactNode {
  return (
    <div className={BAR}>
      <FileName name={placeName(selection.place)} />
      {verbs.map(({ id, label, keys, run }) => (
        <Button key={id} onClick={() => void attempt(run)}>
          {label}
          {keys && <Kbd keys={keys} />}
        </Button>
      ))}
      <IconButton icon={X} label={t("pr.lines.clear")} keys="escape" onClick={onClear} />
    </div>
  );
}

interface FooterProps {
  review: ReviewDetail;
  comments: number;
  /** Posting, or for a change that is not on GitHub, handing it to an agent. */
  end: Action | undefined;
}

export function Footer({ review, comments, end }: FooterProps): ReactNode {
  const total = review.findings.length + review.dismissed.length;
  const decided = total - review.findings.filter(({ triage }) => triage.state === "open").length;
  const progress = [
    total > 0 && t("pr.decided", { decided, total }),
    comments > 0 && t("pr.comments", { count: comments }),
  ].filter(Boolean);
  if (total === 0 && !end) return null;
  return (
    <div className={`${BAR} @container`}>
      <span role="status" className="min-w-0 truncate text-xs text-muted">
        {progress.length > 0 ? progress.join(" · ") : t("pr.comment.hint")}
      </span>
      {total > 0 && (
        <span className="ml-1 hidden shrink-0 items-center gap-1 text-xs text-muted @md:flex phone:hidden!">
          <Kbd keys="n" />
          <Kbd keys="p" />
          {t("pr.step")}
        </span>
      )}
      {end && (
        <Button
          variant={review.pull && (!review.posted_at || comments > 0) ? "primary" : "plain"}
          icon={end.icon}
          className="ml-auto"
          onClick={() => void attempt(end.run)}
        >
          {end.title}
        </Button>
      )}
    </div>
  );
}
