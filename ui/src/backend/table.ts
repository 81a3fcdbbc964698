/** What a transport offers, typed by the command tables. */
import type { Change } from "./types/Change";
import type { CoreCommands } from "./types/CoreCommands";
import type { Route } from "./types/Route";
import type { ShellCommands } from "./types/ShellCommands";

export type Table = CoreCommands & ShellCommands;
export type Commands = { [N in keyof Table as Table[N] extends { output: unknown } ? N : never]: Table[N] };
export type Streams = Omit<Table, keyof Commands>;

export interface Events {
  changes: Change[];
  status: null;
  navigate: Route;
  shown: null;
  /** Only in a browser. */
  connection: "online" | "offline" | "unpaired";
}

export interface Transport {
  can: (name: string) => boolean;
  call: (name: string, input: unknown) => Promise<unknown>;
  follow: (name: string, input: object, onUpdate: (update: unknown) => void) => Promise<void>;
  on: (event: keyof Events, handler: (payload: unknown) => void) => Promise<() => void>;
}
