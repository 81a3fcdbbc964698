/** The row that keys act on, and the lines that are selected with it. */
import { type KeyboardEvent, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import type { Side } from "../../backend/types/review/Side";
import { keepSoon, readKept } from "../../state/kept";
import { isTextField } from "../../state/keyboard";
import type { Align, DiffHandle } from "./DiffView";
import type { Row } from "./layout";
import { reach, type Selection, selectionOf } from "./selection";

interface State {
  key: string | null;
  /** The other end of a range of lines. */
  anchor?: string;
  side: Side;
  /** How to scroll to it, once its row exists. */
  reveal?: Align;
}

export interface Cursor {
  view: RefObject<DiffHandle | null>;
  /** -1 while there is none. */
  index: number;
  row: Row | undefined;
  selection: Selection | undefined;
  /** The side on which the row at this index is selected, if it is. */
  sideAt: (index: number) => Side | undefined;
  go: (key: string | null | undefined, reveal?: Align) => void;
  /** To the next or previous row that `fits`, around the end. Gives that row. */
  step: (by: 1 | -1, fits: (row: Row) => boolean, reveal?: Align) => Row | undefined;
  pickLine: (index: number, side: Side, extend: boolean) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

const STEPS: Record<string, 1 | -1 | undefined> = { j: 1, arrowdown: 1, k: -1, arrowup: -1 };
const SIDES: Record<string, Side | undefined> = { h: "old", arrowleft: "old", l: "new", arrowright: "new" };

export function useCursor(rows: Row[], keptAs: string): Cursor {
  const view = useRef<DiffHandle>(null);
  const [state, setState] = useState<State>(() => ({ key: readKept<string>(keptAs) ?? null, side: "new" }));
  const indexes = useMemo(() => new Map(rows.map(({ key }, index) => [key, index])), [rows]);
  const index = indexes.get(state.key ?? "") ?? -1;
  const row = rows[index];
  const anchor = indexes.get(state.anchor ?? "") ?? index;
  const [first, last] = [Math.min(anchor, index), Math.max(anchor, index)];
  const selection = row?.kind === "line" ? selectionOf(rows.slice(first, last + 1), state.side) : undefined;

  const revealed = useRef<State>(null);
  useEffect(() => {
    if (index < 0 || revealed.current === state) return;
    revealed.current = state;
    if (state.reveal) view.current?.show(index, state.reveal);
  }, [state, index]);
  useEffect(() => keepSoon(keptAs, state.key ?? undefined), [keptAs, state.key]);

  const go: Cursor["go"] = (key, reveal) => {
    if (key !== undefined) setState({ key, side: "new", reveal });
  };
  const extendTo = (target: number, reveal?: Align): void =>
    setState({ ...state, key: rows[reach(rows, anchor, target)]?.key ?? null, anchor: rows[anchor]?.key, reveal });
  return {
    view,
    index,
    row,
    selection,
    sideAt: (at) => (first <= at && at <= last ? selection?.place.side : undefined),
    go,
    step(by, fits, reveal = "center") {
      const [before, after] = [rows.slice(0, Math.max(index, 0)), rows.slice(index + 1)];
      const around = [...after, ...before, ...(row ? [row] : [])];
      const found =
        by === 1 ? around.find(fits) : (around.findLast((one) => one !== row && fits(one)) ?? around.find(fits));
      go(found?.key, reveal);
      return found;
    },
    pickLine(at, side, extend) {
      const [from, to] = [rows[anchor], rows[at]];
      const isSameFile = from?.kind === "line" && to?.kind === "line" && from.path === to.path;
      if (extend && isSameFile && reach(rows, anchor, at) === at) extendTo(at);
      else setState({ key: to?.key ?? null, side });
    },
    onKeyDown(event) {
      if (event.ctrlKey || event.metaKey || event.altKey || isTextField(event.target as Element)) return;
      const [by, side] = [STEPS[event.key.toLowerCase()], SIDES[event.key.toLowerCase()]];
      if (by && event.shiftKey && selection) {
        let target = index + by;
        while (rows[target] && !["line", "file", "gap"].includes(rows[target]?.kind ?? "")) target += by;
        extendTo(target, "auto");
      } else if (by) {
        const key = rows[index < 0 ? (view.current?.topIndex() ?? 0) : index + by]?.key;
        if (key !== undefined) setState({ key, side: state.side, reveal: "auto" });
      } else if (side && selection) setState({ ...state, side, reveal: undefined });
      else return;
      event.preventDefault();
    },
  };
}
