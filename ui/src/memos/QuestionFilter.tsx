/** The filter that a question became. */
import { CalendarDays, Filter } from "lucide-react";
import type { ReactNode } from "react";
import type { EntryAnswer } from "../backend/types/memos/EntryAnswer";
import type { Period } from "../backend/types/memos/Period";
import { CATEGORY_ICONS } from "../capture/categories";
import { Badge } from "../components/Badge";
import { t } from "../locales";
import { formatDate, formatDay, formatTime } from "../locales/format";

const LONGEST_WORDS = 16;

const isMidnight = (time: number): boolean => new Date(time).setHours(0, 0, 0, 0) === time;

export function periodText({ from, until }: Period): string {
  const point = (time: number, day: number = time): string => {
    const date = formatDate(day, { month: "short", day: "numeric" });
    return isMidnight(time) ? date : `${date} ${formatTime(time)}`;
  };
  if (until === null) return from === null ? "" : t("memo.filter.from", { time: point(from) });
  if (from === null) return t("memo.filter.before", { time: point(until) });
  // The period's end is not part of it, so one that ends at midnight ends with the day before.
  if (formatDay(from) !== formatDay(until - 1)) return `${point(from)} – ${point(until, until - 1)}`;
  const hours = `${formatTime(from)}–${isMidnight(until) ? "24:00" : formatTime(until)}`;
  return isMidnight(from) && isMidnight(until) ? formatDay(from) : `${formatDay(from)} ${hours}`;
}

export function QuestionFilter({ answer }: { answer: EntryAnswer }): ReactNode {
  const { category, done, period, reminders_only, words, order } = answer.question;
  const shortWords = words.length > LONGEST_WORDS ? `${words.slice(0, LONGEST_WORDS)}…` : words;
  return (
    <div role="status" aria-label={t("memo.filter")} className="flex flex-wrap items-center gap-1.5">
      <Filter className="text-muted" />
      {period && (
        <Badge tone="accent" icon={CalendarDays}>
          {period.of === "created" ? t("memo.filter.written", { period: periodText(period) }) : periodText(period)}
        </Badge>
      )}
      {category && <Badge icon={CATEGORY_ICONS[category]}>{t(`category.${category}`)}</Badge>}
      {reminders_only && <Badge>{t("memo.filter.reminders")}</Badge>}
      {done !== null && <Badge>{t(done ? "memo.view.done" : "memo.pending")}</Badge>}
      {words && <Badge title={words}>{t("memo.filter.words", { words: shortWords })}</Badge>}
      <Badge>{t(`memo.filter.${order}`)}</Badge>
      {answer.more && <p className="text-xs text-muted">{t("memo.answer.more", { count: answer.memos.length })}</p>}
    </div>
  );
}
