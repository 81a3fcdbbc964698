import {
  AlarmClock,
  Bell,
  CalendarClock,
  Check,
  CheckCheck,
  Ellipsis,
  Pencil,
  SkipForward,
  Telescope,
  Trash2,
  Undo2,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Memo } from "../backend/types/memos/Memo";
import type { MemoChange } from "../backend/types/memos/MemoChange";
import type { MemoEvent } from "../backend/types/memos/MemoEvent";
import { CATEGORIES, CATEGORY_ICONS } from "../capture/categories";
import { Button, IconButton } from "../components/Button";
import { isMac, keyLabel } from "../state/keyboard";
import { Menu } from "../components/Menu";
import { PaneHeader } from "../components/panes";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { type Action, useActions } from "../state/actions";
import { navigate } from "../state/route";
import { useSettings } from "../state/status";
import { changeMemo, isOverdue, isPending, moveOccurrence, skipOccurrence } from "./change";
import { DeliveryNotice } from "./DeliveryNotice";
import { MemoFacts } from "./MemoFacts";
import { MemoText } from "./MemoText";
import { ReminderDialog } from "./ReminderDialog";
import { timePresets, WordsDialog } from "./WordsDialog";

/** `occurrence` is the one of a repeat that was chosen in the agenda. Otherwise it is the one that is due or next. */
export function MemoDetail({ memo, occurrence }: { memo: Memo; occurrence?: MemoEvent }): ReactNode {
  const [moving, setMoving] = useState(false);
  const [editing, setEditing] = useState(false);
  const [timing, setTiming] = useState(false);
  const minutes = useSettings().settings.memo.snooze_minutes;
  const pending = isPending(memo);
  const trashed = memo.trashed_at !== null;
  const changing = (id: string, title: string, change: MemoChange, more?: Partial<Action>): Action => ({
    id: `memo.${id}`,
    title,
    run: () => changeMemo(memo, change),
    ...more,
  });

  const main = pending
    ? changing("done", t("memo.action.done"), { kind: "done" }, { icon: Check, keys: "d" })
    : changing(
        "restore",
        t(trashed ? "memo.action.restore" : "memo.action.reopen"),
        { kind: "restore" },
        { icon: Undo2, keys: "d" },
      );
  const snoozes =
    isOverdue(memo) || memo.reminder?.snoozed
      ? [
          changing("snooze", t("memo.snooze.minutes", { count: minutes }), { kind: "snooze" }, { keys: "s" }),
          ...(minutes === 60 ? [] : [changing("snooze.hour", t("memo.snooze.hour"), { kind: "snooze", minutes: 60 })]),
          changing(
            "snooze.tomorrow",
            t("memo.snooze.tomorrow"),
            { kind: "snooze_until_tomorrow" },
            { keys: "shift+s" },
          ),
        ].map((action) => ({ ...action, icon: AlarmClock }))
      : [];
  const research: Action = {
    id: "memo.research",
    title: t("memo.action.research"),
    icon: Telescope,
    run: () => navigate("research", `new:${memo.content}`),
  };
  const others: Action[] = [
    { id: "memo.edit", title: t("memo.action.edit"), icon: Pencil, keys: "e", run: () => setEditing(true) },
    ...(pending
      ? [{ id: "memo.time", title: t("memo.action.time"), icon: Bell, keys: "r", run: () => setTiming(true) }]
      : []),
    research,
    ...(pending && memo.reminder?.repeat_text
      ? [
          {
            id: "memo.skip",
            title: t("memo.action.skip"),
            icon: SkipForward,
            keys: "shift+d",
            run: () => skipOccurrence(memo, occurrence?.start),
          },
          {
            id: "memo.move",
            title: t("memo.action.move_once"),
            icon: CalendarClock,
            keys: "shift+r",
            run: () => setMoving(true),
          },
          changing("finish", t("memo.action.finish"), { kind: "finish" }, { icon: CheckCheck }),
        ]
      : []),
    ...(trashed
      ? []
      : [
          changing(
            "trash",
            t("memo.action.trash"),
            { kind: "trash" },
            { icon: Trash2, keys: isMac ? "backspace" : "delete" },
          ),
        ]),
  ];
  const moves = CATEGORIES.filter((category) => category !== memo.category).map((category) =>
    changing(
      `move.${category}`,
      t("memo.action.move", { category: t(`category.${category}`) }),
      { kind: "edit", category },
      { icon: CATEGORY_ICONS[category], keys: String(CATEGORIES.indexOf(category) + 1) },
    ),
  );
  useActions([main, ...snoozes, ...others, ...moves]);

  return (
    <>
      <PaneHeader>
        <Button
          variant={isOverdue(memo) ? "primary" : "plain"}
          icon={main.icon}
          title={keyLabel("d")}
          onClick={() => void attempt(main.run)}
        >
          {main.title}
        </Button>
        {snoozes.length > 0 && (
          <Menu trigger={<Button icon={AlarmClock}>{t("memo.action.snooze")}</Button>} actions={snoozes} />
        )}
        {memo.category === "idea" && !trashed && snoozes.length === 0 && (
          <Button icon={Telescope} className="phone:hidden" onClick={research.run}>
            {research.title}
          </Button>
        )}
        <span className="flex-1" />
        <IconButton
          icon={Pencil}
          label={t("memo.action.edit")}
          keys="e"
          className={snoozes.length > 0 ? "phone:hidden" : ""}
          onClick={() => setEditing(true)}
        />
        <Menu trigger={<IconButton icon={Ellipsis} label={t("common.more")} />} actions={others} />
      </PaneHeader>
      <div tabIndex={0} className="overflow-y-auto outline-offset-[-2px]">
        <div className="flex max-w-180 flex-col gap-5 p-4 wide:p-6">
          <MemoText memo={memo} editing={editing} setEditing={setEditing} />
          <MemoFacts
            memo={memo}
            occurrence={occurrence}
            onChangeTime={() => setTiming(true)}
            onMove={() => setMoving(true)}
          />
          {pending && memo.reminder && <DeliveryNotice />}
        </div>
      </div>
      {moving && (
        <WordsDialog
          title={t("memo.action.move_once")}
          hint={t("memo.words.hint")}
          presets={timePresets()}
          onSubmit={(words) => moveOccurrence(memo, occurrence?.start, words)}
          onClose={() => setMoving(false)}
        />
      )}
      {timing && <ReminderDialog memo={memo} onClose={() => setTiming(false)} />}
    </>
  );
}
