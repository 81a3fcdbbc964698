/** Sets a memo's event, repeat and alerts, in words or field by field. */
import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import type { Memo } from "../backend/types/memos/Memo";
import type { PlanForm } from "../backend/types/memos/PlanForm";
import type { Timing } from "../backend/types/memos/Timing";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Input } from "../components/inputs";
import { ErrorNote } from "../components/states";
import { t } from "../locales";
import { announce, changeMemo } from "./change";
import { ScheduleFields } from "./ScheduleFields";
import { type ScheduleForm, toForm, toPlan } from "./scheduleForm";

function usePlan(id: number, words?: string): UseQueryResult<PlanForm | null> {
  return useQuery({
    queryKey: ["reminder plan", id, words],
    queryFn: () => call("memo_plan", { id, words }),
    placeholderData: keepPreviousData,
    gcTime: 0,
    retry: false,
  });
}

export function ReminderDialog({ memo, onClose }: { memo: Memo; onClose: () => void }): ReactNode {
  const { id } = memo;
  const [edited, setEdited] = useState<ScheduleForm | null>(null);
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<unknown>(null);
  const words = typed.trim() || undefined;
  const stored = usePlan(id);
  // What the words make of this memo's plan: "4pm" keeps its day.
  const said = usePlan(id, words);
  const form = words && said.data ? toForm(said.data) : (edited ?? (stored.isSuccess ? toForm(stored.data) : null));

  // A field that is changed by hand takes over from the words.
  const edit = (change: Partial<ScheduleForm>): void => {
    if (form) setEdited({ ...form, ...change });
    setTyped("");
  };
  const apply = (timing: Timing): void => void changeMemo(memo, { kind: "edit", timing }).then(onClose, setError);
  const filled = form && toPlan(form);
  const save = (): void => {
    if (words) apply({ kind: "words", value: words });
    else if (filled) {
      const saving = call("memo_replan", { id, plan: filled });
      void saving.then((changed) => announce(changed, t("memo.changed.edit"))).then(onClose, setError);
    }
  };
  const passed = filled && !filled.schedule.repeat && new Date(filled.schedule.event).getTime() <= Date.now();

  const footer = (
    <>
      {memo.reminder && (
        <Button variant="danger" className="mr-auto" onClick={() => apply({ kind: "never" })}>
          {t("memo.reminder.remove")}
        </Button>
      )}
      <Button className="phone:hidden" onClick={onClose}>
        {t("common.cancel")}
      </Button>
      <Button variant="primary" disabled={!filled} onClick={save}>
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
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        onEnter={save}
      />
      {form && <ScheduleFields form={form} edit={edit} onEnter={save} />}
      <p role="status" className="min-h-4 text-xs text-muted">
        {words && said.isError ? t("memo.reminder.unread") : passed && t("memo.reminder.passed")}
      </p>
      <ErrorNote error={error ?? stored.error} />
    </Dialog>
  );
}
