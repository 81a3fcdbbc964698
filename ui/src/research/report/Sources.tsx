import type { ReactNode } from "react";
import type { Report } from "../../backend/types/research/Report";
import type { Source } from "../../backend/types/research/Source";
import { Note } from "../../components/states";
import { errorText, t } from "../../locales";
import { placeOf, titleOf } from "../words";

/** What is worth knowing about how a source was read. */
export function remarksOn(source: Source): string[] {
  const remarks = [
    source.published?.slice(0, 10),
    source.snippet_only && t("source.snippet"),
    source.origin !== "search" && t(`source.origin.${source.origin}`),
  ];
  return remarks.filter((remark): remark is string => Boolean(remark));
}

/** The pages that the report cites, listed by code from what was read. */
export function Sources({ report, onOpen }: { report: Report; onOpen: (evidence: number) => void }): ReactNode {
  const cited = new Set(report.claims.flatMap((claim) => claim.evidence));
  const rows = report.sources
    .map((source) => ({
      source,
      numbers: report.evidence
        .filter((quote) => quote.source === source.id && cited.has(quote.number))
        .map(({ number }) => number),
    }))
    .filter(({ numbers }) => numbers.length > 0);
  if (rows.length === 0) return null;
  return (
    <div className="mt-6 border-t pt-5">
      <h2 className="mb-2 font-semibold">{t("export.sources")}</h2>
      <ul className="-mx-2">
        {rows.map(({ source, numbers }) => (
          <li key={source.id}>
            <button
              type="button"
              className="flex w-full items-baseline gap-3 rounded-md px-2 py-1.5 text-left hover:bg-raised"
              onClick={() => onOpen(numbers[0] ?? 0)}
            >
              <span className="min-w-0 flex-1">
                <span className="block truncate">{titleOf(source)}</span>
                <span className="block truncate text-xs text-muted">
                  {[placeOf(source.url), ...remarksOn(source)].join(" · ")}
                </span>
              </span>
              <span className="max-w-1/3 text-right text-xs text-accent tabular-nums">
                {numbers.map((number) => `[${number}]`).join(" ")}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Skipped({ report: { skipped } }: { report: Report }): ReactNode {
  if (skipped.length === 0) return null;
  return (
    <Note tone="warning">
      <details>
        <summary>{t("source.skipped", { count: skipped.length })}</summary>
        <ul className="mt-1 flex flex-col gap-1 text-xs">
          {skipped.map(({ path, reason }) => (
            <li key={path}>
              <p>{path}</p>
              <p className="text-muted">{errorText(reason)}</p>
            </li>
          ))}
        </ul>
      </details>
    </Note>
  );
}

/** What the run had to guess, leave out or do without. More than a few are folded away. */
export function Warnings({ report: { warnings } }: { report: Report }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Note tone="warning">
      <details open={warnings.length <= 3}>
        <summary>{t("report.warnings", { count: warnings.length })}</summary>
        <ul className="mt-1 flex flex-col gap-1 text-xs wrap-anywhere">
          {warnings.map((warning, index) => (
            <li key={index}>{errorText(warning)}</li>
          ))}
        </ul>
      </details>
    </Note>
  );
}
