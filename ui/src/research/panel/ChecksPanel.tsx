/** How many of a report's sentences have each verdict, and those that are in doubt. */
import { useMutation } from "@tanstack/react-query";
import { Scale } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import type { Support } from "../../backend/types/research/Support";
import { Button } from "../../components/Button";
import { ErrorNote } from "../../components/states";
import { t } from "../../locales";
import { formatNumber } from "../../locales/format";
import { jumpToClaim } from "../report/place";
import { Verdict } from "../report/Verdict";
import { isDoubted, reasonOf, VERDICTS } from "../words";
import { Section, Sections } from "./Section";

const CARDS_AT_ONCE = 50;

export function ChecksPanel({ report, onRead }: { report: Report; onRead: () => void }): ReactNode {
  const { id, version, claims, judgements } = report;
  const judge = useMutation({ mutationFn: () => call("research_judge", { id, version }) });
  const [shown, setShown] = useState(CARDS_AT_ONCE);
  const shares = (Object.keys(VERDICTS) as Support[]).map((verdict) => ({
    verdict,
    count: claims.filter((claim) => claim.verdict === verdict).length,
  }));
  const unchecked = claims.filter(({ verdict }) => verdict === "not_checked");
  const [uncited, found] = (["uncited", "matched"] as const).map(
    (state) => unchecked.filter(({ check }) => check === state).length,
  );
  const doubted = claims.flatMap((claim, index) => (isDoubted(claim) ? { claim, index } : []));
  return (
    <Sections>
      <Section title={t("checks.code")} aside={t("checks.sentences", { count: claims.length })}>
        <div className="flex h-1.5 gap-px overflow-hidden rounded-full">
          {shares.map(
            ({ verdict, count }) =>
              count > 0 && <div key={verdict} style={{ flexGrow: count }} className={VERDICTS[verdict].fill} />,
          )}
        </div>
        <ul className="flex flex-col gap-0.5">
          {shares.map(({ verdict, count }) => (
            <li key={verdict} className="flex items-center gap-2 tabular-nums">
              <span className={`size-2 rounded-full ${VERDICTS[verdict].fill}`} />
              <span className="flex-1">{t(`claim.verdict.${verdict}`)}</span>
              <span>{count}</span>
              <span className="w-10 text-right text-muted">
                {formatNumber(count / (claims.length || 1), { style: "percent" })}
              </span>
            </li>
          ))}
        </ul>
        <p className="text-xs text-muted">
          {[
            uncited && t("checks.uncited", { count: uncited }),
            found && t("checks.found", { count: found }),
            t("checks.hint"),
          ]
            .filter(Boolean)
            .join(" ")}
        </p>
        <ErrorNote error={judge.error} />
        {!judgements && unchecked.length > (uncited ?? 0) && (
          <Button icon={Scale} className="self-start" busy={judge.isPending} onClick={() => judge.mutate()}>
            {t("checks.judge")}
          </Button>
        )}
      </Section>
      {doubted.length > 0 && (
        <Section title={t("checks.doubted", { count: doubted.length })}>
          {doubted.slice(0, shown).map(({ claim, index }) => (
            <button
              key={index}
              type="button"
              className="flex shrink-0 flex-col items-start gap-1 rounded-md border p-2 text-left hover:bg-raised"
              onClick={() => {
                onRead();
                jumpToClaim(index);
              }}
            >
              <Verdict claim={claim} />
              <span className="line-clamp-3">{claim.text}</span>
              <span className="text-xs text-muted">{reasonOf(claim)}</span>
            </button>
          ))}
          {doubted.length > shown && (
            <Button onClick={() => setShown(shown + CARDS_AT_ONCE)}>
              {t("checks.more", { count: doubted.length - shown })}
            </Button>
          )}
        </Section>
      )}
    </Sections>
  );
}
