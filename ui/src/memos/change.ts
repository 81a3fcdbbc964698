/** Changes a memo, says what happened, and offers to take it back. */
import { call } from "../backend/ipc";
import type { Memo } from "../backend/types/memos/Memo";
import type { MemoChange } from "../backend/types/memos/MemoChange";
import { toast } from "../state/toast";
import { t } from "../locales";
import { formatDayAndTime } from "../locales/format";
import { queries } from "../state/queries";

export function isPending(memo: Memo): boolean {
  return memo.done_at === null && memo.trashed_at === null;
}

/** Pending, with a time that has come. */
export function isOverdue(memo: Memo): boolean {
  return isPending(memo) && memo.reminder !== null && (memo.reminder.due || memo.reminder.listed_at <= Date.now());
}

function nextTime({ reminder }: Memo): string {
  return reminder ? formatDayAndTime(reminder.remind_at) : "";
}

function outcome(change: MemoChange, memo: Memo): string {
  const time = nextTime(memo);
  switch (change.kind) {
    case "edit":
      return t("memo.changed.edit");
    case "done":
    case "acknowledge":
    case "finish":
      return isPending(memo) ? t("memo.changed.occurrence", { time }) : t("memo.changed.done");
    case "snooze":
    case "snooze_until_tomorrow":
      return t("memo.changed.snooze", { time });
    case "trash":
      return t("memo.changed.trash");
    case "restore":
      return t("memo.changed.restore");
  }
}

export async function changeMemo({ id }: Memo, change: MemoChange): Promise<Memo> {
  const { memo, undo } = await call("memo_change", { id, change });
  queries.setQueryData(["memo", id], memo);
  if (undo !== null) toast(outcome(change, memo), () => call("memo_undo", { change: undo }));
  else if (change.kind === "done" && isPending(memo)) toast(t("memo.changed.already", { time: nextTime(memo) }));
  return memo;
}

export async function skipOccurrence({ id }: Memo): Promise<void> {
  const { memo, undo } = await call("memo_skip", { id });
  const text = isPending(memo) ? t("memo.changed.skip", { time: nextTime(memo) }) : t("memo.changed.done");
  if (undo !== null) toast(text, () => call("memo_undo", { change: undo }));
}
