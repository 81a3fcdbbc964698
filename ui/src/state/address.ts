/** In a browser the route is in the address, as `#/memos/12`, so that Back, a reload and a bookmark work. */
import type { Route } from "../backend/types/Route";
import type { Screen } from "../backend/types/Screen";

const ADDRESS = /^#\/(today|memos|research|review|settings)(?:\/([\w.#/-]+))?$/;

/** A dialog or a request, such as `new:…`, is nothing to come back to. */
export function isPlace(screen: Screen, item: string): boolean {
  return screen === "settings" || /^(\d+|[\w.-]+\/[\w.-]+#\d+|figures)$/.test(item);
}

/** Any page can link to an address, so one names only a place, and never an item that starts something. */
export function routeInAddress(): Route | undefined {
  const [, name, item] = ADDRESS.exec(location.hash.replace("%23", "#")) ?? [];
  const screen = name as Screen | undefined;
  return screen && { screen, item: item !== undefined && isPlace(screen, item) ? item : null };
}

/** Whether the step before this one in the history is the same screen's list. */
export function cameFromList(): boolean {
  return (history.state as { fromList?: boolean } | null)?.fromList === true;
}

/** Another screen is a step in the history, and on a phone so is an item that covers its list. */
export function showInAddress(to: Route, from: Route, onePane: boolean): void {
  const item = to.item !== null && isPlace(to.screen, to.item) ? `/${to.item.replace("#", "%23")}` : "";
  const address = `#/${to.screen}${item}`;
  const fromList = onePane && to.screen === from.screen && from.item === null && to.item !== null;
  if (routeInAddress() && (fromList || to.screen !== from.screen)) history.pushState({ fromList }, "", address);
  else history.replaceState(to.item === null ? null : history.state, "", address);
}
