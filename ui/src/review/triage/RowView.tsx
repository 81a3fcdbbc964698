/** Draws any row of a review but its summary. */
import { ListFilter } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../../locales";
import type { colour as Colour } from "../diff/highlight";
import { FileHeading, GapRow } from "../diff/headings";
import type { Row } from "../diff/layout";
import { LineRow } from "../diff/LineRow";
import type { ShownDiff } from "../diff/useDiff";
import type { Marks } from "../diff/useMarks";
import { AnswerCard, CommentCard, FilteredCard, ThreadCard } from "./talk";
import { FindingCard } from "./FindingCard";
import { type Desk, verbsOf } from "./verbs";

interface RowViewProps {
  row: Exclude<Row, { kind: "summary" }>;
  index: number;
  desk: Desk;
  diff: ShownDiff;
  marks: Marks;
  colour: typeof Colour | undefined;
}

export function RowView({ row, index, desk, diff, marks, colour }: RowViewProps): ReactNode {
  const { review, cursor } = desk;
  const selected = index === cursor.index;
  const frame = { selected, verbs: verbsOf(row, desk), onSelect: () => cursor.go(row.key) };
  switch (row.kind) {
    case "file": {
      const { path } = row.file;
      return (
        <FileHeading
          file={row.file}
          mark={marks.byPath.get(path)}
          untouched={review.findings.some((finding) => finding.path === path && review.untouched.includes(finding.id))}
          folded={row.folded}
          current={selected}
          onFold={() => marks.toggleFold(path)}
          onViewed={(viewed) => marks.setViewed(path, viewed)}
        />
      );
    }
    case "gap": {
      const { expand } = diff;
      return (
        <GapRow
          gap={row.gap}
          heading={row.heading}
          current={selected}
          onExpand={expand && ((gap) => expand(row.path, gap))}
        />
      );
    }
    case "line":
      return (
        <LineRow
          row={row}
          selected={cursor.sideAt(index)}
          colour={colour}
          onPick={(side, extend) => cursor.pickLine(index, side, extend)}
        />
      );
    case "finding":
      return (
        <FindingCard
          {...frame}
          finding={row.finding}
          review={review}
          apart={row.apart}
          applied={desk.applied.includes(row.finding.id)}
        />
      );
    case "thread": {
      const hasFinding = [...review.findings, ...review.dismissed].some(
        ({ fingerprint, posted }) => posted && fingerprint === row.thread.finding,
      );
      return <ThreadCard {...frame} thread={row.thread} apart={row.apart} hasFinding={hasFinding} />;
    }
    case "comment":
      return <CommentCard {...frame} comment={row.comment} apart={row.apart} pending={review.pull !== null} />;
    case "answer":
      return <AnswerCard {...frame} answer={row.answer} />;
    case "filtered":
      return <FilteredCard {...frame} finding={row.finding} />;
    case "filtered-heading":
      return (
        <p className="flex h-9 items-center gap-2 border-y bg-raised px-3 text-xs">
          <ListFilter className="text-muted" />
          <span className="shrink-0 font-medium">{t("pr.filtered", { count: row.count })}</span>
          <span className="truncate text-muted">{t("pr.filtered.hint")}</span>
        </p>
      );
  }
}
