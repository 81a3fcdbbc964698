import { useCallback, useEffect, useRef, useState } from "react";
import { call } from "../backend/ipc";

const SAVE_DELAY_MS = 300;

/** Text that survives closing the window and restarting. Set it to "" once it has been sent. */
export function useDraft(key: string): [string, (text: string) => void] {
  const [draft, setDraft] = useState<{ key: string; text: string } | null>(null);
  const unsaved = useRef<(() => void) | null>(null);
  const timer = useRef<number>(undefined);

  useEffect(() => {
    let current = true;
    // What the user has typed meanwhile wins over what was stored.
    const restore = (text: string): void => {
      if (current) setDraft((typed) => (typed?.key === key ? typed : { key, text }));
    };
    const flush = (): void => unsaved.current?.();
    call("app_draft", { key }).then(restore, () => undefined);
    addEventListener("blur", flush);
    return () => {
      current = false;
      removeEventListener("blur", flush);
      flush();
    };
  }, [key]);

  const change = useCallback(
    (text: string) => {
      setDraft({ key, text });
      clearTimeout(timer.current);
      unsaved.current = () => {
        unsaved.current = null;
        // The text is still on screen, and sending it will report whatever is wrong.
        call("app_keep_draft", { key, text }).catch(() => undefined);
      };
      timer.current = window.setTimeout(() => unsaved.current?.(), text ? SAVE_DELAY_MS : 0);
    },
    [key],
  );
  return [draft?.key === key ? draft.text : "", change];
}
