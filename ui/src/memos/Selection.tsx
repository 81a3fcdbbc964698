/** What can be done to several memos at once. */
import { useQuery } from "@tanstack/react-query";
import { Bell, Check, Ellipsis, Hash, ListChecks, Trash2, Undo2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import type { ChangedMemos } from "../backend/types/memos/ChangedMemos";
import type { MemoChange } from "../backend/types/memos/MemoChange";
import { CATEGORIES, CATEGORY_ICONS } from "../capture/categories";
import { IconButton } from "../components/Button";
import { Menu } from "../components/Menu";
import { t } from "../locales";
import { type Action, useActions } from "../state/actions";
import { isMac } from "../state/keyboard";
import { attempt } from "../state/toast";
import { announceMany } from "./change";
import { tagsQuery } from "./Views";
import { timePresets, WordsDialog } from "./WordsDialog";

const TAGS_OFFERED = 8;

interface SelectionProps {
  ids: number[];
  /** The list is of done or trashed memos. */
  closed: boolean;
  onAll: () => void;
  onEnd: () => void;
}

export function Selection({ ids, closed, onAll, onEnd }: SelectionProps): ReactNode {
  const [asking, setAsking] = useState<"time" | "tag" | null>(null);
  const tags = useQuery(tagsQuery).data ?? [];
  const finish = (changed: ChangedMemos): void => {
    announceMany(changed);
    onEnd();
  };
  const change = (change: MemoChange): Promise<void> => call("memo_change_many", { ids, change }).then(finish);
  const changing = (id: string, title: string, what: MemoChange, more: Partial<Action>): Action => ({
    id: `memo.${id}`,
    title,
    run: () => change(what),
    ...more,
  });
  const main = closed
    ? changing("restore", t("memo.action.restore"), { kind: "restore" }, { icon: Undo2, keys: "d" })
    : changing("done", t("memo.action.done"), { kind: "done" }, { icon: Check, keys: "d" });
  const time: Action = {
    id: "memo.time",
    title: t("memo.action.reschedule"),
    icon: Bell,
    keys: "r",
    run: () => setAsking("time"),
  };
  const all: Action = {
    id: "memo.select.all",
    title: t("memo.select.all"),
    icon: ListChecks,
    keys: "shift+x",
    run: onAll,
  };
  const others: Action[] = [
    { id: "memo.tag", title: t("memo.action.tag"), icon: Hash, keys: "t", run: () => setAsking("tag") },
    ...CATEGORIES.map((category, index) =>
      changing(
        `move.${category}`,
        t("memo.action.move", { category: t(`category.${category}`) }),
        { kind: "edit", category },
        { icon: CATEGORY_ICONS[category], keys: String(index + 1) },
      ),
    ),
    changing(
      "trash",
      t("memo.action.trash"),
      { kind: "trash" },
      { icon: Trash2, keys: isMac ? "backspace" : "delete" },
    ),
  ];
  const none = ids.length === 0;
  const end: Action = { id: "memo.select.end", title: t("memo.select.end"), icon: X, keys: "escape", run: onEnd };
  useActions([end, all, ...(none ? [] : [main, ...(closed ? [] : [time]), ...others])]);

  const close = (): void => setAsking(null);
  return (
    <div className="flex min-h-8.5 items-center gap-1">
      <IconButton icon={X} label={end.title} keys={end.keys} onClick={onEnd} />
      <p role="status" className="min-w-0 flex-1 truncate font-medium">
        {t("memo.select.count", { count: ids.length })}
      </p>
      <IconButton
        icon={closed ? Undo2 : Check}
        label={main.title}
        keys="d"
        disabled={none}
        onClick={() => void attempt(main.run)}
      />
      {!closed && (
        <IconButton icon={Bell} label={time.title} keys="r" disabled={none} onClick={() => setAsking("time")} />
      )}
      <Menu
        trigger={<IconButton icon={Ellipsis} label={t("common.more")} />}
        actions={none ? [all] : [all, ...others]}
      />
      {asking === "time" && (
        <WordsDialog
          title={time.title}
          hint={t("memo.words.hint")}
          presets={timePresets()}
          onSubmit={(value) => change({ kind: "edit", timing: { kind: "words", value } })}
          onClose={close}
        />
      )}
      {asking === "tag" && (
        <WordsDialog
          title={t("memo.action.tag")}
          hint={t("memo.tag.hint")}
          presets={tags.slice(0, TAGS_OFFERED).map(({ name }) => `#${name}`)}
          onSubmit={(tag) => call("memo_tag", { ids, tag }).then(finish)}
          onClose={close}
        />
      )}
    </div>
  );
}
