/** The scrolling list of a review's rows. Long lines wrap, and only the rows in sight exist. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, type Ref, useCallback, useImperativeHandle, useRef } from "react";
import { t } from "../../locales";
import { useKeptRow } from "../../components/keptScroll";
import type { Row } from "./layout";
import "./diff.css";

const HEIGHTS: Partial<Record<Row["kind"], number>> = { summary: 160, file: 36, gap: 28, line: 20 };
const CARD_HEIGHT = 140;
/** The heading that stays over the top of the list. */
const HEADING_HEIGHT = 36;

export type Align = "start" | "center" | "auto";

export interface DiffHandle {
  show: (index: number, align: Align) => void;
  topIndex: () => number;
  /** While it has the focus, J, K and the arrows move through its lines, and not through the inbox. */
  focus: () => void;
  blur: () => void;
}

interface DiffViewProps {
  ref: Ref<DiffHandle>;
  /** The key under which the scroll position is kept. */
  keptAs: string;
  rows: Row[];
  onKeyDown: (event: KeyboardEvent) => void;
  children: (row: Row, index: number) => ReactNode;
}

export function DiffView({ ref, keptAs, rows, onKeyDown, children: draw }: DiffViewProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[rows[index]?.kind ?? "line"] ?? CARD_HEIGHT,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 15,
    // Room for a toast under the last finding.
    paddingEnd: 56,
  });
  useKeptRow(list, keptAs);
  useImperativeHandle(ref, () => ({
    show(index, align) {
      const top = list.getOffsetForIndex(index, "start")?.[0] ?? 0;
      const isCovered = align === "auto" && top - HEADING_HEIGHT < (scroller.current?.scrollTop ?? 0);
      if (isCovered) list.scrollToOffset(Math.max(0, top - HEADING_HEIGHT));
      else list.scrollToIndex(index, { align });
    },
    topIndex: () => list.getVirtualItemForOffset((scroller.current?.scrollTop ?? 0) + HEADING_HEIGHT)?.index ?? 0,
    focus: () => scroller.current?.focus({ preventScroll: true }),
    blur: () => scroller.current?.blur(),
  }));

  const shown = list.getVirtualItems();
  let top = list.range?.startIndex ?? 0;
  while (top > 0 && rows[top]?.kind !== "file" && rows[top]?.kind !== "filtered-heading") top -= 1;
  const current = rows[top];
  return (
    <div className="diff relative flex min-h-0 flex-1 flex-col" onKeyDown={onKeyDown}>
      <div
        ref={scroller}
        tabIndex={0}
        role="group"
        aria-label={t("pr.diff")}
        className="min-h-0 flex-1 overflow-y-auto outline-offset-[-2px]"
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          <div className="absolute inset-x-0" style={{ top: shown[0]?.start }}>
            {shown.map(({ key, index }) => (
              <div key={key} ref={list.measureElement} data-index={index}>
                {rows[index] && draw(rows[index], index)}
              </div>
            ))}
          </div>
        </div>
      </div>
      {current && top > 0 && <div className="absolute inset-x-0 -top-px">{draw(current, top)}</div>}
    </div>
  );
}
