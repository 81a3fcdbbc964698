import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Today } from "../backend/types/overview/Today";
import type { Screen } from "../backend/types/Screen";
import { Button } from "../components/Button";
import { DetailPane, PaneHeader } from "../components/panes";
import { Loaded } from "../components/states";
import { t } from "../locales";
import { formatDate } from "../locales/format";
import { MemoInput } from "../memos/MemoInput";
import { MemoRow } from "../memos/MemoRow";
import { TaskRow } from "../research/library/TaskRow";
import { RowView } from "../review/inbox/rows";
import { isPhone } from "../state/phone";
import { navigate } from "../state/route";
import { useKeptScroll } from "../components/keptScroll";
import { todayQuery } from "./query";

const MEMOS_SHOWN = 12;

interface Entry {
  /** The route item that it opens. */
  item: string | number;
  label: string;
  row: ReactNode;
}

interface SectionProps {
  title: string;
  screen: Screen;
  entries: Entry[];
  hidden?: number;
  empty: string;
  /** The next step, for when there is no entry. */
  next?: ReactNode;
}

function Section({ title, screen, entries, hidden = 0, empty, next }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-1.5">
      <div className="flex h-7 items-center">
        <h3 className="flex-1 font-semibold">{title}</h3>
        {entries.length > 0 && (
          <Button variant="quiet" className="-mr-1" onClick={() => navigate(screen)}>
            {hidden > 0 ? t("today.more", { count: hidden }) : t("today.all")}
          </Button>
        )}
      </div>
      {entries.length === 0 ? (
        <div className="flex min-h-14 items-center gap-4 rounded-lg border border-dashed px-4 py-3">
          <p className="flex-1 text-muted">{empty}</p>
          {next}
        </div>
      ) : (
        <ul className="divide-y overflow-hidden rounded-lg border">
          {entries.map(({ item, label, row }) => (
            // A row holds buttons of its own, so the one that opens it lies under them, for the keyboard.
            <li key={item} onClick={() => navigate(screen, item)} className="relative hover:bg-raised">
              <button type="button" aria-label={label} className="absolute inset-0 size-full -outline-offset-2" />
              <div className="pointer-events-none relative *:border-b-0 [&_button]:pointer-events-auto">{row}</div>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function Sections({ memos, research, pulls }: Today): ReactNode {
  return (
    <div className="grid items-start gap-x-6 gap-y-4 wide:grid-cols-2">
      <Section
        title={t("today.reminders")}
        screen="memos"
        entries={memos
          .slice(0, MEMOS_SHOWN)
          .map((memo) => ({ item: memo.id, label: memo.content, row: <MemoRow memo={memo} /> }))}
        hidden={memos.length - MEMOS_SHOWN}
        empty={t("today.reminders.none")}
      />
      <div className="flex min-w-0 flex-col gap-4">
        <Section
          title={t("today.pulls")}
          screen="review"
          entries={pulls.map((pull) => {
            const item = `${pull.repo}#${pull.number}`;
            return { item, label: pull.title, row: <RowView row={{ key: item, kind: "pull", pull }} /> };
          })}
          empty={t("today.pulls.none")}
          next={<Button onClick={() => navigate("review")}>{t("today.pulls.open")}</Button>}
        />
        <Section
          title={t("today.research")}
          screen="research"
          entries={research.map((task) => ({ item: task.id, label: task.goal, row: <TaskRow task={task} /> }))}
          empty={t("today.research.none")}
          next={<Button onClick={() => navigate("research", "new:")}>{t("today.research.start")}</Button>}
        />
      </div>
    </div>
  );
}

/** On a phone, the keyboard would cover the day. */
const takeFocus = (field: HTMLTextAreaElement | null): void => (isPhone() ? undefined : field?.focus());

export default function TodayScreen(): ReactNode {
  const today = useQuery(todayQuery);
  const date =
    today.dataUpdatedAt > 0 && formatDate(today.dataUpdatedAt, { month: "long", day: "numeric", weekday: "long" });
  return (
    <DetailPane label={t("screen.today")}>
      <PaneHeader
        title={
          <>
            {t("screen.today")}
            <span className="ml-2 font-normal text-muted">{date}</span>
          </>
        }
      />
      <div ref={useKeptScroll("today.scroll")} className="overflow-y-auto">
        <div className="mx-auto flex max-w-280 flex-col gap-4 p-6 phone:p-3">
          <MemoInput field={takeFocus} />
          <Loaded query={today}>{(data) => <Sections {...data} />}</Loaded>
        </div>
      </div>
    </DetailPane>
  );
}
