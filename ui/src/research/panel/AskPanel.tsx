import { useQuery } from "@tanstack/react-query";
import { MessageCircleQuestion } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { call } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import { Empty, Loaded } from "../../components/states";
import { t } from "../../locales";
import { Composer } from "../Composer";
import { CitedText } from "../report/CitedText";
import { Section, Sections } from "./Section";

/** Questions about a finished report, answered from its evidence and checked like it. */
export function AskPanel({ report, onOpen }: { report: Report; onOpen: (evidence: number) => void }): ReactNode {
  const { id, version } = report;
  const query = useQuery({
    queryKey: ["research", id, "answers", version],
    queryFn: () => call("research_answers", { id, version }),
  });
  const latest = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    latest.current?.scrollIntoView();
  }, [query.data?.length]);
  return (
    <>
      <Loaded query={query}>
        {(answers) =>
          answers.length === 0 ? (
            <Empty icon={MessageCircleQuestion} title={t("ask.action")} hint={t("ask.hint")} />
          ) : (
            <Sections>
              {answers.map((answer, index) => (
                <Section key={index}>
                  <p
                    ref={index === answers.length - 1 ? latest : undefined}
                    className="scroll-mt-3 font-semibold select-text"
                  >
                    {answer.question}
                  </p>
                  {answer.digest && <p className="text-xs text-muted">{t("ask.digest")}</p>}
                  <CitedText markdown={answer.markdown} checked={answer} report={report} onOpen={onOpen} />
                </Section>
              ))}
            </Sections>
          )
        }
      </Loaded>
      <Composer
        autoFocus
        draftKey={`research.ask.${id}`}
        label={t("ask.field")}
        placeholder={t("ask.field")}
        send={(question) => call("research_ask", { id, version, question })}
      />
    </>
  );
}
