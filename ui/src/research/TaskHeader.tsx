import {
  ArrowLeft,
  CalendarSync,
  Ellipsis,
  FileX,
  ListChecks,
  MessageCircleQuestion,
  PanelLeft,
  PanelRight,
  Pencil,
  Pin,
  PinOff,
  RefreshCw,
  Square,
  TextCursorInput,
  Trash2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import type { Report } from "../backend/types/research/Report";
import type { Task } from "../backend/types/research/Task";
import { Button, IconButton } from "../components/Button";
import { Menu } from "../components/Menu";
import { PaneHeader } from "../components/panes";
import { RemindMe } from "../capture/RemindMe";
import { attempt, toast } from "../state/toast";
import { t } from "../locales";
import { type Action, useActions } from "../state/actions";
import { usePhone } from "../state/phone";
import { navigate } from "../state/route";
import type { Panel } from "./panel/SidePanel";
import { ExportMenu } from "./send/ExportMenu";
import type { Mode } from "./TaskView";
import { Title } from "./Title";
import { useTitles } from "./titles";

function libraryActions({ id, pinned, versions }: Task, version: number): Action[] {
  const discard = async (): Promise<void> => {
    await call("research_set_discarded", { id, version, discarded: true });
    toast(t("report.discarded", { version }), () => call("research_set_discarded", { id, version, discarded: false }));
  };
  const remove = async (): Promise<void> => {
    await call("research_set_deleted", { id, deleted: true });
    navigate("research");
    toast(t("report.deleted"), async () => {
      await call("research_set_deleted", { id, deleted: false });
      navigate("research", id);
    });
  };
  return [
    {
      id: "research.pin",
      title: t(pinned ? "report.unpin" : "report.pin"),
      icon: pinned ? PinOff : Pin,
      keys: "p",
      run: () => call("research_set_pinned", { id, pinned: !pinned }),
    },
    ...(versions.length > 1
      ? [{ id: "research.discard", title: t("report.discard", { version }), icon: FileX, run: discard }]
      : []),
    { id: "research.delete", title: t("report.delete"), icon: Trash2, keys: "delete", run: remove },
  ];
}

interface TaskHeaderProps {
  task: Task;
  version: number;
  done: boolean;
  /** Absent while it loads. */
  report?: Report;
  panel: Panel | null;
  onPanel: (panel: Panel | null) => void;
  onMode: (mode: Mode) => void;
  onSchedule: () => void;
  onStarted: (version: number) => Promise<void>;
  onToggleLibrary: () => void;
}

export function TaskHeader({
  task,
  version,
  done,
  report,
  panel,
  onPanel,
  onMode,
  onSchedule,
  onStarted,
  onToggleLibrary,
}: TaskHeaderProps): ReactNode {
  const running = task.status === "running";
  const togglePanel = (): void => onPanel(panel ? null : done ? "contents" : "progress");
  const stop = (): Promise<unknown> => call("research_stop", { id: task.id });
  const rerun = async (): Promise<void> => onStarted(await call("research_rerun", { id: task.id }));
  const [renaming, setRenaming] = useState(false);
  const [phone, title] = [usePhone(), useTitles()[task.id] ?? task.goal];
  const reading: Action[] = [
    { id: "research.edit", title: t("report.edit"), icon: Pencil, keys: "e", run: () => onMode("edit") },
    { id: "research.ask", title: t("ask.action"), icon: MessageCircleQuestion, keys: "a", run: () => onPanel("ask") },
    { id: "research.checks", title: t("checks.action"), icon: ListChecks, keys: "c", run: () => onPanel("checks") },
    ...(running ? [] : [{ id: "research.rerun", title: t("report.rerun"), icon: RefreshCw, run: rerun }]),
    { id: "research.schedule", title: t("schedule.action"), icon: CalendarSync, run: onSchedule },
  ];
  // A menu takes the focus back as it closes, which would end the renaming at once.
  const rename = (): unknown => setTimeout(() => setRenaming(true), 50);
  const more = [
    { id: "research.rename", title: t("report.rename"), icon: TextCursorInput, keys: "f2", run: rename },
    ...(done ? reading : []),
    ...libraryActions(task, version),
  ];
  useActions([
    ...(running ? [{ id: "research.stop", title: t("run.stop"), icon: Square, keys: "mod+.", run: stop }] : []),
    ...more,
    { id: "research.panel", title: t("report.panel"), icon: PanelRight, keys: "]", run: togglePanel },
    { id: "research.library", title: t("report.library"), icon: PanelLeft, keys: "[", run: onToggleLibrary },
    {
      id: "research.back",
      title: t("report.back"),
      keys: "escape",
      hidden: true,
      run: () => (panel && done ? onPanel(null) : navigate("research")),
    },
  ]);
  return (
    <PaneHeader>
      {!phone && (
        <>
          <IconButton
            icon={ArrowLeft}
            label={t("report.back")}
            keys="escape"
            className="-ml-2 wide:hidden"
            onClick={() => navigate("research")}
          />
          <IconButton
            icon={PanelLeft}
            label={t("report.library")}
            keys="["
            className="-ml-2 max-wide:hidden"
            onClick={onToggleLibrary}
          />
        </>
      )}
      <Title task={task} renaming={renaming} onRenaming={setRenaming} />
      {running && (
        <Button icon={Square} onClick={() => void attempt(stop)}>
          {t("common.stop")}
        </Button>
      )}
      {done && (
        <IconButton
          icon={MessageCircleQuestion}
          label={t("ask.action")}
          keys="a"
          onClick={() => onPanel(panel === "ask" ? null : "ask")}
        />
      )}
      {!(phone && renaming) && <RemindMe link={{ to: "report", id: task.id }} title={title} />}
      {done && report && <ExportMenu report={report} onChecks={() => onPanel("checks")} />}
      <Menu trigger={<IconButton icon={Ellipsis} label={t("common.more")} />} actions={more} />
      {!phone && (
        <IconButton
          icon={PanelRight}
          label={t("report.panel")}
          keys="]"
          aria-pressed={panel !== null}
          onClick={togglePanel}
        />
      )}
    </PaneHeader>
  );
}
