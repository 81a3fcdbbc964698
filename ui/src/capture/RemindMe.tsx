/** A button that makes a memo with a time, which links back to a report or a pull request. */
import { BellPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "../backend/ipc";
import type { Link } from "../backend/types/Link";
import { formatFiring, ReadingBadges } from "./ReadingBadges";
import { useReading } from "./useReading";
import { t } from "../locales";
import { useActions } from "../state/actions";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Input } from "../components/inputs";
import { ErrorNote } from "../components/states";
import { toast } from "../state/toast";

const PRESETS = ["hour", "tomorrow", "weekend", "next_week"] as const;

interface RemindMeProps {
  link: Link;
  title: string;
}

export function RemindMe(props: RemindMeProps): ReactNode {
  const [open, setOpen] = useState(false);
  useActions([{ id: "remind-me", title: t("remind.title"), icon: BellPlus, run: () => setOpen(true) }]);
  return (
    <>
      <IconButton icon={BellPlus} label={t("remind.title")} onClick={() => setOpen(true)} />
      {open && <RemindDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function RemindDialog({ link, title, onClose }: RemindMeProps & { onClose: () => void }): ReactNode {
  const [content, setContent] = useState(t(`remind.text.${link.to}`, { title }));
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<unknown>(null);
  const [saving, setSaving] = useState(false);
  const words = typed.trim() || t("remind.preset.tomorrow");
  const reading = useReading(words);

  const save = async (): Promise<void> => {
    if (saving) return;
    setSaving(true);
    try {
      const memo = await call("capture_save", { memo: { content, link, timing: { kind: "words", value: words } } });
      const time = memo.reminder ? formatFiring(memo.reminder.remind_at) : "";
      toast(t("remind.saved", { time }), () => call("memo_change", { id: memo.id, change: { kind: "trash" } }));
      onClose();
    } catch (refusal) {
      setError(refusal);
      setSaving(false);
    }
  };
  const footer = (
    <>
      <Button onClick={onClose}>{t("common.cancel")}</Button>
      <Button variant="primary" onClick={save}>
        {t("common.save")}
      </Button>
    </>
  );
  return (
    <Dialog title={t("remind.title")} onClose={onClose} footer={footer}>
      <label className="flex flex-col gap-1">
        {t("remind.when")}
        <Input
          data-autofocus
          placeholder={t("remind.preset.tomorrow")}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onEnter={save}
        />
      </label>
      <div className="flex flex-wrap gap-1.5">
        {PRESETS.map((preset) => (
          <Button key={preset} onClick={() => setTyped(t(`remind.preset.${preset}`))}>
            {t(`remind.preset.${preset}`)}
          </Button>
        ))}
      </div>
      <div role="status" className="flex min-h-5 flex-wrap items-center gap-1.5">
        {reading && <ReadingBadges reminder={reading.reminder ?? reading.alternatives[0] ?? null} />}
      </div>
      <label className="flex flex-col gap-1">
        {t("memo.text")}
        <Input value={content} onChange={(event) => setContent(event.target.value)} onEnter={save} />
      </label>
      <ErrorNote error={error} />
    </Dialog>
  );
}
