/** A review's diff and findings, judged by keyboard and then posted. */
import { useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp, Check, Pencil, Send, Square, X } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { call } from "../../backend/ipc";
import type { Finding } from "../../backend/types/review/Finding";
import type { InboxPull } from "../../backend/types/review/InboxPull";
import type { Review } from "../../backend/types/review/Review";
import { Kbd } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ErrorNote } from "../../components/states";
import { t } from "../../locales";
import { type Action, useActions } from "../../state/actions";
import { type DiffHandle, DiffView } from "../diff/DiffView";
import { layOut } from "../diff/layout";
import { Summary } from "../Summary";
import { useKept } from "../../state/kept";
import { decide, DismissDialog, EditDialog } from "./decisions";
import { FindingCard, type Verb } from "./FindingCard";
import { PostDialog } from "./PostDialog";

const POSTABLE: Review["outcome"][] = ["lgtm", "rules_passed", "findings", "partial"];
const NONE_FOLDED: string[] = [];

interface TriageProps {
  review: Review;
  pull: InboxPull | null;
  again?: () => void;
}

export function Triage({ review, pull, again }: TriageProps): ReactNode {
  const running = review.outcome === "running";
  // A finished review's diff never changes, so it is kept apart from the "review" topic.
  const diff = useQuery({
    queryKey: ["review-diff", review.id],
    queryFn: () => call("review_diff", { id: review.id }),
    enabled: !running,
    staleTime: Infinity,
  });
  const [foldedPaths, setFolded] = useKept(`review.${review.id}.folded`, NONE_FOLDED);
  const folded = useMemo(() => new Set(foldedPaths), [foldedPaths]);
  const [selectedId, setSelectedId] = useKept<number | null>(`review.${review.id}.finding`, null);
  const [dialog, setDialog] = useState<"edit" | "dismiss" | "post" | null>(null);
  const view = useRef<DiffHandle>(null);
  const waiting = diff.isLoading;
  const rows = useMemo(
    () => layOut(diff.data ?? [], waiting ? [] : [...review.findings, ...review.dismissed], folded),
    [diff.data, waiting, review.findings, review.dismissed, folded],
  );
  const findings = useMemo(() => rows.flatMap((row) => (row.kind === "finding" ? [row.finding] : [])), [rows]);
  const selected = findings.find(({ id }) => id === selectedId);

  const pick = (finding: Finding | undefined): void => {
    if (!finding) return;
    setSelectedId(finding.id);
    view.current?.show(finding);
  };
  const step = (by: 1 | -1): void =>
    pick(selected ? findings.at((findings.indexOf(selected) + by) % findings.length) : findings.at(Math.min(by, 0)));
  const act = async (verb: Verb, finding: Finding | undefined): Promise<void> => {
    // The first key only shows which finding the next will judge.
    if (!finding) return step(1);
    setSelectedId(finding.id);
    if (verb === "edit" || verb === "dismiss") return setDialog(verb);
    await decide(finding, { action: verb });
    const isOpen = ({ triage }: Finding): boolean => triage.state === "open";
    if (verb === "accept") pick(findings.slice(findings.indexOf(finding) + 1).find(isOpen));
  };

  const postable = review.pull !== null && POSTABLE.includes(review.outcome);
  const post = {
    id: "review.post",
    title: t("pr.preview"),
    icon: Send,
    keys: "mod+enter",
    run: () => setDialog("post"),
  };
  const judging: Action[] = [
    { id: "review.next", title: t("pr.next"), icon: ArrowDown, keys: "n", run: () => step(1) },
    { id: "review.previous", title: t("pr.previous"), icon: ArrowUp, keys: "p", run: () => step(-1) },
    { id: "review.accept", title: t("pr.accept.action"), icon: Check, keys: "a", run: () => act("accept", selected) },
    { id: "review.edit", title: t("pr.edit.action"), icon: Pencil, keys: "e", run: () => act("edit", selected) },
    { id: "review.dismiss", title: t("pr.dismiss.action"), icon: X, keys: "d", run: () => act("dismiss", selected) },
  ];
  const stop = {
    id: "review.stop",
    title: t("pr.stop"),
    icon: Square,
    run: () => call("review_stop", { id: review.id }),
  };
  useActions([...(findings.length > 0 ? judging : []), ...(postable ? [post] : []), ...(running ? [stop] : [])]);

  const close = (): void => setDialog(null);
  const decided = findings.filter(({ triage }) => triage.state !== "open").length;
  return (
    <>
      <DiffView
        ref={view}
        keptAs={`review.${review.id}.diff`}
        rows={rows}
        summary={
          <>
            <Summary review={review} pull={pull} again={again} onPick={pick} />
            <ErrorNote error={diff.error} />
          </>
        }
        card={(finding, apart) => (
          <FindingCard
            finding={finding}
            review={review}
            apart={apart}
            selected={finding === selected}
            onSelect={() => setSelectedId(finding.id)}
            onAct={(verb) => act(verb, finding)}
          />
        )}
        onFold={(path) =>
          setFolded(folded.has(path) ? foldedPaths.filter((one) => one !== path) : [...foldedPaths, path])
        }
      />
      {(findings.length > 0 || postable) && (
        <div className="flex h-11 shrink-0 items-center gap-3 border-t pr-2.5 pl-4 text-xs text-muted">
          {findings.length > 0 && (
            <>
              <span role="status" className="truncate">
                {t("pr.decided", { decided, total: findings.length })}
              </span>
              <span className="flex shrink-0 items-center gap-1">
                <Kbd keys="n" />
                <Kbd keys="p" />
                {t("pr.step")}
              </span>
            </>
          )}
          {postable && (
            <Button
              variant={review.posted_at ? "plain" : "primary"}
              icon={Send}
              className="ml-auto text-sm"
              onClick={post.run}
            >
              {post.title}
            </Button>
          )}
        </div>
      )}
      {dialog === "edit" && selected && <EditDialog finding={selected} onClose={close} />}
      {dialog === "dismiss" && selected && <DismissDialog finding={selected} onClose={close} />}
      {dialog === "post" && <PostDialog review={review} again={again} onClose={close} />}
    </>
  );
}
