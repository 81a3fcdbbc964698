import { Hash } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import type { Task } from "../../backend/types/research/Task";
import { Button } from "../../components/Button";
import { Input } from "../../components/inputs";
import { Note } from "../../components/states";
import { attempt } from "../../state/toast";
import { t } from "../../locales";
import { formatDayAndTime } from "../../locales/format";
import { useActions } from "../../state/actions";
import { navigate } from "../../state/route";
import { splitWords } from "../form/request";
import { useKeptScroll } from "../../components/keptScroll";
import { CitedText } from "./CitedText";
import { Page } from "./Page";
import { Skipped, Sources, Warnings } from "./Sources";

export function ReportView({
  task,
  report,
  onOpen,
}: {
  task: Task;
  report: Report;
  onOpen: (evidence: number) => void;
}): ReactNode {
  const summary = task.versions.find(({ version }) => version === report.version);
  const parent = summary?.parent ?? "";
  return (
    <Page ref={useKeptScroll(`research.${task.id}.${report.version}.scroll`)}>
      <div className="flex flex-col gap-1 text-xs text-muted">
        <div className="flex flex-wrap items-center gap-x-2">
          <span>
            {[t(`form.depth.${task.depth}`), formatDayAndTime(report.finished_at ?? report.created_at)].join(" · ")}
          </span>
          <Tags task={task} />
        </div>
        {report.kind === "follow_up" && (
          <p className="wrap-anywhere select-text">
            {t("report.follows", { version: parent, request: summary?.request ?? "" })}
          </p>
        )}
        {report.kind === "hand_edit" && <p>{t("report.hand_edit", { version: parent })}</p>}
      </div>
      {report.digest && (
        <Note action={<Button onClick={() => navigate("settings", "model")}>{t("form.set_up")}</Button>}>
          {t("report.digest")}
        </Note>
      )}
      <Skipped report={report} />
      <Warnings report={report} />
      <article data-report lang={langOf(report)}>
        <CitedText
          markdown={report.body ?? ""}
          checked={report}
          report={report}
          onOpen={onOpen}
          className="text-base"
          keptAs={`research.${task.id}.${report.version}.heights`}
        />
      </article>
      <Sources report={report} onOpen={onOpen} />
    </Page>
  );
}

/** The report's own language picks its fonts, whatever the window's. */
export function langOf({ language }: Report): string | undefined {
  return language === "zh" ? "zh-CN" : /^[a-z]{2}$/.test(language) ? language : undefined;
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
        className="h-7 min-w-0 truncate rounded-md px-1.5 hover:bg-raised hover:text-text"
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
