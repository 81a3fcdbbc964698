/** Sets a memo's time and repeat, in words or field by field. */
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { call } from "../backend/ipc";
import type { Memo } from "../backend/types/memos/Memo";
import type { Timing } from "../backend/types/memos/Timing";
import { alertText, leadText } from "../capture/ReadingBadges";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Input, type Option, Select } from "../components/inputs";
import { ErrorNote } from "../components/states";
import { t } from "../locales";
import { formatDate } from "../locales/format";
import { changeMemo } from "./change";
import { LEAD_MINUTES, REPEATS, type ScheduleForm, toForm, toSchedule } from "./scheduleForm";

const FIELD = "flex min-w-0 flex-col gap-1";

function repeatOptions({ base }: ScheduleForm): Option<ScheduleForm["repeat"]>[] {
  const presets = REPEATS.map((value) => ({ value, label: t(`memo.repeat.${value}`) }));
  const label = base?.repeat_text;
  return label ? [{ value: "kept", label }, ...presets.filter((preset) => preset.label !== label)] : presets;
}

function leadOptions({ base }: ScheduleForm): Option<string>[] {
  const alert = base?.schedule.alert;
  const minutes = new Set([...LEAD_MINUTES, ...(alert?.kind === "before" ? [alert.minutes] : [])]);
  const options = [...minutes].sort((a, b) => a - b).map((lead) => ({ value: String(lead), label: leadText(lead) }));
  if (alert?.kind === "at") options.push({ value: "kept", label: alertText(alert) });
  return [{ value: "0", label: t("memo.lead.none") }, ...options];
}

export function ReminderDialog({ memo, onClose }: { memo: Memo; onClose: () => void }): ReactNode {
  const [form, setForm] = useState(() => toForm(memo.reminder));
  const [words, setWords] = useState("");
  const [error, setError] = useState<unknown>(null);
  // What the words make of this memo's reminder: "4pm" keeps its day.
  const { data: found, isError: unread } = useQuery({
    queryKey: ["reminder words", memo.id, words],
    queryFn: () => call("memo_try_words", { id: memo.id, words }),
    enabled: words.trim() !== "",
    gcTime: 0,
    retry: false,
  });
  useEffect(() => {
    if (found) setForm(toForm(found));
  }, [found]);

  // A field that is changed by hand takes over from the words.
  const edit = (change: Partial<ScheduleForm>): void => {
    setForm({ ...form, ...change });
    setWords("");
  };
  const apply = (timing: Timing): void => void changeMemo(memo, { kind: "edit", timing }).then(onClose, setError);
  const schedule = toSchedule(form);
  const save = (): void => {
    if (words.trim()) apply({ kind: "words", value: words });
    else if (schedule) apply({ kind: "schedule", value: schedule });
  };
  const event = schedule && new Date(schedule.event).getTime();
  const passed = event !== null && !schedule?.repeat && event <= Date.now();

  const footer = (
    <>
      {memo.reminder && (
        <Button variant="danger" className="mr-auto" onClick={() => apply({ kind: "never" })}>
          {t("memo.reminder.remove")}
        </Button>
      )}
      <Button onClick={onClose}>{t("common.cancel")}</Button>
      <Button variant="primary" disabled={!schedule} onClick={save}>
        {t("common.save")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("memo.reminder")} onClose={onClose} footer={footer}>
      <Input
        data-autofocus
        aria-label={t("remind.when")}
        placeholder={t("memo.reminder.words")}
        value={words}
        onChange={({ target }) => setWords(target.value)}
        onEnter={save}
      />
      <div className="grid grid-cols-2 gap-3">
        <label className={FIELD}>
          <span>
            {t(form.repeat === "none" ? "memo.reminder.date" : "memo.reminder.start")}
            <span className="ml-2 text-muted">{event ? formatDate(event, { weekday: "long" }) : null}</span>
          </span>
          <Input type="date" value={form.date} onChange={({ target }) => edit({ date: target.value })} onEnter={save} />
        </label>
        <label className={FIELD}>
          {t("memo.reminder.time")}
          <Input type="time" value={form.time} onChange={({ target }) => edit({ time: target.value })} onEnter={save} />
        </label>
        <div className={FIELD}>
          {t("memo.repeat")}
          <Select
            label={t("memo.repeat")}
            value={form.repeat}
            options={repeatOptions(form)}
            onChange={(repeat) => edit({ repeat })}
          />
        </div>
        <div className={FIELD}>
          {t("memo.lead")}
          <Select
            label={t("memo.lead")}
            value={form.lead}
            options={leadOptions(form)}
            onChange={(lead) => edit({ lead })}
          />
        </div>
      </div>
      <p role="status" className="min-h-4 text-xs text-muted">
        {unread ? t("memo.reminder.unread") : passed && t("memo.reminder.passed")}
      </p>
      <ErrorNote error={error} />
    </Dialog>
  );
}
