import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { t } from "../../locales";

/** A scrolling column at a readable measure. It takes the focus if nothing in sight has it, so that keys scroll it. */
export function Page({ children, ...rest }: ComponentProps<"div">): ReactNode {
  const column = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const focused = document.activeElement;
    if (focused === document.body || !focused?.getClientRects().length) column.current?.parentElement?.focus();
  }, []);
  return (
    <div
      tabIndex={0}
      role="group"
      aria-label={t("report.text")}
      className="@container min-h-0 flex-1 overflow-y-auto outline-none"
      // Elsewhere these keys move through the library.
      onKeyDown={(event) => ["ArrowUp", "ArrowDown"].includes(event.key) && event.stopPropagation()}
      {...rest}
    >
      <div ref={column} className="mx-auto flex max-w-184 flex-col gap-3 px-5 pt-4 pb-10 @xl:px-10">
        {children}
      </div>
    </div>
  );
}
