/** A review's diff with all that stands between its lines, worked through by keyboard and then posted. */
import { useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, ClipboardCopy, ListFilter, MessageSquare, Send, Square } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { call } from "../../backend/ipc";
import type { InboxPull } from "../../backend/types/review/InboxPull";
import type { ReviewDetail } from "../../backend/types/review/ReviewDetail";
import { Button } from "../../components/Button";
import { ErrorNote, Note } from "../../components/states";
import { errorText, t } from "../../locales";
import { type Action, useActions } from "../../state/actions";
import { usePhone } from "../../state/phone";
import { About } from "../conversation/About";
import { useConversation } from "../conversation/useConversation";
import { cardsOf, findingKey } from "../diff/cards";
import { DiffView } from "../diff/DiffView";
import { layOut, type Row } from "../diff/layout";
import { useColour } from "../diff/LineRow";
import { splitView, Toolbar } from "../diff/Toolbar";
import { useCursor } from "../diff/useCursor";
import { useDiff } from "../diff/useDiff";
import { useMarks } from "../diff/useMarks";
import { Summary } from "../Summary";
import { Composer, type Writing } from "./Composer";
import { DismissDialog, EditDialog } from "./decisions";
import { Footer, SelectionBar } from "./Footer";
import { PostDialog } from "./PostDialog";
import { RowView } from "./RowView";
import { copyPrompt, type Desk, lineVerbs, verbsOf } from "./verbs";

interface TriageProps {
  review: ReviewDetail;
  pull: InboxPull | null;
  again?: () => void;
}

const isFinding = ({ kind }: Row): boolean => kind === "finding";
const isTalk = ({ kind }: Row): boolean => kind === "thread" || kind === "comment" || kind === "answer";
const isFiltered = ({ kind }: Row): boolean => kind === "filtered";

export function Triage({ review, pull, again }: TriageProps): ReactNode {
  const { id, findings, dismissed, head, filtered, reading_order: order } = review;
  const running = review.outcome === "running";
  const [diff, conversation, colour] = [useDiff(review), useConversation(pull), useColour()];
  const sheet = useQuery({ queryKey: ["review", id, "worksheet"], queryFn: () => call("review_worksheet", { id }) });
  const marks = useMarks(id, sheet.data?.files);
  const [wantsSplit, phone] = [splitView.useValue(), usePhone()];
  const { files, isSince, lengthOf } = diff;
  const [waiting, split, { folded }] = [running || diff.isLoading, wantsSplit && !phone, marks];
  const rows = useMemo(() => {
    if (waiting) return layOut({ diff: [], cards: [] });
    const cards = cardsOf({ findings, dismissed, head }, conversation.data, sheet.data, isSince);
    return layOut({ diff: files, cards, order, folded, split, lengthOf, filtered });
  }, [
    waiting,
    findings,
    dismissed,
    head,
    conversation.data,
    sheet.data,
    isSince,
    files,
    order,
    folded,
    split,
    lengthOf,
    filtered,
  ]);
  const cursor = useCursor(rows, `review.${id}.cursor`);
  const [dialog, setDialog] = useState<"edit" | "dismiss" | "post" | null>(null);
  const [writing, setWriting] = useState<Writing | null>(null);
  const desk: Desk = { review, rows, cursor, applied: sheet.data?.applied ?? [], write: setWriting, open: setDialog };

  const { row, selection } = cursor;
  // Among the changes since a review, a removed line has no place in the pull request's own diff.
  const onLines = selection && !(isSince && selection.place.side === "old") ? lineVerbs(selection, desk) : [];
  const comments = sheet.data?.comments.length ?? 0;
  const post = {
    id: "review.post",
    title: t("pr.preview"),
    icon: Send,
    keys: "mod+enter",
    run: () => setDialog("post"),
  };
  const prompt = {
    id: "review.prompt",
    title: t("pr.prompt.all"),
    icon: ClipboardCopy,
    keys: "shift+y",
    run: () => copyPrompt(id, null),
  };
  const endings = [
    ...(review.pull && head !== null && !running ? [post] : []),
    ...(findings.length + comments > 0 ? [prompt] : []),
  ];
  const stepper = (
    key: Parameters<typeof t>[0],
    icon: Action["icon"],
    keys: string,
    by: 1 | -1,
    fits: typeof isFinding,
  ): Action[] => (rows.some(fits) ? [{ id: key, title: t(key), icon, keys, run: () => cursor.step(by, fits) }] : []);
  useActions([
    ...(row ? verbsOf(row, desk) : []),
    ...onLines,
    ...stepper("pr.next", ArrowDown, "n", 1, isFinding),
    ...stepper("pr.previous", ArrowUp, "p", -1, isFinding),
    ...stepper("pr.thread.next", MessageSquare, "t", 1, isTalk),
    ...stepper("pr.thread.previous", MessageSquare, "shift+t", -1, isTalk),
    ...stepper("pr.filtered.next", ListFilter, "shift+f", 1, isFiltered),
    // With no finding selected, the first key only shows which one the next will judge.
    ...["a", "e", "d"].map((keys) => ({
      id: `review.${keys}`,
      title: "",
      keys,
      hidden: true,
      run: () => cursor.step(1, isFinding),
    })),
    ...endings,
    ...(running
      ? [{ id: "review.stop", title: t("pr.stop"), icon: Square, run: () => call("review_stop", { id }) }]
      : []),
  ]);

  const close = (): void => setDialog(null);
  const show = (finding: number): void => cursor.go(findingKey(finding), "center");
  const selected = row?.kind === "finding" ? row.finding : undefined;
  const reviewed = conversation.data?.last_reviewed ?? null;
  const summary = (
    <Summary review={review} pull={pull} again={again} onPick={show} onFiltered={() => cursor.step(1, isFiltered)}>
      {pull && <About query={conversation} />}
      <ErrorNote error={sheet.error} />
    </Summary>
  );
  return (
    <>
      {!running && (rows.length > 1 || review.skipped.length > 0 || diff.since) && (
        <Toolbar
          review={review}
          rows={rows}
          diff={diff}
          cursor={cursor}
          marks={marks.byPath}
          hasSince={reviewed !== null && reviewed !== head}
          onViewed={marks.setViewed}
        />
      )}
      {(diff.error !== null || isSince) && (
        <div className="flex max-h-40 shrink-0 flex-col gap-2 overflow-y-auto border-b px-4 py-2">
          <ErrorNote error={diff.error} />
          {isSince && (
            <Note
              tone={diff.warnings.length > 0 ? "warning" : "info"}
              action={<Button onClick={() => diff.setSince(false)}>{t("pr.since.all")}</Button>}
            >
              {[
                t("pr.since.note", { count: files.length, commit: reviewed?.slice(0, 7) ?? "" }),
                ...diff.warnings.map(errorText),
              ].join(" ")}
            </Note>
          )}
        </div>
      )}
      <DiffView ref={cursor.view} keptAs={`review.${id}.diff`} rows={rows} onKeyDown={cursor.onKeyDown}>
        {(one, index) =>
          one.kind === "summary" ? (
            summary
          ) : (
            <RowView row={one} index={index} desk={desk} diff={diff} marks={marks} colour={colour} />
          )
        }
      </DiffView>
      {writing ? (
        <Composer
          key={writing.key}
          writing={writing}
          onClose={() => {
            setWriting(null);
            cursor.view.current?.focus();
          }}
        />
      ) : selection ? (
        <SelectionBar selection={selection} verbs={onLines} onClear={() => cursor.go(null)} />
      ) : (
        <Footer review={review} comments={comments} end={endings[0]} />
      )}
      {dialog === "edit" && selected && <EditDialog finding={selected} onClose={close} />}
      {dialog === "dismiss" && selected && <DismissDialog finding={selected} onClose={close} />}
      {dialog === "post" && <PostDialog review={review} again={again} onShow={show} onClose={close} />}
    </>
  );
}
