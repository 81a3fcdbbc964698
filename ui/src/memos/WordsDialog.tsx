/** Asks for a few words, such as a new time or a tag, and stays open if they are refused. */
import { type ReactNode, useState } from "react";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Input } from "../components/inputs";
import { ErrorNote } from "../components/states";
import { t } from "../locales";

interface WordsDialogProps {
  title: string;
  hint: string;
  /** Each is sent as it is with one tap. */
  presets: string[];
  onSubmit: (words: string) => Promise<unknown>;
  onClose: () => void;
}

export function WordsDialog({ title, hint, presets, onSubmit, onClose }: WordsDialogProps): ReactNode {
  const [words, setWords] = useState("");
  const [error, setError] = useState<unknown>(null);
  const [sending, setSending] = useState(false);
  const submit = (chosen: string): void => {
    if (!chosen.trim() || sending) return;
    setSending(true);
    onSubmit(chosen).then(onClose, (refusal: unknown) => {
      setError(refusal);
      setSending(false);
    });
  };
  const footer = (
    <>
      <Button onClick={onClose}>{t("common.cancel")}</Button>
      <Button variant="primary" disabled={!words.trim()} onClick={() => submit(words)}>
        {t("common.save")}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} footer={footer}>
      <Input
        data-autofocus
        aria-label={title}
        value={words}
        onChange={({ target }) => setWords(target.value)}
        onEnter={() => submit(words)}
      />
      <p className="text-xs text-muted">{hint}</p>
      {presets.length > 0 && (
        <div className="flex flex-wrap gap-1.5">
          {presets.map((preset) => (
            <Button key={preset} onClick={() => submit(preset)}>
              {preset}
            </Button>
          ))}
        </div>
      )}
      <ErrorNote error={error} />
    </Dialog>
  );
}

export function timePresets(): string[] {
  return [t("memo.preset.hour"), t("memo.preset.day"), t("remind.preset.weekend"), t("remind.preset.next_week")];
}
