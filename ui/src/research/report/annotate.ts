/**
 * Carries the core's claims through the Markdown parser. Each claim is fenced in the source with private-use
 * characters, which a rehype plugin then turns into elements, together with the `[n]` markers.
 */
import type { Element, ElementContent, Root } from "hast";
import type { Claim } from "../../backend/types/research/Claim";

const [OPEN, CLOSE] = ["\uf8f0", "\uf8f1"];
/** Those of claims, formulas and headings, which a report's own text may not hold. */
const RESERVED = /[\uf8f0-\uf8f4]/g;
export const FENCES = /\uf8f0\d+\uf8f0|\uf8f1/g;

/** What opens the claim with this index in a fenced text. */
export function fenceOf(claim: number): string {
  return `${OPEN}${claim}${OPEN}`;
}

/** Without fences, the marks of headings, and citation markers. */
export function withoutMarks(text: string): string {
  return text.replace(/\uf8f0\d+\uf8f0|\uf8f1|\uf8f4\d+\uf8f4 | ?\[(?!19\d\d\]|20\d\d\])\d{1,6}\]/g, "");
}

/** The core gives ranges in bytes of UTF-8. */
export function fenceClaims(markdown: string, claims: Claim[]): string {
  let [fenced, from, at, bytes] = ["", 0, 0, 0];
  /** Offsets only grow, so one pass turns them all into indexes. */
  const indexOf = (offset: number): number => {
    for (; bytes < offset && at < markdown.length; at += 1) {
      const unit = markdown.charCodeAt(at);
      bytes += unit < 0x80 ? 1 : unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3;
    }
    return at;
  };
  const text = markdown.replace(RESERVED, "\ufffd");
  claims.forEach(({ range }, index) => {
    if (range.start < bytes) return;
    const [start, end] = [indexOf(range.start), indexOf(range.end)];
    // A backslash belongs with the character that it escapes.
    const opening = text[start - 1] === "\\" && start > from ? start - 1 : start;
    fenced += `${text.slice(from, opening)}${fenceOf(index)}${text.slice(opening, end)}${CLOSE}`;
    from = end;
  });
  return fenced + text.slice(from);
}

const TOKEN = /(\uf8f0\d+\uf8f0|\uf8f4\d+\uf8f4 ?|\uf8f1| ?[[【]\^?\d{1,6}(?: ?[,，、] ?\d{1,6})*[\]】])/;

/** `[2024]` and `[0, 1]` are not markers, here as in the core. */
function markerNumbers(token: string): number[] {
  const numbers = (token.match(/\d+/g) ?? []).map(Number);
  const isYear = numbers.every((number) => number >= 1900 && number < 2100);
  return isYear || (numbers.length > 1 && numbers[0] === 0) ? [] : numbers;
}

/** Makes `span` of a claim's text, `cite` of a marker, and `ins` where a claim ends, and numbers the headings. */
export function rehypeCitations(): (tree: Root) => void {
  return (tree) => {
    let claim: number | undefined;
    const element = (tagName: string, more: Element["properties"], text?: string): Element => ({
      type: "element",
      tagName,
      properties: { claim, ...more },
      children: text === undefined ? [] : [{ type: "text", value: text }],
    });
    const convert = (token: string, isToken: boolean, literal: boolean): ElementContent[] => {
      if (token.startsWith(OPEN) && isToken) {
        claim = Number(token.slice(1, -1));
        return [];
      }
      if (token === CLOSE) {
        const end = element("ins", {});
        claim = undefined;
        return literal ? [] : [end];
      }
      const numbers = isToken && !literal ? markerNumbers(token) : [];
      if (numbers.length > 0) return numbers.map((evidence) => element("cite", { evidence }));
      // Line ends between table rows must stay bare text, which the renderer drops.
      return claim === undefined || token.trim() === ""
        ? [{ type: "text", value: token }]
        : [element("span", {}, token)];
    };
    const walk = (parent: Root | Element, literal: boolean): void => {
      parent.children = (parent.children as ElementContent[]).flatMap((child): ElementContent[] => {
        if (child.type === "element") walk(child, literal || ["code", "a"].includes(child.tagName));
        if (child.type !== "text" && child.type !== "raw") return [child];
        const tokens = child.value.split(TOKEN);
        return tokens.flatMap((token, index) => {
          if (!token.startsWith("\uf8f4")) return token ? convert(token, index % 2 === 1, literal) : [];
          if (parent.type === "element") parent.properties.dataHeading = parseInt(token.slice(1));
          return [];
        });
      });
    };
    walk(tree, false);
  };
}
