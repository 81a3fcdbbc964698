/** Repairs for what CommonMark and GFM get wrong in Chinese text, and in text that is still being written. */
import type { Nodes, Root } from "mdast";
import remend from "remend";

/** White space to the parser, so it ends an address; `remarkTidy` takes it out again. */
const ADDRESS_END = "\ufeff";
const ADDRESS_BEFORE_TEXT =
  /(?:https?:\/\/|www\.)(?:[\w.:-]+(?=\p{Script=Han})|[^\s[\p{Co}，。；：！？、（）【】《》「」“”‘’…]+(?=[[\p{Co}，。；：！？、（）【】《》「」“”‘’…]))/gu;

/** Without this, a bare address swallows the 。 after it and all that follows. */
export function endBareAddresses(text: string): string {
  return text.replace(ADDRESS_BEFORE_TEXT, `$&${ADDRESS_END}`);
}

function tidy(node: Nodes): void {
  if ("value" in node) node.value = node.value.replaceAll(ADDRESS_END, "");
  if ("url" in node) node.url = node.url.replace(/[\ufeff\p{Co}]/gu, "");
  // The one tag that is honoured: a table cell has no other way to break a line.
  if (node.type === "html" && /^<br ?\/?>$/i.test(node.value)) Object.assign(node, { type: "break" });
  if ("children" in node) node.children.forEach(tidy);
}

export function remarkTidy(): (tree: Root) => void {
  return tidy;
}

/** A marker, a list bullet or an underline of which only the start has come. */
const HALF_WRITTEN = /[[【][\d,， ]*$|(?:^|\n) *(?:[-*+=#]+|\d+\.?) *$/;
/** A table's first row, which is a paragraph of pipes until the rule under it is whole. */
const HALF_TABLE = /(?:^|\n\n)\|[^\n]*(?:\n[-|: ]*)?$/;

/** The last block of a stream with its open marks closed, so that it looks as it will once finished. */
export function closeOpenMarks(tail: string): string {
  const text = tail.replace(HALF_TABLE, "").replace(HALF_WRITTEN, "");
  // With `htmlTags`, "if a<b then stop" would be cut to "if a".
  const closed = remend(text, { htmlTags: false, katex: false, singleTilde: false, linkMode: "text-only" });
  // remend takes the second ** of 这是**“引用”**文字 for an opening one.
  const isStray = closed === `${text}**` && text.split("**").length % 2 === 1;
  return isStray ? text : closed;
}
