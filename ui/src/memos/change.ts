/** Changes a memo, says what happened, and offers to take it back. */
import { call } from "../backend/ipc";
import type { ChangedMemo } from "../backend/types/memos/ChangedMemo";
import type { ChangedMemos } from "../backend/types/memos/ChangedMemos";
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

/** Shows the memo as it now is, and says `text` unless nothing changed. */
export function announce({ memo, undo }: ChangedMemo, text: string): void {
  queries.setQueryData(["memo", memo.id], memo);
  if (undo !== null) toast(text, () => call("memo_undo", { change: undo }));
}

export async function changeMemo({ id }: Memo, change: MemoChange): Promise<Memo> {
  const changed = await call("memo_change", { id, change });
  const { memo, undo } = changed;
  announce(changed, outcome(change, memo));
  if (undo === null && change.kind === "done" && isPending(memo))
    toast(t("memo.changed.already", { time: nextTime(memo) }));
  return memo;
}

/** What another device wrote since `startedFrom` is kept too. */
export async function rewriteMemo({ id }: Memo, startedFrom: string, content: string): Promise<void> {
  const changed = await call("memo_change", { id, change: { kind: "edit", content }, started_from: startedFrom });
  announce(changed, t(changed.memo.content === content ? "memo.changed.edit" : "memo.changed.merged"));
}

/** `event` is when the occurrence begins. Without it, it is the one that is due or next. */
export async function skipOccurrence({ id }: Memo, event?: number): Promise<void> {
  const changed = await call("memo_skip", { id, event });
  const { memo } = changed;
  announce(changed, isPending(memo) ? t("memo.changed.skip", { time: nextTime(memo) }) : t("memo.changed.done"));
}

export async function moveOccurrence({ id }: Memo, event: number | undefined, words: string): Promise<void> {
  const changed = await call("memo_move", { id, event, words });
  const outcome = (await call("memo_timeline", { id })).history[0]?.outcome;
  const time = outcome?.kind === "moved" ? formatDayAndTime(outcome.to) : "";
  announce(changed, t("memo.history.moved", { time }));
}

export function announceMany({ memos, undo }: ChangedMemos): void {
  if (undo === null) toast(t("memo.changed.none"));
  else toast(t("memo.changed.many", { count: memos.length }), () => call("memo_undo", { change: undo }));
}
