/** An open task: its versions as tabs, the chosen one's text, and the side panel. */
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { call } from "../backend/ipc";
import type { Task } from "../backend/types/research/Task";
import { Button } from "../components/Button";
import { DetailPane } from "../components/panes";
import { Empty, Loaded, Loading } from "../components/states";
import { errorText, t } from "../locales";
import { queries } from "../state/queries";
import { navigate } from "../state/route";
import { useKept } from "../state/kept";
import { usePhone } from "../state/phone";
import { CircleAlert } from "lucide-react";
import { type Panel, SidePanel, type TabName, tabsOf } from "./panel/SidePanel";
import { CompareView } from "./report/CompareView";
import { Editor } from "./report/Editor";
import { FindBar } from "./report/FindBar";
import { FollowUp } from "./report/FollowUp";
import { ReportView } from "./report/ReportView";
import { RunView } from "./run/RunView";
import { ScheduleDialog } from "./schedule/ScheduleDialog";
import { TaskHeader } from "./TaskHeader";
import { VersionBar } from "./VersionBar";

export type Mode = "read" | "compare" | "edit";

interface TaskViewProps {
  id: number;
  /** The version whose changes a notification leads to. */
  changed: number | null;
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

function OpenTask({
  id,
  changed,
  task,
  chosenPanel,
  onPanel,
  onToggleLibrary,
}: TaskViewProps & { task: Task }): ReactNode {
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
  const phone = usePhone();
  // On a phone the panel covers the text, so it is there only when asked for.
  const wanted = chosenPanel === undefined && !done && !phone ? "progress" : (chosenPanel ?? null);
  const isGone = typeof wanted === "string" && query.data && !tabsOf(query.data).includes(wanted);
  const panel = wanted && (!done || isGone) ? "progress" : wanted;
  const [finding, setFinding] = useState(false);
  const [scheduling, setScheduling] = useState(false);
  const findField = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (changed === null) return;
    setChosenVersion(changed);
    setMode("compare");
    onPanel(null);
    navigate("research", id);
  }, [changed, id, setChosenVersion, onPanel]);

  const toggle = (tab: TabName): void => onPanel(panel === tab ? null : tab);
  const open = (evidence: number): void => onPanel({ evidence, from: typeof panel === "string" ? panel : panel?.from });
  const read = (): void =>
    flushSync(() => {
      setMode("read");
      if (phone) onPanel(null);
    });
  const find = (): void => {
    read();
    flushSync(() => setFinding(true));
    findField.current?.focus();
    findField.current?.select();
  };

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
        report={query.data}
        panel={panel}
        onPanel={onPanel}
        onMode={setMode}
        onSchedule={() => setScheduling(true)}
        onStarted={showNew}
        onToggleLibrary={onToggleLibrary}
      />
      {scheduling && <ScheduleDialog id={id} onClose={() => setScheduling(false)} />}
      <Loaded query={query}>
        {(report) => (
          <div className="relative flex min-h-0 flex-1">
            <div inert={phone && panel !== null} className="flex min-w-0 flex-1 flex-col">
              <VersionBar
                task={task}
                report={report}
                mode={mode}
                onVersion={show}
                onMode={setMode}
                onTab={toggle}
                onFind={find}
              />
              {done && mode === "read" && finding && (
                <FindBar key={`find ${version}`} field={findField} onClose={() => setFinding(false)} />
              )}
              {!done && <RunView key={version} task={task} report={report} />}
              {done && mode === "read" && (
                <ReportView
                  key={version}
                  task={task}
                  report={report}
                  onOpen={open}
                  onSchedule={() => setScheduling(true)}
                />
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
              <SidePanel
                key={version}
                report={report}
                panel={panel}
                onPanel={onPanel}
                onOpen={open}
                onRead={read}
                onStarted={showNew}
              />
            )}
          </div>
        )}
      </Loaded>
    </>
  );
}
