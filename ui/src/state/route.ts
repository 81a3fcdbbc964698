/** Where the main window is. The shell keeps a copy for a window that is made again, and the core for a launch. */
import { call, inBrowser } from "../backend/ipc";
import type { Route } from "../backend/types/Route";
import type { Screen } from "../backend/types/Screen";
import { isDeskError } from "../locales";
import { cameFromList, isPlace, routeInAddress, showInAddress } from "./address";
import { createStore } from "./createStore";
import { keep, readKept } from "./kept";
import { isPhone } from "./phone";
import { queries } from "./queries";

const store = createStore<Route>({ screen: "today", item: null });

export const useRoute = store.useValue;

function moveTo(route: Route): void {
  const { screen, item } = route;
  store.set(route);
  keep("screen", screen);
  keep(`${screen}.item`, item !== null && isPlace(screen, item) ? item : undefined);
}

export function navigate(screen: Screen, item: string | number | null = null): void {
  const route = { screen, item: item === null ? null : String(item) };
  if (inBrowser) showInAddress(route, store.get(), isPhone());
  else void call("app_remember_route", { route });
  moveTo(route);
}

/** From an item to its list, as a phone's Back would. */
export function goUp(): void {
  if (cameFromList()) history.back();
  else navigate(store.get().screen);
}

export function followHistory(): void {
  addEventListener("popstate", () => moveTo(routeInAddress() ?? store.get()));
}

/** Opens a screen where it was left, or at its start if that item has since been deleted. */
export function returnTo(screen: Screen): void {
  const item = readKept<string>(`${screen}.item`);
  navigate(screen, item);
  if (item === undefined) return;
  const route = store.get();
  const stop = queries.getQueryCache().subscribe((event) => {
    if (store.get() !== route) return stop();
    if (event.type !== "updated" || event.action.type !== "error") return;
    const { error } = event.action;
    const namesItem = (event.query.queryKey as unknown[]).some((part) => String(part) === item);
    if (namesItem && isDeskError(error) && error.kind === "input") navigate(screen);
  });
}
