import { useMutation } from "@tanstack/react-query";
import { Play, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../../backend/ipc";
import type { Plan } from "../../backend/types/research/Plan";
import type { Report } from "../../backend/types/research/Report";
import { Button, IconButton } from "../../components/Button";
import { Input, TextArea } from "../../components/inputs";
import { ErrorNote, Note } from "../../components/states";
import { useDraft } from "../../components/useDraft";
import { t } from "../../locales";
import { useActions } from "../../state/actions";
import { Page } from "../report/Page";

/** The plan of a run that waits for the user before it spends anything more. */
export function PlanEditor({ report: { id, version }, plan }: { report: Report; plan: Plan }): ReactNode {
  const [draft, setDraft] = useDraft(`research.plan.${id}.${version}`);
  const edited = draft ? (JSON.parse(draft) as Plan) : plan;
  const change = (changes: Partial<Plan>): void => setDraft(JSON.stringify({ ...edited, ...changes }));
  const accept = useMutation({
    mutationFn() {
      const sections = edited.sections.filter((section) => section.trim());
      const questions = edited.questions.filter(({ question }) => question.trim());
      return call("research_accept_plan", { id, edited: draft ? { ...edited, sections, questions } : null });
    },
    onSuccess: () => setDraft(""),
  });
  useActions([
    { id: "research.accept", title: t("plan.accept"), icon: Play, keys: "mod+enter", run: () => accept.mutate() },
  ]);

  // A reworded question loses the search words that were made for the old one.
  const asked = (question: string): Plan["questions"][number] =>
    plan.questions.find((own) => own.question === question) ?? { question, query: "" };
  return (
    <>
      <Page>
        <Note>{t("plan.hint")}</Note>
        <Input
          aria-label={t("plan.title")}
          className="h-9 text-base font-semibold"
          value={edited.title}
          onChange={(event) => change({ title: event.target.value })}
        />
        <Lines name="sections" lines={edited.sections} onChange={(sections) => change({ sections })} />
        <Lines
          name="questions"
          lines={edited.questions.map(({ question }) => question)}
          onChange={(lines) => change({ questions: lines.map(asked) })}
        />
      </Page>
      <div className="flex shrink-0 flex-col items-end gap-2 border-t p-2.5">
        <ErrorNote error={accept.error} />
        <Button variant="primary" icon={Play} disabled={accept.isPending} onClick={() => accept.mutate()}>
          {t("plan.accept")}
        </Button>
      </div>
    </>
  );
}

function Lines({
  name,
  lines,
  onChange,
}: {
  name: "sections" | "questions";
  lines: string[];
  onChange: (lines: string[]) => void;
}): ReactNode {
  return (
    <div className="mt-1 flex flex-col gap-1.5">
      <h3 className="font-medium">{t(`plan.${name}`)}</h3>
      {lines.map((line, index) => (
        <div key={index} className="flex gap-1">
          <TextArea
            rows={name === "questions" ? 2 : 1}
            autoFocus={line === ""}
            aria-label={t(`plan.${name}.label`, { number: index + 1 })}
            className="flex-1"
            value={line}
            onChange={(event) => onChange(lines.with(index, event.target.value.replaceAll("\n", "")))}
          />
          <IconButton
            icon={X}
            label={t("common.remove")}
            disabled={lines.length === 1}
            onClick={() => onChange(lines.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button variant="quiet" icon={Plus} className="self-start" onClick={() => onChange([...lines, ""])}>
        {t(`plan.${name}.add`)}
      </Button>
    </div>
  );
}
