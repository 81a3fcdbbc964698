import type { ReactNode } from "react";
import { call } from "../backend/ipc";
import type { Task } from "../backend/types/research/Task";
import { Input } from "../components/inputs";
import { t } from "../locales";
import { attempt, toast } from "../state/toast";
import { useTitles } from "./titles";

interface TitleProps {
  task: Task;
  renaming: boolean;
  onRenaming: (renaming: boolean) => void;
}

/** A task's title, which a click turns into a field. Emptied, it is the goal again. */
export function Title({ task: { id, goal }, renaming, onRenaming }: TitleProps): ReactNode {
  const title = useTitles()[id];
  const rename = (next: string): Promise<unknown> => call("research_rename", { id, title: next });
  const save = async (typed: string): Promise<void> => {
    const next = typed.trim();
    if (next !== (title ?? "") && next !== (title ?? goal.replaceAll("\n", ""))) {
      await rename(next);
      toast(t("report.renamed"), () => rename(title ?? ""));
    }
    onRenaming(false);
  };
  if (!renaming) {
    return (
      <h2 className="min-w-0 flex-1 font-semibold">
        <button
          type="button"
          title={`${t("report.rename")}\n${goal}`}
          className="block h-7 max-w-full truncate rounded-md px-1.5 hover:bg-raised phone:h-11"
          onClick={() => onRenaming(true)}
        >
          {title ?? goal}
        </button>
      </h2>
    );
  }
  return (
    <Input
      autoFocus
      aria-label={t("report.rename")}
      placeholder={goal}
      defaultValue={title ?? goal}
      className="flex-1 font-semibold"
      onFocus={(event) => event.target.select()}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.currentTarget.value = event.currentTarget.defaultValue;
        onRenaming(false);
      }}
      onEnter={() => (document.activeElement as HTMLElement).blur()}
      onBlur={(event) => void attempt(() => save(event.target.value))}
    />
  );
}
