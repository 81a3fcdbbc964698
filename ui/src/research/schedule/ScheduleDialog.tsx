import { keepPreviousData, useMutation, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../../backend/ipc";
import type { ReportSchedule } from "../../backend/types/research/ReportSchedule";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Input } from "../../components/inputs";
import { ErrorNote } from "../../components/states";
import { errorText, t } from "../../locales";
import { formatDayAndTime } from "../../locales/format";

const PRESETS = ["daily", "weekly", "monthly"] as const;

export function useSchedule(id: number): UseQueryResult<ReportSchedule | null> {
  return useQuery({ queryKey: ["research", id, "schedule"], queryFn: () => call("research_schedule", { id }) });
}

export function scheduleText({ repeat_text, next_at }: ReportSchedule): string {
  const next = next_at === null ? t("schedule.over") : t("schedule.next", { time: formatDayAndTime(next_at) });
  return repeat_text ? `${repeat_text} · ${next}` : next;
}

/** When a report is run again, in the words of a memo. */
export function ScheduleDialog({ id, onClose }: { id: number; onClose: () => void }): ReactNode {
  const current = useSchedule(id).data;
  const [typed, setTyped] = useState<string | null>(null);
  const text = typed ?? current?.when ?? "";
  const when = text.trim() || t("schedule.preset.weekly");
  const reading = useQuery({
    queryKey: ["research", id, "schedule", when],
    queryFn: () => call("research_read_schedule", { when }),
    placeholderData: keepPreviousData,
  });
  const save = useMutation({
    mutationFn: (words: string | null) => call("research_set_schedule", { id, when: words }),
    onSuccess: onClose,
  });
  const footer = (
    <>
      {current && (
        <Button variant="danger" className="mr-auto" onClick={() => save.mutate(null)}>
          {t("schedule.off")}
        </Button>
      )}
      <Button onClick={onClose}>{t("common.cancel")}</Button>
      <Button variant="primary" disabled={reading.isError} onClick={() => save.mutate(when)}>
        {t("common.save")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("schedule.title")} onClose={onClose} footer={footer}>
      <Input
        data-autofocus
        aria-label={t("remind.when")}
        placeholder={t("schedule.preset.weekly")}
        value={text}
        onChange={(event) => setTyped(event.target.value)}
        onEnter={() => reading.isError || save.mutate(when)}
      />
      <div className="flex flex-wrap gap-1.5">
        {PRESETS.map((preset) => (
          <Button key={preset} onClick={() => setTyped(t(`schedule.preset.${preset}`))}>
            {t(`schedule.preset.${preset}`)}
          </Button>
        ))}
      </div>
      <p role="status" className={`min-h-5 ${reading.isError ? "text-warning" : "text-accent"}`}>
        {reading.isError ? errorText(reading.error) : reading.data && scheduleText(reading.data)}
      </p>
      <p className="text-xs text-muted">
        {t("schedule.hint")}{" "}
        {current?.last_run_at && t("schedule.last", { time: formatDayAndTime(current.last_run_at) })}
      </p>
      <ErrorNote error={save.error} />
    </Dialog>
  );
}
