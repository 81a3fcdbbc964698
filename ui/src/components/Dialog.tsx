import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { t } from "../locales";
import { IconButton } from "./Button";

interface ModalProps {
  label: string;
  onClose: () => void;
  className: string;
  children: ReactNode;
}

/** Open while mounted. Holds the focus, starting at `[data-autofocus]`, and gives it back. */
export function Modal({ label, onClose, className, children }: ModalProps): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={element}
      aria-label={label}
      onCancel={(event) => {
        event.preventDefault();
        // React hands the event on to a dialog that this one was opened from.
        event.stopPropagation();
        onClose();
      }}
      onMouseDown={(event) => event.target === event.currentTarget && onClose()}
      className={`max-h-[85vh] max-w-[92vw] phone:mt-2 phone:max-h-[calc(100dvh-16px)] phone:max-w-[calc(100vw-16px)] flex-col overflow-hidden rounded-xl border bg-surface text-text shadow-2xl backdrop:bg-[#0007] open:flex ${className}`}
    >
      {children}
    </dialog>
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  /** The buttons, main action last. Toasts lie under a dialog, so show a failure inside it with `ErrorNote`. */
  footer?: ReactNode;
  children: ReactNode;
}

export function Dialog({ title, onClose, wide, footer, children }: DialogProps): ReactNode {
  return (
    <Modal label={title} onClose={onClose} className={`m-auto ${wide ? "w-190" : "w-120"}`}>
      <div className="flex h-12 shrink-0 items-center gap-2 border-b pr-2.5 pl-4">
        <h2 className="min-w-0 flex-1 truncate font-semibold">{title}</h2>
        <IconButton icon={X} label={t("common.close")} onClick={onClose} />
      </div>
      <div tabIndex={0} className="flex min-h-0 flex-col gap-3 overflow-y-auto p-4 outline-none *:shrink-0">
        {children}
      </div>
      {footer && (
        <div className="flex shrink-0 items-center justify-end gap-2 border-t px-4 py-3 phone:flex-wrap">{footer}</div>
      )}
    </Modal>
  );
}
