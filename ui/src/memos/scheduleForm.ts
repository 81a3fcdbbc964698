/** A plan as the fields of the reminder dialog hold it. */
import type { Alert } from "../backend/types/memos/Alert";
import type { PlanForm } from "../backend/types/memos/PlanForm";
import type { Repeat } from "../backend/types/memos/Repeat";

export const REPEATS = ["none", "daily", "workdays", "weekly", "fortnightly", "monthly", "yearly"] as const;
export const LEAD_MINUTES = [5, 10, 15, 30, 60, 120, 1440, 2880, 10_080];

export interface ScheduleForm {
  date: string;
  time: string;
  /** `kept` is the repeat of `base`, which may be one that only words can describe. */
  repeat: (typeof REPEATS)[number] | "kept";
  /** An instant, a range of `minutes`, or whole `days`. */
  length: "instant" | "minutes" | "days";
  minutes: number;
  days: number;
  ending: "never" | "until" | "count";
  until: string;
  count: string;
  alerts: Alert[];
  base: PlanForm | null;
}

export function fields(time: Date): { date: string; time: string } {
  const two = (number: number): string => String(number).padStart(2, "0");
  return {
    date: `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`,
    time: `${two(time.getHours())}:${two(time.getMinutes())}`,
  };
}

/** Without a plan, it starts at the next full hour. */
export function toForm(base: PlanForm | null): ScheduleForm {
  const { schedule, span, until, count, alerts } = base ?? {};
  const start = fields(new Date(schedule ? (schedule.instant ?? schedule.event) : new Date().setMinutes(60)));
  return {
    ...start,
    repeat: schedule?.repeat ? "kept" : "none",
    length: span ? ("days" in span ? "days" : "minutes") : "instant",
    minutes: span && "minutes" in span ? span.minutes : 60,
    days: span && "days" in span ? span.days : 1,
    ending: count ? "count" : until ? "until" : "never",
    until: until?.slice(0, 10) ?? start.date,
    count: String(count ?? 10),
    alerts: alerts ?? [{ kind: "at_event" }],
    base,
  };
}

function repeatOf({ repeat, date, base }: ScheduleForm): Repeat | null {
  const day = new Date(`${date}T12:00`);
  const weekly = (every: number): Repeat => ({ kind: "weekly", every, days: [day.getDay() || 7] });
  const repeats: Record<ScheduleForm["repeat"], Repeat | null> = {
    none: null,
    kept: base?.schedule.repeat ?? null,
    daily: { kind: "daily", every: 1 },
    workdays: { kind: "workdays" },
    weekly: weekly(1),
    fortnightly: weekly(2),
    monthly: { kind: "monthly", every: 1, days: [day.getDate()] },
    yearly: { kind: "yearly", month: day.getMonth() + 1, day: day.getDate() },
  };
  return repeats[repeat];
}

/** Null while a date, the time or the count is incomplete. */
export function toPlan(form: ScheduleForm): PlanForm | null {
  const { base, length, alerts } = form;
  const event = `${form.date}T${form.time}:00`;
  const ending = form.repeat === "none" ? "never" : form.ending;
  const isComplete = {
    never: true,
    until: /^\d{4}-\d\d-\d\d$/.test(form.until),
    count: /^[1-9]\d{0,3}$/.test(form.count),
  };
  if (!/^\d{4}-\d\d-\d\dT\d\d:\d\d:00$/.test(event) || !isComplete[ending]) return null;
  const kept = base?.schedule;
  const hadDays = base?.span ? "days" in base.span : false;
  const hadNoHour = kept?.default_hour === true;
  const until = base?.until?.startsWith(form.until) ? base.until : `${form.until}T23:59:59`;
  return {
    schedule: {
      event,
      instant: null,
      alert: alerts[0] ?? { kind: "at_event" },
      repeat: repeatOf(form),
      also_at: form.repeat === "none" ? undefined : kept?.also_at,
      default_hour: length === "days" ? hadNoHour || !hadDays : hadNoHour && !hadDays && kept.event === event,
    },
    alerts,
    span: length === "instant" ? null : length === "days" ? { days: form.days } : { minutes: form.minutes },
    until: ending === "until" ? until : null,
    count: ending === "count" ? Number(form.count) : null,
    repeat_text: base?.repeat_text ?? null,
  };
}
