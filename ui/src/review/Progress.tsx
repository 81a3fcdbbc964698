import type { ReactNode } from "react";

interface ProgressProps {
  label: string;
  detail?: string;
  done: number;
  total: number;
  /** The Stop button. */
  children: ReactNode;
}

export function Progress({ label, detail, done, total, children }: ProgressProps): ReactNode {
  return (
    <div className="flex items-center gap-3">
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <p role="status" className="truncate text-xs">
          {label}
          {detail && <span className="text-muted">{` · ${detail}`}</span>}
        </p>
        <div
          role="progressbar"
          aria-label={label}
          aria-valuenow={done}
          aria-valuemax={total}
          className="h-1 overflow-hidden rounded-full bg-divider"
        >
          <div
            className="h-full min-w-1 bg-accent transition-[width]"
            style={{ width: `${(100 * done) / (total || 1)}%` }}
          />
        </div>
      </div>
      {children}
    </div>
  );
}
