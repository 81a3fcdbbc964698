import type { DeskError } from "./types/DeskError";

/** Call it straight from a click. WebKit allows no copy after a wait, so pass text that is on its way as a promise. */
export async function copyText(text: string | Promise<string>): Promise<void> {
  if (isSecureContext) {
    if (typeof text === "string") return navigator.clipboard.writeText(text);
    const blob = text.then((whole) => new Blob([whole], { type: "text/plain" }));
    // The text's own failure says more than the clipboard's.
    await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
    return;
  }
  // Plain HTTP has no clipboard API, only the copying of a selection.
  const value = typeof text === "string" ? text : await text;
  const field = Object.assign(document.createElement("textarea"), { value, readOnly: true, className: "sr-only" });
  const focused = document.activeElement;
  // All outside an open dialog is inert.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  if (!copied) throw { kind: "failed", code: "browser.not_copied", params: {} } satisfies DeskError;
}
