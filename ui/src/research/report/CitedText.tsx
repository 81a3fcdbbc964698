/** Markdown whose sentences show their verdicts, and whose markers open their evidence. */
import { type MouseEvent, type ReactNode, type SyntheticEvent, useEffect, useMemo, useRef, useState } from "react";
import type { RatedClaim } from "../../backend/types/research/RatedClaim";
import { LongMarkdown } from "../../components/markdown/LongMarkdown";
import { fenceClaims } from "./annotate";
import { CitationContext } from "./citations";
import { markHeadings, retitled } from "./headings";
import { CITATIONS } from "./marks";
import { type Pointed, QuoteCard, type Quotes } from "./QuoteCard";

/** What a mouse gets a card for. Every sentence would be too many, but a finger gets one for any. */
const MARKED = "[data-marker], [data-flag], [data-claim]";

interface CitedTextProps {
  markdown: string;
  claims: RatedClaim[];
  quotes: Quotes;
  onOpen: (evidence: number) => void;
  /** In place of the text's own. */
  title?: string;
  className?: string;
  keptAs?: string;
}

function pointedBy({ target }: SyntheticEvent, selector: string): Pointed | null {
  const element = (target as Element).closest<HTMLElement>(selector);
  if (!element) return null;
  const { sentence, marker } = element.dataset;
  const evidence = marker === undefined ? undefined : Number(marker);
  return { claim: Number(sentence), evidence, at: element.getBoundingClientRect() };
}

export function CitedText({ markdown, claims, quotes, onOpen, title, ...rest }: CitedTextProps): ReactNode {
  const [pointed, point] = useState<Pointed | null>(null);
  const byFinger = useRef(false);
  useEffect(() => {
    if (!pointed) return;
    const listening = new AbortController();
    const dismiss = ({ target }: Event): void => void ((target as Element).closest?.("[data-card]") || point(null));
    for (const event of ["wheel", "pointerdown"]) {
      addEventListener(event, dismiss, { passive: true, capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, [pointed]);
  const text = useMemo(() => retitled(markHeadings(fenceClaims(markdown, claims)), title), [markdown, claims, title]);
  const citations = useMemo(
    () => ({ claims, known: new Set(quotes.evidence.map(({ number }) => number)) }),
    [claims, quotes.evidence],
  );

  const open = (evidence: number): void => {
    point(null);
    onOpen(evidence);
  };
  const onClick = (event: MouseEvent): void => {
    const marker = pointedBy(event, "a[data-marker]");
    if (marker) event.preventDefault();
    if (!byFinger.current) return marker ? open(marker.evidence ?? 0) : point(pointedBy(event, MARKED));
    const tapped = pointedBy(event, "[data-sentence], [data-marker]");
    point(tapped && { ...tapped, tapped: true });
  };
  const hover = (event: SyntheticEvent): void => {
    const next = byFinger.current ? null : pointedBy(event, MARKED);
    if (next) point(next);
  };
  const leave = (event: SyntheticEvent): void => void (!byFinger.current && pointedBy(event, MARKED) && point(null));
  return (
    <CitationContext value={citations}>
      <div
        onPointerOver={(event) => {
          byFinger.current = event.pointerType === "touch";
          hover(event);
        }}
        onPointerOut={leave}
        onFocus={hover}
        onBlur={leave}
        onClick={onClick}
      >
        <LongMarkdown text={text} extension={CITATIONS} {...rest} />
      </div>
      {pointed && (
        <QuoteCard
          pointed={pointed}
          claim={claims[pointed.claim]}
          quotes={quotes}
          onOpen={open}
          onClose={() => point(null)}
        />
      )}
    </CitationContext>
  );
}
