/**
 * Finds formulas and diagrams in a report. A formula passes the Markdown parser as a piece of code, since the
 * parser would take its stars and backslashes for its own. The core finds formulas by the same rules.
 */
import type { Element, ElementContent, Root } from "hast";
import { FENCES } from "../report/annotate";

const MARK = "\uf8f3";
/** Code, an address or an escape, which are passed over; or what may be a formula. */
const CANDIDATE =
  /(`{3,})[^]*?\1|(`+)(?:(?!\n\n)[^])*?\2|https?:\/\/[!-~]+|\\[$`]|(\$\$[^$]{1,2000}\$\$|\$[^$\s](?:[^$\n]{0,2000}[^$\s])?\$|\\\([^\n]{0,2000}?\\\)|\\\[[^]{0,2000}?\\\])/g;
const WRAPPED = /`\uf8f3([^`\s]*)`\uf8f3/g;
const DIAGRAM = /^[ \t]*(`{3,}|~{3,})[ \t]*mermaid[ \t]*\n([^]*?)^[ \t]*\1/gim;

const encode = (text: string): string => text.replace(/[^a-z\d]/gi, (sign) => `%${sign.charCodeAt(0)};`);
const decode = (text: string): string =>
  text.replace(/%(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));

function texOf(formula: string): string {
  const width = /^\$[^$]/.test(formula) ? 1 : 2;
  return formula.slice(width, -width);
}

function isFormula(found: string, next: string): boolean {
  const tex = texOf(found);
  // `\[1\]` is a marker with its brackets escaped.
  if (found.startsWith("\\[")) return /[[=\\_]/.test(tex);
  if (/^(?:\$\$|\\)/.test(found)) return true;
  // Between two prices, as in "$5[1] or US$6", lies no formula.
  const isPrice = /^\d/.test(tex) && !/[\\^=_]/.test(tex);
  const hasProse = /\p{Script=Han}/u.test(tex.replace(/\\[a-z]+\{[^{}]*\}/g, ""));
  return !isPrice && !hasProse && !/\d/.test(next);
}

export function wrapFormulas(markdown: string): string {
  const candidates = new RegExp(CANDIDATE);
  let [wrapped, from] = ["", 0];
  for (let match; (match = candidates.exec(markdown));) {
    const [found, end] = [match[3], candidates.lastIndex];
    if (found === undefined) continue;
    const formula = found.replace(FENCES, "");
    if (isFormula(formula, markdown.charAt(end))) {
      const fences = found.match(FENCES)?.join("") ?? "";
      // The second mark keeps the backticks of two formulas apart.
      wrapped += `${markdown.slice(from, match.index)}\`${MARK}${encode(formula)}\`${MARK}${fences}`;
      from = end;
    } else {
      candidates.lastIndex = match.index + 1;
    }
  }
  return wrapped + markdown.slice(from);
}

/** The source of each Mermaid block. */
export function diagramsOf(markdown: string): string[] {
  return [...markdown.matchAll(DIAGRAM)].map((match) => match[2] ?? "");
}

function textOf(code: Element): string {
  return code.children[0]?.type === "text" ? code.children[0].value : "";
}

function convert(node: ElementContent): ElementContent {
  if (node.type === "text" || node.type === "raw") {
    // Wrapped where the parser reads no code, as in an indented block.
    const value = node.value.replace(WRAPPED, (_, formula: string) => decode(formula));
    return { ...node, value: value.replaceAll(MARK, "") };
  }
  if (node.type !== "element") return node;
  if (node.tagName === "code" && textOf(node).startsWith(MARK)) {
    const formula = decode(textOf(node).slice(1));
    const properties = { tex: texOf(formula), display: /^(?:\$\$|\\\[)/.test(formula) ? "block" : "inline" };
    return { type: "element", tagName: "var", properties, children: [] };
  }
  const children = node.children.map(convert);
  const [code] = children;
  if (
    node.tagName === "pre" &&
    code?.type === "element" &&
    /^language-mermaid$/i.test(`${code.properties.className}`)
  ) {
    return { type: "element", tagName: "figure", properties: { source: textOf(code) }, children: [] };
  }
  return { ...node, children };
}

/** Makes `var` of a wrapped formula, and `figure` of a Mermaid block. */
export function rehypeFigures(): (tree: Root) => void {
  return (tree) => {
    tree.children = (tree.children as ElementContent[]).map(convert);
  };
}
