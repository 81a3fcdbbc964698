import type { Level } from "../../backend/types/review/Level";
import type { RuleFigure } from "../../backend/types/review/RuleFigure";

/** The accepted share of the findings of a level, and of one rule unless `rule` is empty; null if none was judged. */
export function acceptedShare(figures: RuleFigure[], level: Level, rule: string): number | null {
  const counted = figures.filter((figure) => figure.level === level && (rule === "" || figure.rule === rule));
  const accepted = counted.reduce((sum, figure) => sum + figure.accepted, 0);
  const judged = counted.reduce((sum, figure) => sum + figure.dismissed, accepted);
  return judged === 0 ? null : accepted / judged;
}
