/** One registry of actions, which feeds the keyboard and the palette. */
import type { LucideIcon } from "lucide-react";
import { useEffect, useRef } from "react";
import { isComposing, isTextField, matchesKeys } from "./keyboard";
import { attempt } from "./toast";

export interface Action {
  id: string;
  title: string;
  icon?: LucideIcon;
  /** Such as "mod+k", "shift+d" or "j". Keys without mod are off in text fields. */
  keys?: string;
  /** Only a key, such as one that moves the selection: left out of the palette. */
  hidden?: boolean;
  /** A rejection is shown as a toast. */
  run: () => unknown;
}

const mounted: { current: Action[] }[] = [];

/** Offers `actions` while the component is mounted. They may change on every render. */
export function useActions(actions: Action[]): void {
  const latest = useRef(actions);
  useEffect(() => {
    latest.current = actions;
  });
  useEffect(() => {
    mounted.unshift(latest);
    return () => void mounted.splice(mounted.indexOf(latest), 1);
  }, []);
}

/** Those of the latest component first. Of two with one id, the first stands. */
export function currentActions(): Action[] {
  const all = mounted.flatMap((actions) => actions.current);
  return all.filter((action, index) => all.findIndex((other) => other.id === action.id) === index);
}

export function runActionFor(event: KeyboardEvent): void {
  if (event.defaultPrevented || isComposing(event) || document.querySelector("dialog[open], [role=menu]")) return;
  const target = event.target instanceof Element ? event.target : null;
  const withMod = event.ctrlKey || event.metaKey;
  // A text field keeps its plain keys and its own undo, and a button keeps the keys that press it.
  if (isTextField(target) && (!withMod || event.key.toLowerCase() === "z")) return;
  if (!withMod && ["Enter", " "].includes(event.key) && target?.closest("button, a, summary")) return;
  const action = currentActions().find(({ keys }) => keys !== undefined && matchesKeys(event, keys));
  if (!action) return;
  event.preventDefault();
  void attempt(action.run);
}
