/** The diff with findings between its lines. Long lines wrap, and only the rows in sight exist. */
import { useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, type ReactNode, type Ref, useCallback, useImperativeHandle, useRef } from "react";
import type { FileDiff } from "../../backend/types/review/FileDiff";
import type { Finding } from "../../backend/types/review/Finding";
import type { Hunk } from "../../backend/types/review/Hunk";
import type { Level } from "../../backend/types/review/Level";
import { Badge } from "../../components/Badge";
import { t } from "../../locales";
import { useKeptRow } from "../../components/keptScroll";
import type { colour as Colour } from "./highlight";
import type { Row } from "./layout";
import "./diff.css";

const HEIGHTS: Record<Row["kind"], number> = { summary: 160, file: 36, hunk: 24, line: 20, finding: 140 };
const LINES = {
  added: { mark: "+", background: "bg-(--added)" },
  removed: { mark: "−", background: "bg-(--removed)" },
  context: { mark: " ", background: "" },
};
const FLAGS: Record<Level, string> = { error: "border-danger", warning: "border-warning", info: "border-info" };
const LONGEST_SHOWN = 2000;

export interface DiffHandle {
  show: (finding: Finding) => void;
}

interface DiffViewProps {
  ref: Ref<DiffHandle>;
  /** The key under which the scroll position is kept. */
  keptAs: string;
  rows: Row[];
  summary: ReactNode;
  card: (finding: Finding, apart: boolean) => ReactNode;
  onFold: (path: string) => void;
}

export function DiffView({ ref, keptAs, rows, summary, card, onFold }: DiffViewProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const colour = useQuery({ queryKey: ["highlight"], queryFn: async () => (await import("./highlight")).colour }).data;
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[rows[index]?.kind ?? "line"],
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    overscan: 15,
    // Room for a toast under the last finding.
    paddingEnd: 56,
  });
  useKeptRow(list, keptAs);
  useImperativeHandle(ref, () => ({
    show: ({ id }) =>
      list.scrollToIndex(
        rows.findIndex((row) => row.kind === "finding" && row.finding.id === id),
        { align: "center" },
      ),
  }));

  const draw = (row: Row): ReactNode => {
    switch (row.kind) {
      case "summary":
        return summary;
      case "file":
        return <FileHeading file={row.file} folded={row.folded} onFold={onFold} />;
      case "hunk":
        return <p className="truncate bg-canvas py-1 pl-4 font-mono text-xs text-muted">{`⋯ ${row.hunk.heading}`}</p>;
      case "line":
        return <CodeLine path={row.path} hunk={row.hunk} index={row.index} flagged={row.flagged} colour={colour} />;
      case "finding":
        return card(row.finding, row.apart);
    }
  };
  const shown = list.getVirtualItems();
  let top = list.range?.startIndex ?? 0;
  while (top > 0 && rows[top]?.kind !== "file") top -= 1;
  const current = rows[top];
  return (
    <div className="diff relative flex min-h-0 flex-1 flex-col">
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
                {rows[index] && draw(rows[index])}
              </div>
            ))}
          </div>
        </div>
      </div>
      {current?.kind === "file" && <div className="absolute inset-x-0 -top-px">{draw(current)}</div>}
    </div>
  );
}

interface FileHeadingProps {
  file: FileDiff;
  folded: boolean;
  onFold: (path: string) => void;
}

function FileHeading({ file, folded, onFold }: FileHeadingProps): ReactNode {
  const Chevron = folded ? ChevronRight : ChevronDown;
  const name = file.old_path ? `${file.old_path} → ${file.path}` : file.path;
  return (
    <button
      type="button"
      title={name}
      aria-expanded={!folded}
      onClick={() => onFold(file.path)}
      className="flex h-9 w-full items-center gap-2 border-y bg-raised px-3 text-left outline-offset-[-2px]"
    >
      <Chevron className="text-muted" />
      <span className="min-w-0 flex-1 truncate font-mono text-xs font-medium">{name}</span>
      {file.status !== "modified" && <Badge>{t(`pr.file.${file.status}`)}</Badge>}
    </button>
  );
}

interface CodeLineProps {
  path: string;
  hunk: Hunk;
  index: number;
  flagged: Level | undefined;
  colour: typeof Colour | undefined;
}

const CodeLine = memo(function CodeLine({ path, hunk, index, flagged, colour }: CodeLineProps): ReactNode {
  const line = hunk.lines[index];
  if (!line) return null;
  const { mark, background } = LINES[line.kind];
  const plain = line.text.length > LONGEST_SHOWN ? `${line.text.slice(0, LONGEST_SHOWN)}…` : line.text;
  return (
    <div
      className={`flex border-l-2 font-mono text-xs leading-5 ${background} ${flagged ? FLAGS[flagged] : "border-transparent"}`}
    >
      <span className="hidden w-10 shrink-0 text-right text-muted wide:block">{line.old}</span>
      <span className="w-10 shrink-0 text-right text-muted">{line.new}</span>
      <span className="w-6 shrink-0 text-center text-muted">{mark}</span>
      <code className="min-w-0 flex-1 pr-3 wrap-anywhere whitespace-pre-wrap select-text">
        {colour?.(path, hunk, index)?.map(({ text, className }, at) => (
          <span key={at} className={className}>
            {text}
          </span>
        )) ?? plain}
      </code>
    </div>
  );
});
