/** A review as one flat list of rows, so that only those in sight need drawing. */
import type { FileDiff } from "../../backend/types/review/FileDiff";
import type { FilteredFinding } from "../../backend/types/review/FilteredFinding";
import type { Hunk } from "../../backend/types/review/Hunk";
import type { Level } from "../../backend/types/review/Level";
import type { Line } from "../../backend/types/review/Line";
import type { Card } from "./cards";

export interface Cell {
  hunk: Hunk;
  index: number;
  line: Line;
}

/** Lines of the new file that the diff leaves out. `to` is infinite for the rest of the file. */
export interface Gap {
  from: number;
  to: number;
}

export type Row =
  | Card
  | ({ key: string } & (
      | { kind: "summary" }
      | { kind: "file"; file: FileDiff; folded: boolean }
      | { kind: "gap"; path: string; gap: Gap; heading: string }
      /** One cell, or side by side the old and the new. */
      | { kind: "line"; path: string; cells: (Cell | undefined)[]; flagged: Level | undefined }
      | { kind: "filtered-heading"; count: number }
      | { kind: "filtered"; finding: FilteredFinding }
    ));

export interface Layout {
  diff: FileDiff[];
  cards: Card[];
  /** The reading order. Files that it lacks come last, worst first. */
  order?: string[];
  folded?: ReadonlySet<string>;
  split?: boolean;
  /** The number of a file's lines, where the rest of it can be shown: infinite until it has been read. */
  lengthOf?: (path: string) => number | undefined;
  filtered?: FilteredFinding[];
}

const RANKS: Record<Level, number> = { error: 0, warning: 1, info: 2 };
const NO_FINDING = 3;
/** A hunk that ends with fewer unchanged lines ends the file. */
const CONTEXT_LINES = 3;

export function layOut({ diff, cards, order = [], folded, split = false, lengthOf, filtered = [] }: Layout): Row[] {
  const byPath = new Map<string, Card[]>();
  for (const card of [...cards].sort((a, b) => a.place.line - b.place.line)) {
    byPath.set(card.place.path, [...(byPath.get(card.place.path) ?? []), card]);
  }
  const inDiff = new Set(diff.map(({ path }) => path));
  const withoutDiff = [...byPath.keys()].filter((path) => !inDiff.has(path)).map(unchanged);
  const places = new Map(order.map((path, place) => [path, place]));
  // Dismissed findings count too, so that nothing moves during triage.
  const rank = ({ path }: FileDiff): number =>
    places.get(path) ??
    order.length +
      Math.min(
        NO_FINDING,
        ...(byPath.get(path) ?? []).map((card) => (card.kind === "finding" ? RANKS[card.finding.level] : NO_FINDING)),
      );

  const rows: Row[] = [{ key: "summary", kind: "summary" }];
  const seen = new Set<string>();
  for (const [place, file] of [...diff, ...withoutDiff].sort((a, b) => rank(a) - rank(b)).entries()) {
    // A series of commits can change one file twice.
    const key = seen.has(file.path) ? `${fileKey(file.path)} ${place}` : fileKey(file.path);
    const own = seen.has(file.path) ? [] : (byPath.get(file.path) ?? []);
    const isFolded = folded?.has(file.path) ?? false;
    seen.add(file.path);
    rows.push({ key, kind: "file", file, folded: isFolded });
    if (isFolded) rows.push(...own.filter(({ kind }) => kind === "finding").map((card) => ({ ...card, apart: true })));
    else addFile(rows, key, file, own, split, lengthOf?.(file.path));
  }
  if (filtered.length > 0) rows.push({ key: "filtered", kind: "filtered-heading", count: filtered.length });
  for (const finding of filtered) rows.push({ key: `filtered ${finding.id}`, kind: "filtered", finding });
  return rows;
}

export const fileKey = (path: string): string => `file ${path}`;

export function unchanged(path: string): FileDiff {
  return { path, old_path: null, status: "modified", binary: false, hunks: [] };
}

function addFile(rows: Row[], key: string, file: FileDiff, cards: Card[], split: boolean, length?: number): void {
  const { path, hunks } = file;
  const under = new Map<Line, Card[]>();
  const lines = cards.length > 0 ? hunks.flatMap((hunk) => hunk.lines) : [];
  for (const card of cards) {
    const line = card.apart ? undefined : lines.find((one) => one[card.place.side] === card.place.end_line);
    if (line) under.set(line, [...(under.get(line) ?? []), card]);
    else rows.push({ ...card, apart: true });
  }
  const standing = cards.flatMap((card) =>
    card.kind === "finding" && card.finding.triage.state !== "dismissed" ? [card.finding] : [],
  );

  let next = 1;
  const addGap = (to: number, heading: string): void => {
    if (to >= next) rows.push({ key: `${key} gap ${next}`, kind: "gap", path, gap: { from: next, to }, heading });
  };
  for (const hunk of hunks) {
    addGap(hunk.new_start - 1, hunk.heading);
    for (const cells of split ? sideBySide(hunk) : hunk.lines.map((line, index) => [{ hunk, index, line }])) {
      const number = cells.at(-1)?.line.new ?? null;
      const flagged = standing.find(({ line, end_line }) => number !== null && line <= number && number <= end_line);
      const name = number === null ? `old ${cells[0]?.line.old}` : number;
      rows.push({ key: `${key} ${name}`, kind: "line", path, cells, flagged: flagged?.level });
      if (under.size > 0)
        for (const line of new Set(cells.map((cell) => cell?.line))) rows.push(...((line && under.get(line)) ?? []));
      if (number !== null) next = number + 1;
    }
  }
  const ending = hunks.at(-1)?.lines.slice(-CONTEXT_LINES) ?? [];
  const mayGoOn = !file.binary && file.status !== "added" && file.status !== "removed";
  if (length !== undefined && mayGoOn && (length < Infinity || ending.every(({ kind }) => kind === "context"))) {
    addGap(length, "");
  }
}

/** Each run of removed lines stands beside the added lines that follow it. */
function sideBySide(hunk: Hunk): (Cell | undefined)[][] {
  const pairs: (Cell | undefined)[][] = [];
  let unpaired = 0;
  for (const [index, line] of hunk.lines.entries()) {
    const cell = { hunk, index, line };
    const beside = pairs[unpaired];
    if (line.kind === "removed") pairs.push([cell, undefined]);
    else if (line.kind === "context") unpaired = pairs.push([cell, cell]);
    else if (beside) [beside[1], unpaired] = [cell, unpaired + 1];
    else unpaired = pairs.push([undefined, cell]);
  }
  return pairs;
}
