/** Starts the capture window. It has a small bundle of its own, and is only ever hidden. */
import { type ReactNode, useEffect, useRef } from "react";
import { createRoot } from "react-dom/client";
import { call, on } from "../backend/ipc";
import { followStatus, useStatus } from "../state/status";
import { Composer } from "./Composer";

function Root(): ReactNode {
  const { language } = useStatus();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    const listening = on("shown", () => field.current?.focus());
    return () => void listening.then((stop) => stop());
  }, []);
  return (
    <main
      key={language}
      // The field is all there is to focus, so a click beside it must not take the keys away.
      onMouseDown={(event) => event.target !== field.current && event.preventDefault()}
      className="flex h-full flex-col border bg-surface"
    >
      <Composer
        large
        field={field}
        draftKey="capture"
        onSaved={() => call("capture_hide")}
        onAsk={(question) => call("capture_ask", { question })}
        onEscape={() => call("capture_hide")}
      />
    </main>
  );
}

void followStatus().then(() => {
  createRoot(document.getElementById("root") as HTMLElement).render(<Root />);
  void call("app_ready");
});
