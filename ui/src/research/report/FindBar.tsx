/** Find in the open report. A part that is not drawn holds its plain text, and is drawn when a match leads there. */
import { ChevronDown, ChevronUp, X } from "lucide-react";
import { type ReactNode, type Ref, useEffect, useState } from "react";
import { IconButton } from "../../components/Button";
import { SearchInput } from "../../components/inputs";
import { drawPartAround } from "../../components/markdown/LongMarkdown";
import { t } from "../../locales";
import { useActions } from "../../state/actions";
import { isComposing } from "../../state/keyboard";
import { findIn, firstWhere, type Matches } from "./matches";
import { article, jumpTo, offsetOf } from "./place";

/** Matches on each side of the current one that are marked too. */
const MARKED = 200;

function search(words: string): Matches {
  return findIn(article() ?? document.createElement("div"), words);
}

function mark({ rangeOf }: Matches, current: number): void {
  // Safari has highlights from 17.2. Before that, a match is only scrolled to.
  if (!("highlights" in CSS)) return;
  const near = Array.from({ length: 2 * MARKED + 1 }, (_, at) => rangeOf(current - MARKED + at) ?? []).flat();
  const drawn = near.filter((range) => !range.startContainer.parentElement?.matches(".undrawn"));
  CSS.highlights.set("match", new Highlight(...drawn));
  CSS.highlights.set("current-match", new Highlight(...[rangeOf(current) ?? []].flat()));
}

/** Scrolls to a match, and gives its index, which drawing its part may have changed. */
function show(words: string, wanted: number): number {
  for (;;) {
    const { count, rangeOf } = search(words);
    const index = (wanted + count) % count || 0;
    const range = rangeOf(index);
    if (range && drawPartAround(range.startContainer)) continue;
    // A wide table scrolls by itself.
    const cell = range?.startContainer.parentElement?.closest("td, th");
    if (range) jumpTo(range, "middle");
    cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return index;
  }
}

function firstFromHere(words: string): number {
  const { count, rangeOf } = search(words);
  return firstWhere(count, (index) => {
    const holder = rangeOf(index)?.startContainer.parentElement;
    return !holder || offsetOf(holder) + holder.getBoundingClientRect().height > 0;
  });
}

export function FindBar({ field, onClose }: { field: Ref<HTMLInputElement>; onClose: () => void }): ReactNode {
  const [words, setWords] = useState("");
  const [current, setCurrent] = useState(0);
  const [count, setCount] = useState(0);
  const step = (by: number): void => setCurrent(show(words, current + by));

  useEffect(() => {
    const refresh = (): void => {
      const matches = search(words);
      setCount(matches.count);
      mark(matches, current);
    };
    refresh();
    const [changes, root] = [new MutationObserver(refresh), article()];
    if (root) changes.observe(root, { childList: true, subtree: true });
    return () => {
      changes.disconnect();
      mark(search(""), 0);
    };
  }, [words, current]);

  useActions([
    { id: "research.find.next", title: t("find.next"), keys: "mod+g", run: () => step(1) },
    { id: "research.find.previous", title: t("find.previous"), keys: "mod+shift+g", run: () => step(-1) },
    { id: "research.find.close", title: t("common.close"), keys: "escape", hidden: true, run: onClose },
  ]);
  return (
    <div role="search" className="flex shrink-0 items-center gap-1 border-b py-1.5 pr-2 pl-3">
      <SearchInput
        ref={field}
        className="flex-1"
        placeholder={t("find.action")}
        enterKeyHint="search"
        value={words}
        onChange={({ target: { value } }) => {
          setCurrent(show(value, firstFromHere(value)));
          setWords(value);
        }}
        onKeyDown={(event) => {
          if (isComposing(event.nativeEvent)) return;
          if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
          if (event.key === "Escape") onClose();
        }}
      />
      <span role="status" className="px-1 text-xs whitespace-nowrap text-muted tabular-nums">
        {words.trim() && (count ? t("find.count", { current: Math.min(current + 1, count), count }) : t("find.none"))}
      </span>
      <IconButton icon={ChevronUp} label={t("find.previous")} disabled={!count} onClick={() => step(-1)} />
      <IconButton icon={ChevronDown} label={t("find.next")} disabled={!count} onClick={() => step(1)} />
      <IconButton icon={X} label={t("find.close")} onClick={onClose} />
    </div>
  );
}
