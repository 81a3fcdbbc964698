/** The transport between a window and the shell, typed by the command tables. */
import { Channel, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Change } from "./types/Change";
import type { CoreCommands } from "./types/CoreCommands";
import type { Route } from "./types/Route";
import type { ShellCommands } from "./types/ShellCommands";

type Table = CoreCommands & ShellCommands;
type Commands = { [N in keyof Table as Table[N] extends { output: unknown } ? N : never]: Table[N] };
type Streams = Omit<Table, keyof Commands>;
/** A command without input takes no argument. */
type Arguments<I> = I extends Record<string, never> ? [] : [input: I];

/** Rejects with a `DeskError`; word it with `errorText`. */
export function call<N extends keyof Commands>(
  name: N,
  ...[input]: Arguments<Commands[N]["input"]>
): Promise<Commands[N]["output"]> {
  return invoke(name, input ?? {});
}

/** Starts from the clock, so that a window made anew continues above the last one's numbers. */
let lastStream = Date.now();

/** Follows a stream until it ends, or until another is followed. */
export function follow<N extends keyof Streams>(
  name: N,
  input: Streams[N]["input"],
  onUpdate: (update: Streams[N]["update"]) => void,
): Promise<void> {
  return invoke(name, { ...input, stream: { channel: new Channel(onUpdate), number: ++lastStream } });
}

interface Events {
  changes: Change[];
  status: null;
  navigate: Route;
  shown: null;
}

/** Listens to an event of the shell; the promise resolves, once it does, to a function that stops it. */
export function on<N extends keyof Events>(event: N, handler: (payload: Events[N]) => void): Promise<() => void> {
  return listen<Events[N]>(event, ({ payload }) => handler(payload));
}
