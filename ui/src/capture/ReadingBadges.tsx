import { Bell, BellOff, CalendarRange, type LucideIcon, Repeat, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Alert } from "../backend/types/memos/Alert";
import type { MemoEvent } from "../backend/types/memos/MemoEvent";
import type { ReadReminder } from "../backend/types/memos/ReadReminder";
import type { Schedule } from "../backend/types/memos/Schedule";
import { Badge } from "../components/Badge";
import { t } from "../locales";
import { formatDate, formatTime } from "../locales/format";
import { eventText } from "./eventText";

/** Always the date and its weekday, never "tomorrow", so that a misreading shows. */
export function formatFullDay(time: number): string {
  const year = new Date(time).getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return formatDate(time, { year, month: "short", day: "numeric", weekday: "short" });
}

export function formatFiring(time: number): string {
  return `${formatFullDay(time)} ${formatTime(time)}`;
}

/** The repeat, with its hours where a day has several. */
export function repeatText(text: string, { event, also_at = [] }: Schedule): string {
  const hours = [event.slice(11), ...also_at].map((time) => time.slice(0, 5)).sort();
  return hours.length > 1 ? `${text} (${hours.join(", ")})` : text;
}

/** What sets the firing time apart from the words: a lead time, or an hour that nobody named. */
export function scheduleRemark({ alert, default_hour, event, instant }: Schedule): string | null {
  if (alert.kind === "at_event") return default_hour ? t("memo.default_hour") : null;
  if (alert.kind === "before") return leadText(alert.minutes);
  const time = instant ?? new Date(event).getTime();
  return default_hour ? null : t("memo.event_at", { time: alert.days_before ? formatFiring(time) : formatTime(time) });
}

export function leadText(minutes: number): string {
  if (minutes % 1440 === 0) return t("memo.lead.days", { count: minutes / 1440 });
  if (minutes % 60 === 0) return t("memo.lead.hours", { count: minutes / 60 });
  return t("memo.lead.minutes", { count: minutes });
}

export function alertText(alert: Alert): string {
  if (alert.kind === "at_event") return t("memo.lead.none");
  if (alert.kind === "before") return leadText(alert.minutes);
  const at = { count: alert.days_before, time: alert.time.slice(0, 5) };
  return t(at.count ? "memo.lead.days_at" : "memo.lead.at", at);
}

/** Unlike a badge, it wraps in a narrow pane. */
export function Detail({
  icon: Icon,
  warns,
  children,
}: {
  icon: LucideIcon;
  warns?: boolean;
  children: string;
}): ReactNode {
  return (
    <span className={`flex min-w-0 gap-1 text-xs leading-5 wrap-anywhere ${warns ? "text-warning" : "text-muted"}`}>
      <Icon className="mt-1 size-3 shrink-0" />
      {children}
    </span>
  );
}

interface ReadingBadgesProps {
  reminder: ReadReminder | null;
  /** All of the reminder's, where it has several. */
  alerts?: Alert[];
  event?: MemoEvent | null;
}

export function ReadingBadges({ reminder, alerts = [], event }: ReadingBadgesProps): ReactNode {
  if (!reminder) return <Badge icon={BellOff}>{t("memo.no_reminder")}</Badge>;
  const { fires_at, schedule, repeat_text, unknown_year: year } = reminder;
  const remark = alerts.length > 1 ? alerts.map(alertText).join(" · ") : scheduleRemark(schedule);
  const isOneDay = event?.end && new Date(event.start).toDateString() === new Date(event.end).toDateString();
  const range = event?.end && !(isOneDay && event.all_day) && eventText(event, isOneDay ? undefined : formatFullDay);
  return (
    <>
      <Badge tone="accent" icon={Bell}>
        {formatFiring(fires_at)}
      </Badge>
      {remark && <span className="text-xs text-muted">{remark}</span>}
      {range ? <Detail icon={CalendarRange}>{range}</Detail> : null}
      {repeat_text && <Detail icon={Repeat}>{repeatText(repeat_text, schedule)}</Detail>}
      {year !== null && (
        <Badge tone="warning" icon={TriangleAlert} title={t("memo.unknown_year", { year })}>
          {t("memo.unknown_year.short", { year })}
        </Badge>
      )}
    </>
  );
}
