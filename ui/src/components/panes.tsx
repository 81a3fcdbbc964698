/**
 * The panes of a screen. A screen draws a `ListPane` and a `DetailPane`, and may add to the sidebar. A phone shows
 * the list while the route has no item and the detail once it has, with the sidebar's entries in a row above the list.
 */
import { ChevronLeft, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { createPortal } from "react-dom";
import { t } from "../locales";
import { createStore } from "../state/createStore";
import { usePhone } from "../state/phone";
import { goUp } from "../state/route";
import { IconButton } from "./Button";

interface PaneProps {
  label: string;
  className?: string;
  children: ReactNode;
}

export function ListPane({ label, className = "", children }: PaneProps): ReactNode {
  return (
    <section
      aria-label={label}
      data-pane="list"
      className={`flex w-72 shrink-0 flex-col border-r wide:w-85 ${className}`}
    >
      {children}
    </section>
  );
}

export function DetailPane({ label, className = "", children }: PaneProps): ReactNode {
  return (
    <section aria-label={label} data-pane="detail" className={`flex min-w-0 flex-1 flex-col ${className}`}>
      {children}
    </section>
  );
}

/** All panes' headers are of one height. `children` go on the right. */
export function PaneHeader({ title, children }: { title?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="flex h-12 shrink-0 items-center gap-1.5 border-b pr-2.5 pl-4 phone:gap-0.5 phone:pr-1">
      {usePhone() && (
        <IconButton data-back icon={ChevronLeft} label={t("phone.back")} onClick={goUp} className="-ml-3" />
      )}
      {title !== undefined && <h2 className="min-w-0 flex-1 truncate font-semibold">{title}</h2>}
      {children}
    </div>
  );
}

export const sidebarSlot = createStore<HTMLElement | null>(null);

/** A group of the screen's own entries, under the main ones in the sidebar. */
export function SidebarSection({ title, children }: { title?: string; children: ReactNode }): ReactNode {
  const slot = sidebarSlot.useValue();
  return (
    slot &&
    createPortal(
      <div className="flex flex-col gap-px pt-2 phone:flex-row phone:pt-0">
        {title && <p className="px-2 py-1 text-xs text-muted phone:hidden">{title}</p>}
        {children}
      </div>,
      slot,
    )
  );
}

interface SidebarItemProps {
  icon: LucideIcon;
  label: string;
  active?: boolean;
  /** Zero is not shown. */
  /** Shown up to 999, since the core stops counting some lists at 1,000. */
  count?: number;
  title?: string;
  onClick: () => void;
}

export function SidebarItem({ icon: Icon, label, active, count, title, onClick }: SidebarItemProps): ReactNode {
  return (
    <button
      type="button"
      title={title}
      aria-current={active ? "page" : undefined}
      onClick={onClick}
      className={`flex h-7 w-full shrink-0 items-center gap-2 rounded-md px-2 text-left phone:h-11 phone:w-auto phone:gap-1.5 phone:px-2.5 ${active ? "bg-selected font-medium" : "hover:bg-raised"}`}
    >
      <Icon className={active ? "text-accent" : "text-muted"} />
      <span className="min-w-0 flex-1 truncate">{label}</span>
      {count ? (
        <span className="text-xs font-normal text-muted tabular-nums">{count > 999 ? "999+" : count}</span>
      ) : null}
    </button>
  );
}
