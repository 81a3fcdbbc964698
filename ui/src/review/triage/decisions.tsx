/** Recording what the user makes of a finding, and the two decisions that need more than a key. */
import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { call } from "../../backend/ipc";
import type { Decision } from "../../backend/types/review/Decision";
import type { DismissReason } from "../../backend/types/review/DismissReason";
import type { Finding } from "../../backend/types/review/Finding";
import { Kbd } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Input, TextArea } from "../../components/inputs";
import { isTextField } from "../../state/keyboard";
import { ErrorNote } from "../../components/states";
import { toast } from "../../state/toast";
import { useDraft } from "../../components/useDraft";
import { t } from "../../locales";
import { textElsewhere } from "./Composer";

const REASONS: DismissReason[] = ["missing_context", "rule_too_broad", "wrong_file"];

/** Records the decision, and offers to put the finding back as it was. */
export async function decide(
  { id, triage, message, edited }: Finding,
  decision: Decision,
  was?: string,
): Promise<void> {
  await call("review_triage", { id, decision, was });
  toast(t(`pr.did.${decision.action}`), async () => {
    if (decision.action === "edit")
      await call("review_triage", { id, decision: { action: "edit", message: edited ? message : "" } });
    if (triage.state !== "dismissed")
      return call("review_triage", { id, decision: { action: triage.state === "open" ? "reopen" : "accept" } });
    return call("review_triage", {
      id,
      decision: { action: "dismiss", reason: triage.reason ?? "missing_context", note: triage.note },
    });
  });
}

interface DecisionProps {
  finding: Finding;
  onClose: () => void;
}

export function EditDialog({ finding, onClose }: DecisionProps): ReactNode {
  const [draft, setDraft] = useDraft(`review.edit.${finding.fingerprint}`);
  const [touched, setTouched] = useState(false);
  const [was, setWas] = useState(finding.message);
  const text = touched || draft ? draft : was;
  const save = useMutation({
    mutationFn: (message: string) => decide(finding, { action: "edit", message }, was),
    onError: (error) => setWas(textElsewhere(error) ?? was),
    onSuccess() {
      setDraft("");
      onClose();
    },
  });
  return (
    <Dialog
      title={t("pr.edit.action")}
      onClose={onClose}
      footer={
        <>
          {finding.edited && (
            <Button variant="quiet" className="mr-auto" onClick={() => save.mutate("")}>
              {t("pr.edit.restore")}
            </Button>
          )}
          <Button onClick={onClose}>{t("common.cancel")}</Button>
          <Button variant="primary" onClick={() => save.mutate(text)}>
            {t("pr.edit.save")}
          </Button>
        </>
      }
    >
      <TextArea
        data-autofocus
        rows={6}
        aria-label={t("pr.edit.label")}
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={(event) => {
          setTouched(true);
          setDraft(event.target.value);
        }}
        onEnter={() => save.mutate(text)}
      />
      <ErrorNote error={save.error} />
    </Dialog>
  );
}

export function DismissDialog({ finding, onClose }: DecisionProps): ReactNode {
  const [note, setNote] = useState("");
  const dismiss = useMutation({
    mutationFn: (reason: DismissReason) => decide(finding, { action: "dismiss", reason, note }),
    onSuccess: onClose,
  });
  const byNumber = (event: KeyboardEvent): void => {
    const reason = REASONS[Number(event.key) - 1];
    if (reason && !isTextField(event.target as Element)) dismiss.mutate(reason);
  };
  return (
    <div onKeyDown={byNumber} className="contents">
      <Dialog title={t("pr.dismiss.title")} onClose={onClose}>
        <div className="flex flex-col gap-1.5">
          {REASONS.map((reason, index) => (
            <button
              key={reason}
              type="button"
              data-autofocus={index === 0 || undefined}
              onClick={() => dismiss.mutate(reason)}
              className="flex items-center gap-3 rounded-lg border px-3 py-2 text-left hover:bg-raised"
            >
              <span className="min-w-0 flex-1">
                <span className="block font-medium">{t(`pr.reason.${reason}`)}</span>
                <span className="block text-xs text-muted">{t(`pr.reason.${reason}.hint`)}</span>
              </span>
              <Kbd keys={String(index + 1)} />
            </button>
          ))}
        </div>
        <Input
          aria-label={t("pr.dismiss.note")}
          placeholder={t("pr.dismiss.note")}
          value={note}
          onChange={(event) => setNote(event.target.value)}
          onEnter={() => dismiss.mutate("missing_context")}
        />
        <ErrorNote error={dismiss.error} />
      </Dialog>
    </div>
  );
}
