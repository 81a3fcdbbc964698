/** The transport between a window and the shell. */
import { Channel, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import type { Transport } from "./table";

/** Starts from the clock, so that a window made anew continues above the last one's numbers. */
let lastStream = Date.now();

export const tauri: Transport = {
  can: () => true,
  call: (name, input) => invoke(name, input as Record<string, unknown>),
  follow: (name, input, onUpdate) =>
    invoke(name, { ...input, stream: { channel: new Channel(onUpdate), number: ++lastStream } }),
  on: (event, handler) => listen(event, ({ payload }) => handler(payload)),
};
