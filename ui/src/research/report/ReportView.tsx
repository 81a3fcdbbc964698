import { CalendarSync, Hash, Undo2, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { call, inBrowser } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import type { Task } from "../../backend/types/research/Task";
import { Button, IconButton } from "../../components/Button";
import { Input } from "../../components/inputs";
import { Note } from "../../components/states";
import { attempt } from "../../state/toast";
import { t } from "../../locales";
import { formatDayAndTime } from "../../locales/format";
import { useActions } from "../../state/actions";
import { navigate } from "../../state/route";
import { splitWords } from "../form/request";
import { useKeptScroll } from "../../components/keptScroll";
import { scheduleText, useSchedule } from "../schedule/ScheduleDialog";
import { useTitles } from "../titles";
import { langOf } from "../words";
import { CitedText } from "./CitedText";
import { Page } from "./Page";
import { goBack, placeLeft } from "./place";
import { Skipped, Sources, Warnings } from "./Sources";

interface ReportViewProps {
  task: Task;
  report: Report;
  onOpen: (evidence: number) => void;
  onSchedule: () => void;
}

export function ReportView({ task, report, onOpen, onSchedule }: ReportViewProps): ReactNode {
  const summary = task.versions.find(({ version }) => version === report.version);
  const [parent, schedule] = [summary?.parent ?? "", useSchedule(task.id).data];
  useEffect(() => () => placeLeft.set(null), []);
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <Page ref={useKeptScroll(`research.${task.id}.${report.version}.scroll`)}>
        <div className="flex flex-col gap-1 text-xs text-muted">
          <div className="flex flex-wrap items-center gap-x-2">
            <span>
              {[t(`form.depth.${task.depth}`), formatDayAndTime(report.finished_at ?? report.created_at)].join(" · ")}
            </span>
            <Tags task={task} />
            {schedule && (
              <Button
                variant="quiet"
                icon={CalendarSync}
                title={t("schedule.title")}
                className="max-w-full px-1.5"
                onClick={onSchedule}
              >
                <span className="truncate">{scheduleText(schedule)}</span>
              </Button>
            )}
          </div>
          {report.kind === "follow_up" && (
            <p className="line-clamp-3 wrap-anywhere select-text">
              {summary?.request
                ? t("report.follows", { version: parent, request: summary.request })
                : t("report.rerun_of", { version: parent })}
            </p>
          )}
          {report.kind === "hand_edit" && <p>{t("report.hand_edit", { version: parent })}</p>}
        </div>
        {report.digest && (
          <Note
            action={!inBrowser && <Button onClick={() => navigate("settings", "model")}>{t("form.set_up")}</Button>}
          >
            {t("report.digest")}
          </Note>
        )}
        <Skipped report={report} />
        <Warnings report={report} />
        <article data-report lang={langOf(report)}>
          <CitedText
            markdown={report.body ?? ""}
            claims={report.claims}
            quotes={report}
            title={useTitles()[task.id]}
            onOpen={onOpen}
            className="text-base"
            keptAs={`research.${task.id}.${report.version}.heights`}
          />
        </article>
        <Sources report={report} onOpen={onOpen} />
      </Page>
      {placeLeft.useValue() && <WayBack />}
    </div>
  );
}

/** Offered after a jump, until it is taken or put away. */
function WayBack(): ReactNode {
  useActions([{ id: "research.return", title: t("report.return"), icon: Undo2, keys: "b", run: goBack }]);
  return (
    <div className="absolute bottom-3 flex self-center rounded-lg border bg-surface p-0.5 shadow-lg">
      <Button variant="quiet" icon={Undo2} onClick={goBack}>
        {t("report.return")}
      </Button>
      <IconButton icon={X} label={t("report.return.dismiss")} onClick={() => placeLeft.set(null)} />
    </div>
  );
}

function Tags({ task }: { task: Task }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const shown = task.tags.map((tag) => `#${tag}`).join(" ");
  const save = (): void => {
    if (typed !== null)
      void attempt(() => call("research_set_tags", { id: task.id, tags: splitWords(typed.replaceAll("#", " ")) }));
    setTyped(null);
  };
  useActions([{ id: "research.tags", title: t("report.tags"), icon: Hash, keys: "t", run: () => setTyped(shown) }]);
  if (typed === null) {
    return (
      <button
        type="button"
        title={t("report.tags")}
        className="h-7 min-w-0 truncate rounded-md px-1.5 hover:bg-raised hover:text-text phone:h-11"
        onClick={() => setTyped(shown)}
      >
        {shown || t("report.tags.add")}
      </button>
    );
  }
  return (
    <Input
      autoFocus
      aria-label={t("report.tags")}
      placeholder={t("report.tags.placeholder")}
      className="flex-1 text-text"
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
      onKeyDown={(event) => event.key === "Escape" && setTyped(null)}
      onEnter={save}
      onBlur={save}
    />
  );
}
