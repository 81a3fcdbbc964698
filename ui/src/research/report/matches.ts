/** Finds words in the text of an element, across bold, links and citation markers. */

/** Markers, controls, and formulas, which hold their text twice. */
const UNSEARCHED = "[data-marker], [data-formula], [data-controls], title";

export interface Matches {
  count: number;
  rangeOf: (index: number) => Range | undefined;
}

/** The first index below `length` for which `holds` is true, given that it stays true from there. */
export function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function textNodes(element: Element, found: Text[] = []): Text[] {
  for (let child = element.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text) found.push(child);
    else if (child instanceof Element && !child.matches(UNSEARCHED)) textNodes(child, found);
  }
  return found;
}

/** Letter case is ignored, and so are spaces, which Chinese puts around numbers or not. */
export function findIn(root: Element, words: string): Matches {
  const letters = [...words.replace(/\s+/g, "")].map((letter) => letter.replace(/[$()*+.?[\\\]^{|}]/, "\\$&"));
  const nodes = letters.length > 0 ? textNodes(root) : [];
  let text = "";
  const ends = nodes.map((node) => (text += node.data).length);
  const found = text ? [...text.matchAll(new RegExp(letters.join("\\s*"), "giu"))] : [];
  const rangeOf = (index: number): Range | undefined => {
    const match = found[index];
    if (!match) return undefined;
    const [start, end] = [match.index, match.index + match[0].length];
    const [first, last] = [start + 1, end].map((offset) => {
      const at = firstWhere(ends.length, (node) => (ends[node] ?? 0) >= offset);
      return { node: nodes[at], from: ends[at - 1] ?? 0 };
    });
    if (!first?.node || !last?.node) return undefined;
    const range = new Range();
    range.setStart(first.node, start - first.from);
    range.setEnd(last.node, end - last.from);
    return range;
  };
  return { count: found.length, rangeOf };
}
