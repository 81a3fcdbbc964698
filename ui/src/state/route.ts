/** Where the main window is. The shell keeps a copy, for when the window is made again. */
import { call } from "../backend/ipc";
import type { Route } from "../backend/types/Route";
import type { Screen } from "../backend/types/Screen";
import { createStore } from "./createStore";

const store = createStore<Route>({ screen: "today", item: null });

export const useRoute = store.useValue;

export function navigate(screen: Screen, item: string | number | null = null): void {
  const route = { screen, item: item === null ? null : String(item) };
  store.set(route);
  void call("app_remember_route", { route });
}
