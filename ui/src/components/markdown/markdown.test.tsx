import { cleanup, render } from "@testing-library/react";
import { afterEach, expect, test } from "vitest";
import { BlockStream } from "./BlockStream";
import { Markdown } from "./Markdown";
import { StreamingMarkdown } from "./StreamingMarkdown";

afterEach(cleanup);

const finished = (text: string) => render(<Markdown text={text} />).container;
const streaming = (tail: string) => render(<StreamingMarkdown settled={[]} tail={tail} cursor />).container;

test.each([
  ["**注意：**这是重点", "注意：这是重点", "注意："],
  ["这是**“引用”**文字", "这是“引用”文字", "“引用”"],
  ["if a<b then stop", "if a<b then stop", undefined],
  ["a Vec<String> here", "a Vec<String> here", undefined],
  ["3~5天，7~9天", "3~5天，7~9天", undefined],
  ["from $5 to $$6", "from $5 to $$6", undefined],
])("%s reads the same finished and streaming", (text, shown, bold) => {
  for (const element of [finished(text), streaming(text)]) {
    expect(element.textContent).toBe(shown);
    expect(element.querySelector("strong")?.textContent).toBe(bold);
    expect(element.querySelector("del")).toBeNull();
  }
});

test.each([
  ["见https://a.example/x。然后**再说**", "https://a.example/x", "见https://a.example/x。然后再说"],
  ["见https://a.example然后", "https://a.example", "见https://a.example然后"],
  ["见 https://a.example/电池，好", "https://a.example/%E7%94%B5%E6%B1%A0", "见 https://a.example/电池，好"],
  ["see https://a.example/x[1]", "https://a.example/x", "see https://a.example/x[1]"],
  ["`https://a.example。`", undefined, "https://a.example。"],
])("the address in %s ends where it should", (text, href, shown) => {
  const element = finished(text);
  expect(element.querySelector("a")?.getAttribute("href")).toBe(href);
  expect(element.textContent).toBe(shown);
});

test("hostile text stays text and loads nothing", () => {
  const text =
    '<script>alert(1)</script>\n\n<img src=x onerror="a()"> ![chart](https://t.example/a.png) [x](javascript:a())';
  for (const element of [finished(text), streaming(text)]) {
    expect(element.querySelector("script, img, a, link")).toBeNull();
    expect(element.textContent).toContain("<script>alert(1)</script>");
    expect(element.textContent).toContain("chart");
  }
});

test.each([
  ["a **bol", "a bol"],
  ["**注意：", "注意："],
  ["a `cod", "a cod"],
  ["see [the pa", "see the pa"],
  ["see [page](https://a.exa", "see page"],
  ["grew 5% [1", "grew 5%"],
  ["Title\n-", "Title"],
  ["Text\n\n| a | b |\n|--", "Text"],
])("half-written %j shows no marks", (tail, shown) => {
  const element = streaming(tail);
  expect(element.textContent).toBe(shown);
  expect(element.querySelector("h2")).toBeNull();
});

const SECTION =
  "## 标题\n\n一段**重点**。\n\n- a\n\n  more\n- b\n\n```\nx\n\n# y\n```\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\nEnd.\n\n";

test("text streamed a character at a time ends as it would have been drawn whole", () => {
  const stream = new BlockStream();
  for (const character of SECTION.repeat(2)) stream.append(character);
  const streamed = render(<StreamingMarkdown settled={stream.settled} tail={stream.tail} cursor={false} />).container;
  for (const box of streamed.querySelectorAll(".settled, .tail")) box.replaceWith(...box.childNodes);
  const markup = (element: Element) => element.firstElementChild?.innerHTML.replaceAll(">\n<", "><");
  expect(markup(streamed)).toBe(markup(finished(SECTION.repeat(2))));
});

test("the part that is parsed again stays short, in prose and in a long list", () => {
  const stream = new BlockStream();
  const text = SECTION.repeat(200) + "- an item of a long list\n".repeat(500);
  let longest = 0;
  for (let at = 0; at < text.length; at += 7) {
    stream.append(text.slice(at, at + 7));
    longest = Math.max(longest, stream.tail.length);
  }
  expect(longest).toBeLessThan(700);
  expect(stream.settled.join("") + stream.tail).toBe(text);
});
