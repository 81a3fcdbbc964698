import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useCallback, useMemo } from "react";
import { call } from "../backend/ipc";
import type { AgendaDay } from "../backend/types/memos/AgendaDay";
import type { EntryAnswer } from "../backend/types/memos/EntryAnswer";
import type { MemoCursor } from "../backend/types/memos/MemoCursor";
import type { MemoEntry } from "../backend/types/memos/MemoEntry";
import type { MemoView } from "../backend/types/memos/MemoView";
import { CLOCK_REFRESH_MS } from "./Views";

/** A memo, or a day's heading. In the agenda a repeat has a row for each occurrence. */
export type Row = { key: string; memo: MemoEntry; day?: undefined } | { key: string; memo?: undefined; day: AgendaDay };

export interface MemoList {
  /** Undefined until the first page is there. */
  rows: Row[] | undefined;
  /** Whether `rows` are still those of the previous view or words. */
  stale: boolean;
  /** Set when the words were taken as a question. */
  answer: EntryAnswer | undefined;
  error: unknown;
  retry: () => unknown;
  loadMore: () => void;
}

const memoRow = (memo: MemoEntry): Row => ({ key: String(memo.id), memo });

async function page(view: MemoView, after: MemoCursor | null): Promise<{ rows: Row[]; next: MemoCursor | null }> {
  if (view.kind !== "upcoming") {
    const { memos, next } = await call("memo_page", { view, after });
    return { rows: memos.map(memoRow), next };
  }
  const { days, next } = await call("memo_agenda", { after });
  const rows = days.flatMap((day): Row[] => [
    { key: day.date, day: { ...day, entries: [] } },
    ...day.entries.map((memo) => ({ key: `${memo.id}@${memo.event?.start}`, memo })),
  ]);
  return { rows, next };
}

/** A view, or what `words` find. They are taken as a question if `asked`, or if no memo contains them. */
export function useMemoList(chosen: MemoView, words: string, asked: boolean): MemoList {
  const view: MemoView = words ? { kind: "search", value: words } : chosen;
  const pages = useInfiniteQuery({
    queryKey: ["memo", "page", view],
    queryFn: ({ pageParam }) => page(view, pageParam),
    initialPageParam: null as MemoCursor | null,
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
    refetchInterval: CLOCK_REFRESH_MS,
  });
  // A day that runs over two pages has one heading.
  const found = useMemo(
    () =>
      pages.data && [...new Map(pages.data.pages.flatMap(({ rows }) => rows).map((row) => [row.key, row])).values()],
    [pages.data],
  );
  const asking = words !== "" && (asked || found?.length === 0);
  const question = useQuery({
    queryKey: ["memo", "ask", words],
    queryFn: () => call("memo_ask", { question: words }),
    enabled: asking,
    placeholderData: keepPreviousData,
  });
  const answered = useMemo(() => question.data?.memos.map(memoRow), [question.data]);
  const { hasNextPage, isFetching, fetchNextPage } = pages;
  const loadMore = useCallback(() => {
    if (!asking && hasNextPage && !isFetching) void fetchNextPage();
  }, [asking, hasNextPage, isFetching, fetchNextPage]);
  const source = asking ? question : pages;
  return {
    rows: asking ? answered : found,
    stale: source.isPlaceholderData,
    answer: asking ? question.data : undefined,
    error: source.error,
    retry: source.refetch,
    loadMore,
  };
}
