/** Syntax colours, as data: code never becomes HTML. This module is loaded only once a diff is shown. */
import type { ElementContent, RootContent } from "hast";
import bash from "highlight.js/lib/languages/bash";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import kotlin from "highlight.js/lib/languages/kotlin";
import php from "highlight.js/lib/languages/php";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import sql from "highlight.js/lib/languages/sql";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";
import type { Hunk } from "../../backend/types/review/Hunk";
import type { Line } from "../../backend/types/review/Line";

export interface Span {
  text: string;
  className?: string;
}

const lowlight = createLowlight({
  ...{ bash, cpp, csharp, css, go, ini, java, javascript, json },
  ...{ kotlin, php, python, ruby, rust, sql, typescript, xml, yaml },
});
lowlight.registerAlias({ cpp: "c", xml: "vue", ini: ["env", "properties"] });

/** A hunk is coloured a block at a time, as it scrolls into sight. */
const BLOCK_LINES = 150;
const LONGEST_LINE = 1000;
const blocks = new WeakMap<Hunk, Map<Line, Span[]>>();

/** The coloured spans of a hunk's line; `undefined` for a language that is not known, or a minified line. */
export function colour(path: string, hunk: Hunk, index: number): Span[] | undefined {
  const language = path.split(".").at(-1) ?? "";
  const line = hunk.lines[index];
  if (!line || line.text.length > LONGEST_LINE || !lowlight.registered(language)) return undefined;
  const known = blocks.get(hunk) ?? new Map<Line, Span[]>();
  blocks.set(hunk, known);
  if (!known.has(line)) {
    const start = index - (index % BLOCK_LINES);
    const block = hunk.lines.slice(start, start + BLOCK_LINES).filter(({ text }) => text.length <= LONGEST_LINE);
    // Each side is read by itself, or a changed line that opens a string would open it twice.
    const side = block.filter(({ kind }) => kind !== (line.kind === "removed" ? "added" : "removed"));
    const spans: Span[][] = [[]];
    split(lowlight.highlight(language, side.map(({ text }) => text).join("\n")).children, undefined, spans);
    side.forEach((one, at) => known.has(one) || known.set(one, spans[at] ?? []));
  }
  return known.get(line);
}

function split(nodes: (RootContent | ElementContent)[], className: string | undefined, lines: Span[][]): void {
  for (const node of nodes) {
    if (node.type === "element") split(node.children, (node.properties.className as string[])[0], lines);
    if (node.type !== "text") continue;
    for (const [at, text] of node.value.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ text, className });
    }
  }
}
