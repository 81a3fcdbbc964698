import type { ComponentProps, ReactNode } from "react";
import { t } from "../../locales";

/** A scrolling column at a readable measure. */
export function Page({ children, ...rest }: ComponentProps<"div">): ReactNode {
  return (
    <div
      tabIndex={0}
      role="group"
      aria-label={t("report.text")}
      className="@container min-h-0 flex-1 overflow-y-auto outline-none"
      {...rest}
    >
      <div className="mx-auto flex max-w-184 flex-col gap-3 px-5 pt-4 pb-10 @xl:px-10">{children}</div>
    </div>
  );
}
