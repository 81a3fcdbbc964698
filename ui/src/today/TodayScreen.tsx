import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { MemoGlance } from "../backend/types/memos/MemoGlance";
import type { Today } from "../backend/types/overview/Today";
import type { Screen } from "../backend/types/Screen";
import { Button } from "../components/Button";
import { DetailPane, PaneHeader } from "../components/panes";
import { Loaded } from "../components/states";
import { t } from "../locales";
import { formatDate } from "../locales/format";
import { DeliveryNotice } from "../memos/DeliveryNotice";
import { MemoInput } from "../memos/MemoInput";
import { MemoRow } from "../memos/MemoRow";
import { openView } from "../memos/Views";
import { TaskRow } from "../research/library/TaskRow";
import { RowView } from "../review/inbox/rows";
import { isPhone } from "../state/phone";
import { navigate } from "../state/route";
import { useKeptScroll } from "../components/keptScroll";
import { todayQuery } from "./query";

const MEMOS_SHOWN = 8;
/** The parts of the day, each with the list that holds all of it. */
const PARTS = [
  ["overdue", "overdue"],
  ["now", "today"],
  ["later", "today"],
  ["next", "upcoming"],
] as const;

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
  empty?: string;
  /** Prepares the screen that "Show all" opens. */
  onOpen?: () => void;
  /** The next step, for when there is no entry. */
  next?: ReactNode;
}

function Section({ title, screen, entries, hidden = 0, empty, next, onOpen }: SectionProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-1.5">
      <div className="flex min-h-7 items-center">
        <h3 className="flex-1 font-semibold">{title}</h3>
        {entries.length > 0 && (
          <Button
            variant="quiet"
            className="-mr-1"
            onClick={() => {
              onOpen?.();
              navigate(screen);
            }}
          >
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

function Memos({ glance }: { glance: MemoGlance }): ReactNode {
  const isFree = glance.now.length + glance.later.length === 0;
  return (
    <div className="flex min-w-0 flex-col gap-4">
      {PARTS.map(([part, view]) =>
        glance[part].length > 0 ? (
          <Section
            key={part}
            title={t(`memo.glance.${part}`)}
            screen="memos"
            entries={glance[part]
              .slice(0, MEMOS_SHOWN)
              .map((memo) => ({ item: memo.id, label: memo.content, row: <MemoRow memo={memo} /> }))}
            hidden={glance[part].length - MEMOS_SHOWN}
            onOpen={() => openView.set(view)}
          />
        ) : (
          part === "later" &&
          isFree && (
            <Section
              key={part}
              title={t("today.reminders")}
              screen="memos"
              entries={[]}
              empty={t("today.reminders.none")}
            />
          )
        ),
      )}
      {PARTS.some(([part]) => glance[part].length > 0) && <DeliveryNotice />}
    </div>
  );
}

function Sections({ glance, research, pulls }: Today & { glance: MemoGlance }): ReactNode {
  return (
    <div className="grid items-start gap-x-6 gap-y-4 wide:grid-cols-2">
      <Memos glance={glance} />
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
