/** A review as one flat list of rows, so that only those in sight need drawing. */
import type { FileDiff } from "../../backend/types/review/FileDiff";
import type { Finding } from "../../backend/types/review/Finding";
import type { Hunk } from "../../backend/types/review/Hunk";
import type { Level } from "../../backend/types/review/Level";

export type Row = { key: string } & (
  | { kind: "summary" }
  | { kind: "file"; file: FileDiff; folded: boolean }
  | { kind: "hunk"; hunk: Hunk }
  | { kind: "line"; path: string; hunk: Hunk; index: number; flagged: Level | undefined }
  /** `apart` where the diff does not show its line, so that it must quote the code itself. */
  | { kind: "finding"; finding: Finding; apart: boolean }
);

const RANKS: Record<Level, number> = { error: 0, warning: 1, info: 2 };
const NO_FINDING = 3;

/** Files come worst first. Dismissed findings count for that too, so that nothing moves during triage. */
export function layOut(diff: FileDiff[], findings: Finding[], folded: ReadonlySet<string>): Row[] {
  const byPath = new Map<string, Finding[]>();
  for (const finding of [...findings].sort((a, b) => a.line - b.line || a.id - b.id)) {
    byPath.set(finding.path, [...(byPath.get(finding.path) ?? []), finding]);
  }
  const inDiff = new Set(diff.map(({ path }) => path));
  const withoutDiff = [...byPath.keys()]
    .filter((path) => !inDiff.has(path))
    .map((path): FileDiff => ({ path, old_path: null, status: "modified", binary: false, hunks: [] }));
  const rank = ({ path }: FileDiff): number =>
    Math.min(NO_FINDING, ...(byPath.get(path) ?? []).map(({ level }) => RANKS[level]));

  const rows: Row[] = [{ key: "summary", kind: "summary" }];
  for (const [place, file] of [...diff, ...withoutDiff].sort((a, b) => rank(a) - rank(b)).entries()) {
    const isFolded = folded.has(file.path);
    rows.push({ key: `file ${place}`, kind: "file", file, folded: isFolded });
    addFile(rows, isFolded ? { ...file, hunks: [] } : file, byPath.get(file.path) ?? []);
    // A series of commits can change one file twice.
    byPath.delete(file.path);
  }
  return rows;
}

function addFile(rows: Row[], { path, hunks }: FileDiff, findings: Finding[]): void {
  const prefix = rows.at(-1)?.key;
  const add = (finding: Finding, apart: boolean): number =>
    rows.push({ key: `finding ${finding.id}`, kind: "finding", finding, apart });
  const isShown = ({ end_line }: Finding): boolean =>
    hunks.some(({ lines }) => lines.some((line) => line.new === end_line));
  for (const finding of findings) if (!isShown(finding)) add(finding, true);

  const standing = findings.filter(({ triage }) => triage.state !== "dismissed");
  for (const [number, hunk] of hunks.entries()) {
    if (hunk.new_start > 1) rows.push({ key: `${prefix} ${number}`, kind: "hunk", hunk });
    for (const [index, { new: line }] of hunk.lines.entries()) {
      const flagged = standing.find(
        (finding) => line !== null && finding.line <= line && line <= finding.end_line,
      )?.level;
      rows.push({ key: `${prefix} ${number} ${index}`, kind: "line", path, hunk, index, flagged });
      for (const finding of findings) if (finding.end_line === line) add(finding, false);
    }
  }
}
