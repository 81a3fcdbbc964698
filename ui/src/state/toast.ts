/** Short messages at the foot of the window, and the undo that they offer. */
import { errorText } from "../locales";
import { createStore } from "./createStore";

export interface Toast {
  text: string;
  failed?: boolean;
  undo?: () => unknown;
}

export const currentToast = createStore<Toast | null>(null);
const undos: (() => unknown)[] = [];
const UNDOS_KEPT = 50;

/** `undo` is offered as a button, and by Ctrl/Cmd+Z after the message has gone. */
export function toast(text: string, undo?: () => unknown): void {
  if (undo && undos.push(undo) > UNDOS_KEPT) undos.shift();
  currentToast.set({ text, undo });
}

export function toastError(error: unknown): void {
  currentToast.set({ text: errorText(error), failed: true });
}

/** Runs `work`, and shows its failure, if any. */
export async function attempt(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    toastError(error);
  }
}

export function undoLast(): Promise<void> {
  currentToast.set(null);
  return attempt(() => undos.pop()?.());
}
