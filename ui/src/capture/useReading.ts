import { useEffect, useState } from "react";
import { call } from "../backend/ipc";
import type { FullReading } from "../backend/types/memos/FullReading";

export interface LiveReading extends FullReading {
  /** The text that was read, which lags a keystroke behind the field for a moment. */
  text: string;
}

/** The reading of `text` as it is typed; null while it is blank or too long to read. */
export function useReading(text: string): LiveReading | null {
  const [reading, setReading] = useState<LiveReading | null>(null);
  const blank = text.trim() === "";
  useEffect(() => {
    let current = true;
    const show = (next: LiveReading | null): void => void (current && setReading(next));
    const read = (): void =>
      void call("capture_read", { text }).then(
        (found) => show({ ...found, text }),
        () => show(null),
      );
    if (blank) return show(null);
    read();
    // A draft may lie for days, and by then its "tomorrow" is another day.
    addEventListener("focus", read);
    return () => {
      current = false;
      removeEventListener("focus", read);
    };
  }, [text, blank]);
  return blank ? null : reading;
}
