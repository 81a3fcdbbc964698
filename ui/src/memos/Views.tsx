/** The lists that the sidebar offers, and which one is open. */
import { useQuery } from "@tanstack/react-query";
import { BellRing, CalendarDays, CircleCheck, Clock, Inbox, type LucideIcon, Trash2 } from "lucide-react";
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

export const openView = keptStore<ViewName>("memos.view", "all");

export function isCategory(name: ViewName): name is Category {
  return name in CATEGORY_ICONS;
}

export function describeView(name: ViewName): { view: MemoView; icon: LucideIcon; title: string } {
  return isCategory(name)
    ? { view: { kind: "category", value: name }, icon: CATEGORY_ICONS[name], title: t(`category.${name}`) }
    : { view: { kind: name }, icon: ICONS[name], title: t(`memo.view.${name}`) };
}

export function Views({ active, onOpen }: { active: ViewName | null; onOpen: (name: ViewName) => void }): ReactNode {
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
  return SECTIONS.map((names) => (
    <SidebarSection key={names[0]}>
      {names.map((name) => (
        <SidebarItem
          key={name}
          icon={describeView(name).icon}
          label={describeView(name).title}
          count={isCategory(name) ? counts.data?.categories[name] : counts.data?.[name]}
          active={name === active}
          onClick={() => onOpen(name)}
        />
      ))}
    </SidebarSection>
  ));
}
