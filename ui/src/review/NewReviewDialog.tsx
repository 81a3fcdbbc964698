/** Reviews a pull request by its address, a checkout or a pasted diff. None needs a token. */
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { chooseFolder } from "../backend/dialogs";
import { call, can } from "../backend/ipc";
import type { ReviewTarget } from "../backend/types/review/ReviewTarget";
import { Button } from "../components/Button";
import { createStore } from "../state/createStore";
import { Dialog } from "../components/Dialog";
import { EncodingSelect } from "../components/EncodingSelect";
import { Input, Segmented, TextArea } from "../components/inputs";
import { matchesKeys } from "../state/keyboard";
import { ErrorNote } from "../components/states";
import { attempt } from "../state/toast";
import { useDraft } from "../components/useDraft";
import { t } from "../locales";
import { navigate } from "../state/route";
import { ModelOffer } from "./ModelOffer";
import { itemOf } from "./verdict";

const KINDS = ["pull", "checkout", "diff"] as const;
/** Not a saved draft: it may hold secrets, which must not reach the database unmasked. */
const pasted = createStore("");

/** How each subject was last read, for reviewing it again. */
export const lastChoices = new Map<string, { base: string | null; encoding: string | null }>();

/** Only a checkout needs the command that may name a path, which a paired device lacks. */
function begin(target: ReviewTarget, encoding: string | null): Promise<number> {
  if (target.kind === "pull") return call("review_start_pull", { pull: target.pull, encoding });
  if (target.kind === "diff") return call("review_start_diff", { text: target.text });
  return call("review_start", { target, encoding });
}

export async function startReview(target: ReviewTarget, encoding: string | null): Promise<void> {
  const review = await call("review_get", { id: await begin(target, encoding) });
  lastChoices.set(review.subject, { base: target.kind === "checkout" ? target.base : null, encoding });
  navigate("review", itemOf(review));
}

export function NewReviewDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [kind, setKind] = useState<ReviewTarget["kind"]>("pull");
  const [pull, setPull] = useDraft("review.pull");
  const [folder, setFolder] = useDraft("review.folder");
  const [base, setBase] = useState("");
  const [encoding, setEncoding] = useState<string | null>(null);
  const text = pasted.useValue();
  const start = useMutation({
    async mutationFn() {
      if (kind === "checkout") return startReview({ kind, folder: folder.trim(), base: base.trim() || null }, encoding);
      await startReview(kind === "pull" ? { kind, pull } : { kind, text, folder: null }, encoding);
      (kind === "pull" ? setPull : pasted.set)("");
    },
  });
  const ready = { pull, checkout: folder, diff: text }[kind].trim() !== "";
  const submit = (): void => void (ready && !start.isPending && start.mutate());
  return (
    <Dialog
      title={t("pr.new")}
      onClose={onClose}
      wide
      footer={
        <>
          <Button onClick={onClose}>{t("common.cancel")}</Button>
          <Button variant="primary" disabled={!ready} busy={start.isPending} onClick={submit}>
            {t("pr.start")}
          </Button>
        </>
      }
    >
      <Segmented
        label={t("pr.new.kind")}
        value={kind}
        options={KINDS.filter((value) => value !== "checkout" || can("review_start")).map((value) => ({
          value,
          label: t(`pr.new.${value}`),
        }))}
        onChange={(next) => {
          setKind(next);
          start.reset();
        }}
        className="self-start"
      />
      {kind === "pull" && (
        <Input
          autoFocus
          data-autofocus
          aria-label={t("pr.new.address")}
          placeholder="https://github.com/owner/repo/pull/123"
          value={pull}
          onChange={(event) => setPull(event.target.value)}
          onEnter={submit}
        />
      )}
      {kind === "checkout" && (
        <div className="flex gap-2">
          <Input
            autoFocus
            aria-label={t("pr.new.folder")}
            placeholder={t("pr.new.folder")}
            value={folder}
            onChange={(event) => setFolder(event.target.value)}
            onEnter={submit}
            className="flex-1"
          />
          <Button onClick={() => void attempt(async () => setFolder((await chooseFolder()) ?? folder))}>
            {t("common.choose")}
          </Button>
          <Input
            aria-label={t("pr.new.base")}
            placeholder={t("pr.new.base")}
            value={base}
            onChange={(event) => setBase(event.target.value)}
            onEnter={submit}
            className="w-44"
          />
        </div>
      )}
      {kind === "diff" && (
        <TextArea
          autoFocus
          rows={10}
          wrap="off"
          aria-label={t("pr.new.paste")}
          placeholder={t("pr.new.paste")}
          value={text}
          onChange={(event) => pasted.set(event.target.value)}
          onKeyDown={(event) => matchesKeys(event.nativeEvent, "mod+enter") && submit()}
          className="font-mono text-xs"
        />
      )}
      <div className="flex flex-wrap items-center gap-2 text-xs text-muted">
        <p className="flex-1 phone:basis-full">{t(`pr.new.${kind}.hint`)}</p>
        {kind !== "diff" && (
          <>
            <span aria-hidden>{t("encoding.label")}</span>
            <EncodingSelect value={encoding} onChange={setEncoding} />
          </>
        )}
      </div>
      <ErrorNote error={start.error} />
      <ModelOffer />
    </Dialog>
  );
}
