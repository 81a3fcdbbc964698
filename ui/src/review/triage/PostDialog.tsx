/** Shows exactly what would go to GitHub, and sends it on the user's word. */
import { useMutation, useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { call } from "../../backend/ipc";
import type { PostPreview } from "../../backend/types/review/PostPreview";
import type { Review } from "../../backend/types/review/Review";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { matchesKeys } from "../../state/keyboard";
import { ErrorNote, Loading, Note } from "../../components/states";
import { toast } from "../../state/toast";
import { hasCode, t } from "../../locales";
import { Markdown } from "../Markdown";

interface PostDialogProps {
  review: Review;
  again?: () => void;
  onClose: () => void;
}

export function PostDialog({ review, again, onClose }: PostDialogProps): ReactNode {
  // It asks GitHub, so it does not follow the "review" topic; posting refuses a preview that is out of date.
  const preview = useQuery({
    queryKey: ["review-preview", review.id],
    queryFn: () => call("review_preview", { id: review.id }),
    gcTime: 0,
  });
  const post = useMutation({
    mutationFn: (token: string) => call("review_post", { id: review.id, token }),
    onError: () => preview.refetch(),
    onSuccess({ created, problem }) {
      // A refused commit status is the gate, so the dialog stays and says why.
      if (problem) return void preview.refetch();
      toast(t(created ? "pr.post.done" : "pr.post.updated"));
      onClose();
    },
  });
  const { data } = preview;
  const error = preview.error ?? post.error ?? post.data?.problem;
  const headMoved = hasCode(error, "review.head_moved");
  const hasContent =
    data && (data.body !== null || data.status !== null || data.labels.length + data.reviewers.length > 0);
  const ready = hasContent && !preview.isError && !post.isPending;
  const send = (): void => void (ready && post.mutate(data.token));
  const sendByKey = (event: KeyboardEvent): void => {
    if (!matchesKeys(event.nativeEvent, "mod+enter")) return;
    event.preventDefault();
    // The same keys open the preview, and holding them must not post it unseen.
    if (!event.repeat) send();
  };
  return (
    <div className="contents" onKeyDown={sendByKey}>
      <Dialog
        title={t("pr.post.title", { pull: review.subject })}
        onClose={onClose}
        wide
        footer={
          <>
            <p className="min-w-0 flex-1 truncate text-xs text-muted">
              {data?.author && t("pr.post.as", { login: data.author })}
            </p>
            <Button data-autofocus onClick={onClose}>
              {t("common.cancel")}
            </Button>
            <Button variant="primary" icon={Send} disabled={!ready} busy={post.isPending} onClick={send}>
              {t("pr.post")}
            </Button>
          </>
        }
      >
        <ErrorNote
          error={error}
          action={
            headMoved ? (
              <Button onClick={again}>{t("pr.again")}</Button>
            ) : (
              preview.isError && <Button onClick={() => void preview.refetch()}>{t("common.retry")}</Button>
            )
          }
        />
        {preview.isPending && <Loading />}
        {data && !preview.isError && <Contents preview={data} />}
      </Dialog>
    </div>
  );
}

function Contents({ preview }: { preview: PostPreview }): ReactNode {
  const { body, comments, status, labels, reviewers } = preview;
  const notes = [
    body === null && t("pr.post.nothing_new"),
    body !== null && preview.already_posted > 0 && t("pr.post.already", { count: preview.already_posted }),
    preview.clears_request && t("pr.post.clears_request"),
    status && t(`pr.post.status.${status}`),
    labels.length > 0 && t("pr.post.labels", { labels: labels.join(", ") }),
    reviewers.length > 0 && t("pr.post.reviewers", { reviewers: reviewers.join(", ") }),
  ].filter((note) => typeof note === "string");
  return (
    <>
      {notes.length > 0 && (
        <Note>
          {notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Note>
      )}
      {body !== null && <Comment heading={t("pr.post.summary")} body={body} />}
      {comments.map(({ finding, path, line, end_line: end, body }) => (
        <Comment key={finding} heading={`${path}:${line}${end > line ? `–${end}` : ""}`} body={body} />
      ))}
    </>
  );
}

function Comment({ heading, body }: { heading: string; body: string }): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border">
      <p className="truncate border-b bg-raised px-3 py-1.5 text-xs text-muted">{heading}</p>
      {/* GitHub sets the closing note small; here HTML would show as text. */}
      <Markdown text={body.replace(/^<sub>(.*)<\/sub>$/gm, "$1")} className="px-3 py-2.5 text-sm!" />
    </div>
  );
}
