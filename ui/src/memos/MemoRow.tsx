import { AlarmClock, Bell, BellRing, Check, CircleAlert, Repeat, RotateCw, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { Memo } from "../backend/types/memos/Memo";
import { CATEGORY_ICONS } from "../capture/categories";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { formatAgo, formatDayAndTime } from "../locales/format";
import { changeMemo, isOverdue } from "./change";

/** Two lines never hold more, and a memo may be far longer. */
const SHOWN_CHARACTERS = 300;
const FACT = "flex shrink-0 items-center gap-1 [&>svg]:size-3";

/** A memo in a list, with the button that finishes it. The list decides what a click on the rest does. */
export function MemoRow({ memo }: { memo: Memo }): ReactNode {
  const done = memo.done_at !== null;
  const CategoryIcon = CATEGORY_ICONS[memo.category];
  const trouble = memo.deliveries.find(({ state }) => state !== "sent");
  const refined = memo.refinement?.category_was || memo.refinement?.reminder_changed;
  return (
    <div className="flex min-w-0 gap-2.5 px-4 py-2">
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
        className={`mt-0.5 flex size-4 shrink-0 items-center justify-center rounded-full border outline-offset-2 disabled:opacity-40 ${done ? "border-accent bg-accent text-on-accent" : "border-muted text-transparent enabled:hover:border-accent enabled:hover:text-accent"}`}
      >
        <Check className="size-3" />
      </button>
      <div className="min-w-0 flex-1">
        <p className={`line-clamp-2 wrap-anywhere ${done ? "text-muted line-through" : ""}`}>
          {memo.content.slice(0, SHOWN_CHARACTERS)}
        </p>
        <p className="mt-0.5 flex flex-wrap items-center gap-x-2.5 text-xs text-muted">
          <When memo={memo} />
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

function When({ memo }: { memo: Memo }): ReactNode {
  const { reminder } = memo;
  if (!reminder) return <span>{formatAgo(memo.created_at)}</span>;
  const overdue = isOverdue(memo);
  const Icon = overdue ? BellRing : reminder.snoozed ? AlarmClock : Bell;
  const { instant, repeat, alert } = reminder.schedule;
  const event = repeat === null && alert.kind !== "at_event" ? instant : null;
  return (
    <>
      <span className={`${FACT} ${overdue ? "text-warning" : ""}`}>
        <Icon />
        {formatDayAndTime(reminder.listed_at)}
        {reminder.repeat_text && <Repeat role="img" aria-label={reminder.repeat_text} />}
      </span>
      {event !== null && <span>{t("memo.event_at", { time: formatDayAndTime(event) })}</span>}
    </>
  );
}
