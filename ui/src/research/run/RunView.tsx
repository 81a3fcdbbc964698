/** A version that is not finished: what it waits for, why it stopped, and the text so far. */
import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, can } from "../../backend/ipc";
import type { Approval } from "../../backend/types/research/Approval";
import type { Report } from "../../backend/types/research/Report";
import type { RunProgress } from "../../backend/types/research/RunProgress";
import type { Task } from "../../backend/types/research/Task";
import { Button, Spinner } from "../../components/Button";
import { Input } from "../../components/inputs";
import { ErrorNote, Note } from "../../components/states";
import { attempt } from "../../state/toast";
import { errorText, t } from "../../locales";
import { useActions } from "../../state/actions";
import { budgetDigits } from "../form/request";
import { Skipped, Warnings } from "../report/Sources";
import { LiveText } from "./LiveText";
import { PlanEditor } from "./PlanEditor";
import { useProgress } from "./useProgress";

export function RunView({ task, report }: { task: Task; report: Report }): ReactNode {
  const { data: progress, error } = useProgress(report);
  const running = report.status === "running";
  if (running && progress?.awaiting === "plan" && progress.plan)
    return <PlanEditor report={report} plan={progress.plan} />;
  return (
    <>
      <div className="flex max-h-3/5 shrink-0 flex-col gap-2 overflow-y-auto border-b p-3 empty:hidden">
        <ErrorNote error={error} />
        {!running && (
          <Halted report={report} resumable={report.version === task.version} budget={progress?.token_budget} />
        )}
        <Skipped report={report} />
        <Warnings report={report} />
        {running && progress?.approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} />)}
      </div>
      <LiveText report={report}>{progress && <Outline goal={task.goal} progress={progress} />}</LiveText>
    </>
  );
}

function Halted({
  report,
  resumable,
  budget,
}: {
  report: Report;
  resumable: boolean;
  budget?: number | null;
}): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const resume = useMutation({
    mutationFn: () => call("research_resume", { id: report.id, budget: typed === null ? null : Number(typed) }),
  });
  useActions(
    resumable
      ? [{ id: "research.resume", title: t("run.resume"), icon: Play, keys: "r", run: () => resume.mutate() }]
      : [],
  );
  const failure = resume.error ?? (report.status === "failed" ? report.error : null);
  return (
    <Note tone={failure ? "danger" : "info"}>
      <p>{failure ? errorText(failure) : t(report.status === "cancelled" ? "run.stopped" : "run.interrupted")}</p>
      {resumable && (
        <div className="mt-2 flex flex-wrap items-center gap-2">
          <Button variant="primary" icon={Play} disabled={resume.isPending} onClick={() => resume.mutate()}>
            {t("run.resume")}
          </Button>
          {budget ? (
            <label className="flex items-center gap-2 text-muted">
              {t("form.budget")}
              <Input
                className="w-24 text-text"
                placeholder={t("form.budget.none")}
                value={typed ?? budget}
                onChange={(event) => setTyped(budgetDigits(event.target.value))}
              />
            </label>
          ) : null}
        </div>
      )}
    </Note>
  );
}

function ApprovalCard({ approval: { id, command, description, choices } }: { approval: Approval }): ReactNode {
  return (
    <Note tone="warning">
      <p role="alert" className="font-medium">
        {t("run.approval")}
      </p>
      <p className="text-muted">{description}</p>
      <pre className="my-2 rounded-md border bg-surface p-2 text-xs whitespace-pre-wrap">{command}</pre>
      <div className="flex flex-wrap gap-2">
        {!can("research_answer_approval") && t("run.approval.elsewhere")}
        {choices
          .filter(() => can("research_answer_approval"))
          .map((choice) => (
            <Button
              key={choice}
              variant={choice === "deny" ? "danger" : "plain"}
              onClick={() => void attempt(() => call("research_answer_approval", { approval: id, choice }))}
            >
              {t(`run.approval.${choice}`)}
            </Button>
          ))}
      </div>
    </Note>
  );
}

/** Stands in for the report until its first words come. */
function Outline({ goal, progress: { plan, phases, status } }: { goal: string; progress: RunProgress }): ReactNode {
  const current = phases.find(({ state }) => state === "running")?.phase;
  return (
    <div className="flex flex-col gap-4 wrap-anywhere">
      <p className="line-clamp-4 text-2xl leading-8 font-semibold">{plan?.title || goal}</p>
      {status === "running" && (
        <p role="status" className="flex items-center gap-2 text-muted">
          <Spinner />
          {t(current ? `run.doing.${current}` : "run.starting")}
        </p>
      )}
      {plan?.sections.map((section, index) => (
        <div key={index} className="mt-2 flex flex-col gap-2">
          <p className="text-base font-medium text-muted">{section}</p>
          <div className="h-2 rounded bg-raised" />
          <div className="h-2 w-2/3 rounded bg-raised" />
        </div>
      ))}
    </div>
  );
}
