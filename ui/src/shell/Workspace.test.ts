import { expect, test } from "vitest";
import capture from "../../capture.html?raw";
import main from "../../index.html?raw";
import { memoActions } from "../memos/actions";
import { researchActions } from "../research/actions";
import { reviewActions } from "../review/actions";
import { isAffected } from "../state/queries";

test("no two jobs claim one shortcut", () => {
  const keys = [...memoActions(), ...researchActions(), ...reviewActions()].flatMap((action) => action.keys ?? []);
  expect(keys).toEqual([...new Set(keys)]);
});

test("a change refetches its own topic and item, and what spans the jobs", () => {
  const change = { topic: "research", item: 2 };
  const keys = [["research", "list"], ["research", 2], ["overview"], ["research", 3], ["memo", 2]];
  expect(keys.map((key) => isAffected(key, change))).toEqual([true, true, true, false, false]);
});

// Tauri would answer an inline style with a nonce, and styles would then break in the release build alone.
test("the pages hold no inline style", () => {
  for (const page of [main, capture]) expect(page).not.toMatch(/<style|style=/);
});
