import {
  CircleAlert,
  GitCompareArrows,
  ListChecks,
  Pencil,
  RefreshCw,
  Search,
  TableOfContents,
  TriangleAlert,
} from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { Report } from "../backend/types/research/Report";
import type { Task } from "../backend/types/research/Task";
import type { VersionSummary } from "../backend/types/research/VersionSummary";
import { Button, IconButton, Spinner } from "../components/Button";
import { t } from "../locales";
import { useActions } from "../state/actions";
import { usePhone } from "../state/phone";
import type { TabName } from "./panel/SidePanel";
import { Tab } from "./Tab";
import type { Mode } from "./TaskView";
import { isDoubted } from "./words";

function VersionIcon({ version: { status, kind, request } }: { version: VersionSummary }): ReactNode {
  if (status === "running") return <Spinner />;
  if (status !== "done") return <CircleAlert className="size-3.5" />;
  if (kind === "follow_up" && !request) return <RefreshCw aria-label={t("research.rerun.label")} className="size-3" />;
  return kind === "hand_edit" && <Pencil className="size-3" />;
}

interface VersionBarProps {
  task: Task;
  report: Report;
  mode: Mode;
  onVersion: (version: number) => void;
  onMode: (mode: Mode) => void;
  /** Opens a tab of the side panel, or closes it if it is open. */
  onTab: (tab: TabName) => void;
  onFind: () => void;
}

export function VersionBar({ task, report, mode, onVersion, onMode, onTab, onFind }: VersionBarProps): ReactNode {
  const phone = usePhone();
  const strip = useRef<HTMLDivElement>(null);
  useEffect(() => {
    strip.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [report.version]);
  const done = report.status === "done";
  const comparable = done && task.versions.filter(({ status }) => status === "done").length > 1;
  const compare = (): void => onMode(mode === "compare" ? "read" : "compare");
  const doubted = report.claims.filter(isDoubted).length;
  const step = (by: number): void => {
    const next = task.versions[task.versions.findIndex(({ version }) => version === report.version) + by];
    if (next) onVersion(next.version);
  };
  const reading = [
    { id: "research.find", title: t("find.action"), icon: Search, keys: "mod+f", run: onFind },
    {
      id: "research.contents",
      title: t("contents.action"),
      icon: TableOfContents,
      keys: "o",
      run: () => onTab("contents"),
    },
  ];
  useActions([
    ...(done && mode !== "edit" ? reading : []),
    ...(comparable
      ? [{ id: "research.compare", title: t("compare.action"), icon: GitCompareArrows, keys: "d", run: compare }]
      : []),
    { id: "research.earlier", title: t("report.versions"), keys: "arrowleft", hidden: true, run: () => step(-1) },
    { id: "research.later", title: t("report.versions"), keys: "arrowright", hidden: true, run: () => step(1) },
  ]);
  return (
    <div className="@container flex h-9 shrink-0 items-center gap-0.5 border-b px-2 phone:h-11 phone:gap-0 phone:px-1">
      <div
        ref={strip}
        role="group"
        aria-label={t("report.versions")}
        className="flex h-full min-w-0 flex-1 overflow-x-auto"
      >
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
          <span className="@max-md:sr-only">{t("compare.button")}</span>
        </Button>
      )}
      {done ? (
        <>
          <Button variant="quiet" onClick={() => onTab("checks")}>
            {doubted > 0 ? <TriangleAlert className="text-danger" /> : <ListChecks />}
            {doubted > 0 ? (
              t("checks.doubted", { count: doubted })
            ) : (
              <span className="@max-md:sr-only">{t("checks.code")}</span>
            )}
          </Button>
          <IconButton icon={Search} label={t("find.action")} keys="mod+f" onClick={onFind} />
          <IconButton icon={TableOfContents} label={t("contents.action")} keys="o" onClick={() => onTab("contents")} />
        </>
      ) : (
        phone && (
          <Button variant="quiet" onClick={() => onTab("progress")}>
            {t("panel.progress")}
          </Button>
        )
      )}
    </div>
  );
}
