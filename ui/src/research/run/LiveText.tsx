import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { follow } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import { Button } from "../../components/Button";
import { BlockStream } from "../../components/markdown/BlockStream";
import { StreamingMarkdown } from "../../components/markdown/StreamingMarkdown";
import { toastError } from "../../state/toast";
import { t } from "../../locales";
import { CITATIONS } from "../report/marks";
import { Page } from "../report/Page";
import { langOf } from "../words";

/** A reader within this many pixels of the end is following the text. */
const NEAR_END = 32;

type Text = Pick<BlockStream, "settled" | "tail">;

/** The text so far, drawn at most once a frame. */
function useText({ id, version, status }: Report): Text {
  const [text, setText] = useState<Text>({ settled: [], tail: "" });
  useEffect(() => {
    let stream = new BlockStream();
    let frame: number | null = null;
    let current = true;
    const draw = (): void => {
      frame = null;
      if (current) flushSync(() => setText({ settled: stream.settled, tail: stream.tail }));
    };
    follow("research_follow_text", { id, version }, (update) => {
      if (!current) return;
      if (update.kind === "replace") stream = new BlockStream();
      stream.append(update.text);
      frame ??= requestAnimationFrame(draw);
    }).catch((error: unknown) => current && toastError(error));
    return () => {
      current = false;
    };
  }, [id, version, status]);
  return text;
}

/** What Draft or Revise is writing, or had written when it stopped. Shows `children` until there is any. */
export function LiveText({ report, children }: { report: Report; children: ReactNode }): ReactNode {
  const text = useText(report);
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);
  const running = report.status === "running";
  const begun = text.tail !== "";

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !following || !running || !begun) return;
    element.scrollTop = element.scrollHeight;
    lastTop.current = element.scrollTop;
  }, [text, following, running, begun]);

  // Only a move upwards lets go: the text also grows between our own scroll and its event.
  const onScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END) setFollowing(true);
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  };

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <Page ref={scroller} onScroll={(event) => onScroll(event.currentTarget)}>
        {begun ? (
          <article lang={langOf(report)}>
            <StreamingMarkdown {...text} extension={CITATIONS} cursor={running} className="text-base" />
          </article>
        ) : (
          children
        )}
      </Page>
      {running && begun && !following && (
        <Button icon={ArrowDown} className="absolute bottom-4 self-center shadow-lg" onClick={() => setFollowing(true)}>
          {t("run.follow")}
        </Button>
      )}
    </div>
  );
}
