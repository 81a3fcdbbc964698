import { type ReactNode, useState } from "react";
import type { Memo } from "../backend/types/memos/Memo";
import { Button } from "../components/Button";
import { ExternalLink } from "../components/ExternalLink";
import { TextArea } from "../components/inputs";
import { isComposing } from "../state/keyboard";
import { attempt } from "../state/toast";
import { useDraft } from "../components/useDraft";
import { t } from "../locales";
import { rewriteMemo } from "./change";
import { splitLinks } from "./links";

interface MemoTextProps {
  memo: Memo;
  editing: boolean;
  setEditing: (editing: boolean) => void;
}

/** The memo's words with their links, or the field that edits them. An unsaved edit is kept and reopens. */
export function MemoText({ memo, editing, setEditing }: MemoTextProps): ReactNode {
  const [draft, setDraft] = useDraft(`memo.edit.${memo.id}`);
  // An empty draft means none, so a field that the user has emptied is remembered apart.
  const [emptied, setEmptied] = useState(false);
  // The text that the edit began from, which another device may have changed by the time it is saved.
  const [keptStart, keepStart] = useDraft(`memo.edit.${memo.id}.from`);
  const [start, setStart] = useState<string | null>(null);
  const startedFrom = start ?? ((draft && keptStart) || memo.content);
  if (!editing && !draft) {
    return (
      <p
        onDoubleClick={() => setEditing(true)}
        className="text-base leading-[1.7] wrap-anywhere whitespace-pre-wrap select-text"
      >
        {splitLinks(memo.content).map(({ text, href }, key) =>
          href ? (
            <ExternalLink key={key} href={href}>
              {text}
            </ExternalLink>
          ) : (
            text
          ),
        )}
      </p>
    );
  }

  const content = draft || (emptied ? "" : memo.content);
  const close = (): void => {
    setDraft("");
    keepStart("");
    setStart(null);
    setEmptied(false);
    setEditing(false);
  };
  const save = (): Promise<void> => attempt(() => rewriteMemo(memo, startedFrom, content).then(close));
  return (
    <div className="flex flex-col gap-2">
      <TextArea
        autoFocus={editing}
        aria-label={t("memo.text")}
        rows={Math.min(14, content.split("\n").length + Math.floor(content.length / 40) + 1)}
        value={content}
        onFocus={({ target }) => target.setSelectionRange(content.length, content.length)}
        onChange={({ target }) => {
          if (start === null) keepStart(startedFrom);
          setStart(startedFrom);
          setDraft(target.value);
          setEmptied(target.value === "");
          setEditing(true);
        }}
        onEnter={save}
        onKeyDown={(event) => event.key === "Escape" && !isComposing(event.nativeEvent) && close()}
        className="text-base leading-[1.7]"
      />
      <div className="flex justify-end gap-2">
        <Button onClick={close}>{t("common.cancel")}</Button>
        <Button variant="primary" onClick={save}>
          {t("common.save")}
        </Button>
      </div>
    </div>
  );
}
