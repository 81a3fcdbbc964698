/** The field in which a memo is written, with its time words marked and its reading beneath. */
import { TriangleAlert } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type Ref, useRef, useState } from "react";
import { call } from "../backend/ipc";
import type { Memo } from "../backend/types/memos/Memo";
import type { ReadReminder } from "../backend/types/memos/ReadReminder";
import type { Timing } from "../backend/types/memos/Timing";
import { Badge, Kbd } from "../components/Badge";
import { isComposing, isSubmit } from "../state/keyboard";
import { useDraft } from "../components/useDraft";
import { errorText, t } from "../locales";
import { CATEGORY_ICONS } from "./categories";
import { highlight } from "./highlight";
import { Detail, ReadingBadges } from "./ReadingBadges";
import { type LiveReading, useReading } from "./useReading";

interface ComposerProps {
  draftKey: string;
  /** Fills the capture window, and takes the focus. */
  large?: boolean;
  field?: Ref<HTMLTextAreaElement>;
  onSaved: (memo: Memo) => unknown;
  /** Shows the answer to what was typed, if that is a question. */
  onAsk: (question: string) => unknown;
  onEscape?: () => unknown;
}

/** What Tab goes through: the likeliest reading, the others, and no reminder. */
function choicesOf(reading: LiveReading | null): (ReadReminder | null)[] {
  if (!reading) return [null];
  return [reading.reminder, ...reading.alternatives, ...(reading.reminder ? [null] : [])];
}

function timingOf(reminder: ReadReminder | null): Timing {
  return reminder ? { kind: "schedule", value: reminder.schedule } : { kind: "never" };
}

export function Composer({ draftKey, large, field, onSaved, onAsk, onEscape }: ComposerProps): ReactNode {
  const [text, setText] = useDraft(draftKey);
  const reading = useReading(text);
  const [error, setError] = useState<unknown>(null);
  const saving = useRef(false);

  // A choice stands for as long as the time words do.
  const timeWords = reading?.spans.map(({ start, end }) => reading.text.slice(start, end)).join() ?? "";
  const [picked, setPicked] = useState({ timeWords, index: 0 });
  const choices = choicesOf(reading);
  const index = picked.timeWords === timeWords && picked.index < choices.length ? picked.index : 0;
  const chosen = choices[index] ?? null;
  const next = (index + 1) % choices.length;
  const switchReading = (): void => setPicked({ timeWords, index: next });

  const unread = index ? [] : (reading?.unread ?? []);
  const parts = index ? 0 : (reading?.parts.length ?? 0);

  const save = async (split = false): Promise<void> => {
    if (!text.trim() || saving.current) return;
    saving.current = true;
    try {
      const [memo] = split
        ? await call("capture_split", { text })
        : [await call("capture_save", { memo: { content: text, timing: index ? timingOf(chosen) : undefined } })];
      setText("");
      setPicked({ timeWords: "", index: 0 });
      if (memo) await onSaved(memo);
    } catch (refusal) {
      setError(refusal);
    } finally {
      saving.current = false;
    }
  };

  const isQuestion = reading?.is_question === true;
  const ask = (): void => {
    setText("");
    void onAsk(text.trim());
  };

  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (isComposing(event.nativeEvent)) return;
    const withMod = event.ctrlKey || event.metaKey;
    if (isSubmit(event.nativeEvent)) void (isQuestion && withMod ? ask() : save(parts > 0 && withMod));
    else if (event.key === "Escape") void (onEscape ? onEscape() : event.currentTarget.blur());
    else if (event.key === "Tab" && !event.shiftKey && (large || choices.length > 1)) switchReading();
    else return;
    event.preventDefault();
  };

  const type = `col-start-1 row-start-1 wrap-anywhere whitespace-pre-wrap ${large ? "px-5 py-4 text-[18px] leading-7" : "px-2.5 py-1.5 phone:py-2.5 phone:text-base"}`;
  return (
    <>
      <div className={`grid overflow-y-auto ${large ? "min-h-0 flex-1" : "max-h-32"}`}>
        {/* The same text, unseen, lies under the field: it carries the marks and gives the field its height. */}
        <div aria-hidden className={`${type} text-transparent`}>
          {highlight(text, reading?.text ?? "", reading?.spans ?? []).map((piece, key) =>
            piece.marked ? (
              <mark key={key} className={`rounded-sm text-transparent ${chosen ? "bg-accent/25" : "bg-muted/20"}`}>
                {piece.text}
              </mark>
            ) : (
              piece.text
            ),
          )}{" "}
        </div>
        <div aria-hidden className={`${type} text-transparent`}>
          {highlight(text, reading?.text ?? "", unread).map((piece, key) =>
            piece.marked ? (
              <u key={key} className="decoration-warning decoration-wavy underline-offset-4">
                {piece.text}
              </u>
            ) : (
              piece.text
            ),
          )}
        </div>
        <textarea
          ref={field}
          rows={1}
          autoFocus={large}
          spellCheck={false}
          aria-label={t("capture.label")}
          placeholder={t(large ? "capture.placeholder" : "capture.placeholder.short")}
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            setError(null);
          }}
          onKeyDown={onKeyDown}
          className={`${type} resize-none overflow-hidden bg-transparent outline-none`}
        />
      </div>
      {(large || reading || error !== null) && (
        <div
          className={`flex items-center gap-x-3 gap-y-1.5 ${large ? "min-h-11 border-t px-5 py-1.5" : "flex-wrap px-2.5 pb-2"}`}
        >
          <div role="status" className="flex min-w-0 flex-auto flex-wrap items-center gap-1.5">
            {error !== null ? (
              <p className="text-xs text-danger">{errorText(error)}</p>
            ) : reading ? (
              <>
                <Badge icon={CATEGORY_ICONS[reading.category]}>{t(`category.${reading.category}`)}</Badge>
                <ReadingBadges
                  reminder={chosen}
                  alerts={index ? [] : reading.alerts}
                  event={index ? null : reading.event}
                />
                {unread.length > 0 && (
                  <Detail warns icon={TriangleAlert}>
                    {t("memo.unread", {
                      words: unread.map(({ start, end }) => reading.text.slice(start, end)).join(", "),
                    })}
                  </Detail>
                )}
              </>
            ) : (
              <p className="text-xs text-muted">{t("capture.hint")}</p>
            )}
          </div>
          {isQuestion && (
            <KeyButton keys="mod+enter" onClick={ask}>
              {t("capture.answer")}
            </KeyButton>
          )}
          {parts > 0 && (
            <KeyButton keys="mod+enter" onClick={() => save(true)}>
              {t("capture.split", { count: parts })}
            </KeyButton>
          )}
          {choices.length > 1 && ((parts === 0 && !isQuestion) || !large) && (
            <KeyButton keys="tab" onClick={switchReading}>
              {t(choices[next] ? (chosen ? "capture.other_time" : "capture.remind") : "memo.no_reminder")}
            </KeyButton>
          )}
          {text.trim() ? (
            <KeyButton keys="enter" onClick={() => save()}>
              {t("common.save")}
            </KeyButton>
          ) : (
            <KeyButton keys="escape" onClick={onEscape}>
              {t("common.close")}
            </KeyButton>
          )}
        </div>
      )}
    </>
  );
}

interface KeyButtonProps {
  keys: string;
  onClick?: () => unknown;
  children: string;
}

/** Names a key, and does the same for a mouse without taking the focus from the field. */
function KeyButton({ keys, onClick, children }: KeyButtonProps): ReactNode {
  return (
    <button
      type="button"
      tabIndex={-1}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => void onClick?.()}
      className="flex shrink-0 items-center gap-1.5 text-xs text-muted hover:text-text phone:h-11 phone:rounded-md phone:border phone:px-3 phone:text-sm phone:text-text"
    >
      <Kbd keys={keys} />
      {children}
    </button>
  );
}
