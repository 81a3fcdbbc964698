import { act, renderHook } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { forgetScreen, keep, loadKept, readKept, useKept } from "./kept";

const stored: Record<string, string> = { "research.1.version": "2", "research.2.version": "{damaged" };
vi.mock("../backend/ipc", () => ({
  call: async (name: string, input: { key: string; value: string | null }) => {
    if (name === "app_kept") return stored;
    // Earlier values take longer, as if they met a busy database.
    await new Promise((done) => setTimeout(done, input.value === "1" ? 20 : 0));
    if (input.value === null) Reflect.deleteProperty(stored, input.key);
    else stored[input.key] = input.value;
  },
}));
await loadKept();

test("a value follows its key, and null is a value", () => {
  const hook = renderHook((id) => useKept<number | null>(`research.${id}.version`, 9), { initialProps: 1 });
  expect(hook.result.current[0]).toBe(2);
  hook.rerender(2);
  expect(hook.result.current[0]).toBe(9);
  act(() => hook.result.current[1](null));
  expect(hook.result.current[0]).toBe(null);
});

test("the last value is the one stored, and a screen's values are forgotten alone", async () => {
  for (const value of [1, 2, 3]) keep("memos.item", value);
  forgetScreen("research");
  await vi.waitFor(() => expect(stored).toEqual({ "memos.item": "3" }));
  expect(readKept("research.1.version")).toBeUndefined();
});
