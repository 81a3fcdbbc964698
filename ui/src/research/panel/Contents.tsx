import { TableOfContents } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { Empty } from "../../components/states";
import { t } from "../../locales";
import { headingsOf } from "../report/headings";
import { currentHeading, jumpToHeading, scroller } from "../report/place";

const DEEPEST = 4;

/** The report's headings, with the one being read marked. `onRead` brings its text into sight. */
export function Contents({ body, onRead }: { body: string; onRead: () => void }): ReactNode {
  const entries = useMemo(() => {
    const all = headingsOf(body).map((heading, index) => ({ ...heading, index }));
    // The title is no section.
    return all.filter(({ level, index }) => level <= DEEPEST && !(index === 0 && body.startsWith("# ")));
  }, [body]);
  const [current, setCurrent] = useState(-1);
  useEffect(() => {
    setCurrent(currentHeading());
    const follow = ({ target }: Event): void => void (target === scroller() && setCurrent(currentHeading()));
    addEventListener("scroll", follow, true);
    return () => removeEventListener("scroll", follow, true);
  }, []);
  const reading = entries.findLast(({ index }) => index <= current)?.index;
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [reading]);

  if (entries.length === 0) return <Empty icon={TableOfContents} title={t("contents.empty")} />;
  const top = Math.min(...new Set(entries.map(({ level }) => level)));
  return (
    <nav ref={list} aria-label={t("panel.contents")} className="min-h-0 flex-1 overflow-y-auto p-2">
      {entries.map(({ level, text, index }) => (
        <button
          key={index}
          type="button"
          aria-current={index === reading ? "location" : undefined}
          style={{ paddingLeft: 8 + 16 * (level - top) }}
          className={`block w-full rounded-md py-1.5 pr-2 phone:py-3 text-left wrap-anywhere hover:bg-raised aria-[current]:bg-selected aria-[current]:text-accent ${level === top ? "font-medium" : "text-muted"}`}
          onClick={() => {
            onRead();
            jumpToHeading(index);
          }}
        >
          {text}
        </button>
      ))}
    </nav>
  );
}
