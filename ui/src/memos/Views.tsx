/** The lists that the sidebar offers, and which one is open. */
import { queryOptions, useQuery } from "@tanstack/react-query";
import { BellRing, CalendarDays, CircleCheck, Clock, Hash, Inbox, type LucideIcon, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../backend/ipc";
import type { Category } from "../backend/types/memos/Category";
import type { MemoView } from "../backend/types/memos/MemoView";
import { CATEGORIES, CATEGORY_ICONS } from "../capture/categories";
import { keptStore } from "../state/kept";
import { SidebarItem, SidebarSection } from "../components/panes";
import { t } from "../locales";
import { useActions } from "../state/actions";

const ICONS = {
  all: Inbox,
  today: Clock,
  upcoming: CalendarDays,
  overdue: BellRing,
  done: CircleCheck,
  trash: Trash2,
};
export type ViewName = keyof typeof ICONS | Category;

const SECTIONS: ViewName[][] = [["all", "today", "upcoming", "overdue"], CATEGORIES, ["done", "trash"]];

/** What is today and what is overdue changes with the clock, which no change feed reports. */
export const CLOCK_REFRESH_MS = 60_000;

const TAGS_SHOWN = 20;

export const tagsQuery = queryOptions({ queryKey: ["memo", "tags"], queryFn: () => call("memo_tags") });

export const openView = keptStore<ViewName>("memos.view", "all");

export function isCategory(name: ViewName): name is Category {
  return name in CATEGORY_ICONS;
}

export function describeView(name: ViewName): { view: MemoView; icon: LucideIcon; title: string } {
  return isCategory(name)
    ? { view: { kind: "category", value: name }, icon: CATEGORY_ICONS[name], title: t(`category.${name}`) }
    : { view: { kind: name }, icon: ICONS[name], title: t(`memo.view.${name}`) };
}

interface ViewsProps {
  /** The open list, unless there are `words` to search for. */
  active: ViewName;
  words: string;
  onOpen: (name: ViewName) => void;
  onFind: (words: string) => void;
}

export function Views({ active, words, onOpen, onFind }: ViewsProps): ReactNode {
  const tags = useQuery(tagsQuery).data ?? [];
  const counts = useQuery({
    queryKey: ["memo", "counts"],
    queryFn: () => call("memo_counts"),
    refetchInterval: CLOCK_REFRESH_MS,
  });
  useActions(
    SECTIONS.flat().map((name) => {
      const { icon, title } = describeView(name);
      return { id: `memo.view.${name}`, title: t("memo.view.open", { view: title }), icon, run: () => onOpen(name) };
    }),
  );
  const sections = SECTIONS.map((names) => (
    <SidebarSection key={names[0]}>
      {names.map((name) => (
        <SidebarItem
          key={name}
          icon={describeView(name).icon}
          label={describeView(name).title}
          count={isCategory(name) ? counts.data?.categories[name] : counts.data?.[name]}
          active={name === active && !words}
          onClick={() => onOpen(name)}
        />
      ))}
    </SidebarSection>
  ));
  return (
    <>
      {sections}
      {tags.length > 0 && (
        <SidebarSection title={t("memo.tags")}>
          {tags.slice(0, TAGS_SHOWN).map(({ name, pending }) => (
            <SidebarItem
              key={name}
              icon={Hash}
              label={name}
              count={pending}
              active={words === `#${name}`}
              onClick={() => onFind(`#${name}`)}
            />
          ))}
        </SidebarSection>
      )}
    </>
  );
}
