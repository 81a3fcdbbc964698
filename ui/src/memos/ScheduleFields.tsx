/** The fields of the reminder dialog: the event, its repeat and its alerts. */
import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Alert } from "../backend/types/memos/Alert";
import { alertText } from "../capture/ReadingBadges";
import { Button } from "../components/Button";
import { Input, type Option, Select } from "../components/inputs";
import { t } from "../locales";
import { formatDate } from "../locales/format";
import { fields, LEAD_MINUTES, REPEATS, type ScheduleForm } from "./scheduleForm";

const FIELD = "flex min-w-0 flex-col gap-1";
const DAY_MS = 86_400_000;
const LONGEST_DAYS = 366;
const ALERTS: Alert[] = [{ kind: "at_event" }, ...LEAD_MINUTES.map((minutes): Alert => ({ kind: "before", minutes }))];

interface FieldsProps {
  form: ScheduleForm;
  edit: (change: Partial<ScheduleForm>) => void;
  onEnter: () => void;
}

function Choice<T extends string>(props: {
  label: string;
  value: T;
  options: Option<T>[];
  onChange: (value: T) => void;
}): ReactNode {
  return (
    <div className={`${FIELD} col-start-1`}>
      {props.label}
      <Select {...props} />
    </div>
  );
}

export function ScheduleFields({ form, edit, onEnter }: FieldsProps): ReactNode {
  const noon = new Date(`${form.date}T12:00`).getTime();
  const presets = REPEATS.map((value) => ({ value, label: t(`memo.repeat.${value}`) }));
  const kept = form.base?.repeat_text;
  const repeats: Option<ScheduleForm["repeat"]>[] = kept
    ? [{ value: "kept", label: kept }, ...presets.filter(({ label }) => label !== kept)]
    : presets;
  return (
    <div className="grid grid-cols-2 gap-3">
      <label className={FIELD}>
        <span className="truncate">
          {t(form.repeat === "none" ? "memo.reminder.date" : "memo.reminder.start")}
          <span className="ml-2 text-muted">{noon ? formatDate(noon, { weekday: "long" }) : null}</span>
        </span>
        <Input
          type="date"
          value={form.date}
          onChange={({ target }) => edit({ date: target.value })}
          onEnter={onEnter}
        />
      </label>
      <label className={FIELD}>
        {t("memo.reminder.time")}
        <Input
          type="time"
          value={form.time}
          onChange={({ target }) => edit({ time: target.value })}
          onEnter={onEnter}
        />
      </label>
      <Choice
        label={t("memo.length")}
        value={form.length}
        options={(["instant", "minutes", "days"] as const).map((value) => ({
          value,
          label: t(`memo.length.${value}`),
        }))}
        onChange={(length) => edit({ length })}
      />
      <EventEnd form={form} edit={edit} onEnter={onEnter} />
      <Choice label={t("memo.repeat")} value={form.repeat} options={repeats} onChange={(repeat) => edit({ repeat })} />
      {form.repeat !== "none" && <RepeatEnd form={form} edit={edit} onEnter={onEnter} />}
      <Alerts alerts={form.alerts} onChange={(alerts) => edit({ alerts })} />
    </div>
  );
}

/** The form keeps a length, so that the end moves with the start. */
function EventEnd({ form, edit, onEnter }: FieldsProps): ReactNode {
  const start = new Date(`${form.date}T${form.time}`).getTime();
  const noon = (date: string): number => new Date(`${date}T12:00`).getTime();
  if (form.length === "instant" || Number.isNaN(start)) return null;
  const endAt = (time: string): void => {
    const minutes = Math.round((new Date(`${form.date}T${time}`).getTime() - start) / 60_000);
    if (!Number.isNaN(minutes)) edit({ minutes: minutes > 0 ? minutes : minutes + 1440 });
  };
  const endOn = (date: string): void => {
    const days = Math.round((noon(date) - noon(form.date)) / DAY_MS) + 1;
    if (days >= 1 && days <= LONGEST_DAYS) edit({ days });
  };
  return (
    <label className={FIELD}>
      {t(`memo.length.${form.length}.end`)}
      {form.length === "minutes" ? (
        <Input
          type="time"
          value={fields(new Date(start + form.minutes * 60_000)).time}
          onChange={({ target }) => endAt(target.value)}
          onEnter={onEnter}
        />
      ) : (
        <Input
          type="date"
          value={fields(new Date(noon(form.date) + (form.days - 1) * DAY_MS)).date}
          onChange={({ target }) => endOn(target.value)}
          onEnter={onEnter}
        />
      )}
    </label>
  );
}

function RepeatEnd({ form, edit, onEnter }: FieldsProps): ReactNode {
  const { ending } = form;
  return (
    <div className={FIELD}>
      {t("memo.ending")}
      <Select
        label={t("memo.ending")}
        value={ending}
        options={(["never", "until", "count"] as const).map((value) => ({ value, label: t(`memo.ending.${value}`) }))}
        onChange={(ending) => edit({ ending })}
      />
      {ending !== "never" && (
        <Input
          type={ending === "until" ? "date" : "number"}
          min={ending === "until" ? form.date : 1}
          aria-label={t(`memo.ending.${ending}`)}
          value={form[ending]}
          onChange={({ target }) => edit({ [ending]: target.value })}
          onEnter={onEnter}
        />
      )}
    </div>
  );
}

function Alerts({ alerts, onChange }: { alerts: Alert[]; onChange: (alerts: Alert[]) => void }): ReactNode {
  const others = ALERTS.filter((alert) => !alerts.map(alertText).includes(alertText(alert)));
  const add = t("memo.lead.add");
  return (
    <div className={`${FIELD} col-span-2`}>
      {t("memo.lead")}
      <div className="flex flex-wrap gap-1.5">
        {alerts.map((alert) => (
          <Button
            key={alertText(alert)}
            title={t("common.remove")}
            // With none left, it rings at the event.
            onClick={() =>
              onChange(alerts.length > 1 ? alerts.filter((other) => other !== alert) : [{ kind: "at_event" }])
            }
          >
            {alertText(alert)}
            {(alerts.length > 1 || alert.kind !== "at_event") && <X className="text-muted" />}
          </Button>
        ))}
        <Select
          label={add}
          value=""
          options={[
            { value: "", label: add },
            ...others.map((alert) => ({ value: alertText(alert), label: alertText(alert) })),
          ]}
          onChange={(text) => onChange([...alerts, ...others.filter((alert) => alertText(alert) === text)])}
        />
      </div>
    </div>
  );
}
