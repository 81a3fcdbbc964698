import { cleanup, fireEvent, render, screen } from "@testing-library/react";
import { afterEach, beforeAll, expect, test, vi } from "vitest";
import type { Report } from "../../backend/types/research/Report";
import { loadLanguage } from "../../locales";
import { CitedText } from "./CitedText";

beforeAll(() => loadLanguage("en"));
afterEach(cleanup);

const bytes = (text: string) => new TextEncoder().encode(text).length;

/** Draws `markdown` with these sentences as its claims, the last of them a mismatch. */
function draw(markdown: string, sentences: string[]) {
  const claims = sentences.map((text, index) => {
    const start = bytes(markdown.slice(0, markdown.indexOf(text)));
    const failed = index === sentences.length - 1;
    const missing = failed ? [{ kind: "number", text: "99" }] : [];
    return {
      text,
      check: failed ? "mismatch" : "matched",
      missing,
      evidence: [1],
      range: { start, end: start + bytes(text) },
    };
  });
  const report = {
    claims,
    judgements: [{ claim: 0, verdict: "supported", reason: "Same figure." }],
    evidence: [{ number: 1, source: 7, quote: "12,000 sold" }],
    sources: [{ id: 7, url: "https://www.a.example/x", title: "A" }],
  } as unknown as Report;
  const onOpen = vi.fn();
  return { onOpen, ...render(<CitedText markdown={markdown} checked={report} report={report} onOpen={onOpen} />) };
}

test("only the failed sentence is marked, after emoji and inside bold", () => {
  const { container } = draw("😀 销量1.2万[1]。**售价：**99元[1]。", ["😀 销量1.2万[1]。", "售价：**99元[1]。"]);
  expect([...container.querySelectorAll("[data-claim]")].map((span) => span.textContent).join("")).toBe("售价：99元。");
  expect(container.querySelector("strong")?.textContent).toBe("售价：");
  expect(container.textContent).toBe("😀 销量1.2万[1]。售价：99元[1]。");
});

test("a marker shows its quote and both opinions, and opens its evidence", () => {
  const { onOpen } = draw("Sold 12,000 [1]. Costs 99 [2].", ["Sold 12,000 [1].", "Costs 99 [2]."]);
  const marker = screen.getByRole("link", { name: "Citation 1" });
  fireEvent.mouseEnter(marker);
  for (const shown of ["12,000 sold", "a.example", "Quote found", "Model’s judgement", "Same figure."]) {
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
