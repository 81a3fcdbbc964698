import type { ReactNode } from "react";
import { Dialog } from "../components/Dialog";
import { t } from "../locales";
import { MemoInput } from "../memos/MemoInput";

const takeFocus = (field: HTMLTextAreaElement | null): void => field?.setAttribute("data-autofocus", "");

/** A browser's capture window. */
export default function CaptureDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title={t("tray.capture")} onClose={onClose}>
      <MemoInput draftKey="capture" field={takeFocus} onSaved={onClose} />
    </Dialog>
  );
}
