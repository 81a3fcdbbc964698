/** The accepted share of findings, week by week, with a line for each level. */
import type { ReactNode } from "react";
import type { Level } from "../../backend/types/review/Level";
import type { WeekFigures } from "../../backend/types/review/WeekFigures";
import { t } from "../../locales";
import { formatDate, formatNumber } from "../../locales/format";
import { LEVEL_NAMES, LEVELS } from "../verdict";
import { acceptedShare } from "./acceptance";

const HEIGHT = 160;
const TOP = 10;
/** Levels differ by more than colour. */
const DASHES: Record<Level, string> = { error: "", warning: "6 4", info: "2 4" };

export const percent = (share: number): string => formatNumber(share, { style: "percent" });

export function AcceptanceChart({ weeks, rule }: { weeks: WeekFigures[]; rule: string }): ReactNode {
  const x = (index: number): string => `${10 + (86 * index) / Math.max(1, weeks.length - 1)}%`;
  const y = (share: number): number => TOP + (1 - share) * HEIGHT;
  const day = (start: number): string => formatDate(start, { month: "short", day: "numeric" });
  return (
    <figure className="rounded-lg border p-3">
      <svg role="img" aria-label={t("pr.figures.acceptance")} height={HEIGHT + 36} className="w-full text-xs">
        {[0, 0.5, 1].map((share) => (
          <g key={share}>
            <line x1={44} x2="100%" y1={y(share)} y2={y(share)} className="stroke-divider" />
            <text x={36} y={y(share) + 4} textAnchor="end" className="fill-muted">
              {percent(share)}
            </text>
          </g>
        ))}
        {weeks.map(
          ({ start }, index) =>
            (weeks.length - index) % 2 === 1 && (
              <text
                key={start}
                x={x(index)}
                y={HEIGHT + 32}
                textAnchor={index === weeks.length - 1 ? "end" : "middle"}
                className={`fill-muted ${(weeks.length - index) % 4 === 1 ? "" : "phone:hidden"}`}
              >
                {day(start)}
              </text>
            ),
        )}
        {LEVEL_NAMES.map((level) => {
          const points = weeks.flatMap(({ start, rules }, index) => {
            const share = acceptedShare(rules, level, rule);
            return share === null ? [] : [{ start, share, x: x(index), y: y(share) }];
          });
          return points.map((point, index) => {
            const from = points[index - 1] ?? point;
            return (
              <g key={`${level} ${point.start}`} className={LEVELS[level].colour}>
                <line
                  x1={from.x}
                  y1={from.y}
                  x2={point.x}
                  y2={point.y}
                  stroke="currentColor"
                  strokeWidth={1.5}
                  strokeDasharray={DASHES[level]}
                />
                <circle cx={point.x} cy={point.y} r={3.5} fill="currentColor">
                  <title>{[day(point.start), t(`pr.level.${level}`), percent(point.share)].join(" · ")}</title>
                </circle>
              </g>
            );
          });
        })}
      </svg>
      <figcaption className="mt-2 flex flex-wrap justify-center gap-x-5 text-xs">
        {LEVEL_NAMES.map((level) => {
          const share = acceptedShare(
            weeks.flatMap((week) => week.rules),
            level,
            rule,
          );
          return (
            <span key={level} className="flex items-center gap-1.5">
              <svg aria-hidden width={18} height={2} className={LEVELS[level].colour}>
                <line x2={18} y1={1} y2={1} stroke="currentColor" strokeWidth={2} strokeDasharray={DASHES[level]} />
              </svg>
              {t(`pr.level.${level}`)}
              <span className="text-muted tabular-nums">{share === null ? "–" : percent(share)}</span>
            </span>
          );
        })}
      </figcaption>
    </figure>
  );
}
