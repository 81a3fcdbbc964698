import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { RatedClaim } from "../../backend/types/research/RatedClaim";
import type { Report } from "../../backend/types/research/Report";
import { Button, IconButton } from "../../components/Button";
import { t } from "../../locales";
import { placeOf, reasonOf, titleOf } from "../words";
import { Verdict } from "./Verdict";

const WIDTH = 380;
const GAP = 8;

export type Quotes = Pick<Report, "evidence" | "sources">;

/** A sentence or one of its markers, under the pointer or the focus, or tapped. */
export interface Pointed {
  claim: number;
  evidence?: number;
  at: DOMRect;
  /** The card then stays, and has buttons. */
  tapped?: boolean;
}

interface QuoteCardProps {
  pointed: Pointed;
  claim?: RatedClaim;
  quotes: Quotes;
  onOpen: (evidence: number) => void;
  onClose: () => void;
}

/** A sentence's verdict with its reason, and the quote behind it. */
export function QuoteCard({ pointed, claim, quotes, onOpen, onClose }: QuoteCardProps): ReactNode {
  const { at, tapped } = pointed;
  const evidence = quotes.evidence.find(({ number }) => number === (pointed.evidence ?? claim?.evidence[0]));
  const source = quotes.sources.find(({ id }) => id === evidence?.source);
  const width = Math.min(WIDTH, innerWidth - 2 * GAP);
  const left = Math.max(GAP, Math.min(at.left - width / 2, innerWidth - width - GAP));
  const [above, below] = [at.top, innerHeight - at.bottom];
  const side = above > below ? { bottom: innerHeight - at.top + GAP } : { top: at.bottom + GAP };
  const openable = tapped ? [...new Set([evidence?.number ?? [], claim?.evidence ?? []].flat())] : [];
  return (
    <div
      data-card
      role={tapped ? "dialog" : "tooltip"}
      aria-label={tapped ? t("checks.why") : undefined}
      style={{ left, width, maxHeight: Math.max(above, below) - 2 * GAP, ...side }}
      className={`fixed z-40 divide-y overflow-y-auto rounded-lg border bg-surface text-sm wrap-anywhere shadow-xl ${tapped ? "" : "pointer-events-none"}`}
    >
      {claim && (
        <div className="flex flex-col items-start gap-1 px-3 py-2">
          <Verdict claim={claim} />
          <p className="empty:hidden">{reasonOf(claim)}</p>
        </div>
      )}
      {evidence && source && (
        <div className="flex flex-col gap-1.5 p-3">
          <p className={`border-l-2 border-accent pl-2.5 ${tapped ? "line-clamp-4" : "line-clamp-6"}`}>
            {evidence.quote}
          </p>
          <p className="truncate text-xs text-muted">
            {[
              ...new Set([
                placeOf(source.url),
                evidence.page && t("source.page", { page: evidence.page }),
                source.snippet_only && t("source.snippet"),
                titleOf(source),
              ]),
            ]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
      )}
      {tapped && (
        <div className="flex flex-wrap gap-1 p-1">
          {openable.map((number) => (
            <Button key={number} variant="quiet" className="text-accent" onClick={() => onOpen(number)}>
              {t("source.open", { number })}
            </Button>
          ))}
          <IconButton icon={X} label={t("common.close")} className="ml-auto" onClick={onClose} />
        </div>
      )}
    </div>
  );
}
