import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useCallback, useMemo } from "react";
import { call } from "../backend/ipc";
import type { Memo } from "../backend/types/memos/Memo";
import type { MemoAnswer } from "../backend/types/memos/MemoAnswer";
import type { MemoCursor } from "../backend/types/memos/MemoCursor";
import type { MemoView } from "../backend/types/memos/MemoView";
import { CLOCK_REFRESH_MS } from "./Views";

export interface MemoList {
  /** Undefined until the first page is there. */
  memos: Memo[] | undefined;
  /** Whether `memos` are still those of the previous view or words. */
  stale: boolean;
  /** Set when the words were taken as a question. */
  answer: MemoAnswer | undefined;
  error: unknown;
  retry: () => unknown;
  loadMore: () => void;
}

/** A view, or what `words` find. They are taken as a question if `asked`, or if no memo contains them. */
export function useMemoList(chosen: MemoView, words: string, asked: boolean): MemoList {
  const view: MemoView = words ? { kind: "search", value: words } : chosen;
  const pages = useInfiniteQuery({
    queryKey: ["memo", "page", view],
    queryFn: ({ pageParam }) => call("memo_page", { view, after: pageParam }),
    initialPageParam: null as MemoCursor | null,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    refetchInterval: CLOCK_REFRESH_MS,
  });
  const found = useMemo(() => pages.data?.pages.flatMap((page) => page.memos), [pages.data]);
  const asking = words !== "" && (asked || found?.length === 0);
  const question = useQuery({
    queryKey: ["memo", "ask", words],
    queryFn: () => call("memo_ask", { question: words }),
    enabled: asking,
    placeholderData: keepPreviousData,
  });
  const { hasNextPage, isFetching, fetchNextPage } = pages;
  const loadMore = useCallback(() => {
    if (!asking && hasNextPage && !isFetching) void fetchNextPage();
  }, [asking, hasNextPage, isFetching, fetchNextPage]);
  const source = asking ? question : pages;
  return {
    memos: asking ? question.data?.memos : found,
    stale: source.isPlaceholderData,
    answer: asking ? question.data : undefined,
    error: source.error,
    retry: source.refetch,
    loadMore,
  };
}
