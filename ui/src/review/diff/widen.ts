import type { FileDiff } from "../../backend/types/review/FileDiff";
import type { Hunk } from "../../backend/types/review/Hunk";
import type { Line } from "../../backend/types/review/Line";
import type { Gap } from "./layout";

/** The diff with those of the new file's `lines` that lie in `shown`. Hunks that then touch become one. */
export function widen(file: FileDiff, lines: string[], shown: Gap[]): FileDiff {
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  let [old, now] = [1, 1];
  const put = (line: Line, heading: string): void => {
    if (!open) hunks.push((open = { old_start: old, new_start: now, heading, lines: [] }));
    open.lines.push(line);
  };
  const fillUpTo = (end: number): void => {
    for (; now < end; now += 1, old += 1) {
      const isShown = shown.some(({ from, to }) => from <= now && now <= to);
      if (isShown) put({ kind: "context", old, new: now, text: lines[now - 1] ?? "" }, "");
      else open = undefined;
    }
  };
  for (const hunk of file.hunks) {
    fillUpTo(hunk.new_start);
    for (const line of hunk.lines) {
      put(line, hunk.heading);
      if (line.old !== null) old = line.old + 1;
      if (line.new !== null) now = line.new + 1;
    }
  }
  fillUpTo(lines.length + 1);
  return { ...file, hunks };
}
