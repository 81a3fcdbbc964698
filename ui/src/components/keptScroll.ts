/** Scroll positions that are kept under a key of `state/kept`. Without a key, nothing is. */
import type { Virtualizer } from "@tanstack/react-virtual";
import { type RefCallback, useCallback, useEffect, useLayoutEffect, useRef } from "react";
import { keepSoon, readKept } from "../state/kept";

/** Returns to the position as the content arrives and grows, until it is there or anything else scrolls. */
function followScroll(element: HTMLElement, key: string): () => void {
  const wanted = readKept<number>(key) ?? 0;
  let reached: number | null = null;
  const sizes = new ResizeObserver(() => restore());
  const watch = (): void => [...element.children].forEach((child) => sizes.observe(child));
  const children = new MutationObserver(watch);
  const stop = (): void => {
    reached = null;
    sizes.disconnect();
    children.disconnect();
  };
  const restore = (): void => {
    element.scrollTop = wanted;
    reached = element.scrollTop;
    if (reached >= wanted - 1) stop();
  };
  const onScroll = (): void => {
    if (element.scrollTop === reached) return;
    stop();
    keepSoon(key, Math.round(element.scrollTop) || undefined);
  };
  watch();
  children.observe(element, { childList: true });
  restore();
  element.addEventListener("scroll", onScroll);
  return () => {
    stop();
    element.removeEventListener("scroll", onScroll);
  };
}

/** The `ref` for an element that scrolls. */
export function useKeptScroll(key: string | undefined): RefCallback<HTMLElement> {
  return useCallback((element) => (element && key !== undefined ? followScroll(element, key) : undefined), [key]);
}

interface TopRow {
  key: string;
  index: number;
}

/**
 * Keeps a virtual list's top row, since rows come and go above it and their heights are guesses until drawn. If the
 * row is gone, the one in its place stands in. A list that loads in pages is taken to its end until it has the row.
 */
export function useKeptRow(list: Virtualizer<HTMLDivElement, Element>, key: string | undefined): void {
  const wanted = useRef<TopRow | undefined>(undefined);
  const { scrollElement: element, options } = list;
  const { count, getItemKey } = options;
  useLayoutEffect(() => {
    wanted.current = key === undefined ? undefined : readKept(key);
  }, [key]);

  useLayoutEffect(() => {
    const row = wanted.current;
    if (!row || !element) return;
    let index = 0;
    while (index < count && String(getItemKey(index)) !== row.key) index += 1;
    if (index === count) index = row.index;
    if (index < count) wanted.current = undefined;
    list.scrollToIndex(index, { align: "start" });
  }, [key, list, element, count, getItemKey]);

  useEffect(() => {
    if (!element || key === undefined) return;
    const listening = new AbortController();
    const { signal } = listening;
    const takeOver = (): void => void (wanted.current = undefined);
    for (const input of ["wheel", "pointerdown", "keydown"])
      addEventListener(input, takeOver, { signal, capture: true });
    const onScroll = (): void => {
      const top = list.getVirtualItemForOffset(element.scrollTop + 1);
      if (top && !wanted.current) keepSoon(key, top.index > 0 ? { key: String(top.key), index: top.index } : undefined);
    };
    element.addEventListener("scroll", onScroll, { signal });
    return () => listening.abort();
  }, [key, list, element]);
}
