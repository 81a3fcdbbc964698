import type { ComponentProps, ReactNode } from "react";

export function Tab({ active, ...rest }: ComponentProps<"button"> & { active: boolean }): ReactNode {
  return (
    <button
      type="button"
      aria-pressed={active}
      className="flex h-full shrink-0 items-center justify-center gap-1 px-2.5 phone:min-w-11 text-muted -outline-offset-2 hover:text-text aria-pressed:text-text aria-pressed:shadow-[inset_0_-2px_var(--accent)]"
      {...rest}
    />
  );
}
