import { useCallback, useEffect, useRef, useState } from "react";
import { call } from "../backend/ipc";

const SAVE_DELAY_MS = 300;
/** A phone hides a page without a blur. */
const LEAVING = ["blur", "visibilitychange"];

/** The last read or write of each key. They go one at a time, since each builds on the one before. */
const latest = new Map<string, Promise<unknown>>();

function inTurn(key: string, work: () => Promise<unknown>): void {
  // The text is still on screen, and sending it will report whatever is wrong.
  const turn = (latest.get(key) ?? Promise.resolve()).then(work).catch(() => undefined);
  latest.set(key, turn);
}

/**
 * Text that survives closing the window and restarting, and that another device opens with. Set it to "" once it has
 * been sent. What another device typed under the key meanwhile is not written over, and is the next draft.
 */
export function useDraft(key: string): [string, (text: string) => void] {
  const [draft, setDraft] = useState<{ key: string; text: string } | null>(null);
  /** `base` is the stored text that this field's own grew from. */
  const own = useRef({ base: "", isTyped: false });
  const unsaved = useRef<(() => void) | null>(null);
  const timer = useRef<number>(undefined);

  useEffect(() => {
    const state = (own.current = { base: "", isTyped: false });
    let current = true;
    inTurn(key, async () => {
      const text = await call("app_draft", { key });
      // What the user has typed meanwhile wins over what was stored.
      if (!current || state.isTyped) return;
      state.base = text;
      setDraft({ key, text });
    });
    const flush = (): void => unsaved.current?.();
    for (const event of LEAVING) addEventListener(event, flush);
    return () => {
      current = false;
      for (const event of LEAVING) removeEventListener(event, flush);
      flush();
    };
  }, [key]);

  const change = useCallback(
    (text: string) => {
      const state = own.current;
      state.isTyped = true;
      setDraft({ key, text });
      clearTimeout(timer.current);
      unsaved.current = () => {
        unsaved.current = null;
        inTurn(key, async () => {
          await call("app_keep_draft", { key, text, base: state.base });
          state.base = text;
        });
      };
      timer.current = window.setTimeout(() => unsaved.current?.(), text ? SAVE_DELAY_MS : 0);
    },
    [key],
  );
  return [draft?.key === key ? draft.text : "", change];
}
