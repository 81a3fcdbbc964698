/** Cuts long Markdown into parts that can each be drawn alone. */
import { BlockStream } from "./BlockStream";

/** In characters: a few screens. */
export const PART_LENGTH = 6000;

const TABLE_HEAD = /^.*\|.*\n[-|: ]*-[-|: ]*\n/;
const LINK_DEFINITION = /^ {0,3}\[[^\]^\n]+\]: *\S+.*$/gm;
/** The end of a line, or failing that of a sentence. */
const BREAKS = [/\n/, /。|\.\P{L}? /u];

/** A very long table repeats its head in each piece. A code block stays whole: it is one text node, and cheap. */
function pieces(block: string): string[] {
  if (block.length < 2 * PART_LENGTH || /^\s*(?:```|~~~)/m.test(block)) return [block];
  const head = TABLE_HEAD.exec(block)?.[0] ?? "";
  const found: string[] = [];
  for (let rest = block.slice(head.length); rest.trim();) {
    const ahead = rest.slice(PART_LENGTH, 2 * PART_LENGTH);
    const match = BREAKS.map((pattern) => pattern.exec(ahead)).find(Boolean);
    const end = match ? PART_LENGTH + match.index + match[0].length : rest.length;
    found.push(head + rest.slice(0, end));
    rest = rest.slice(end);
  }
  return found;
}

export function splitIntoParts(text: string): string[] {
  const blocks = new BlockStream();
  blocks.append(text);
  const parts: string[] = [];
  let open = "";
  for (const piece of [...blocks.settled, blocks.tail].flatMap(pieces)) {
    open += piece;
    if (open.length < PART_LENGTH) continue;
    parts.push(open);
    open = "";
  }
  return open.trim() ? [...parts, open] : parts;
}

/** What every part needs after it, so that `[words][name]` stays a link. */
export function linkDefinitions(text: string): string {
  return (text.match(LINK_DEFINITION) ?? []).map((line) => `\n\n${line}`).join("");
}
