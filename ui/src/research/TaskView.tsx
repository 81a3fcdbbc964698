/** An open task: its versions as tabs, the chosen one's text, and the side panel. */
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import type { Task } from "../backend/types/research/Task";
import { Button } from "../components/Button";
import { DetailPane } from "../components/panes";
import { Empty, Loaded, Loading } from "../components/states";
import { errorText, t } from "../locales";
import { queries } from "../state/queries";
import { navigate } from "../state/route";
import { useKept } from "../state/kept";
import { CircleAlert } from "lucide-react";
import { SidePanel } from "./panel/SidePanel";
import { CompareView } from "./report/CompareView";
import { Editor } from "./report/Editor";
import { FollowUp } from "./report/FollowUp";
import { ReportView } from "./report/ReportView";
import { RunView } from "./run/RunView";
import { doubtedClaims } from "./report/annotate";
import { TaskHeader } from "./TaskHeader";
import { VersionBar } from "./VersionBar";

/** A tab of the side panel, or the stored page behind a piece of evidence. */
export type Panel = "progress" | "checks" | "ask" | { evidence: number };
export type Mode = "read" | "compare" | "edit";

interface TaskViewProps {
  id: number;
  /** Null once the user has closed it; undefined leaves it open for as long as the run is unfinished. */
  chosenPanel: Panel | null | undefined;
  onPanel: (panel: Panel | null | undefined) => void;
  onToggleLibrary: () => void;
}

export function TaskView(props: TaskViewProps): ReactNode {
  const { id } = props;
  const task = useQuery({ queryKey: ["research", id, "task"], queryFn: () => call("research_task", { id }) });
  return (
    <DetailPane label={t("report.title")}>
      {task.isError ? (
        <Empty icon={CircleAlert} title={t("common.failed")} hint={errorText(task.error)}>
          <Button onClick={() => navigate("research")}>{t("report.back")}</Button>
        </Empty>
      ) : task.data ? (
        <OpenTask {...props} task={task.data} />
      ) : (
        <Loading />
      )}
    </DetailPane>
  );
}

function OpenTask({ id, task, chosenPanel, onPanel, onToggleLibrary }: TaskViewProps & { task: Task }): ReactNode {
  const [chosenVersion, setChosenVersion] = useKept<number | null>(`research.${id}.version`, null);
  const [chosenMode, setMode] = useState<Mode>("read");
  const summary = task.versions.find(({ version }) => version === chosenVersion) ?? task.versions.at(-1);
  const version = summary?.version ?? task.version;
  const query = useQuery({
    queryKey: ["research", id, "report", version],
    queryFn: () => call("research_report", { id, version }),
  });

  const finished = task.versions.filter(({ status }) => status === "done");
  const done = (query.data ?? summary)?.status === "done";
  const mode = done && (chosenMode !== "compare" || finished.length > 1) ? chosenMode : "read";
  const wanted = chosenPanel === undefined && !done ? "progress" : (chosenPanel ?? null);
  const panel = wanted && !done ? "progress" : wanted;

  const show = (next: number): void => {
    setChosenVersion(next);
    if (mode === "edit") setMode("read");
    if (typeof chosenPanel === "object") onPanel(undefined);
  };
  const showNew = async (next: number): Promise<void> => {
    await queries.invalidateQueries({ queryKey: ["research", id, "task"] });
    setChosenVersion(next);
    setMode("read");
    onPanel(undefined);
  };

  return (
    <>
      <TaskHeader
        task={task}
        version={version}
        done={done}
        unsupported={query.data ? doubtedClaims(query.data).length : 0}
        panel={panel}
        onPanel={onPanel}
        onMode={setMode}
        onToggleLibrary={onToggleLibrary}
      />
      <Loaded query={query}>
        {(report) => (
          <div className="flex min-h-0 flex-1">
            <div className="flex min-w-0 flex-1 flex-col">
              <VersionBar
                task={task}
                report={report}
                mode={mode}
                onVersion={show}
                onMode={setMode}
                onChecks={() => onPanel(panel === "checks" ? null : "checks")}
              />
              {!done && <RunView key={version} task={task} report={report} />}
              {done && mode === "read" && (
                <ReportView key={version} task={task} report={report} onOpen={(evidence) => onPanel({ evidence })} />
              )}
              {mode === "compare" && <CompareView key={version} id={id} version={version} finished={finished} />}
              {mode === "edit" && (
                <Editor key={version} report={report} onSaved={showNew} onCancel={() => setMode("read")} />
              )}
              {done && mode === "read" && task.status !== "running" && (
                <FollowUp id={id} from={version} onStarted={showNew} />
              )}
            </div>
            {panel && (
              <SidePanel key={version} report={report} panel={panel} onPanel={onPanel} onRead={() => setMode("read")} />
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}
