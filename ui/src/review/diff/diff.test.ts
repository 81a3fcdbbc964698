import { describe, expect, it } from "vitest";
import type { FileDiff } from "../../backend/types/review/FileDiff";
import type { Finding } from "../../backend/types/review/Finding";
import type { Hunk } from "../../backend/types/review/Hunk";
import { colour } from "./highlight";
import { layOut } from "./layout";

function hunkOf(lines: string[]): Hunk {
  let next = 1;
  return {
    old_start: 1,
    new_start: 1,
    heading: "",
    lines: lines.map((line) =>
      line.startsWith("-")
        ? { kind: "removed", old: 1, new: null, text: line.slice(1) }
        : { kind: "added", old: null, new: next++, text: line.slice(1) },
    ),
  };
}

const fileOf = (path: string, lines: string[]): FileDiff => ({
  path,
  old_path: null,
  status: "modified",
  binary: false,
  hunks: [hunkOf(lines)],
});

const findingAt = (id: number, path: string, line: number): Finding =>
  ({ id, path, line, end_line: line, level: "error", triage: { state: "open" } }) as Finding;

const outline = (...given: Parameters<typeof layOut>): string[] =>
  layOut(...given).map((row) => {
    if (row.kind === "finding") return row.apart ? "apart" : "finding";
    return row.kind === "file" ? row.file.path : row.kind;
  });

describe("the layout", () => {
  const diff = [fileOf("a.py", ["+x"]), fileOf("b.py", ["-w", "+y", "+z"])];

  it("puts files with findings first, and a finding under its line", () => {
    const rows = outline(diff, [findingAt(1, "b.py", 1)], new Set());
    expect(rows).toEqual(["summary", "b.py", "line", "line", "finding", "line", "a.py", "line"]);
  });

  it("keeps a finding whose line is outside the diff, folded away or no longer stored", () => {
    const findings = [findingAt(1, "a.py", 90), findingAt(2, "b.py", 1), findingAt(3, "c.py", 1)];
    const rows = outline(diff, findings, new Set(["b.py"]));
    expect(rows).toEqual(["summary", "a.py", "apart", "line", "b.py", "apart", "c.py", "apart"]);
  });
});

describe("syntax colours", () => {
  it("carry across lines, read each side by itself and lose no text", () => {
    const hunk = hunkOf(['-s = """old', '+s = """new', "+<b>if</b>", '+"""', "+return 1"]);
    const lines = hunk.lines.map((_, index) => colour("a.py", hunk, index) ?? []);
    expect(lines.map((spans) => spans.map(({ text }) => text).join(""))).toEqual(hunk.lines.map(({ text }) => text));
    expect(lines[2]).toEqual([{ text: "<b>if</b>", className: "hljs-string" }]);
    expect(lines[4]?.[0]).toEqual({ text: "return", className: "hljs-keyword" });
  });

  it("are left out for a language that is not known", () => {
    expect(colour("notes.xyz", hunkOf(["+a"]), 0)).toBeUndefined();
  });
});
