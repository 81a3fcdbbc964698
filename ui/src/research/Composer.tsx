import { useMutation } from "@tanstack/react-query";
import { ArrowUp } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { Button } from "../components/Button";
import { TextArea } from "../components/inputs";
import { ErrorNote } from "../components/states";
import { useDraft } from "../components/useDraft";
import { t } from "../locales";

const MOST_ROWS = 5;

interface ComposerProps<T> {
  field?: Ref<HTMLTextAreaElement>;
  autoFocus?: boolean;
  draftKey: string;
  label: string;
  placeholder: string;
  send: (text: string) => Promise<T>;
  onSent?: (result: T) => unknown;
}

/** A line at the foot of a pane. Its text is kept, across restarts too, until it has been accepted. */
export function Composer<T>({
  field,
  autoFocus,
  draftKey,
  label,
  placeholder,
  send,
  onSent,
}: ComposerProps<T>): ReactNode {
  const [text, setText] = useDraft(draftKey);
  const sending = useMutation({
    mutationFn: () => send(text.trim()),
    onSuccess(result) {
      setText("");
      return onSent?.(result);
    },
  });
  const submit = (): void => {
    if (text.trim() && !sending.isPending) sending.mutate();
  };
  return (
    <div className="flex shrink-0 flex-col gap-2 border-t p-2.5">
      <ErrorNote error={sending.error} />
      <div className="flex items-end gap-2">
        <TextArea
          ref={field}
          autoFocus={autoFocus}
          rows={Math.min(MOST_ROWS, text.split("\n").length + (text.length > 40 ? 1 : 0))}
          aria-label={label}
          placeholder={placeholder}
          readOnly={sending.isPending}
          className="flex-1 placeholder:truncate phone:min-h-11 phone:py-2.5"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
          onEnter={submit}
        />
        <Button
          variant="primary"
          icon={ArrowUp}
          aria-label={t("report.send")}
          className="h-8.5"
          busy={sending.isPending}
          disabled={!text.trim()}
          onClick={submit}
        />
      </div>
    </div>
  );
}
