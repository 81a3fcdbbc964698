import type { ReactNode } from "react";
import { call, inBrowser } from "../backend/ipc";
import { attempt } from "../state/toast";

interface ExternalLinkProps {
  href: string;
  className?: string;
  children: ReactNode;
}

/** Opens in the system browser, or in a new tab. Anything but an http(s) address stays text. */
export function ExternalLink({
  href,
  className = "text-accent underline underline-offset-2",
  children,
}: ExternalLinkProps): ReactNode {
  if (!/^https?:\/\//i.test(href)) return <span>{children}</span>;
  return (
    <a
      href={href}
      title={href}
      draggable={false}
      target={inBrowser ? "_blank" : undefined}
      rel="noreferrer"
      className={className}
      onClick={(event) => {
        event.stopPropagation();
        if (inBrowser) return;
        event.preventDefault();
        void attempt(() => call("app_open_link", { url: href }));
      }}
    >
      {children}
    </a>
  );
}
