import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import { Button } from "../../components/Button";
import { ErrorNote } from "../../components/states";
import { useDraft } from "../../components/useDraft";
import { t } from "../../locales";
import { useActions } from "../../state/actions";

/** Marks a draft as begun, since an emptied text is otherwise no draft at all. */
const BEGUN = "=";

interface EditorProps {
  report: Report;
  onSaved: (version: number) => Promise<void>;
  onCancel: () => void;
}

/** Edits a version's Markdown into a new version. Leaving without Cancel keeps the draft. */
export function Editor({ report: { id, version, body }, onSaved, onCancel }: EditorProps): ReactNode {
  const [draft, setDraft] = useDraft(`research.edit.${id}.${version}`);
  const text = draft ? draft.slice(BEGUN.length) : (body ?? "");
  const save = useMutation({
    mutationFn: () => call("research_edit", { id, from: version, markdown: text }),
    onSuccess(next) {
      setDraft("");
      return onSaved(next);
    },
  });
  const ready = text !== body && text.trim() !== "" && !save.isPending;
  useActions([{ id: "research.save", title: t("report.edit.save"), keys: "mod+s", run: () => ready && save.mutate() }]);
  return (
    <>
      <textarea
        autoFocus
        spellCheck={false}
        aria-label={t("report.edit.field")}
        className="min-h-0 flex-1 resize-none px-5 py-4 font-mono leading-6 outline-none"
        value={text}
        onChange={(event) => setDraft(BEGUN + event.target.value)}
      />
      <div className="flex shrink-0 flex-col gap-2 border-t p-2.5">
        <ErrorNote error={save.error} />
        <div className="flex flex-wrap items-center justify-end gap-2">
          <p className="min-w-0 flex-1 pl-1.5 text-xs text-muted phone:basis-full">{t("report.edit.hint")}</p>
          <Button
            onClick={() => {
              setDraft("");
              onCancel();
            }}
          >
            {t("common.cancel")}
          </Button>
          <Button variant="primary" disabled={!ready} onClick={() => save.mutate()}>
            {t("report.edit.save")}
          </Button>
        </div>
      </div>
    </>
  );
}
