/**
 * Markdown of any length. Only the parts near the reader are parsed and laid out. The others hold their source
 * unseen, so that a search of the page or a copy of all of it still has every word.
 */
import { memo, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { keepSoon, readKept } from "../../state/kept";
import { Blocks, type Extension, Markdown } from "./Markdown";
import { linkDefinitions, PART_LENGTH, splitIntoParts } from "./parts";

/** How far beyond the view a part is drawn. */
const AHEAD = "100% 0px";
/** For the height of a part that has never been drawn. */
const PIXELS_PER_CHARACTER = 0.5;

const undrawn = new Set<{ text: string; box: HTMLElement; draw: () => void }>();

/** Draws the part whose source holds `text`, so that its elements can be found. */
export function drawPartWith(text: string): void {
  for (const part of [...undrawn]) if (part.text.includes(text)) flushSync(part.draw);
}

/** Draws the part that holds `node`, and says whether it had been undrawn. */
export function drawPartAround(node: Node): boolean {
  const part = [...undrawn].find(({ box }) => box.contains(node));
  if (part) flushSync(part.draw);
  return part !== undefined;
}

function scrollerOf(element: HTMLElement): HTMLElement | null {
  const parent = element.parentElement;
  return parent && (getComputedStyle(parent).overflowY === "auto" ? parent : scrollerOf(parent));
}

interface PartProps {
  text: string;
  index: number;
  definitions: string;
  extension?: Extension;
  keptAs?: string;
}

const Part = memo(function Part({ text, index, definitions, extension, keptAs }: PartProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const [drawn, setDrawn] = useState(index === 0);
  const [guess] = useState(
    () => (keptAs && readKept<number[]>(keptAs)?.[index]) || Math.round(text.length * PIXELS_PER_CHARACTER),
  );

  // In the commit itself, so that a jump can follow the text's first drawing at once.
  useLayoutEffect(() => {
    if (drawn || !box.current) return;
    const part = { text, box: box.current, draw: () => setDrawn(true) };
    const options = { root: scrollerOf(box.current), rootMargin: AHEAD };
    const near = new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && part.draw(), options);
    near.observe(box.current);
    undrawn.add(part);
    return () => {
      near.disconnect();
      undrawn.delete(part);
    };
  }, [drawn, text]);

  useLayoutEffect(() => {
    if (!drawn || index === 0 || !box.current) return;
    const [{ top, height }, scroller] = [box.current.getBoundingClientRect(), scrollerOf(box.current)];
    // WebKit does not hold the view still when something above it grows.
    const view = scroller?.getBoundingClientRect();
    if (scroller && view && top < view.top && top + guess < view.bottom)
      scroller.scrollTop += Math.round(height) - guess;
    if (!keptAs) return;
    const heights = readKept<number[]>(keptAs) ?? [];
    heights[index] = Math.round(height);
    keepSoon(
      keptAs,
      Array.from(heights, (known) => known ?? 0),
    );
  }, [drawn, guess, index, keptAs]);

  return drawn ? (
    <div ref={box} className="part">
      <Blocks text={text + definitions} extension={extension} />
    </div>
  ) : (
    <div ref={box} className="part undrawn" style={{ height: guess }}>
      {extension?.plain?.(text) ?? text}
    </div>
  );
});

interface LongMarkdownProps {
  text: string;
  extension?: Extension;
  className?: string;
  /** Keeps the heights of the parts, so that a kept scroll position leads to the same words. */
  keptAs?: string;
}

export function LongMarkdown({ text, className = "", ...rest }: LongMarkdownProps): ReactNode {
  const long = useMemo(
    () => text.length > 4 * PART_LENGTH && { parts: splitIntoParts(text), definitions: linkDefinitions(text) },
    [text],
  );
  if (!long) return <Markdown text={text} extension={rest.extension} className={className} />;
  return (
    <div className={`markdown ${className}`}>
      {long.parts.map((part, index) => (
        <Part key={index} text={part} index={index} definitions={long.definitions} {...rest} />
      ))}
    </div>
  );
}
