import { expect, test } from "vitest";
import { linkDefinitions, PART_LENGTH, splitIntoParts } from "./parts";

test("parts lose nothing, and none begins inside a code block", () => {
  const text = `## Heading\n\n${"Words. ".repeat(99)}\n\n\`\`\`\n${"code\n\n".repeat(300)}\`\`\`\n\n`.repeat(40);
  const parts = splitIntoParts(text);
  expect(parts.join("")).toBe(text);
  expect(parts.length).toBeGreaterThan(10);
  expect(parts.filter((part) => part.split("```").length % 2 === 0)).toEqual([]);
});

test.each(["One line that goes on. ", "一行到底。", "- an item\n"])("a single block of %j is cut too", (unit) => {
  const text = unit.repeat(20_000);
  const parts = splitIntoParts(text);
  expect(parts.join("")).toBe(text);
  expect(Math.max(...parts.map((part) => part.length))).toBeLessThan(3 * PART_LENGTH);
});

test("every part of a long table has its head", () => {
  const head = "| Port | Range |\n|---|---|\n";
  const parts = splitIntoParts(head + "| Brest | 7.3 |\n".repeat(3000));
  expect(parts.length).toBeGreaterThan(5);
  expect(parts.every((part) => part.startsWith(head))).toBe(true);
  expect(parts.join("").match(/Brest/g)).toHaveLength(3000);
});

test("link definitions are found wherever they stand", () => {
  expect(linkDefinitions("See [it][a].\n\n[a]: https://a.example\n\nEnd [1].")).toBe("\n\n[a]: https://a.example");
});
