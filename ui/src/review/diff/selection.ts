import type { ReviewPlace } from "../../backend/types/review/ReviewPlace";
import type { Side } from "../../backend/types/review/Side";
import type { Row } from "./layout";

export interface Selection {
  place: ReviewPlace;
  code: string;
}

/** The lines of these rows on `side`, or on the other if they have none there. */
export function selectionOf(rows: Row[], side: Side): Selection | undefined {
  const lineRows = rows.filter((row) => row.kind === "line");
  for (const tried of side === "new" ? (["new", "old"] as const) : (["old", "new"] as const)) {
    const lines = lineRows.flatMap(({ cells }) => {
      const line = cells.at(tried === "old" ? 0 : -1)?.line;
      const number = line?.[tried] ?? null;
      return line && number !== null ? [{ number, text: line.text }] : [];
    });
    const [path, first, last] = [lineRows[0]?.path, lines[0], lines.at(-1)];
    if (path === undefined || !first || !last) continue;
    const place = { path, side: tried, line: first.number, end_line: last.number };
    return { place, code: lines.map(({ text }) => text).join("\n") };
  }
  return undefined;
}

/** How far a range from `anchor` towards `target` reaches: never into another file, or over lines that are not shown. */
export function reach(rows: Row[], anchor: number, target: number): number {
  const step = Math.sign(target - anchor);
  let last = anchor;
  for (let at = anchor; at !== target;) {
    at += step;
    const kind = rows[at]?.kind;
    if (kind === undefined || kind === "file" || kind === "gap") break;
    if (kind === "line") last = at;
  }
  return last;
}
