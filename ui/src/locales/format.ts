/** Dates, durations and numbers in the user's language. Times are milliseconds since the epoch. */
import { locale } from "./index";

const DAY = 86_400_000;
const dateFormats = new Map<string, Intl.DateTimeFormat>();

/** Formats are kept, since making one costs far more than using it. */
export function formatDate(time: number, options: Intl.DateTimeFormatOptions): string {
  const key = locale() + JSON.stringify(options);
  const format = dateFormats.get(key) ?? new Intl.DateTimeFormat(locale(), options);
  dateFormats.set(key, format);
  return format.format(time);
}

function relative(amount: number, unit: Intl.RelativeTimeFormatUnit): string {
  return new Intl.RelativeTimeFormat(locale(), { numeric: "auto", style: "short" }).format(amount, unit);
}

export function formatTime(time: number): string {
  return formatDate(time, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
}

/** "Tomorrow", or a date with its weekday, and with its year unless that is this one. */
export function formatDay(time: number, now: number = Date.now()): string {
  const midnight = (moment: number): number => new Date(moment).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(time) - midnight(now)) / DAY);
  if (Math.abs(days) <= 1) return relative(days, "day").replace(/^./, (first) => first.toUpperCase());
  const year = new Date(time).getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  return formatDate(time, { year, month: "short", day: "numeric", weekday: "short" });
}

export function formatDayAndTime(time: number): string {
  return `${formatDay(time)} ${formatTime(time)}`;
}

/** "5 min. ago", and a date from a week on. */
export function formatAgo(time: number, now: number = Date.now()): string {
  const minutes = Math.floor(Math.max(0, now - time) / 60_000);
  if (minutes < 1) return relative(0, "second");
  if (minutes < 60) return relative(-minutes, "minute");
  if (minutes < 24 * 60) return relative(-Math.floor(minutes / 60), "hour");
  if (minutes < 7 * 24 * 60) return relative(-Math.floor(minutes / (24 * 60)), "day");
  const year = new Date(time).getFullYear() === new Date(now).getFullYear() ? undefined : "numeric";
  return formatDate(time, { year, month: "short", day: "numeric" });
}

export function formatNumber(value: number, options?: Intl.NumberFormatOptions): string {
  return new Intl.NumberFormat(locale(), options).format(value);
}

/** "12K" or "1.2万". */
export function formatCompact(value: number): string {
  return formatNumber(value, { notation: "compact", maximumFractionDigits: 1 });
}

export function formatDuration(millis: number): string {
  const unit = (value: number, name: string, digits = 0): string =>
    formatNumber(value, { style: "unit", unit: name, unitDisplay: "narrow", maximumFractionDigits: digits });
  if (millis < 1000) return unit(millis, "millisecond");
  if (millis < 60_000) return unit(millis / 1000, "second", millis < 10_000 ? 1 : 0);
  return `${unit(Math.floor(millis / 60_000), "minute")} ${unit(Math.floor(millis / 1000) % 60, "second")}`;
}
