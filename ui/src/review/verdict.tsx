/** How a review's outcome and its findings' levels look. Only LGTM is ever green. */
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CirclePause,
  CircleX,
  Info,
  ListChecks,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Level } from "../backend/types/review/Level";
import type { Outcome } from "../backend/types/review/Outcome";
import type { ReviewSummary } from "../backend/types/review/ReviewSummary";
import { Badge, type Tone } from "../components/Badge";
import { t } from "../locales";

interface Look {
  icon: LucideIcon;
  tone: Tone;
}

export const LEVELS: Record<Level, Look & { colour: string }> = {
  error: { icon: CircleAlert, tone: "danger", colour: "text-danger" },
  warning: { icon: TriangleAlert, tone: "warning", colour: "text-warning" },
  info: { icon: Info, tone: "info", colour: "text-info" },
};
export const LEVEL_NAMES = Object.keys(LEVELS) as Level[];

const OUTCOMES: Record<Exclude<Outcome, "findings">, Look> = {
  running: { icon: LoaderCircle, tone: "muted" },
  lgtm: { icon: CircleCheck, tone: "accent" },
  rules_passed: { icon: ListChecks, tone: "muted" },
  partial: { icon: CircleDashed, tone: "warning" },
  failed: { icon: CircleX, tone: "danger" },
  stopped: { icon: CirclePause, tone: "warning" },
  interrupted: { icon: CirclePause, tone: "warning" },
  disabled: { icon: CircleMinus, tone: "muted" },
  empty: { icon: CircleMinus, tone: "muted" },
};

interface VerdictProps {
  review: ReviewSummary;
  /** Gives the counts as bare numbers, for a row in a list. */
  brief?: boolean;
  /** There are commits that the review has not seen, so not even LGTM is green. */
  outdated?: boolean;
}

export function Verdict({ review, brief, outdated }: VerdictProps): ReactNode {
  const { outcome, counts } = review;
  return (
    <>
      {outcome !== "findings" && (
        <Badge icon={OUTCOMES[outcome].icon} tone={outdated ? "muted" : OUTCOMES[outcome].tone}>
          {t(`reviewer.outcome.${outcome}`)}
        </Badge>
      )}
      {LEVEL_NAMES.filter((level) => counts[level] > 0).map((level) => {
        const words = t(`reviewer.count.${level}`, { count: counts[level] });
        return (
          <Badge key={level} icon={LEVELS[level].icon} tone={LEVELS[level].tone} title={words}>
            {brief ? counts[level] : words}
          </Badge>
        );
      })}
      {review.rules_only && (outcome === "findings" || outcome === "partial") && <Badge>{t("pr.rules_only")}</Badge>}
    </>
  );
}

/** The route item that opens a review: a pull request is known by its name, whichever review is its latest. */
export function itemOf(review: ReviewSummary): string {
  return review.pull ? review.subject : String(review.id);
}
