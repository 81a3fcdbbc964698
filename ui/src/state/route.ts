/** Where the main window is. The shell keeps a copy for a window that is made again, and the core for a launch. */
import { call } from "../backend/ipc";
import type { Route } from "../backend/types/Route";
import type { Screen } from "../backend/types/Screen";
import { isDeskError } from "../locales";
import { createStore } from "./createStore";
import { keep, readKept } from "./kept";
import { queries } from "./queries";

const store = createStore<Route>({ screen: "today", item: null });

export const useRoute = store.useValue;

/** A dialog or a request, such as `new:…`, is nothing to come back to. */
function isPlace(screen: Screen, item: string): boolean {
  return screen === "settings" || /^(\d+|[\w.-]+\/[\w.-]+#\d+|figures)$/.test(item);
}

export function navigate(screen: Screen, item: string | number | null = null): void {
  const route = { screen, item: item === null ? null : String(item) };
  store.set(route);
  void call("app_remember_route", { route });
  keep("screen", screen);
  keep(`${screen}.item`, route.item !== null && isPlace(screen, route.item) ? route.item : undefined);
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
