/** A browser's own notifications. It has them on HTTPS and on localhost, and a phone has none for a mere page. */
import type { Route } from "./types/Route";

export function noticePermission(): NotificationPermission | "absent" {
  const has = isSecureContext && "Notification" in window && matchMedia("(pointer: fine)").matches;
  return has ? Notification.permission : "absent";
}

export function canNotify(): boolean {
  return noticePermission() === "granted";
}

interface Notice {
  id: number;
  title: string;
  body: string;
  route: Route;
  only_in_background: boolean;
}

export function notify({ id, title, body, only_in_background }: Notice, onClick: () => void): void {
  if (!canNotify() || (only_in_background && document.hasFocus())) return;
  // The tag folds what several tabs show into one.
  const shown = new Notification(title || body, { body: title && body, tag: String(id), icon: "/icon.png" });
  shown.onclick = () => {
    focus();
    onClick();
    shown.close();
  };
}
