/** Moving among a review's files, and choosing how their diff is shown. Every control here has a key. */
import {
  ArrowDownToLine,
  ArrowUpToLine,
  Columns2,
  Eye,
  Files,
  History,
  TextCursor,
  UnfoldVertical,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FileMark } from "../../backend/types/review/FileMark";
import type { ReviewDetail } from "../../backend/types/review/ReviewDetail";
import { Kbd } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Segmented } from "../../components/inputs";
import { t } from "../../locales";
import { type Action, useActions } from "../../state/actions";
import { keptStore } from "../../state/kept";
import { usePhone } from "../../state/phone";
import { FileDialog } from "./FileDialog";
import { partOf } from "./headings";
import { fileKey, type Row } from "./layout";
import type { Cursor } from "./useCursor";
import type { ShownDiff } from "./useDiff";

export const splitView = keptStore("review.split", false);

interface ToolbarProps {
  review: ReviewDetail;
  rows: Row[];
  diff: ShownDiff;
  cursor: Cursor;
  marks: ReadonlyMap<string, FileMark>;
  /** Whether the user has reviewed an earlier commit. */
  hasSince: boolean;
  onViewed: (path: string, viewed: boolean) => Promise<void>;
}

const isFile = (row: Row): boolean => row.kind === "file";

export function Toolbar({ review, rows, diff, cursor, marks, hasSince, onViewed }: ToolbarProps): ReactNode {
  const [listing, setListing] = useState(false);
  const [split, phone] = [splitView.useValue(), usePhone()];
  const here = (): number => (cursor.index >= 0 ? cursor.index : (cursor.view.current?.topIndex() ?? 0));
  /** The index of the current file's heading. Above the diff, that is the first file. */
  const heading = (): number => Math.max(1, rows.slice(0, here() + 1).findLastIndex(isFile));
  const enter = (key: string | undefined, reveal: "start" | "auto"): void => {
    cursor.go(key, reveal);
    // A dialog gives the focus back as it closes.
    setTimeout(() => cursor.view.current?.focus());
  };
  const stepFile = (by: 1 | -1): void =>
    enter((by === 1 ? rows.slice(here() + 1).find(isFile) : rows.slice(0, here()).findLast(isFile))?.key, "start");
  const markViewed = async (): Promise<void> => {
    const [at, row] = [heading(), rows[heading()]];
    const mark = row?.kind === "file" ? marks.get(row.file.path) : undefined;
    if (!mark) return stepFile(1);
    await onViewed(mark.path, mark.state !== "viewed");
    const isLeft = (one: Row): boolean => one.kind === "file" && marks.get(one.file.path)?.state !== "viewed";
    const next = mark.state === "viewed" ? undefined : [...rows.slice(at + 1), ...rows.slice(0, at)].find(isLeft);
    enter((next ?? row)?.key, "start");
  };
  /** Shows more above and below the hunk that the cursor is in, or the whole file. */
  const expand = async (whole: boolean): Promise<void> => {
    const [at, file] = [Math.max(here(), 1), rows[heading()]];
    if (file?.kind !== "file") return;
    if (whole) return diff.expand?.(file.file.path, { from: 1, to: Infinity });
    const isEdge = ({ kind }: Row): boolean => kind === "gap" || kind === "file";
    const [above, below] = [rows.slice(0, at + 1).findLast(isEdge), rows.slice(at + 1).find(isEdge)];
    if (above?.kind === "gap" && above.gap.to < Infinity) await diff.expand?.(above.path, partOf(above.gap, "end"));
    else if (above?.kind === "gap") await diff.expand?.(above.path, partOf(above.gap, "start"));
    if (below?.kind === "gap") await diff.expand?.(below.path, partOf(below.gap, "start"));
  };
  const intoLines = (): void =>
    enter((cursor.row ?? rows.slice(here()).find(({ kind }) => kind === "line"))?.key, "auto");
  const leave = (): void => {
    cursor.go(null);
    cursor.view.current?.blur();
  };

  const list = { id: "review.files", title: t("pr.file_list"), icon: Files, keys: "f", run: () => setListing(true) };
  const since = {
    id: "review.since",
    title: t("pr.since"),
    icon: History,
    keys: "shift+s",
    run: () => diff.setSince(!diff.since),
  };
  const expanding: Action[] = [
    { id: "review.expand", title: t("pr.expand"), icon: UnfoldVertical, keys: "x", run: () => expand(false) },
    { id: "review.whole", title: t("pr.expand.file"), icon: UnfoldVertical, keys: "shift+x", run: () => expand(true) },
  ];
  useActions([
    list,
    { id: "review.file.next", title: t("pr.file.next"), icon: ArrowDownToLine, keys: "]", run: () => stepFile(1) },
    {
      id: "review.file.previous",
      title: t("pr.file.previous"),
      icon: ArrowUpToLine,
      keys: "[",
      run: () => stepFile(-1),
    },
    { id: "review.viewed", title: t("pr.viewed.action"), icon: Eye, keys: "v", run: markViewed },
    { id: "review.split", title: t("pr.split.action"), icon: Columns2, keys: "s", run: () => splitView.set(!split) },
    { id: "review.lines", title: t("pr.lines"), icon: TextCursor, keys: "enter", run: intoLines },
    { id: "review.leave", title: t("pr.lines"), keys: "escape", hidden: true, run: leave },
    ...(diff.expand ? expanding : []),
    ...(hasSince || diff.since ? [since] : []),
  ]);

  const viewed = [...marks.values()].filter(({ state }) => state === "viewed").length;
  const hasSkipped = review.pull !== null && !diff.withSkipped && review.skipped.some(({ path }) => !marks.has(path));
  return (
    <div className="flex h-10 shrink-0 items-center gap-1.5 border-b px-2.5 phone:h-12 phone:px-1">
      <Button variant="quiet" icon={Files} title={list.title} onClick={list.run} className="mr-auto">
        {t("pr.viewed.count", { viewed, total: marks.size })}
        <Kbd keys={list.keys} />
      </Button>
      {(hasSince || diff.since) && (
        <Button
          variant="quiet"
          icon={History}
          busy={diff.since && !diff.isSince && !diff.error}
          aria-pressed={diff.since}
          title={since.title}
          onClick={since.run}
          className="aria-pressed:bg-selected aria-pressed:text-accent"
        >
          {t("pr.since.short")}
        </Button>
      )}
      {!phone && (
        <Segmented
          label={t("pr.split.action")}
          value={split ? "split" : "unified"}
          options={(["unified", "split"] as const).map((value) => ({ value, label: t(`pr.${value}`) }))}
          onChange={(value) => splitView.set(value === "split")}
        />
      )}
      {listing && (
        <FileDialog
          paths={[...new Set(rows.flatMap((row) => (row.kind === "file" ? [row.file.path] : [])))]}
          marks={marks}
          findings={review.findings}
          showSkipped={hasSkipped ? () => diff.setWithSkipped(true) : undefined}
          onViewed={onViewed}
          onPick={(path) => {
            setListing(false);
            enter(fileKey(path), "start");
          }}
          onClose={() => setListing(false)}
        />
      )}
    </div>
  );
}
