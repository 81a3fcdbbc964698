import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import {
  CircleAlert,
  CircleCheck,
  Hash,
  Library as Shelf,
  LoaderCircle,
  type LucideIcon,
  Pause,
  Pin,
  Plus,
  SearchX,
  Square,
} from "lucide-react";
import { type ReactNode, useCallback, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { call } from "../../backend/ipc";
import type { TaskCursor } from "../../backend/types/research/TaskCursor";
import type { TaskSummary } from "../../backend/types/research/TaskSummary";
import { Button, IconButton } from "../../components/Button";
import { SearchInput } from "../../components/inputs";
import { ListPane, PaneHeader, SidebarItem, SidebarSection } from "../../components/panes";
import { Empty, Failed, Loading } from "../../components/states";
import { VirtualList } from "../../components/VirtualList";
import { t } from "../../locales";
import { useActions } from "../../state/actions";
import { navigate } from "../../state/route";
import { useKept } from "../../state/kept";
import { TaskRow } from "./TaskRow";

const PAGE = 60;
const SHELVES = {
  all: Shelf,
  pinned: Pin,
  running: LoaderCircle,
  done: CircleCheck,
  failed: CircleAlert,
  cancelled: Square,
  interrupted: Pause,
} satisfies Record<string, LucideIcon>;
type ShelfName = keyof typeof SHELVES;

const keyOf = (task: TaskSummary): string => String(task.id);

export function Library({ selected, className }: { selected: number | null; className: string }): ReactNode {
  const [search, setSearch] = useState("");
  const [shelf, setShelf] = useKept<ShelfName>("research.view", "all");
  const field = useRef<HTMLInputElement>(null);
  const tags = useQuery({ queryKey: ["research", "tags"], queryFn: () => call("research_tags") });
  const list = useInfiniteQuery({
    queryKey: ["research", "list", shelf, search],
    queryFn: ({ pageParam }) => {
      const status = shelf === "all" || shelf === "pinned" ? null : shelf;
      return call("research_list", {
        filter: { search, status, pinned_only: shelf === "pinned", after: pageParam, limit: PAGE },
      });
    },
    initialPageParam: null as TaskCursor | null,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
  });
  const tasks = useMemo(() => list.data?.pages.flatMap((page) => page.tasks) ?? [], [list.data]);
  const { hasNextPage, isFetching, fetchNextPage } = list;
  const loadMore = useCallback(() => {
    if (hasNextPage && !isFetching) void fetchNextPage();
  }, [hasNextPage, isFetching, fetchNextPage]);

  /** Closes the open task if it has taken the library's room. */
  const reveal = (): void => {
    if (!field.current?.offsetParent) flushSync(() => navigate("research"));
  };
  const filter = (nextShelf: ShelfName, nextSearch: string): void => {
    setShelf(nextShelf);
    setSearch(nextSearch);
    reveal();
  };
  const find = (): void => {
    reveal();
    field.current?.focus();
    field.current?.select();
  };
  useActions([
    { id: "research.find", title: t("library.search"), keys: "mod+f", run: find },
    { id: "research.find.key", title: t("library.search"), keys: "/", hidden: true, run: find },
    {
      id: "research.new.key",
      title: t("library.new"),
      keys: "n",
      hidden: true,
      run: () => navigate("research", "new:"),
    },
  ]);

  const content = (): ReactNode => {
    if (list.isError) return <Failed error={list.error} retry={list.refetch} />;
    if (list.isPending) return <Loading />;
    if (tasks.length === 0 && shelf === "all" && !search) {
      return <Empty icon={Shelf} title={t("library.empty")} hint={t("library.empty.hint")} />;
    }
    if (tasks.length === 0) {
      return (
        <Empty icon={SearchX} title={t("library.no_match")}>
          <Button onClick={() => filter("all", "")}>{t("library.show_all")}</Button>
        </Empty>
      );
    }
    return (
      <VirtualList
        key={shelf}
        keptAs={search || list.isPlaceholderData ? undefined : `research.list.${shelf}`}
        label={t("library.tasks")}
        items={tasks}
        keyOf={keyOf}
        selected={selected === null ? null : String(selected)}
        onSelect={(task) => navigate("research", task.id)}
        rowHeight={88}
        onEnd={loadMore}
      >
        {(task) => <TaskRow task={task} />}
      </VirtualList>
    );
  };

  return (
    <ListPane label={t("library.title")} className={className}>
      <SidebarSection>
        {(Object.keys(SHELVES) as ShelfName[]).map((name) => (
          <SidebarItem
            key={name}
            icon={SHELVES[name]}
            label={t(`library.shelf.${name}`)}
            active={name === shelf}
            onClick={() => filter(name, search)}
          />
        ))}
        {tags.data?.map((tag) => (
          <SidebarItem
            key={`#${tag}`}
            icon={Hash}
            label={tag}
            active={search === `#${tag}`}
            onClick={() => filter(shelf, search === `#${tag}` ? "" : `#${tag}`)}
          />
        ))}
      </SidebarSection>
      <PaneHeader>
        <SearchInput
          ref={field}
          className="flex-1"
          placeholder={t("library.search")}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onEnter={() => {
            if (tasks[0]) navigate("research", tasks[0].id);
            field.current?.blur();
          }}
        />
        <IconButton icon={Plus} label={t("library.new")} keys="n" onClick={() => navigate("research", "new:")} />
      </PaneHeader>
      {content()}
    </ListPane>
  );
}
