import { expect, test } from "vitest";
import type { Alert } from "../backend/types/memos/Alert";
import type { Schedule } from "../backend/types/memos/Schedule";
import { highlight } from "../capture/highlight";
import { splitLinks } from "./links";
import { toForm, toPlan } from "./scheduleForm";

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

test("the reminder form keeps what its fields cannot express, and changes only what is edited", () => {
  const alerts: Alert[] = [{ kind: "at", days_before: 1, time: "20:00:00" }, { kind: "at_event" }];
  const schedule: Schedule = {
    event: "2026-05-24T09:00:00",
    instant: null,
    alert: { kind: "at", days_before: 1, time: "20:00:00" },
    repeat: { kind: "lunar", month: null, day: 8 },
    also_at: ["21:00:00"],
    default_hour: true,
  };
  const plan = { schedule, alerts, span: { days: 2 }, until: "2026-09-01T12:00:00", count: null, repeat_text: "" };
  const form = toForm(plan);
  expect(toPlan(form)).toEqual(plan);
  expect(toPlan({ ...form, repeat: "weekly", length: "minutes", ending: "count", count: "3" })).toMatchObject({
    schedule: { repeat: { kind: "weekly", every: 1, days: [7] }, default_hour: false },
    alerts,
    span: { minutes: 60 },
    until: null,
    count: 3,
  });
  expect(toPlan({ ...form, date: "" })).toBeNull();
  expect(toPlan({ ...form, ending: "count", count: "0" })).toBeNull();
});
