/** The transport between a paired browser and the server. The cookie that pairing set is its key. */
import { emit, followStream, listen, openFeed } from "./feed";
import type { Transport } from "./table";
import type { DeskError } from "./types/DeskError";

let allowed: Set<string> | undefined;

function failure(code: string, params = {}): DeskError {
  return { kind: "failed", code: `browser.${code}`, params };
}

async function request(path: string, input?: unknown): Promise<unknown> {
  const body = input === undefined ? undefined : JSON.stringify(input);
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body };
  // A short request outlives its page, so a draft is saved as the tab closes. Browsers allow 64 KB for them all.
  const keepalive = body !== undefined && body.length < 4000;
  const response = await fetch(path, body === undefined ? {} : { ...post, keepalive }).catch(() => {
    throw failure("unreachable");
  });
  // A proxy answers with a page of its own.
  const answer: unknown = await response.json().catch(() => {
    throw failure("not_ours", { status: response.status });
  });
  if (response.status === 401) emit("connection", "unpaired");
  if (!response.ok) throw answer;
  return answer;
}

/** Learns what this device may call, and opens the feed. Rejects if the device is not paired. */
export async function connect(): Promise<void> {
  const commands = (await request("/api")) as { name: string }[];
  allowed = new Set(commands.map(({ name }) => name));
  await openFeed(() => request("/api/device_view", {}));
}

/** Trades a one-time code for the cookie. */
export async function pair(code: string): Promise<void> {
  await request("/pair", { code });
}

/** Removes this device, and its cookie. */
export async function unpair(): Promise<void> {
  await request("/unpair", {});
  emit("connection", "unpaired");
}

export const http: Transport = {
  can: (name) => allowed?.has(name) ?? true,
  call: (name, input) => request(`/api/${name}`, input),
  follow: followStream,
  on: (event, handler) => Promise.resolve(listen(event, handler)),
};
