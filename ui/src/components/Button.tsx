import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { keyLabel } from "../state/keyboard";

const VARIANTS = {
  primary: "bg-accent font-medium text-on-accent hover:brightness-90",
  plain: "border bg-surface hover:bg-raised",
  quiet: "text-muted hover:bg-raised hover:text-text",
  danger: "border bg-surface text-danger hover:bg-raised",
};
const BASE =
  "inline-flex h-7 phone:h-11 phone:min-w-11 shrink-0 items-center justify-center gap-1.5 rounded-md whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-50";

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
  /** For work that waits on the network. */
  busy?: boolean;
}

export function Button({
  variant = "plain",
  icon: Icon,
  busy,
  disabled,
  className = "",
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={`${BASE} px-2.5 ${VARIANTS[variant]} ${className}`}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  /** Shown in the tooltip. */
  keys?: string;
}

export function IconButton({ icon: Icon, label, keys, className = "", ...rest }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={keys ? `${label} (${keyLabel(keys)})` : label}
      className={`${BASE} w-7 ${VARIANTS.quiet} aria-pressed:text-accent ${className}`}
      {...rest}
    >
      <Icon />
    </button>
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="animate-spin" />;
}
