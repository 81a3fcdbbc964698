import { expect, test } from "vitest";
import { isSubmit, matchesKeys } from "./keyboard";

function press(init) {
  const event = new KeyboardEvent("keydown", { key: "Enter", bubbles: true, ...init });
  Object.defineProperty(event, "keyCode", { value: init.keyCode ?? 13 });
  document.body.dispatchEvent(event);
  return event;
}

const endComposition = () => document.body.dispatchEvent(new Event("compositionend", { bubbles: true }));

test("the Enter that picks a candidate does not submit, in either order of events", () => {
  expect(isSubmit(press({ isComposing: true, keyCode: 229 }))).toBe(false);
  endComposition();
  expect(isSubmit(press({ keyCode: 229 }))).toBe(false);
});

test("the next Enter submits, even where an input method reports 229 for every key", () => {
  endComposition();
  press({ keyCode: 229 });
  expect(isSubmit(press({ keyCode: 229 }))).toBe(true);
  endComposition();
  expect(isSubmit(press({}))).toBe(true);
});

test("a shortcut needs exactly its modifiers", () => {
  expect(matchesKeys(press({ key: "K", ctrlKey: true }), "mod+k")).toBe(true);
  expect(matchesKeys(press({ key: "k", ctrlKey: true }), "k")).toBe(false);
  expect(matchesKeys(press({ key: "K", ctrlKey: true, shiftKey: true }), "mod+k")).toBe(false);
});
