import { CircleAlert, GitCompareArrows, ListChecks, Pencil, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Report } from "../backend/types/research/Report";
import type { Task } from "../backend/types/research/Task";
import type { VersionSummary } from "../backend/types/research/VersionSummary";
import { Button, Spinner } from "../components/Button";
import { t } from "../locales";
import { useActions } from "../state/actions";
import { doubtedClaims } from "./report/annotate";
import { Tab } from "./Tab";
import type { Mode } from "./TaskView";

function VersionIcon({ version: { status, kind } }: { version: VersionSummary }): ReactNode {
  if (status === "running") return <Spinner />;
  if (status !== "done") return <CircleAlert className="size-3.5" />;
  return kind === "hand_edit" && <Pencil className="size-3" />;
}

interface VersionBarProps {
  task: Task;
  report: Report;
  mode: Mode;
  onVersion: (version: number) => void;
  onMode: (mode: Mode) => void;
  onChecks: () => void;
}

export function VersionBar({ task, report, mode, onVersion, onMode, onChecks }: VersionBarProps): ReactNode {
  const done = report.status === "done";
  const comparable = done && task.versions.filter(({ status }) => status === "done").length > 1;
  const compare = (): void => onMode(mode === "compare" ? "read" : "compare");
  const doubted = doubtedClaims(report).length;
  const step = (by: number): void => {
    const next = task.versions[task.versions.findIndex(({ version }) => version === report.version) + by];
    if (next) onVersion(next.version);
  };
  useActions([
    ...(comparable
      ? [{ id: "research.compare", title: t("compare.action"), icon: GitCompareArrows, keys: "d", run: compare }]
      : []),
    { id: "research.earlier", title: t("report.versions"), keys: "arrowleft", hidden: true, run: () => step(-1) },
    { id: "research.later", title: t("report.versions"), keys: "arrowright", hidden: true, run: () => step(1) },
  ]);
  return (
    <div className="flex h-9 shrink-0 items-center gap-1 border-b px-2">
      <div role="group" aria-label={t("report.versions")} className="flex h-full min-w-0 flex-1 overflow-x-auto">
        {task.versions.map((version) => (
          <Tab
            key={version.version}
            active={version.version === report.version}
            title={
              version.kind === "hand_edit" ? t("report.hand_edit", { version: version.parent ?? "" }) : version.request
            }
            onClick={() => onVersion(version.version)}
          >
            {`v${version.version}`}
            <VersionIcon version={version} />
          </Tab>
        ))}
      </div>
      {comparable && (
        <Button
          variant="quiet"
          icon={GitCompareArrows}
          aria-pressed={mode === "compare"}
          className="aria-pressed:bg-selected aria-pressed:text-accent"
          onClick={compare}
        >
          {t("compare.button")}
        </Button>
      )}
      {done && (
        <Button variant="quiet" onClick={onChecks}>
          {doubted > 0 ? <TriangleAlert className="text-danger" /> : <ListChecks />}
          {doubted > 0 ? t("checks.doubted", { count: doubted }) : t("checks.code")}
        </Button>
      )}
    </div>
  );
}
