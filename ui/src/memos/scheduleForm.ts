/** A schedule as the fields of the reminder dialog hold it. */
import type { Repeat } from "../backend/types/memos/Repeat";
import type { Schedule } from "../backend/types/memos/Schedule";

export const REPEATS = ["none", "daily", "workdays", "weekly", "fortnightly", "monthly", "yearly"] as const;
export const LEAD_MINUTES = [5, 15, 30, 60, 1440];

export interface ScheduleForm {
  date: string;
  time: string;
  /** `kept` is the repeat of `base`, which may be one that only words can describe. */
  repeat: (typeof REPEATS)[number] | "kept";
  /** In minutes, or `kept` for the separate reminder time of `base`. */
  lead: string;
  base: { schedule: Schedule; repeat_text: string | null } | null;
}

function fields(time: Date): { date: string; time: string } {
  const two = (number: number): string => String(number).padStart(2, "0");
  return {
    date: `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())}`,
    time: `${two(time.getHours())}:${two(time.getMinutes())}`,
  };
}

/** Without a schedule, it starts at the next full hour. */
export function toForm(base: ScheduleForm["base"]): ScheduleForm {
  if (!base) return { ...fields(new Date(new Date().setMinutes(60))), repeat: "none", lead: "0", base };
  const { event, instant, alert, repeat } = base.schedule;
  const lead = alert.kind === "at" ? "kept" : String(alert.kind === "before" ? alert.minutes : 0);
  return { ...fields(new Date(instant ?? event)), repeat: repeat ? "kept" : "none", lead, base };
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

/** Null while the date or the time is incomplete. */
export function toSchedule(form: ScheduleForm): Schedule | null {
  const event = `${form.date}T${form.time}:00`;
  if (!/^\d{4}-\d\d-\d\dT\d\d:\d\d:00$/.test(event)) return null;
  const kept = form.base?.schedule;
  const minutes = Number(form.lead);
  return {
    event,
    instant: null,
    alert: form.lead === "kept" && kept ? kept.alert : minutes ? { kind: "before", minutes } : { kind: "at_event" },
    repeat: repeatOf(form),
    also_at: form.repeat === "kept" ? kept?.also_at : undefined,
    default_hour: kept?.default_hour === true && kept.event === event,
  };
}
