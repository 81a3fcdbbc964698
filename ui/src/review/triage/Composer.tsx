/** Where the user writes a comment, a reply or a question. It lies under the diff, which stays free to scroll. */
import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { Kbd } from "../../components/Badge";
import { Button } from "../../components/Button";
import { TextArea } from "../../components/inputs";
import { ErrorNote } from "../../components/states";
import { useDraft } from "../../components/useDraft";
import { hasCode, isDeskError, t } from "../../locales";
import { isComposing, matchesKeys } from "../../state/keyboard";

export interface Writing {
  /** What the draft is kept under. */
  key: string;
  /** Names the field. */
  label: string;
  about: string;
  button: string;
  /** The text that an edit begins from. */
  was?: string;
  /** Lines that a suggested change would replace. */
  code?: string;
  send: (text: string, was: string | undefined) => Promise<unknown>;
}

/** What a refused edit would have overwritten. Saving again, having seen it, replaces that. */
export function textElsewhere(error: unknown): string | undefined {
  return hasCode(error, "finish.edited_elsewhere") && isDeskError(error) ? String(error.params.text) : undefined;
}

function suggestionFor(code: string): string {
  const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return `${fence}suggestion\n${code}\n${fence}\n`;
}

export function Composer({ writing, onClose }: { writing: Writing; onClose: () => void }): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const [draft, setDraft] = useDraft(writing.key);
  const [touched, setTouched] = useState(false);
  const [was, setWas] = useState(writing.was);
  const text = touched || draft ? draft : (writing.was ?? "");
  const change = (next: string): void => {
    setTouched(true);
    setDraft(next);
  };
  const send = useMutation({
    mutationFn: () => writing.send(text, was),
    onError: (error) => setWas(textElsewhere(error) ?? was),
    onSuccess: () => setDraft(""),
  });
  // Unlike the mutation's own callbacks, this one is dropped if another composer has been opened meanwhile.
  const submit = (): void => void (text.trim() && !send.isPending && send.mutate(undefined, { onSuccess: onClose }));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event.nativeEvent)) return;
    if (matchesKeys(event.nativeEvent, "mod+enter")) submit();
    else if (event.key === "Escape") onClose();
    else return;
    event.preventDefault();
  };
  const { code } = writing;
  return (
    <div onKeyDown={onKeyDown} className="flex shrink-0 flex-col gap-2 border-t bg-raised px-3 py-2.5">
      <p className="truncate font-mono text-xs text-muted">{writing.about}</p>
      <TextArea
        ref={field}
        autoFocus
        rows={Math.min(8, Math.max(3, text.split("\n").length))}
        aria-label={writing.label}
        placeholder={writing.label}
        value={text}
        readOnly={send.isPending}
        onFocus={({ target }) => touched || target.setSelectionRange(text.length, text.length)}
        onChange={(event) => change(event.target.value)}
      />
      <ErrorNote error={send.error} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        {code !== undefined && (
          <Button
            variant="quiet"
            className="mr-auto -ml-1"
            onClick={() => {
              change([text.trimEnd(), suggestionFor(code)].filter(Boolean).join("\n\n"));
              field.current?.focus();
            }}
          >
            {t("pr.comment.suggest")}
          </Button>
        )}
        <Kbd keys="mod+enter" />
        <Button onClick={onClose}>{t("common.cancel")}</Button>
        <Button variant="primary" disabled={!text.trim()} busy={send.isPending} onClick={submit}>
          {writing.button}
        </Button>
      </div>
    </div>
  );
}
