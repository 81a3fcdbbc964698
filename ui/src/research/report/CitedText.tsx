/** Markdown whose markers open their evidence, and whose doubted sentences are marked. */
import { TriangleAlert } from "lucide-react";
import { createContext, type ReactNode, type SyntheticEvent, useContext, useEffect, useMemo, useState } from "react";
import type { ExtraProps } from "react-markdown";
import type { Report } from "../../backend/types/research/Report";
import { LongMarkdown } from "../../components/markdown/LongMarkdown";
import type { Extension } from "../../components/markdown/Markdown";
import { t } from "../../locales";
import { type Checked, doubtedClaims, fenceClaims, rehypeCitations, withoutFences } from "./annotate";
import { type Pointed, QuoteCard } from "./QuoteCard";

interface Citations {
  doubted: Set<number>;
  known: Set<number>;
  point: (pointed: Pointed | null) => void;
  open: (evidence: number) => void;
}

/** Null while the text streams: nothing has been checked yet. */
const CitationContext = createContext<Citations | null>(null);

function numberOf({ node }: ExtraProps, name: string): number | undefined {
  const value = node?.properties[name];
  return typeof value === "number" ? value : undefined;
}

function pointing(
  { point }: Citations,
  claim?: number,
  evidence?: number,
): Record<string, (event: SyntheticEvent) => void> {
  const enter = (event: SyntheticEvent): void =>
    point({ claim, evidence, at: event.currentTarget.getBoundingClientRect() });
  const leave = (): void => point(null);
  return { onMouseEnter: enter, onFocus: enter, onMouseLeave: leave, onBlur: leave };
}

// Inline, so that the full stop after a marker never starts a line.
const MARKER = "ml-0.5 rounded px-[5px] py-px align-[0.2em] text-[11px] leading-none font-medium tabular-nums";

function Marker(props: ExtraProps): ReactNode {
  const citations = useContext(CitationContext);
  const evidence = numberOf(props, "evidence") ?? 0;
  // The unseen brackets keep copied text from reading "$52" and marker 1 as "$521".
  const label = (
    <>
      <span className="text-[0px]">[</span>
      {evidence}
      <span className="text-[0px]">]</span>
    </>
  );
  if (!citations) return <span className={`${MARKER} bg-raised text-muted`}>{label}</span>;
  if (!citations.known.has(evidence)) return <s className={`${MARKER} bg-raised text-danger`}>{label}</s>;
  return (
    <a
      href={`#evidence-${evidence}`}
      draggable={false}
      aria-label={t("report.citation", { number: evidence })}
      className={`${MARKER} bg-selected text-accent outline-offset-1 hover:bg-accent hover:text-on-accent`}
      {...pointing(citations, numberOf(props, "claim"), evidence)}
      onClick={(event) => {
        event.preventDefault();
        citations.point(null);
        citations.open(evidence);
      }}
    >
      {label}
    </a>
  );
}

function ClaimText({ children, ...props }: ExtraProps & { children?: ReactNode }): ReactNode {
  const claim = numberOf(props, "claim") ?? -1;
  if (!useContext(CitationContext)?.doubted.has(claim)) return children;
  return (
    <span data-claim={claim} className="underline decoration-danger decoration-dotted underline-offset-4">
      {children}
    </span>
  );
}

function ClaimEnd(props: ExtraProps): ReactNode {
  const citations = useContext(CitationContext);
  const claim = numberOf(props, "claim") ?? -1;
  if (!citations?.doubted.has(claim)) return null;
  return (
    <button
      type="button"
      data-flag={claim}
      aria-label={t("checks.why")}
      className="mx-0.5 rounded align-[-0.1em] text-danger"
      {...pointing(citations, claim)}
    >
      <TriangleAlert className="size-3.5" />
    </button>
  );
}

export const CITATIONS: Extension = {
  rehypePlugins: [rehypeCitations],
  components: { cite: Marker, span: ClaimText, ins: ClaimEnd },
  plain: withoutFences,
};

interface CitedTextProps {
  markdown: string;
  /** The claims of `markdown`: the report itself, or an answer about it. */
  checked: Checked;
  report: Report;
  onOpen: (evidence: number) => void;
  className?: string;
  keptAs?: string;
}

export function CitedText({ markdown, checked, report, onOpen, className, keptAs }: CitedTextProps): ReactNode {
  const [pointed, point] = useState<Pointed | null>(null);
  useEffect(() => {
    if (!pointed) return;
    const dismiss = (): void => point(null);
    addEventListener("wheel", dismiss, { passive: true });
    return () => removeEventListener("wheel", dismiss);
  }, [pointed]);
  const text = useMemo(() => fenceClaims(markdown, checked.claims), [markdown, checked.claims]);
  const citations = useMemo(() => {
    const known = new Set(report.evidence.map(({ number }) => number));
    return { doubted: new Set(doubtedClaims(checked)), known, point, open: onOpen };
  }, [checked, report.evidence, onOpen]);
  return (
    <CitationContext value={citations}>
      <LongMarkdown text={text} keptAs={keptAs} extension={CITATIONS} className={className} />
      {pointed && <QuoteCard pointed={pointed} checked={checked} report={report} />}
    </CitationContext>
  );
}
