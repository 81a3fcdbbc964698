/** The list: it opens from the last fetch, and fetches again behind it and whenever the window is returned to. */
import { useInfiniteQuery, type UseQueryResult } from "@tanstack/react-query";
import { BookMarked, History, Inbox as InboxIcon, Plus, RefreshCw, Search } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { call } from "../../backend/ipc";
import type { Inbox } from "../../backend/types/review/Inbox";
import type { Section } from "../../backend/types/review/Section";
import { Button, IconButton } from "../../components/Button";
import { SearchInput } from "../../components/inputs";
import { ListPane, PaneHeader } from "../../components/panes";
import { Empty, Failed, Loaded, Loading } from "../../components/states";
import { attempt } from "../../state/toast";
import { VirtualList } from "../../components/VirtualList";
import { t } from "../../locales";
import { formatAgo } from "../../locales/format";
import { useActions } from "../../state/actions";
import { navigate } from "../../state/route";
import { useSettings } from "../../state/status";
import { itemOf } from "../verdict";
import { BatchBar } from "./BatchBar";
import { inboxRows, type Row, RowView } from "./rows";
import { SignIn } from "./SignIn";

export type View = Section | "all" | "history";

const FRESH_MS = 60_000;
const PAGE = 60;
const keyOf = (row: Row): string => row.key;

interface InboxPaneProps {
  query: UseQueryResult<Inbox>;
  view: View;
  selected: string | null;
  hidden: boolean;
}

export function InboxPane({ query, view, selected, hidden }: InboxPaneProps): ReactNode {
  const [search, setSearch] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const { signed_in: signedIn = false, refreshing = false, sections = [] } = query.data ?? {};
  // With an App and no token, deliveries fill the inbox.
  const hasWebhooks = useSettings().settings.review.webhook_repositories.length > 0;
  const isDelivered = hasWebhooks && (query.data?.pulls.length ?? 0) > 0;
  const times = sections.flatMap((state) => state.fetched_at ?? []);
  const fetchedAt = times.length > 0 ? Math.min(...times) : 0;

  // The core also fetches on a timer. A fetch that fails leaves `fetchedAt` as it was, so tries are timed too.
  const triedAt = useRef(0);
  useEffect(() => {
    if (!signedIn) return;
    const refreshIfStale = (): void => {
      if (document.hidden || Date.now() - Math.max(fetchedAt, triedAt.current) < FRESH_MS) return;
      triedAt.current = Date.now();
      void attempt(() => call("review_refresh"));
    };
    if (triedAt.current === 0) refreshIfStale();
    const listening = new AbortController();
    addEventListener("focus", refreshIfStale, { signal: listening.signal });
    document.addEventListener("visibilitychange", refreshIfStale, { signal: listening.signal });
    return () => listening.abort();
  }, [signedIn, fetchedAt]);

  const add = { id: "review.add", title: t("pr.new"), keys: "c", hidden: true, run: () => navigate("review", "new") };
  useActions([
    add,
    {
      id: "review.refresh",
      title: t("pr.refresh"),
      icon: RefreshCw,
      keys: "shift+r",
      run: () => call("review_refresh"),
    },
    { id: "review.filter", title: t("pr.filter"), keys: "/", hidden: true, run: () => field.current?.focus() },
  ]);
  return (
    <ListPane label={t(`pr.view.${view}`)} className={hidden ? "hidden" : ""}>
      <PaneHeader title={t(`pr.view.${view}`)}>
        {signedIn && (
          <>
            <IconButton
              icon={RefreshCw}
              label={t("pr.refresh")}
              keys="shift+r"
              className={refreshing ? "*:animate-spin" : ""}
              onClick={() => void attempt(() => call("review_refresh"))}
            />
            <IconButton icon={BookMarked} label={t("pr.picker")} onClick={() => navigate("review", "repositories")} />
          </>
        )}
        <IconButton icon={Plus} label={add.title} keys={add.keys} onClick={add.run} />
      </PaneHeader>
      {view === "history" || (query.data?.signed_in === false && !isDelivered) ? (
        <>
          {view !== "history" && <SignIn />}
          <Earlier selected={selected} quiet={view !== "history"} />
        </>
      ) : (
        <Loaded query={query}>
          {(data) => (
            <>
              <div className="flex flex-col gap-2 border-b p-2.5">
                {signedIn && <BatchBar />}
                <SearchInput
                  ref={field}
                  placeholder={t("pr.filter")}
                  value={search}
                  onChange={(event) => setSearch(event.target.value)}
                  onEnter={() => field.current?.blur()}
                />
              </div>
              <Pulls data={data} only={view === "all" ? null : view} search={search} selected={selected} />
              <p role="status" className="flex h-11 shrink-0 items-center border-t px-4 text-xs text-muted">
                {refreshing ? t("pr.refreshing") : fetchedAt > 0 && t("pr.fetched", { ago: formatAgo(fetchedAt) })}
              </p>
            </>
          )}
        </Loaded>
      )}
    </ListPane>
  );
}

interface RowsProps {
  rows: Row[];
  selected: string | null;
  keptAs?: string;
  onEnd?: () => void;
}

function Rows({ rows, selected, keptAs, onEnd }: RowsProps): ReactNode {
  return (
    <VirtualList
      keptAs={keptAs}
      label={t("pr.list")}
      items={rows}
      keyOf={keyOf}
      selected={selected}
      onSelect={(row) => navigate("review", row.key)}
      isHeading={(row) => row.kind === "section"}
      rowHeight={78}
      onEnd={onEnd}
    >
      {(row) => <RowView row={row} />}
    </VirtualList>
  );
}

interface PullsProps {
  data: Inbox;
  only: Section | null;
  search: string;
  selected: string | null;
}

function Pulls({ data, only, search, selected }: PullsProps): ReactNode {
  const rows = useMemo(() => inboxRows(data, only, search), [data, only, search]);
  const keptAs = search ? undefined : `review.list.${only ?? "all"}`;
  if (rows.length > 0) return <Rows rows={rows} selected={selected} keptAs={keptAs} />;
  if (search) return <Empty icon={Search} title={t("pr.no_match")} />;
  if (data.sections.every((state) => state.fetched_at === null)) return <Loading />;
  return (
    <Empty icon={InboxIcon} title={t("pr.empty.title")} hint={t("pr.empty.hint")}>
      <Button onClick={() => navigate("review", "repositories")}>{t("pr.picker")}</Button>
    </Empty>
  );
}

/** Every review, of folders and pasted diffs too. `quiet` draws nothing in place of the empty state. */
function Earlier({ selected, quiet }: { selected: string | null; quiet: boolean }): ReactNode {
  const { data, error, refetch, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ["review", "list"],
    queryFn: ({ pageParam }) => call("review_list", { before: pageParam, limit: PAGE }),
    initialPageParam: null as number | null,
    getNextPageParam: (page) => page[PAGE - 1]?.id,
  });
  const rows = useMemo(
    () => data?.pages.flat().map((review): Row => ({ key: itemOf(review), kind: "review", review })),
    [data],
  );
  if (error) return <Failed error={error} retry={refetch} />;
  if (!rows) return <Loading />;
  const more = (): void => void (hasNextPage && fetchNextPage({ cancelRefetch: false }));
  if (rows.length > 0) return <Rows rows={rows} selected={selected} keptAs="review.list.history" onEnd={more} />;
  return (
    !quiet && (
      <Empty icon={History} title={t("pr.history.empty")}>
        <Button onClick={() => navigate("review", "new")}>{t("pr.new")}</Button>
      </Empty>
    )
  );
}
