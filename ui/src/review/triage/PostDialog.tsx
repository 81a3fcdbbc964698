/** Shows exactly what would go to GitHub, takes the user's verdict, and sends it all on their word. */
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { call } from "../../backend/ipc";
import type { FindingsPosted } from "../../backend/types/review/FindingsPosted";
import type { ReviewDetail } from "../../backend/types/review/ReviewDetail";
import type { ReviewVerdict } from "../../backend/types/review/ReviewVerdict";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Segmented, Select, TextArea } from "../../components/inputs";
import { ErrorNote, Loading } from "../../components/states";
import { useDraft } from "../../components/useDraft";
import { errorText, hasCode, t } from "../../locales";
import { isTextField, matchesKeys } from "../../state/keyboard";
import { toast } from "../../state/toast";
import { rereadConversation } from "../conversation/useConversation";
import { Outgoing, Undecided } from "./Outgoing";

const VERDICTS: ReviewVerdict[] = ["comment", "approve", "request_changes"];
const CHOICES: FindingsPosted[] = ["all", "accepted", "none"];
const WITH_RESULT: ReviewDetail["outcome"][] = ["lgtm", "rules_passed", "findings", "partial"];

interface PostDialogProps {
  review: ReviewDetail;
  again?: () => void;
  /** Goes to a finding. */
  onShow: (finding: number) => void;
  onClose: () => void;
}

export function PostDialog({ review, again, onShow, onClose }: PostDialogProps): ReactNode {
  const { id } = review;
  const hasResult = WITH_RESULT.includes(review.outcome);
  const [verdict, setVerdict] = useState<ReviewVerdict>("comment");
  const [findings, setFindings] = useState<FindingsPosted>(hasResult ? "all" : "none");
  const [message, setMessage] = useDraft(`review.message.${review.subject}`);
  // It asks GitHub, so it does not follow the "review" topic; posting refuses a preview that is out of date.
  const preview = useQuery({
    queryKey: ["review-preview", id, findings],
    queryFn: () => call("review_preview", { id, findings }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const post = useMutation({
    mutationFn: (token: string) => call("review_post", { id, token, submission: { verdict, message, findings } }),
    onError: () => preview.refetch(),
    onSuccess({ created, problem }) {
      setMessage("");
      setVerdict("comment");
      void rereadConversation();
      // A refused commit status is the gate, so the dialog stays and says why.
      if (problem) return void preview.refetch();
      toast(t(created ? `pr.post.done.${verdict}` : "pr.post.updated"));
      onClose();
    },
  });
  const { data } = preview;
  const error = preview.error ?? post.error ?? post.data?.problem;
  const hasOwnWords = verdict !== "comment" || message.trim() !== "" || Boolean(data?.own_comments.length);
  const hasContent =
    data &&
    (hasOwnWords || data.body !== null || data.status !== null || data.labels.length + data.reviewers.length > 0);
  const ready = hasContent && !preview.isError && !preview.isPlaceholderData && !post.isPending;
  const send = (): void => void (ready && post.mutate(data.token));
  const onKeyDown = (event: KeyboardEvent): void => {
    const numbered = VERDICTS[Number(event.key) - 1];
    if (numbered && data && !data.cannot_judge && !isTextField(event.target as Element)) setVerdict(numbered);
    if (!matchesKeys(event.nativeEvent, "mod+enter")) return;
    event.preventDefault();
    // The same keys open the preview, and holding them must not post it unseen.
    if (!event.repeat) send();
  };
  const poster = (): string | false => {
    if (!data) return false;
    const isApart = hasOwnWords && data.body !== null && data.author !== data.user;
    if (isApart) return t("pr.post.as_two", { login: data.user ?? "" });
    const login = hasOwnWords ? data.user : data.author;
    return login !== null && t("pr.post.as", { login });
  };
  return (
    <div className="contents" onKeyDown={onKeyDown}>
      <Dialog
        title={t("pr.post.title", { pull: review.subject })}
        onClose={onClose}
        wide
        footer={
          <>
            <p className="min-w-0 flex-1 truncate text-xs text-muted phone:basis-full">{poster()}</p>
            <Button data-autofocus onClick={onClose}>
              {t("common.cancel")}
            </Button>
            <Button variant="primary" icon={Send} disabled={!ready} busy={post.isPending} onClick={send}>
              {t(`pr.post.send.${verdict}`)}
            </Button>
          </>
        }
      >
        <ErrorNote
          error={error}
          action={
            hasCode(error, "review.head_moved") ? (
              <Button onClick={again}>{t("pr.again")}</Button>
            ) : (
              preview.isError && <Button onClick={() => void preview.refetch()}>{t("common.retry")}</Button>
            )
          }
        />
        {preview.isPending && <Loading />}
        {data && !preview.isError && (
          <>
            <div className="flex flex-wrap items-center justify-between gap-2">
              {data.cannot_judge ? (
                <p className="min-w-48 flex-1 text-xs text-muted">{errorText(data.cannot_judge)}</p>
              ) : (
                <Segmented
                  label={t("pr.verdict")}
                  value={verdict}
                  options={VERDICTS.map((value) => ({ value, label: t(`finish.verdict.${value}`) }))}
                  onChange={setVerdict}
                  className="phone:w-full phone:*:flex-auto phone:*:px-1"
                />
              )}
              {hasResult && (
                <Select
                  label={t("pr.post.findings")}
                  value={findings}
                  options={CHOICES.map((value) => ({ value, label: t(`pr.post.findings.${value}`) }))}
                  onChange={setFindings}
                  className="phone:w-full"
                />
              )}
            </div>
            {data.user !== null && (
              <TextArea
                rows={3}
                aria-label={t("pr.post.message")}
                placeholder={t("pr.post.message")}
                value={message}
                onChange={(event) => setMessage(event.target.value)}
              />
            )}
            <Undecided
              findings={data.undecided}
              included={findings === "all"}
              onShow={(finding) => {
                onClose();
                onShow(finding);
              }}
            />
            <Outgoing preview={data} hasOwnWords={hasOwnWords} withFindings={findings !== "none"} />
          </>
        )}
      </Dialog>
    </div>
  );
}
