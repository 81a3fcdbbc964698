import type { ReactNode, Ref } from "react";
import { call } from "../backend/ipc";
import type { Memo } from "../backend/types/memos/Memo";
import { Composer } from "../capture/Composer";
import { formatFiring } from "../capture/ReadingBadges";
import { navigate } from "../state/route";
import { toast } from "../state/toast";
import { t } from "../locales";

interface MemoInputProps {
  draftKey?: string;
  field?: Ref<HTMLTextAreaElement>;
  onSaved?: (memo: Memo) => void;
}

/** The capture field of the main window. */
export function MemoInput({ draftKey = "memo.new", field, onSaved }: MemoInputProps): ReactNode {
  const saved = (memo: Memo): void => {
    const category = t(`category.${memo.category}`);
    const text = memo.reminder
      ? t("memo.saved.timed", { category, time: formatFiring(memo.reminder.remind_at) })
      : t("memo.saved", { category });
    toast(text, () => call("memo_change", { id: memo.id, change: { kind: "trash" } }));
    onSaved?.(memo);
  };
  return (
    <div className="rounded-lg border bg-surface -outline-offset-1 outline-accent focus-within:outline-2">
      <Composer
        draftKey={draftKey}
        field={field}
        onSaved={saved}
        onAsk={(question) => navigate("memos", `ask:${question}`)}
      />
    </div>
  );
}
