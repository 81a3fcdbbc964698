import type { ReactNode } from "react";

/** The scrolling body of a tab of the side panel. */
export function Sections({ children }: { children: ReactNode }): ReactNode {
  return (
    <div tabIndex={0} className="min-h-0 flex-1 divide-y overflow-y-auto wrap-anywhere -outline-offset-2">
      {children}
    </div>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title?: string;
  aside?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-col gap-2 px-4 py-3">
      {title && (
        <div className="flex items-baseline justify-between gap-2">
          <h2 className="font-semibold">{title}</h2>
          <span className="text-xs text-muted tabular-nums">{aside}</span>
        </div>
      )}
      {children}
    </div>
  );
}
