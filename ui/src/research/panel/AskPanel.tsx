import { useMutation, useQuery } from "@tanstack/react-query";
import { CornerDownRight, MessageCircleQuestion } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { call } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import { Button, Spinner } from "../../components/Button";
import { Empty, Loaded } from "../../components/states";
import { t } from "../../locales";
import { usePhone } from "../../state/phone";
import { toastError } from "../../state/toast";
import { Composer } from "../Composer";
import { CitedText } from "../report/CitedText";
import { spent } from "../words";
import { Section, Sections } from "./Section";

interface AskPanelProps {
  report: Report;
  onOpen: (evidence: number) => void;
  onStarted: (version: number) => Promise<void>;
}

/** A conversation about a finished report, answered from its stored sources and checked like it. */
export function AskPanel({ report, onOpen, onStarted }: AskPanelProps): ReactNode {
  const { id, version } = report;
  const query = useQuery({
    queryKey: ["research", id, "conversation", version],
    queryFn: () => call("research_conversation", { id, version }),
  });
  const { evidence, sources } = query.data ?? {};
  const quotes = useMemo(
    () => ({ evidence: [...report.evidence, ...(evidence ?? [])], sources: [...report.sources, ...(sources ?? [])] }),
    [report, evidence, sources],
  );
  const followUp = useMutation({
    mutationFn: (answer: number) => call("research_follow_up_on_answer", { id, version, answer }),
    onSuccess: onStarted,
    onError: toastError,
  });
  const count = query.data?.answers.length ?? 0;
  const [asked, setAsked] = useState<{ question: string; after: number } | null>(null);
  const waiting = asked?.after === count ? asked.question : null;
  const ask = async (question: string): Promise<void> => {
    setAsked({ question, after: count });
    try {
      await call("research_ask", { id, version, question });
      await query.refetch();
    } finally {
      setAsked(null);
    }
  };
  const latest = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    latest.current?.scrollIntoView();
  }, [count, waiting]);
  const question = (text: string, isLatest: boolean): ReactNode => (
    <p ref={isLatest ? latest : undefined} className="scroll-mt-3 font-semibold whitespace-pre-line select-text">
      {text}
    </p>
  );
  return (
    <>
      <Loaded query={query}>
        {({ answers }) =>
          count === 0 && waiting === null ? (
            <Empty icon={MessageCircleQuestion} title={t("ask.action")} hint={t("ask.hint")} />
          ) : (
            <Sections>
              {answers.map((answer, index) => (
                <Section key={index}>
                  {question(answer.question, waiting === null && index === count - 1)}
                  {answer.digest && <p className="text-xs text-muted">{t("ask.digest")}</p>}
                  <CitedText markdown={answer.markdown} claims={answer.claims} quotes={quotes} onOpen={onOpen} />
                  <div className="flex items-center justify-between gap-2 text-xs text-muted">
                    <Button
                      variant="quiet"
                      icon={CornerDownRight}
                      title={t("ask.follow_up.hint")}
                      className="-ml-2.5"
                      disabled={followUp.isPending}
                      onClick={() => followUp.mutate(index + 1)}
                    >
                      {t("ask.follow_up")}
                    </Button>
                    <span className="truncate">{spent(answer.usage).join(" · ")}</span>
                  </div>
                </Section>
              ))}
              {waiting !== null && (
                <Section>
                  {question(waiting, true)}
                  <p role="status" className="flex items-center gap-2 text-muted">
                    <Spinner />
                    {t("ask.waiting")}
                  </p>
                </Section>
              )}
            </Sections>
          )
        }
      </Loaded>
      <Composer
        autoFocus={!usePhone()}
        draftKey={`research.ask.${id}`}
        label={t("ask.field")}
        placeholder={t("ask.field")}
        send={ask}
      />
    </>
  );
}
