/**
 * Carries the core's claims through the Markdown parser. Each claim is fenced in the source with private-use
 * characters, which a rehype plugin then turns into elements, together with the `[n]` markers.
 */
import type { Element, ElementContent, Root } from "hast";
import type { Claim } from "../../backend/types/research/Claim";
import type { Judgement } from "../../backend/types/research/Judgement";
import { failedCheck } from "../words";

export interface Checked {
  claims: Claim[];
  judgements?: Judgement[] | null;
}

/** The indexes of the claims that failed the code's check, or that the model did not find supported. */
export function doubtedClaims({ claims, judgements }: Checked): number[] {
  const judged = new Set(judgements?.filter(({ verdict }) => verdict !== "supported").map(({ claim }) => claim));
  return claims.flatMap((claim, index) => (failedCheck(claim) || judged.has(index) ? [index] : []));
}

const [OPEN, CLOSE] = ["\uf8f0", "\uf8f1"];
const FENCES = /[\uf8f0\uf8f1]/g;

/** What opens the claim with this index in a fenced text. */
export function fenceOf(claim: number): string {
  return `${OPEN}${claim}${OPEN}`;
}

export function withoutFences(text: string): string {
  return text.replace(/\uf8f0\d+\uf8f0|\uf8f1/g, "");
}

/** The core gives ranges in bytes of UTF-8. */
export function fenceClaims(markdown: string, claims: Claim[]): string {
  const bytes = new TextEncoder().encode(markdown);
  const decoder = new TextDecoder();
  const slice = (start: number, end?: number): string => decoder.decode(bytes.subarray(start, end)).replace(FENCES, "");
  let [fenced, from] = ["", 0];
  claims.forEach(({ range: { start, end } }, index) => {
    if (start < from) return;
    // A backslash belongs with the character that it escapes.
    const opening = bytes[start - 1] === 0x5c && start > from ? start - 1 : start;
    fenced += `${slice(from, opening)}${fenceOf(index)}${slice(opening, end)}${CLOSE}`;
    from = end;
  });
  return fenced + slice(from);
}

const TOKEN = /(\uf8f0\d+\uf8f0|\uf8f1| ?[[【]\^?\d{1,6}(?: ?[,，、] ?\d{1,6})*[\]】])/;

/** `[2024]` and `[0, 1]` are not markers, here as in the core. */
function markerNumbers(token: string): number[] {
  const numbers = (token.match(/\d+/g) ?? []).map(Number);
  const isYear = numbers.every((number) => number >= 1900 && number < 2100);
  return isYear || (numbers.length > 1 && numbers[0] === 0) ? [] : numbers;
}

/** Makes `span` of a claim's text, `cite` of a marker, and `ins` where a claim ends. */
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
        return tokens.flatMap((token, index) => (token ? convert(token, index % 2 === 1, literal) : []));
      });
    };
    walk(tree, false);
  };
}
