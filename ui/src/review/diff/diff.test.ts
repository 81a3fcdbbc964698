import { describe, expect, it } from "vitest";
import type { FileDiff } from "../../backend/types/review/FileDiff";
import type { Finding } from "../../backend/types/review/Finding";
import type { Hunk } from "../../backend/types/review/Hunk";
import { visible } from "../conversation/Said";
import { cardsOf } from "./cards";
import { colour } from "./highlight";
import { layOut, type Layout, type Row } from "./layout";
import { reach, selectionOf } from "./selection";
import { widen } from "./widen";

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

const outline = (diff: FileDiff[], findings: Finding[], folded: Set<string>, rest: Partial<Layout> = {}): string[] =>
  layOut({
    diff,
    cards: cardsOf({ findings, dismissed: [], head: null }, undefined, undefined, false),
    folded,
    ...rest,
  }).map((row) => {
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

  it("follows a reading order where there is one", () => {
    const rows = outline(diff, [findingAt(1, "b.py", 1)], new Set(["a.py", "b.py"]), { order: ["a.py", "b.py"] });
    expect(rows).toEqual(["summary", "a.py", "b.py", "apart"]);
  });
});

describe("lines", () => {
  // Line 5 of nine was replaced by two.
  const hunk: Hunk = {
    ...{ old_start: 4, new_start: 4, heading: "" },
    lines: [
      { kind: "context", old: 4, new: 4, text: "4" },
      { kind: "removed", old: 5, new: null, text: "gone" },
      { kind: "added", old: null, new: 5, text: "5" },
      { kind: "added", old: null, new: 6, text: "6" },
      { kind: "context", old: 6, new: 7, text: "7" },
    ],
  };
  const file = { ...fileOf("a.py", []), hunks: [hunk] };
  const text = "1 2 3 4 5 6 7 8 9 10".split(" ");
  const said = (row: Row): string =>
    row.kind === "line"
      ? row.cells.map((cell) => cell?.line.text ?? "").join("|")
      : row.kind === "gap"
        ? `${row.gap.from}…${row.gap.to}`
        : "";

  it("stand side by side, removed beside added", () => {
    const rows = layOut({ diff: [file], cards: [], split: true }).slice(2);
    expect(rows.map(said)).toEqual(["1…3", "4|4", "gone|5", "|6", "7|7"]);
  });

  it("are added around a hunk with both their numbers", () => {
    const wider = widen(file, text, [
      { from: 3, to: 3 },
      { from: 9, to: 9 },
    ]);
    const rows = layOut({ diff: [wider], cards: [], lengthOf: () => text.length }).slice(2);
    expect(rows.map(said)).toEqual(["1…2", "3", "4", "gone", "5", "6", "7", "8…8", "9", "10…10"]);
    expect(wider.hunks.at(-1)?.lines).toEqual([{ kind: "context", old: 8, new: 9, text: "9" }]);
    expect(widen(file, text, [{ from: 1, to: Infinity }]).hunks.map(({ lines }) => lines.length)).toEqual([11]);
  });

  it("are selected on the new side unless all are removed, and never across a gap", () => {
    const rows = layOut({ diff: [widen(file, text, [{ from: 9, to: 9 }])], cards: [] });
    expect(selectionOf(rows.slice(3, 7), "new")).toEqual({
      place: { path: "a.py", side: "new", line: 4, end_line: 6 },
      code: "4\n5\n6",
    });
    expect(selectionOf(rows.slice(4, 5), "new")?.place).toMatchObject({ side: "old", line: 5, end_line: 5 });
    expect(reach(rows, 3, rows.length - 1)).toBe(7);
  });
});

describe("GitHub's text", () => {
  it("loses a template's comments, but not those in code", () => {
    expect(visible("<!-- Describe\nit -->\nUse `<!-- a -->`<sub>!</sub>")).toBe("Use `<!-- a -->`!");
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
