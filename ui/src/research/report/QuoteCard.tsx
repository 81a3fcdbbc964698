import type { ReactNode } from "react";
import type { Report } from "../../backend/types/research/Report";
import { Badge } from "../../components/Badge";
import { t } from "../../locales";
import { CLAIM_STATES, placeOf, reasons, titleOf, VERDICTS } from "../words";
import type { Checked } from "./annotate";

const WIDTH = 380;
const GAP = 8;

/** A marker, or the flag after a doubted sentence, under the pointer or the focus. */
export interface Pointed {
  claim?: number;
  evidence?: number;
  at: DOMRect;
}

/** The quote behind a marker, what code found in it, and, apart from that, what the model thought. */
export function QuoteCard({
  pointed,
  checked,
  report,
}: {
  pointed: Pointed;
  checked: Checked;
  report: Report;
}): ReactNode {
  const { at } = pointed;
  const claim = checked.claims[pointed.claim ?? -1];
  const judgement = checked.judgements?.find((judged) => judged.claim === pointed.claim);
  const evidence = report.evidence.find(({ number }) => number === (pointed.evidence ?? claim?.evidence[0]));
  const source = report.sources.find(({ id }) => id === evidence?.source);
  const left = Math.max(GAP, Math.min(at.left - WIDTH / 2, innerWidth - WIDTH - GAP));
  const side = at.top > innerHeight / 2 ? { bottom: innerHeight - at.top + GAP } : { top: at.bottom + GAP };
  return (
    <div
      role="tooltip"
      style={{ left, width: WIDTH, ...side }}
      className="pointer-events-none fixed z-40 divide-y rounded-lg border bg-surface text-sm wrap-anywhere shadow-xl"
    >
      {evidence && source && (
        <div className="flex flex-col gap-1.5 p-3">
          <p className="line-clamp-6 border-l-2 border-accent pl-2.5">{evidence.quote}</p>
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
      {claim && (
        <div className="grid grid-cols-[auto_1fr] items-center justify-items-start gap-x-3 gap-y-1 px-3 py-2 text-xs">
          <span className="text-muted">{t("checks.by_code")}</span>
          <Badge tone={CLAIM_STATES[claim.check].tone} icon={CLAIM_STATES[claim.check].icon}>
            {t(`claim.state.${claim.check}`)}
          </Badge>
          {reasons(claim).map((reason) => (
            <p key={reason} className="col-start-2">
              {reason}
            </p>
          ))}
          {judgement && (
            <>
              <span className="col-start-1 text-muted">{t("checks.model")}</span>
              <Badge {...VERDICTS[judgement.verdict]}>{t(`checks.verdict.${judgement.verdict}`)}</Badge>
              {judgement.reason && <p className="col-start-2 line-clamp-3">{judgement.reason}</p>}
            </>
          )}
        </div>
      )}
    </div>
  );
}
