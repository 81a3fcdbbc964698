/** The way to the engine: Tauri's IPC in the app, and HTTP in a browser. */
import { isTauri } from "@tauri-apps/api/core";
import { http } from "./http";
import type { Commands, Events, Streams, Table } from "./table";
import { tauri } from "./tauri";

/** Whether this page was served to a paired device. Where a command decides, ask `can`. */
export const inBrowser = !isTauri();
const transport = inBrowser ? http : tauri;

/** A command without input takes no argument. */
type Arguments<I> = I extends Record<string, never> ? [] : [input: I];

/** False in a browser for the shell's commands and the `Local` ones. Leave out whatever needs them. */
export function can(name: keyof Table): boolean {
  return transport.can(name);
}

/** Rejects with a `DeskError`; word it with `errorText`. */
export function call<N extends keyof Commands>(
  name: N,
  ...[input]: Arguments<Commands[N]["input"]>
): Promise<Commands[N]["output"]> {
  return transport.call(name, input ?? {}) as Promise<Commands[N]["output"]>;
}

/** Follows a stream until it ends, or until another is followed. After a lost connection it starts over. */
export function follow<N extends keyof Streams>(
  name: N,
  input: Streams[N]["input"],
  onUpdate: (update: Streams[N]["update"]) => void,
): Promise<void> {
  return transport.follow(name, input, onUpdate as (update: unknown) => void);
}

/** Listens to an event; the promise resolves, once it does, to a function that stops it. */
export function on<N extends keyof Events>(event: N, handler: (payload: Events[N]) => void): Promise<() => void> {
  return transport.on(event, handler as (payload: unknown) => void);
}
