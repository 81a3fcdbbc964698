/** The code's check of a report's citations and, apart from it, the model's judgement of them. */
import { useMutation } from "@tanstack/react-query";
import { Scale } from "lucide-react";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { call } from "../../backend/ipc";
import type { ClaimState } from "../../backend/types/research/ClaimState";
import type { Report } from "../../backend/types/research/Report";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { drawPartWith } from "../../components/markdown/LongMarkdown";
import { ErrorNote } from "../../components/states";
import { t } from "../../locales";
import { formatNumber } from "../../locales/format";
import { fenceOf } from "../report/annotate";
import { CLAIM_STATES, failedCheck, reasons, VERDICTS } from "../words";
import { Section, Sections } from "./Section";

export function ChecksPanel({ report, onRead }: { report: Report; onRead: () => void }): ReactNode {
  const { id, version, claims, judgements } = report;
  const judge = useMutation({ mutationFn: () => call("research_judge", { id, version }) });
  const shares = (Object.keys(CLAIM_STATES) as ClaimState[]).map((state) => ({
    state,
    count: claims.filter(({ check }) => check === state).length,
  }));
  const doubts = judgements?.filter(({ verdict }) => verdict !== "supported") ?? [];

  const card = (index: number, children: ReactNode): ReactNode => (
    <button
      key={index}
      type="button"
      className="flex shrink-0 flex-col items-start gap-1 rounded-md border p-2 text-left text-xs [contain-intrinsic-height:auto_80px] [content-visibility:auto] hover:bg-raised"
      onClick={() => {
        flushSync(onRead);
        drawPartWith(fenceOf(index));
        const flag = document.querySelector<HTMLElement>(`[data-report] [data-flag="${index}"]`);
        flag?.scrollIntoView({ block: "center" });
        flag?.focus();
      }}
    >
      <span className="line-clamp-3 text-sm">{claims[index]?.text}</span>
      {children}
    </button>
  );

  return (
    <Sections>
      <Section title={t("checks.by_code")} aside={t("checks.sentences", { count: claims.length })}>
        <div className="flex h-1.5 gap-px overflow-hidden rounded-full">
          {shares.map(
            ({ state, count }) =>
              count > 0 && <div key={state} style={{ flexGrow: count }} className={CLAIM_STATES[state].fill} />,
          )}
        </div>
        <ul className="flex flex-col gap-0.5">
          {shares.map(({ state, count }) => (
            <li key={state} title={t(`checks.meaning.${state}`)} className="flex items-center gap-2 tabular-nums">
              <span className={`size-2 rounded-full ${CLAIM_STATES[state].fill}`} />
              <span className="flex-1">{t(`claim.state.${state}`)}</span>
              <span>{count}</span>
              <span className="w-10 text-right text-muted">
                {formatNumber(count / (claims.length || 1), { style: "percent" })}
              </span>
            </li>
          ))}
        </ul>
        <p className="text-xs text-muted">{t("checks.by_code.hint")}</p>
        {claims.map(
          (claim, index) =>
            failedCheck(claim) &&
            card(
              index,
              reasons(claim).map((reason) => (
                <span key={reason} className="text-danger">
                  {reason}
                </span>
              )),
            ),
        )}
      </Section>
      <Section
        title={t("checks.model")}
        aside={
          judgements
            ? t("checks.supported", { supported: judgements.length - doubts.length, total: judgements.length })
            : undefined
        }
      >
        <p className="text-xs text-muted">{t("checks.model.hint")}</p>
        <ErrorNote error={judge.error} />
        {!judgements && (
          <Button icon={Scale} className="self-start" busy={judge.isPending} onClick={() => judge.mutate()}>
            {t("checks.judge")}
          </Button>
        )}
        {doubts.map(({ claim, verdict, reason }) =>
          card(
            claim,
            <>
              <Badge {...VERDICTS[verdict]}>{t(`checks.verdict.${verdict}`)}</Badge>
              <span className="text-muted">{reason}</span>
            </>,
          ),
        )}
      </Section>
    </Sections>
  );
}
