import { expect, test } from "vitest";
import type { Schedule } from "../backend/types/memos/Schedule";
import { highlight } from "../capture/highlight";
import { splitLinks } from "./links";
import { toForm, toSchedule } from "./scheduleForm";

test.each([
  ["收藏https://a.example/x?y=1，回头看", ["https://a.example/x?y=1"]],
  ["see (https://a.example/b), and www.c.example.", ["https://a.example/b", "https://www.c.example"]],
  ["https://a.example/Pin_(type)", ["https://a.example/Pin_(type)"]],
  ["javascript:alert(1) file:///etc", []],
])("links in %s", (content, addresses) => {
  const pieces = splitLinks(content);
  expect(pieces.flatMap(({ href }) => href ?? [])).toEqual(addresses);
  expect(pieces.map(({ text }) => text).join("")).toBe(content);
});

test("a mark that typing has moved is dropped until the next reading", () => {
  const marked = (text: string): string[] =>
    highlight(text, "明天开会", [{ start: 0, end: 2 }]).flatMap((piece) => (piece.marked ? piece.text : []));
  expect(marked("明天开会吧")).toEqual(["明天"]);
  expect(marked("我明天开会")).toEqual([]);
});

test("the reminder form keeps what its fields cannot express", () => {
  const schedule: Schedule = {
    event: "2026-05-24T09:00:00",
    instant: null,
    alert: { kind: "at", days_before: 1, time: "20:00:00" },
    repeat: { kind: "lunar", month: null, day: 8 },
    also_at: ["21:00:00"],
    default_hour: true,
  };
  const form = toForm({ schedule, repeat_text: "" });
  expect(toSchedule(form)).toEqual(schedule);
  expect(toSchedule({ ...form, repeat: "weekly", lead: "15", time: "10:00" })).toMatchObject({
    repeat: { kind: "weekly", every: 1, days: [7] },
    alert: { kind: "before", minutes: 15 },
    default_hour: false,
  });
  expect(toSchedule({ ...form, date: "" })).toBeNull();
});
