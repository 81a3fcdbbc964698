import type { MemoEvent } from "../backend/types/memos/MemoEvent";
import { t } from "../locales";
import { formatDay, formatTime } from "../locales/format";

/** An instant, a range or whole days. `day` words the first day; without it, a heading has said that already. */
export function eventText({ start, end, all_day }: MemoEvent, day?: (time: number) => string): string {
  const first = [day?.(start), all_day ? null : formatTime(start)].filter(Boolean).join(" ");
  if (end === null) return first;
  const endsWithDay = new Date(end).getSeconds() === 59;
  if (new Date(start).toDateString() === new Date(end).toDateString()) {
    if (all_day) return [first, t("memo.all_day")].filter(Boolean).join(" · ");
    return endsWithDay ? first : `${first}–${formatTime(end)}`;
  }
  const last = [(day ?? formatDay)(end), endsWithDay ? null : formatTime(end)].filter(Boolean).join(" ");
  return first ? `${first} – ${last}` : t("memo.until", { end: last });
}
