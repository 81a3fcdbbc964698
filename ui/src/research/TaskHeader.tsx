import {
  ArrowLeft,
  Copy,
  Download,
  Ellipsis,
  FileX,
  ListChecks,
  MessageCircleQuestion,
  PanelLeft,
  PanelRight,
  Pencil,
  Pin,
  PinOff,
  Share,
  Square,
  Trash2,
} from "lucide-react";
import type { ReactNode } from "react";
import { chooseSavePath } from "../backend/dialogs";
import { call } from "../backend/ipc";
import type { ExportFormat } from "../backend/types/research/ExportFormat";
import type { Marks } from "../backend/types/research/Marks";
import type { Task } from "../backend/types/research/Task";
import { Button, IconButton } from "../components/Button";
import { Menu } from "../components/Menu";
import { PaneHeader } from "../components/panes";
import { RemindMe } from "../capture/RemindMe";
import { attempt, toast } from "../state/toast";
import { t } from "../locales";
import { type Action, useActions } from "../state/actions";
import { navigate } from "../state/route";
import type { Mode, Panel } from "./TaskView";

const EXTENSIONS: Record<ExportFormat, string> = { markdown: "md", html: "html", docx: "docx" };
const LONGEST_FILE_NAME = 60;

function exportActions({ id, goal }: Task, version: number, unsupported: number): Action[] {
  const name = [...goal.replace(/[\\/:*?"<>|\p{Cc}]+/gu, " ")].slice(0, LONGEST_FILE_NAME).join("").trim();
  const save = async (format: ExportFormat, marks: Marks): Promise<void> => {
    const path = await chooseSavePath(`${name} v${version}.${EXTENSIONS[format]}`);
    if (!path) return;
    await call("research_export", { id, version, format, marks, file: path });
    toast(t("data.exported", { path }));
  };
  const copy = async (): Promise<void> => {
    // WebKit allows a write only during the click, so the text is handed over as a promise.
    const text = call("research_markdown", { id, version }).then(
      (markdown) => new Blob([markdown], { type: "text/plain" }),
    );
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    toast(t("common.copied"));
  };
  return [
    ...(Object.keys(EXTENSIONS) as ExportFormat[]).map((format) => ({
      id: `research.export.${format}`,
      title: t(`report.export.${format}`),
      icon: Download,
      run: () => save(format, "shown"),
    })),
    ...(["docx", "html"] as const).map((format) => {
      const title = t(`report.share.${format}`);
      return {
        id: `research.share.${format}`,
        title: unsupported ? t("report.share.unsupported", { title, count: unsupported }) : title,
        icon: Share,
        run: () => save(format, "left_out"),
      };
    }),
    { id: "research.copy", title: t("report.copy"), icon: Copy, run: copy },
  ];
}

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
  /** How many of the sentences failed a check. */
  unsupported: number;
  panel: Panel | null;
  onPanel: (panel: Panel | null) => void;
  onMode: (mode: Mode) => void;
  onToggleLibrary: () => void;
}

export function TaskHeader({
  task,
  version,
  done,
  unsupported,
  panel,
  onPanel,
  onMode,
  onToggleLibrary,
}: TaskHeaderProps): ReactNode {
  const running = task.status === "running";
  const togglePanel = (): void => onPanel(panel ? null : "progress");
  const stop = (): Promise<unknown> => call("research_stop", { id: task.id });
  const exports = done ? exportActions(task, version, unsupported) : [];
  const reading: Action[] = [
    { id: "research.edit", title: t("report.edit"), icon: Pencil, keys: "e", run: () => onMode("edit") },
    { id: "research.ask", title: t("ask.action"), icon: MessageCircleQuestion, keys: "a", run: () => onPanel("ask") },
    { id: "research.checks", title: t("checks.action"), icon: ListChecks, keys: "c", run: () => onPanel("checks") },
  ];
  const more = [...(done ? reading : []), ...libraryActions(task, version)];
  useActions([
    ...(running ? [{ id: "research.stop", title: t("run.stop"), icon: Square, keys: "mod+.", run: stop }] : []),
    ...more,
    ...exports,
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
      <h2 title={task.goal} className="min-w-0 flex-1 truncate font-semibold">
        {task.goal}
      </h2>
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
      <RemindMe link={{ to: "report", id: task.id }} title={task.goal} />
      {done && <Menu trigger={<IconButton icon={Download} label={t("report.export")} />} actions={exports} />}
      <Menu trigger={<IconButton icon={Ellipsis} label={t("common.more")} />} actions={more} />
      <IconButton
        icon={PanelRight}
        label={t("report.panel")}
        keys="]"
        aria-pressed={panel !== null}
        onClick={togglePanel}
      />
    </PaneHeader>
  );
}
