/** The transport between the window and the shell. */
import { Channel, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";

/** Rejects with a `DeskError`; word it with `errorText`. Argument names are camelCase. */
export function call<T>(command: string, args?: Record<string, unknown>): Promise<T> {
  return invoke<T>(command, args);
}

/** An argument for a command that takes a `Channel<T>`. */
export function channel<T>(onMessage: (message: T) => void): Channel<T> {
  return new Channel<T>(onMessage);
}

/** Listens to an event of the shell; the promise resolves, once it does, to a function that stops it. */
export function on<T>(event: string, handler: (payload: T) => void): Promise<() => void> {
  return listen<T>(event, ({ payload }) => handler(payload));
}
