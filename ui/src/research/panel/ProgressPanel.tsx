import { Circle, CircleAlert, CircleCheck, CirclePause, LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Branch } from "../../backend/types/research/Branch";
import type { PhaseProgress } from "../../backend/types/research/PhaseProgress";
import type { Report } from "../../backend/types/research/Report";
import type { WorkState } from "../../backend/types/research/WorkState";
import { Loaded } from "../../components/states";
import { errorText, t } from "../../locales";
import { formatCompact, formatDuration } from "../../locales/format";
import { useProgress } from "../run/useProgress";
import { spent } from "../words";
import { Section, Sections } from "./Section";
import { Timeline } from "./Timeline";

const STATES = {
  pending: { Icon: Circle, style: "text-muted" },
  running: { Icon: LoaderCircle, style: "animate-spin text-accent" },
  done: { Icon: CircleCheck, style: "text-accent" },
  failed: { Icon: CircleAlert, style: "text-danger" },
  stopped: { Icon: CirclePause, style: "text-warning" },
};

function StateIcon({ state, className = "" }: { state: WorkState; className?: string }): ReactNode {
  const { Icon, style } = STATES[state];
  return <Icon role="img" aria-label={t(`run.state.${state}`)} className={`${style} ${className}`} />;
}

export function ProgressPanel({ report }: { report: Report }): ReactNode {
  return (
    <Loaded query={useProgress(report)}>
      {({ phases, usage, token_budget, engine }) => (
        <Sections>
          {phases.length > 0 && (
            <Section>
              <ol className="flex flex-col gap-3">
                {phases.map((phase) => (
                  <PhaseRow key={phase.phase} phase={phase} />
                ))}
              </ol>
              <p className="mt-1 text-xs text-muted">
                {[
                  t(`form.engine.${engine}`),
                  ...spent(usage),
                  ...(token_budget ? [t("run.budget", { tokens: formatCompact(token_budget) })] : []),
                ].join(" · ")}
              </p>
            </Section>
          )}
          <Timeline report={report} />
        </Sections>
      )}
    </Loaded>
  );
}

function Elapsed({ before, since }: { before: number; since: number | null }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (since === null) return;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [since]);
  const total = since === null ? before : Math.floor((before + Math.max(0, now - since)) / 1000) * 1000;
  return total > 0 && formatDuration(total);
}

function toolName(tool: string): string {
  return tool === "search" || tool === "fetch" ? t(`run.tool.${tool}`) : tool;
}

function PhaseRow({ phase }: { phase: PhaseProgress }): ReactNode {
  const { state, activity, branches } = phase;
  const facts = [...phase.tools.map(([tool, count]) => `${toolName(tool)} ×${count}`), ...spent(phase.usage)];
  const done = branches.filter((branch) => branch.state === "done").length;
  return (
    <li className="flex flex-col gap-1">
      <div className="flex items-center gap-2">
        <StateIcon state={state} />
        <span className={`shrink-0 ${state === "pending" ? "text-muted" : "font-medium"}`}>
          {t(`research.phase.${phase.phase}`)}
        </span>
        <span className="min-w-0 flex-1 truncate text-xs text-muted">
          {branches.length > 0
            ? t("run.branches", { done, total: branches.length })
            : state === "running" && activity && t(`run.activity.${activity}`)}
        </span>
        <span className="text-xs text-muted tabular-nums">
          <Elapsed before={phase.elapsed_ms} since={state === "running" ? phase.running_since : null} />
        </span>
      </div>
      {facts.length > 0 && <p className="pl-6 text-xs text-muted">{facts.join(" · ")}</p>}
      {branches.length > 0 && (
        <ul className="mt-1 grid grid-cols-2 gap-1.5">
          {branches.map((branch) => (
            <BranchCard key={branch.number} branch={branch} />
          ))}
        </ul>
      )}
    </li>
  );
}

function BranchCard({ branch: { question, state, activity, quotes, error, usage } }: { branch: Branch }): ReactNode {
  let doing = t(`run.state.${state}`);
  if (state === "done") doing = t("run.quotes", { count: quotes });
  if (state === "running" && activity) doing = t(`run.activity.${activity}`);
  return (
    <li
      title={[question, ...spent(usage), ...(error ? [errorText(error)] : [])].join("\n")}
      className="flex flex-col justify-between gap-1.5 rounded-md border p-2 text-xs"
    >
      <p className="line-clamp-3">{question}</p>
      <p className="flex items-center gap-1 text-muted">
        <StateIcon state={state} className="size-3" />
        <span className="truncate">{doing}</span>
      </p>
    </li>
  );
}
