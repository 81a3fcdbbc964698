/**
 * A browser's one lasting connection, which carries changes, notices and the stream being followed. It is opened
 * anew after a drop and for another stream, and tells the server the last change that it saw.
 */
import { canNotify, notify } from "./notices";
import type { Events } from "./table";
import type { DeskError } from "./types/DeskError";

/** The server sends something every 15 s, and a phone that changes networks is told nothing. */
const SILENCE_MS = 40_000;
const RETRY_MS = [300, 1000, 2000, 4000];

interface Stream {
  name: string;
  input: object;
  onUpdate: (update: unknown) => void;
  end: (error: DeskError | null) => void;
}

const handlers = new Set<{ event: keyof Events; handler: (payload: unknown) => void }>();
let source: EventSource | undefined;
let stream: Stream | undefined;
let seen = "";
let failures = 0;
let timer: number | undefined;
let probe: () => Promise<unknown>;
let settle: (() => void) | undefined;
let giveUpTurn: (() => void) | undefined;

export function listen(event: keyof Events, handler: (payload: unknown) => void): () => void {
  const entry = { event, handler };
  handlers.add(entry);
  return () => void handlers.delete(entry);
}

export function emit<N extends keyof Events>(event: N, payload: Events[N]): void {
  if (event === "connection" && payload === "unpaired") close();
  for (const entry of handlers) if (entry.event === event) entry.handler(payload);
}

function close(): void {
  clearTimeout(timer);
  source?.close();
  source = undefined;
}

function open(): void {
  close();
  const query = new URLSearchParams({
    seen,
    ...(stream && { follow: stream.name, input: JSON.stringify(stream.input) }),
  });
  const opened = (source = new EventSource(`/events?${query}`));
  timer = window.setTimeout(retry, SILENCE_MS);
  const take = <T>(name: string, handler: (data: T) => void): void =>
    opened.addEventListener(name, ({ data, lastEventId }) => {
      clearTimeout(timer);
      timer = window.setTimeout(retry, SILENCE_MS);
      seen = lastEventId || seen;
      handler(JSON.parse(data as string) as T);
    });
  take("alive", () => {
    failures = 0;
    emit("connection", "online");
    settle?.();
  });
  take<Events["changes"]>("changes", (changes) => emit("changes", changes));
  take<Parameters<typeof notify>[0]>("notice", (notice) => notify(notice, () => emit("navigate", notice.route)));
  take("update", (update) => stream?.onUpdate(update));
  take<DeskError | null>("end", (error) => {
    stream?.end(error);
    stream = undefined;
  });
  opened.onerror = retry;
}

function retry(): void {
  close();
  // Changes may be missed before the first connection too, and no position makes the server say so.
  seen ||= "none";
  settle?.();
  if (failures > 0) emit("connection", "offline");
  timer = window.setTimeout(open, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
  // An EventSource hides the status. This request reports a device that was removed; other failures are known.
  probe().catch(() => undefined);
}

/** A browser has six connections for all its tabs, so a hidden tab lets go of its own, but for one that notifies. */
function followVisibility(): void {
  giveUpTurn?.();
  if (!document.hidden) return open();
  close();
  if (!canNotify()) return;
  const over = new AbortController();
  giveUpTurn = () => over.abort();
  const turn = (): Promise<unknown> => {
    open();
    return new Promise((release) => over.signal.addEventListener("abort", release));
  };
  // It rejects if the tab is shown before its turn.
  navigator.locks.request("notices", { signal: over.signal }, turn).catch(() => undefined);
}

/** Resolves once changes are being heard, or the first try has failed. */
export function openFeed(checkPairing: () => Promise<unknown>): Promise<void> {
  probe = checkPairing;
  document.addEventListener("visibilitychange", followVisibility);
  return new Promise<void>((resolve) => {
    settle = resolve;
    open();
  }).then(() => {
    if (document.hidden) followVisibility();
  });
}

export function followStream(name: string, input: object, onUpdate: Stream["onUpdate"]): Promise<void> {
  stream?.end(null);
  return new Promise((resolve, reject) => {
    stream = { name, input, onUpdate, end: (error) => (error ? reject(error) : resolve()) };
    if (source) open();
  });
}
