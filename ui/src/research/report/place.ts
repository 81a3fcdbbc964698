/** Moves the reader about the open report, and remembers where they were before the first jump. */
import { drawPartWith } from "../../components/markdown/LongMarkdown";
import { createStore } from "../../state/createStore";
import { fenceOf } from "./annotate";
import { markOf } from "./headings";

/** A block and its distance from the top of the view: parts above it change height as they are drawn. */
interface Place {
  block: Element;
  offset: number;
}

/** Room above a heading that is jumped to, in pixels. */
const MARGIN = 16;

export const placeLeft = createStore<Place | null>(null);

export function article(): HTMLElement | null {
  return document.querySelector("[data-report]");
}

export function scroller(): HTMLElement | null {
  return article()?.closest("[role=group]") ?? null;
}

/** How far below the top of the view something is. */
export function offsetOf(target: Element | Range): number {
  return target.getBoundingClientRect().top - (scroller()?.getBoundingClientRect().top ?? 0);
}

function here(): Place | null {
  const blocks = [...(article()?.querySelectorAll(".markdown > :not(.part), .part > *") ?? [])];
  const block = blocks.find((it) => offsetOf(it) + it.clientHeight > 0) ?? blocks.at(-1);
  return block ? { block, offset: offsetOf(block) } : null;
}

function scrollTo(target: Element | Range, offset: number): void {
  const view = scroller();
  if (view) view.scrollTop += offsetOf(target) - offset;
}

/** Brings `target` to the top of the view, or to its middle unless it is in sight. */
export function jumpTo(target: Element | Range, where: "top" | "middle"): void {
  const [height, offset] = [scroller()?.clientHeight ?? 0, offsetOf(target)];
  if (where === "middle" && offset > 0 && offset < height * 0.8) return;
  const wanted = where === "top" ? MARGIN : height / 2;
  if (Math.abs(offset - wanted) > height / 2 && !placeLeft.get()) placeLeft.set(here());
  scrollTo(target, wanted);
}

export function goBack(): void {
  const place = placeLeft.get();
  if (place) scrollTo(place.block, place.offset);
  placeLeft.set(null);
}

export function jumpToHeading(index: number): void {
  drawPartWith(markOf(index));
  const heading = article()?.querySelector(`[data-heading="${index}"]`);
  if (heading) jumpTo(heading, "top");
}

/** The flag of a doubted sentence takes the focus, which shows its reason. */
export function jumpToClaim(index: number): void {
  drawPartWith(fenceOf(index));
  const flag = article()?.querySelector<HTMLElement>(`[data-flag="${index}"]`);
  if (flag) jumpTo(flag, "middle");
  flag?.focus();
}

/** The index of the heading under which the top of the view lies. */
export function currentHeading(): number {
  const drawn = [...(article()?.querySelectorAll<HTMLElement>("[data-heading]") ?? [])];
  const next = drawn.findIndex((heading) => offsetOf(heading) > 4 * MARGIN);
  const [above, below] = next < 0 ? [drawn.at(-1)] : [drawn[next - 1], drawn[next]];
  // Headings between the two may be undrawn, so the nearer is the surer.
  if (below && (!above || offsetOf(below) < -offsetOf(above))) return Number(below.dataset.heading) - 1;
  return Number(above?.dataset.heading ?? -1);
}
