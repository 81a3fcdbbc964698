/** Reading keys, with input methods in mind. */

export const isMac = navigator.platform.startsWith("Mac");

/** WebKit ends the composition first, and sends the Enter that ended it just afterwards. */
const AFTER_COMPOSITION_MS = 100;
let compositionEnded = -Infinity;
const swallowed = new WeakSet<Event>();

addEventListener("compositionend", (event) => (compositionEnded = event.timeStamp), true);
addEventListener(
  "keydown",
  (event) => {
    // Only one key is the input method's. Some report 229 for every key, real Enters included.
    if (event.keyCode === 229 && event.timeStamp - compositionEnded < AFTER_COMPOSITION_MS) swallowed.add(event);
    compositionEnded = -Infinity;
  },
  true,
);

/** Whether an input method took this key, as when Enter picks a pinyin candidate. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || swallowed.has(event);
}

/** A real Enter, without Shift. */
export function isSubmit(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !isComposing(event);
}

export function isTextField(element: Element | null): boolean {
  return element?.matches("textarea, select, input:not([type=checkbox], [type=radio])") ?? false;
}

export function matchesKeys(event: KeyboardEvent, keys: string): boolean {
  const parts = keys.split("+");
  return (
    event.key.toLowerCase() === parts.at(-1)?.replace("space", " ") &&
    (isMac ? event.metaKey : event.ctrlKey) === parts.includes("mod") &&
    event.shiftKey === parts.includes("shift") &&
    event.altKey === parts.includes("alt")
  );
}

const NAMES: Record<string, string> = {
  mod: isMac ? "⌘" : "Ctrl",
  cmdorctrl: isMac ? "⌘" : "Ctrl",
  super: isMac ? "⌘" : "Super",
  shift: isMac ? "⇧" : "Shift",
  alt: isMac ? "⌥" : "Alt",
  escape: "Esc",
  arrowup: "↑",
  arrowdown: "↓",
};

export function keyLabel(keys: string): string {
  const name = (part: string): string =>
    NAMES[part.toLowerCase()] ?? part.replace(/^./, (first) => first.toUpperCase());
  return keys
    .split("+")
    .map(name)
    .join(isMac ? "" : " ");
}
