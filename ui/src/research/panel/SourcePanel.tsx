import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { call } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import type { StoredPage } from "../../backend/types/research/StoredPage";
import { Button } from "../../components/Button";
import { ExternalLink } from "../../components/ExternalLink";
import { Loaded } from "../../components/states";
import { t } from "../../locales";
import { formatDayAndTime } from "../../locales/format";
import { remarksOn } from "../report/Sources";
import { placeOf, titleOf } from "../words";
import { StoredText } from "./StoredText";

/** Characters drawn on each side of the quote at first: laying out a whole book would take seconds. */
const CONTEXT = 20_000;

/** The page as it was stored when it was read, with the quote highlighted. */
export function SourcePanel({ report: { id, version }, evidence }: { report: Report; evidence: number }): ReactNode {
  const query = useQuery({
    queryKey: ["research", id, "page", version, evidence],
    queryFn: () => call("research_stored_page", { id, version, evidence }),
  });
  return <Loaded query={query}>{(page) => <Stored page={page} />}</Loaded>;
}

function Stored({ page: { source, page, before, quote, after } }: { page: StoredPage }): ReactNode {
  const [whole, setWhole] = useState(Math.max(before.length, after.length) <= CONTEXT);
  const [start, end, context] = [before.length, before.length + quote.length, whole ? Infinity : CONTEXT];
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scroller.current?.querySelector("mark")?.scrollIntoView({ block: "center" });
  }, [whole]);
  const facts = [
    ...(page ? [t("source.page", { page })] : []),
    ...remarksOn(source),
    t("source.stored", { time: formatDayAndTime(source.read_at) }),
  ];
  return (
    <>
      <div className="flex shrink-0 flex-col items-start gap-0.5 border-b px-4 py-3 wrap-anywhere select-text">
        <h2 className="line-clamp-2 font-semibold">{titleOf(source)}</h2>
        {(placeOf(source.url) !== titleOf(source) || source.url.startsWith("http")) && (
          <ExternalLink href={source.url}>{placeOf(source.url)}</ExternalLink>
        )}
        <p className="text-xs text-muted">{facts.join(" · ")}</p>
        {!whole && (
          <Button className="mt-1" onClick={() => setWhole(true)}>
            {t("source.whole")}
          </Button>
        )}
      </div>
      <div ref={scroller} tabIndex={0} className="min-h-0 flex-1 overflow-y-auto px-4 py-3 -outline-offset-2">
        <StoredText
          text={before + quote + after}
          quote={{ start, end }}
          shown={{ start: start - context, end: end + context }}
        />
      </div>
    </>
  );
}
