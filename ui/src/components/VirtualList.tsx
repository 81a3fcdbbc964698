import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useCallback, useEffect, useRef } from "react";
import { useActions } from "../state/actions";
import { useKeptRow } from "./keptScroll";

interface VirtualListProps<T> {
  label: string;
  items: T[];
  /** Must keep its identity across renders: define it at module level. */
  keyOf: (item: T) => string;
  selected: string | null;
  onSelect: (item: T) => void;
  /** Rows such as headings, which the selection skips. */
  isHeading?: (item: T) => boolean;
  /** A guess; rows are measured. */
  rowHeight: number;
  /** Called near the end, to load the next page. */
  onEnd?: () => void;
  /** The key under which the scroll position is kept. */
  keptAs?: string;
  children: (item: T) => ReactNode;
}

/** A long list with one selected row, which the arrow keys move (and J and K, where nothing else has them). */
export function VirtualList<T>(props: VirtualListProps<T>): ReactNode {
  const { label, items, keyOf, selected, onSelect, isHeading, rowHeight, onEnd, keptAs, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const getItemKey = useCallback((index: number) => keyOf(items[index] as T), [items, keyOf]);
  const rows = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey,
    overscan: 6,
  });
  useKeptRow(rows, keptAs);
  const shown = rows.getVirtualItems();

  const nearEnd = (shown.at(-1)?.index ?? -Infinity) >= items.length - 5;
  useEffect(() => {
    if (nearEnd) onEnd?.();
  }, [nearEnd, items.length, onEnd]);

  // Rows that arrive above the reader must not move what they are looking at.
  const anchor = useRef<{ key: string; index: number; items: T[] } | null>(null);
  useEffect(() => {
    const before = anchor.current;
    if (before && before.items !== items && scroller.current?.scrollTop) {
      const now = items.findIndex((item) => keyOf(item) === before.key);
      if (now >= 0) scroller.current.scrollTop += (now - before.index) * rowHeight;
    }
    const first = shown[0];
    anchor.current = first ? { key: String(first.key), index: first.index, items } : null;
  });

  const move = (step: number): void => {
    let index = items.findIndex((item) => keyOf(item) === selected) + step;
    while (items[index] !== undefined && isHeading?.(items[index] as T)) index += step;
    const item = items[index];
    if (item === undefined) return;
    onSelect(item);
    rows.scrollToIndex(index);
  };
  const steps = { arrowdown: 1, j: 1, arrowup: -1, k: -1 };
  useActions(
    Object.entries(steps).map(([keys, step]) => ({
      id: `list.${keys}`,
      title: label,
      keys,
      hidden: true,
      run: () => move(step),
    })),
  );

  return (
    <div
      ref={scroller}
      tabIndex={0}
      role="group"
      aria-label={label}
      className="min-h-0 flex-1 overflow-y-auto outline-offset-[-2px]"
    >
      <ul className="relative" style={{ height: rows.getTotalSize() }}>
        {shown.map(({ key, index, start }) => {
          const item = items[index] as T;
          const heading = isHeading?.(item);
          return (
            <li
              key={key}
              ref={rows.measureElement}
              data-index={index}
              aria-current={key === selected || undefined}
              onClick={heading ? undefined : () => onSelect(item)}
              style={{ top: start }}
              className={`absolute inset-x-0 ${heading ? "" : key === selected ? "bg-selected shadow-[inset_2px_0_var(--accent)]" : "hover:bg-raised"}`}
            >
              {children(item)}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
