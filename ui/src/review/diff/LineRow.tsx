/** A line of the diff, or the old and the new one side by side. Its number selects it, and on a phone all of it. */
import { useQuery } from "@tanstack/react-query";
import { memo, type MouseEvent, type ReactNode } from "react";
import type { Level } from "../../backend/types/review/Level";
import type { Side } from "../../backend/types/review/Side";
import { t } from "../../locales";
import { isPhone } from "../../state/phone";
import type { colour as Colour } from "./highlight";
import type { Cell, Row } from "./layout";

const LINES = {
  added: { mark: "+", background: "bg-(--added)" },
  removed: { mark: "−", background: "bg-(--removed)" },
  context: { mark: " ", background: "" },
};
const FLAGS: Record<Level, string> = { error: "border-danger", warning: "border-warning", info: "border-info" };
const LONGEST_SHOWN = 2000;

export function useColour(): typeof Colour | undefined {
  return useQuery({ queryKey: ["highlight"], queryFn: async () => (await import("./highlight")).colour }).data;
}

interface LineRowProps {
  row: Extract<Row, { kind: "line" }>;
  /** The side on which it is selected. */
  selected: Side | undefined;
  colour: typeof Colour | undefined;
  onPick: (side: Side, extend: boolean) => void;
}

export function LineRow({ row: { path, cells, flagged }, selected, colour, onPick }: LineRowProps): ReactNode {
  const isSplit = cells.length > 1;
  return (
    <div
      className={`flex border-l-2 font-mono text-xs leading-5 phone:leading-6 ${flagged ? FLAGS[flagged] : "border-transparent"}`}
    >
      {cells.map((cell, at) => {
        const frame = `flex min-w-0 flex-1 ${at > 0 ? "border-l" : ""}`;
        if (!cell) return <div key={at} className={`${frame} bg-canvas`} />;
        const { line } = cell;
        const side = (isSplit ? at === 0 : line.new === null) ? "old" : "new";
        const isSelected = isSplit ? selected === side : selected !== undefined;
        // Dragging over the numbers selects a range.
        const drag = (event: MouseEvent): void => {
          if (event.buttons === 1 && !isPhone()) onPick(side, event.shiftKey || event.type === "mouseenter");
        };
        return (
          <div
            key={at}
            onClick={() => isPhone() && onPick(side, true)}
            className={`${frame} ${LINES[line.kind].background} ${isSelected ? "picked" : ""}`}
          >
            <span
              role="button"
              title={t(side === "old" ? "pr.line.old" : "pr.line", { line: line[side] ?? "" })}
              aria-pressed={isSelected}
              onMouseDown={drag}
              onMouseEnter={(event) => selected === undefined && drag(event)}
              className={`flex shrink-0 cursor-pointer text-right ${isSelected ? "bg-accent text-on-accent" : "text-muted hover:text-text"}`}
            >
              {!isSplit && <span className="hidden w-10 wide:block">{line.old}</span>}
              <span className="w-10 phone:w-8">{isSplit ? line[side] : line.new}</span>
              <span className="w-6 text-center phone:w-4">{LINES[line.kind].mark}</span>
            </span>
            <Code path={path} cell={cell} colour={colour} />
          </div>
        );
      })}
    </div>
  );
}

interface CodeProps {
  path: string;
  cell: Cell;
  colour: typeof Colour | undefined;
}

const Code = memo(function Code({ path, cell: { hunk, index, line }, colour }: CodeProps): ReactNode {
  const plain = line.text.length > LONGEST_SHOWN ? `${line.text.slice(0, LONGEST_SHOWN)}…` : line.text;
  return (
    <code className="min-w-0 flex-1 pr-3 pl-1 wrap-anywhere whitespace-pre-wrap select-text phone:pr-1">
      {colour?.(path, hunk, index)?.map(({ text, className }, at) => (
        <span key={at} className={className}>
          {text}
        </span>
      )) ?? plain}
    </code>
  );
});
