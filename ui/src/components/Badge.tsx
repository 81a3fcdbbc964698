import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { keyLabel } from "../state/keyboard";

const TONES = {
  muted: "text-muted",
  accent: "text-accent",
  warning: "text-warning",
  danger: "text-danger",
  info: "text-info",
};
export type Tone = keyof typeof TONES;

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "muted", icon: Icon, title, children }: BadgeProps): ReactNode {
  return (
    <span
      title={title}
      className={`inline-flex h-5 shrink-0 items-center gap-1 rounded border border-current/30 px-1.5 text-xs whitespace-nowrap ${TONES[tone]}`}
    >
      {Icon && <Icon className="size-3" />}
      {children}
    </span>
  );
}

export function Kbd({ keys }: { keys: string }): ReactNode {
  return (
    <kbd className="shrink-0 rounded border px-1 font-sans text-[11px] leading-4 whitespace-nowrap text-muted phone:hidden">
      {keyLabel(keys)}
    </kbd>
  );
}
