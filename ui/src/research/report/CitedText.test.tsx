import { QueryClientProvider } from "@tanstack/react-query";
import { cleanup, fireEvent, render, screen } from "@testing-library/react";
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import type { Report } from "../../backend/types/research/Report";
import { queries } from "../../state/queries";
import { loadLanguage } from "../../locales";
import { Formula } from "../figures/extension";
import { CitedText } from "./CitedText";
import { headingsOf } from "./headings";
import { findIn } from "./matches";

// KaTeX refuses a page without a doctype.
Object.defineProperty(document, "compatMode", { value: "CSS1Compat" });
beforeAll(() => loadLanguage("en"));
afterEach(cleanup);

const bytes = (text: string) => new TextEncoder().encode(text).length;

/** Draws `markdown` with these sentences as its claims, the last of them a mismatch. */
function draw(markdown: string, sentences: string[], title?: string) {
  const claims = sentences.map((text, index) => {
    const start = bytes(markdown.slice(0, markdown.indexOf(text)));
    const failed = index === sentences.length - 1;
    const missing = failed ? [{ kind: "number", text: "99" }] : [];
    return {
      text,
      check: failed ? "mismatch" : "matched",
      missing,
      verdict: failed ? "not_supported" : "supported",
      reason: "",
      evidence: [1],
      range: { start, end: start + bytes(text) },
    };
  });
  const report = {
    claims,
    evidence: [{ number: 1, source: 7, quote: "12,000 sold" }],
    sources: [{ id: 7, url: "https://www.a.example/x", title: "A" }],
  } as unknown as Report;
  const onOpen = vi.fn();
  const text = <CitedText markdown={markdown} claims={report.claims} quotes={report} title={title} onOpen={onOpen} />;
  return { onOpen, ...render(<QueryClientProvider client={queries}>{text}</QueryClientProvider>) };
}

test("only the failed sentence is marked, after emoji and inside bold", () => {
  const { container } = draw("😀 销量1.2万[1]。**售价：**99元[1]。", ["😀 销量1.2万[1]。", "售价：**99元[1]。"]);
  expect([...container.querySelectorAll("[data-claim]")].map((span) => span.textContent).join("")).toBe("售价：99元。");
  expect(container.querySelector("strong")?.textContent).toBe("售价：");
  expect(container.textContent).toBe("😀 销量1.2万[1]。售价：99元[1]。");
});

test("a marker shows its quote and one verdict, and opens its evidence", () => {
  const { onOpen } = draw("Sold 12,000 [1]. Costs 99 [2].", ["Sold 12,000 [1].", "Costs 99 [2]."]);
  const marker = screen.getByRole("link", { name: "Citation 1" });
  fireEvent.pointerOver(marker, { pointerType: "mouse" });
  for (const shown of ["12,000 sold", "a.example", "Supported"]) {
    expect(screen.getByRole("tooltip").textContent).toContain(shown);
  }
  fireEvent.click(marker);
  expect(onOpen).toHaveBeenCalledWith(1);
  expect(screen.queryByRole("link", { name: "Citation 2" })).toBeNull();
});

test("tables, code and addresses survive being claims", () => {
  const markdown = "`a[1]` at https://a.example/x\n\n| A | B |\n|-|-|\n| x | 99 [1] |";
  const { container } = draw(markdown, ["`a[1]` at https://a.example/x", "x | 99 [1]"]);
  expect(container.querySelector("code")?.textContent).toBe("a[1]");
  expect(container.querySelector("a")?.getAttribute("href")).toBe("https://a.example/x");
  expect([...container.querySelectorAll("td")].map((cell) => cell.textContent)).toEqual(["x", "99[1]"]);
  expect(container.querySelector("td [data-flag]")).not.toBeNull();
});

test("a tap on a sentence gives its verdict and reason, and only the card opens the source", () => {
  const { onOpen } = draw("Sold 12,000 [1]. Costs 99 [1].", ["Sold 12,000 [1].", "Costs 99 [1]."]);
  const tap = (element: Element) => [
    fireEvent.pointerOver(element, { pointerType: "touch" }),
    fireEvent.click(element),
  ];
  tap(screen.getByText("Costs 99"));
  expect(screen.getByRole("dialog").textContent).toMatch(/^Not supportedThe figure 99 is not/);
  tap(screen.getAllByRole("link")[0]);
  expect([screen.getByRole("dialog").textContent.slice(0, 9), onOpen.mock.calls]).toEqual(["Supported", []]);
  fireEvent.click(screen.getByText("Open source [1]"));
  expect(onOpen).toHaveBeenCalledWith(1);
});

test.each([
  ["$V = a*b*c$ holds", ["V = a*b*c"], " holds"],
  ["\\[ m = \\rho \\, V \\]", [" m = \\rho \\, V "], ""],
  ["Root $\\sqrt[1]{V}$$x[1]$ and \\(y\\) [1]", ["\\sqrt[1]{V}", "x[1]", "y"], "Root  and [1]"],
  ["| a |\n|-|\n| $|x|$ |", ["|x|"], "a"],
  ["即$\\text{成本}=c$。", ["\\text{成本}=c"], "即。"],
  ["From $5 [1] to US$6, `$a$` or \\$b\\$", [], "From $5[1] to US$6, $a$ or $b$"],
  ["~~~\n$a_1$\n~~~", [], "$a_1$\n"],
  ["$\\nosuch{x}$", [], "\\nosuch{x}"],
])("the formulas of %j are typeset, and nothing else", async (markdown, formulas, rest) => {
  await Formula.load();
  const { container } = draw(markdown, []);
  expect([...container.querySelectorAll("annotation")].map((tex) => tex.textContent)).toEqual(formulas);
  container.querySelectorAll(".katex").forEach((formula) => formula.remove());
  expect(container.textContent).toBe(rest);
});

test("a chart has the checked rows, and names the others", () => {
  const rows = ["Elm | 1.2万 [1]", "Ash | 6,000 [1]", "Oak | 99 [1]"];
  const { container } = draw(`| Pit | Output |\n|-|-|\n${rows.map((row) => `| ${row} |\n`).join("")}`, rows);
  fireEvent.click(screen.getByText("Show as a chart"));
  expect([...container.querySelectorAll<HTMLElement>("[data-bar]")].map((bar) => bar.style.width)).toEqual([
    "100%",
    "50%",
  ]);
  expect(container.querySelector("figcaption")?.textContent).toContain("not confirmed: Oak");
});

test("headings are numbered as the contents list them, under the user's title", () => {
  const markdown = "# Old\n\n## **Cost** [1]\n\n```\n# none\n```\n\n### 成本 ##\n";
  const { container } = draw(markdown, [], "New *[7]* $x$");
  expect(headingsOf(markdown).map(({ text }) => text)).toEqual(["Old", "Cost", "成本"]);
  const drawn = [...container.querySelectorAll<HTMLElement>("h1, h2, h3")];
  expect(drawn.map((it) => [it.dataset.heading, it.textContent])).toEqual([
    [undefined, "New *[\u20607]* $x$"],
    ["1", "Cost[1]"],
    ["2", "成本"],
  ]);
});

test("words are found across bold and markers, in any case and spacing", () => {
  const { container } = draw("It is **52 M** deep [1]. 深 52 米 (a+b).", ["It is **52 M** deep [1]."]);
  const found = (words: string) => findIn(container, words).rangeOf(0)?.toString();
  expect(["is 52 m deep.", "深52米", "(a+b)", "1", " "].map(found)).toEqual([
    "is 52 M deep[1].",
    "深 52 米",
    "(a+b)",
    undefined,
    undefined,
  ]);
  expect(findIn(container, "52").count).toBe(2);
});
