/** One pull request or local change, with its latest review if it has one. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { Ellipsis, ExternalLink, PanelLeftClose, PanelLeftOpen, Play, RotateCw, Settings2, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call, can } from "../backend/ipc";
import type { InboxPull } from "../backend/types/review/InboxPull";
import type { ReviewDetail } from "../backend/types/review/ReviewDetail";
import type { ReviewTarget } from "../backend/types/review/ReviewTarget";
import { Button, IconButton } from "../components/Button";
import { keptStore } from "../state/kept";
import { Dialog } from "../components/Dialog";
import { Menu } from "../components/Menu";
import { PaneHeader } from "../components/panes";
import { RemindMe } from "../capture/RemindMe";
import { ErrorNote, Loaded, Note } from "../components/states";
import { attempt } from "../state/toast";
import { t } from "../locales";
import { type Action, useActions } from "../state/actions";
import { navigate } from "../state/route";
import { About } from "./conversation/About";
import { useConversation } from "./conversation/useConversation";
import { lastChoices, startReview } from "./NewReviewDialog";
import { RepositoryDialog } from "./repositories/RepositoryDialog";
import { Facts } from "./Summary";
import { Triage } from "./triage/Triage";

/** Gives the diff the list's width too. */
export const listHidden = keptStore("review.list_hidden", false);

interface Shown {
  pull: InboxPull | null;
  review: ReviewDetail | null;
}

async function load(item: string): Promise<Shown> {
  const id = /^\d+$/.test(item) ? Number(item) : (await call("review_latest", { subject: item }))?.id;
  const review = id === undefined ? null : await call("review_get", { id });
  return { review, pull: await call("review_pull", { subject: review?.subject ?? item }) };
}

export function ReviewPane({ item }: { item: string }): ReactNode {
  const query = useQuery({ queryKey: ["review", "shown", item], queryFn: () => load(item) });
  return <Loaded query={query}>{(shown) => <Opened item={item} {...shown} />}</Loaded>;
}

/** What would review the same thing again; a pasted diff is not kept, and only the app reads a checkout. */
function targetOf(item: string, review: ReviewDetail | null): ReviewTarget | null {
  if (!review || review.kind === "pull") return { kind: "pull", pull: review?.subject ?? item };
  return review.kind === "checkout" && can("review_start")
    ? { kind: "checkout", folder: review.subject, base: lastChoices.get(review.subject)?.base ?? null }
    : null;
}

function Opened({ item, pull, review }: Shown & { item: string }): ReactNode {
  const [dialog, setDialog] = useState<"repository" | "delete" | null>(null);
  const hidden = listHidden.useValue();
  const target = review?.outcome === "running" ? null : targetOf(item, review);
  const repo = pull?.repo ?? review?.pull?.repo;
  const title = pull?.title ?? review?.title ?? item;
  const url = pull?.url;

  const run = target && {
    id: "review.run",
    title: t(review ? "pr.again" : "pr.start"),
    icon: review ? RotateCw : Play,
    keys: "r",
    run: () => attempt(() => startReview(target, lastChoices.get(review?.subject ?? item)?.encoding ?? null)),
  };
  const widen = {
    id: "review.widen",
    title: t(hidden ? "pr.show_list" : "pr.hide_list"),
    icon: hidden ? PanelLeftOpen : PanelLeftClose,
    keys: "w",
    run: () => listHidden.set(!hidden),
  };
  const more: Action[] = [];
  if (run) more.push(run);
  if (url)
    more.push({
      id: "review.github",
      title: t("pr.on_github"),
      icon: ExternalLink,
      keys: "o",
      run: () => call("app_open_link", { url }),
    });
  if (repo)
    more.push({
      id: "review.repository",
      title: t("pr.repo.settings"),
      icon: Settings2,
      run: () => setDialog("repository"),
    });
  if (review && review.outcome !== "running") {
    more.push({ id: "review.delete", title: t("pr.delete"), icon: Trash2, run: () => setDialog("delete") });
  }
  useActions([widen, ...more]);

  return (
    <>
      <PaneHeader
        title={
          <span title={title} className="select-text">
            {title}
          </span>
        }
      >
        {pull && <RemindMe link={{ to: "pull", repo: pull.repo, number: pull.number }} title={title} />}
        <IconButton
          icon={widen.icon}
          label={widen.title}
          keys={widen.keys}
          onClick={widen.run}
          className="phone:hidden"
        />
        {more.length > 0 && <Menu trigger={<IconButton icon={Ellipsis} label={t("common.more")} />} actions={more} />}
      </PaneHeader>
      {review ? (
        <Triage key={review.id} review={review} pull={pull} again={run?.run} />
      ) : (
        <Unreviewed pull={pull} onStart={run?.run} />
      )}
      {dialog === "repository" && repo && <RepositoryDialog repo={repo} onClose={() => setDialog(null)} />}
      {dialog === "delete" && review && <DeleteDialog review={review} onClose={() => setDialog(null)} />}
    </>
  );
}

function Unreviewed({ pull, onStart }: { pull: InboxPull | null; onStart?: () => void }): ReactNode {
  const conversation = useConversation(pull);
  return (
    <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
      <div className="flex flex-col gap-2.5 px-4 py-3">
        {pull && <Facts pull={pull} />}
        <Note
          action={
            <Button variant="primary" icon={Play} onClick={onStart}>
              {t("pr.start")}
            </Button>
          }
        >
          <p className="font-medium">{t("pr.unreviewed.title")}</p>
          <p className="text-muted">{t("pr.unreviewed.hint")}</p>
        </Note>
        {pull && <About query={conversation} />}
      </div>
    </div>
  );
}

function DeleteDialog({ review, onClose }: { review: ReviewDetail; onClose: () => void }): ReactNode {
  const remove = useMutation({
    mutationFn: () => call("review_delete", { id: review.id }),
    onSuccess: () => navigate("review"),
  });
  return (
    <Dialog
      title={t("pr.delete")}
      onClose={onClose}
      footer={
        <>
          <Button data-autofocus onClick={onClose}>
            {t("common.cancel")}
          </Button>
          <Button variant="danger" onClick={() => remove.mutate()}>
            {t("common.delete")}
          </Button>
        </>
      }
    >
      <p>{t("pr.delete.hint")}</p>
      <ErrorNote error={remove.error} />
    </Dialog>
  );
}
