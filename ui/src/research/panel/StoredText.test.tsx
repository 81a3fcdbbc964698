import { cleanup, render } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import { StoredText } from "./StoredText";

afterEach(cleanup);

const TEXT = [
  "## Tides",
  "It rises 7 m[^2] by `gauge`, and 2*3*4 <b>stays</b>.",
  "| Port | Low | High |\n| --- | --- | --- |\n| Cork | 1 | 4 |\n| Brest |  | 7 |",
  "1. Ebb\n   - slack",
  "```py\n# no heading\n\n| a |\n```",
  "The end.",
].join("\n\n");

/** Draws the text with `words` as its quote, and gives the text of each element that a selector finds. */
function draw(words: string, context = TEXT.length) {
  const quote = { start: TEXT.indexOf(words), end: TEXT.indexOf(words) + words.length };
  const shown = { start: quote.start - context, end: quote.end + context };
  const { container } = render(<StoredText text={TEXT} quote={quote} shown={shown} />);
  return (selector: string) => [...container.querySelectorAll(selector)].map((element) => element.textContent);
}

test("structure is drawn, and prose stays as it was stored", () => {
  const all = draw("It rises");
  expect(all("h2")).toEqual(["Tides"]);
  expect(all("p")).toEqual(["It rises 7 m[2] by gauge, and 2*3*4 <b>stays</b>.", "The end."]);
  expect(all("td")).toEqual(["Cork", "1", "4", "Brest", "", "7"]);
  expect(all("pre")).toEqual(["# no heading\n\n| a |"]);
  expect(all("span")).toEqual(["1.", "Ebb", "•", "slack"]);
  expect(all("mark")).toEqual(["It rises"]);
});

test("a quote is marked in every block that it crosses", () => {
  expect(draw("slack\n\n```py\n# no")("mark")).toEqual(["slack", "# no"]);
});

test("a row far down a table is shown under its header", () => {
  const all = draw("| Brest |  | 7 |", 0);
  expect(all("tr")).toEqual(["PortLowHigh", "Brest7"]);
  expect(all("mark")).toEqual(["Brest", "7"]);
});
