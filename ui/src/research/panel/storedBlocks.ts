/**
 * The blocks of a stored text, each as places in that text, so that a quote is marked exactly where it stands.
 * Stored prose has no escapes, which a Markdown parser would need, so this reads whole lines and nothing finer.
 */

export interface Span {
  start: number;
  end: number;
}

export interface Row extends Span {
  cells: Span[];
}

export type Block = Span &
  (
    | { kind: "paragraph" | "code" | "quotation" }
    | { kind: "heading"; level: number }
    | { kind: "item"; mark: string; indent: number }
    | { kind: "table"; header: Row; rows: Row[] }
  );

interface Line extends Span {
  text: string;
}

const FENCE = /^\s*(`{3,}|~{3,})[^`]*$/;
const HEADING = /^(#{1,6}) +/;
const ITEM = /^( *)([-*+]|(?:\d{1,3}|[a-z]|[ivx]{2,5})\.) +/;
const QUOTATION = /^>( |$)/;
const RULE = /^\s*\|?(\s*:?-+:?\s*\|)+(\s*:?-+:?)?\s*$/;

export function storedBlocks(text: string): Block[] {
  let start = 0;
  const lines = text.split("\n").map((line): Line => {
    start += line.length + 1;
    return { text: line, start: start - line.length - 1, end: start - 1 };
  });
  const blocks: Block[] = [];
  let fence = "";
  // The block that the next line may continue.
  let open: Block | undefined;
  for (const [index, line] of lines.entries()) {
    if (fence) {
      if (line.text.trim().startsWith(fence)) [fence, open] = ["", undefined];
      else if (open) open.end = line.end;
    } else if (!line.text.trim()) {
      open = undefined;
    } else if (open?.kind === "table" && line.text.includes("|")) {
      if (line.start > open.header.end + 1) open.rows.push(rowOf(line));
      open.end = line.end;
    } else {
      fence = FENCE.exec(line.text)?.[1] ?? "";
      const block: Block = fence
        ? { kind: "code", start: line.end + 1, end: line.end + 1 }
        : begin(line, lines[index + 1]);
      if (block.kind === "paragraph" && (open?.kind === "paragraph" || open?.kind === "item")) open.end = line.end;
      else blocks.push((open = block));
    }
  }
  return blocks;
}

function begin(line: Line, next: Line | undefined): Block {
  const after = (mark: string): Span => ({ start: line.start + mark.length, end: line.end });
  const heading = HEADING.exec(line.text);
  if (heading) return { kind: "heading", level: heading[1]?.length ?? 1, ...after(heading[0]) };
  if (line.text.includes("|") && RULE.test(next?.text ?? "")) {
    return { kind: "table", header: rowOf(line), rows: [], ...after("") };
  }
  const [whole, indent = "", mark = ""] = ITEM.exec(line.text) ?? [];
  if (whole) return { kind: "item", mark: mark.endsWith(".") ? mark : "•", indent: indent.length, ...after(whole) };
  const quotation = QUOTATION.exec(line.text);
  return quotation ? { kind: "quotation", ...after(quotation[0]) } : { kind: "paragraph", ...after("") };
}

function rowOf({ text, start, end }: Line): Row {
  const first = /^\s*\|?/.exec(text)?.[0].length ?? 0;
  const cells = [...text.slice(first).matchAll(/((?:\\\||[^|])*)\||((?:\\\||[^|])+)$/g)].map((found) => {
    const content = found[1] ?? found[2] ?? "";
    const from = start + first + found.index + content.length - content.trimStart().length;
    return { start: from, end: from + content.trim().length };
  });
  return { start, end, cells };
}
