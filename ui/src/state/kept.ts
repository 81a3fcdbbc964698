/**
 * How the window was left: small JSON values that outlive a quit. A key starts with its screen and holds the id
 * of what it belongs to, as in `research.12.version`. The core keeps the 300 latest, of up to 2,000 bytes each.
 */
import { useCallback, useMemo, useSyncExternalStore } from "react";
import { call } from "../backend/ipc";
import type { Store } from "./createStore";

/** Scrolling is saved once it pauses. */
const PAUSE_MS = 200;

const values = new Map<string, string>();
const unsaved = new Set<string>();
const listeners = new Set<() => void>();
let saving = false;
let timer: number | undefined;

/** Call it before the first screen is drawn. */
export async function loadKept(): Promise<void> {
  // The status reports a database that cannot be read.
  const stored = await call("app_kept").catch(() => ({}));
  for (const [key, value] of Object.entries(stored)) if (typeof value === "string") values.set(key, value);
  addEventListener("blur", () => void save());
}

/** One at a time, so that an older value never overtakes a newer. */
async function save(): Promise<void> {
  if (saving) return;
  saving = true;
  for (const key of unsaved) {
    unsaved.delete(key);
    // The window has the value until it closes, and a full disk is reported by the writes that matter.
    await call("app_keep", { key, value: values.get(key) ?? null }).catch(() => undefined);
  }
  saving = false;
}

function parse<T>(json: string | undefined): T | undefined {
  try {
    return json === undefined ? undefined : (JSON.parse(json) as T);
  } catch {
    // A damaged value is one that was never kept.
    return undefined;
  }
}

export function readKept<T>(key: string): T | undefined {
  return parse(values.get(key));
}

function change(key: string, value: unknown): boolean {
  const json = JSON.stringify(value) as string | undefined;
  if (json === values.get(key)) return false;
  if (json === undefined) values.delete(key);
  else values.set(key, json);
  unsaved.add(key);
  return true;
}

/** `undefined` forgets the key. */
export function keep(key: string, value: unknown): void {
  if (!change(key, value)) return;
  void save();
  listeners.forEach((listener) => listener());
}

/** For a value that changes with every frame, and that no component follows. */
export function keepSoon(key: string, value: unknown): void {
  if (!change(key, value)) return;
  clearTimeout(timer);
  timer = window.setTimeout(() => void save(), PAUSE_MS);
}

export function forgetScreen(screen: string): void {
  for (const key of [...values.keys()]) if (key.startsWith(`${screen}.`)) keep(key, undefined);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Like `useState`, but kept. What the value names may be gone by the next launch, so fall back if it is. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const json = useSyncExternalStore(subscribe, () => values.get(key));
  const value = useMemo(() => parse<T>(json), [json]);
  return [value === undefined ? initial : value, useCallback((next: T) => keep(key, next), [key])];
}

/** Like `createStore`, but kept. */
export function keptStore<T>(key: string, initial: T): Store<T> {
  return {
    get: () => readKept<T>(key) ?? initial,
    set: (value) => keep(key, value),
    useValue: () => useKept(key, initial)[0],
  };
}
