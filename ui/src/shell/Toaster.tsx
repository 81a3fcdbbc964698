import { CircleAlert, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button, IconButton } from "../components/Button";
import { currentToast, undoLast } from "../state/toast";
import { t } from "../locales";

const SHOWN_MS = 6000;

/** Shows the current toast. A failure stays until it is closed or replaced. */
export function Toaster(): ReactNode {
  const toast = currentToast.useValue();
  useEffect(() => {
    if (!toast || toast.failed) return;
    const timer = setTimeout(() => currentToast.set(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast]);
  return (
    <div
      role="status"
      className="pointer-events-none fixed inset-x-0 bottom-4 z-50 flex justify-center phone:bottom-32 phone:px-2"
    >
      {toast && (
        <div className="pointer-events-auto flex max-w-xl items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-lg">
          {toast.failed && <CircleAlert className="text-danger" />}
          <span className="line-clamp-6 min-w-0 wrap-anywhere select-text">{toast.text}</span>
          {toast.undo && <Button onClick={undoLast}>{t("common.undo")}</Button>}
          <IconButton icon={X} label={t("common.close")} onClick={() => currentToast.set(null)} />
        </div>
      )}
    </div>
  );
}
