import { queryOptions, useQuery } from "@tanstack/react-query";
import { type ReactNode, useLayoutEffect, useRef, useSyncExternalStore } from "react";
import { t } from "../../locales";

/** A wide diagram shrinks to this share of its size, and then scrolls. */
const SMALLEST = 0.6;

export const drawingOf = (source: string, dark: boolean): ReturnType<typeof queryOptions<SVGSVGElement>> =>
  queryOptions<SVGSVGElement>({
    queryKey: ["diagram", source.trim(), dark],
    queryFn: async () => (await import("./mermaid")).draw(source, dark),
    staleTime: Infinity,
  });

function followTheme(changed: () => void): () => void {
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  return () => observer.disconnect();
}

/** A Mermaid diagram; or its source, with the reason why it cannot be drawn. */
export function Diagram({ source, onPaper = false }: { source: string; onPaper?: boolean }): ReactNode {
  const dark = useSyncExternalStore(followTheme, () => document.documentElement.dataset.theme === "dark");
  const { data, error } = useQuery(drawingOf(source, dark && !onPaper));
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!data) return;
    const svg = data.cloneNode(true) as SVGSVGElement;
    svg.setAttribute("aria-label", t("figure.diagram", { source }));
    if (!onPaper) svg.style.minWidth = `${SMALLEST * Number(svg.getAttribute("width"))}px`;
    box.current?.replaceChildren(svg);
  }, [data, source, onPaper]);
  if (data) {
    return <figure ref={box} tabIndex={0} className="my-4 overflow-x-auto *:mx-auto *:h-auto *:max-w-full" />;
  }
  return (
    <div>
      <pre tabIndex={0}>{source}</pre>
      {error && (
        <p className="text-xs text-muted">{t("figure.undrawn", { cause: error.message.split("\n")[0] ?? "" })}</p>
      )}
    </div>
  );
}
