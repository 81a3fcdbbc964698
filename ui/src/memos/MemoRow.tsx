import { AlarmClock, Bell, BellRing, CalendarDays, Check, CircleAlert, Repeat, RotateCw, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { MemoEntry } from "../backend/types/memos/MemoEntry";
import { CATEGORY_ICONS } from "../capture/categories";
import { eventText } from "../capture/eventText";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { formatAgo, formatDay, formatDayAndTime, formatTime } from "../locales/format";
import { changeMemo, isOverdue } from "./change";

/** Two lines never hold more, and a memo may be far longer. */
const SHOWN_CHARACTERS = 300;
const FACT = "flex shrink-0 items-center gap-1 [&>svg]:size-3";

const MARK = "mt-0.5 flex size-4 shrink-0 items-center justify-center";

interface MemoRowProps {
  memo: MemoEntry;
  /** It stands under its day's heading, as one occurrence if it repeats. */
  inAgenda?: boolean;
  /** Set while several memos are being selected. */
  picked?: boolean;
}

/** A memo in a list, with the button that finishes it. The list decides what a click on the rest does. */
export function MemoRow({ memo, inAgenda = false, picked }: MemoRowProps): ReactNode {
  const done = memo.done_at !== null;
  const CategoryIcon = CATEGORY_ICONS[memo.category];
  const trouble = memo.deliveries.find(({ state }) => state !== "sent");
  const refined = memo.refinement?.category_was || memo.refinement?.reminder_changed;
  return (
    <div className="flex min-w-0 gap-2.5 px-4 py-2 phone:gap-3.5 phone:py-2.5">
      {picked !== undefined ? (
        <span
          role="checkbox"
          aria-checked={picked}
          aria-label={t("memo.select")}
          className={`${MARK} rounded border ${picked ? "border-accent bg-accent text-on-accent" : "border-muted text-transparent"}`}
        >
          <Check className="size-3" />
        </span>
      ) : inAgenda && memo.reminder?.repeat_text ? (
        // Done is for the occurrence that is next, which this may not be.
        <span className={`${MARK} text-muted`}>
          <Repeat role="img" aria-label={memo.reminder.repeat_text} className="size-3.5" />
        </span>
      ) : (
        <button
          type="button"
          role="checkbox"
          aria-checked={done}
          aria-label={t("memo.action.done")}
          disabled={memo.trashed_at !== null}
          onClick={(event) => {
            event.stopPropagation();
            void attempt(() => changeMemo(memo, { kind: done ? "restore" : "done" }));
          }}
          className={`${MARK} relative phone:after:absolute phone:after:-inset-3.5 rounded-full border outline-offset-2 disabled:opacity-40 ${done ? "border-accent bg-accent text-on-accent" : "border-muted text-transparent enabled:hover:border-accent enabled:hover:text-accent"}`}
        >
          <Check className="size-3" />
        </button>
      )}
      <div className="min-w-0 flex-1">
        <p className={`line-clamp-2 wrap-anywhere ${done ? "text-muted line-through" : ""}`}>
          {memo.content.slice(0, SHOWN_CHARACTERS)}
        </p>
        <p className="mt-0.5 flex flex-wrap items-center gap-x-2.5 text-xs text-muted">
          <When memo={memo} inAgenda={inAgenda} />
          <span className={FACT}>
            <CategoryIcon />
            {t(`category.${memo.category}`)}
            {refined && <Sparkles role="img" aria-label={t("memo.model.refined")} />}
          </span>
          {trouble && (
            <span className={`${FACT} ${trouble.state === "failed" ? "text-danger" : "text-warning"}`}>
              {trouble.state === "failed" ? <CircleAlert /> : <RotateCw />}
              {t(`memo.delivery.${trouble.state}`)}
            </span>
          )}
        </p>
      </div>
    </div>
  );
}

/** The event, and beside it the next ring if that is at another time. */
function When({ memo, inAgenda }: { memo: MemoEntry; inAgenda: boolean }): ReactNode {
  const { reminder, event } = memo;
  if (!reminder || !event) return <span>{formatAgo(memo.created_at)}</span>;
  const isOccurrence = inAgenda && reminder.repeat_text !== null;
  const overdue = !isOccurrence && isOverdue(memo);
  const Ring = overdue ? BellRing : reminder.snoozed ? AlarmClock : Bell;
  const ringsApart = !isOccurrence && reminder.listed_at !== event.start;
  const ringsThatDay = formatDay(reminder.listed_at) === formatDay(event.start);
  const isUnderItsDay = inAgenda && (!reminder.snoozed || isOccurrence || ringsThatDay);
  const tone = overdue ? "text-warning" : "";
  return (
    <>
      <span className={`${FACT} ${ringsApart ? "" : tone}`}>
        {ringsApart ? <CalendarDays /> : <Ring />}
        {eventText(event, isUnderItsDay ? undefined : formatDay)}
        {reminder.repeat_text && !inAgenda && <Repeat role="img" aria-label={reminder.repeat_text} />}
      </span>
      {event.moved && <span>{t("memo.moved")}</span>}
      {ringsApart && (
        <span className={`${FACT} ${tone}`}>
          <Ring />
          {(ringsThatDay ? formatTime : formatDayAndTime)(reminder.listed_at)}
        </span>
      )}
    </>
  );
}
