/** A served page too narrow for three panes shows one at a time. Styles say `phone:`, and code asks here. */
import { inBrowser } from "../backend/ipc";
import { createStore } from "./createStore";

const store = createStore(false);

export const isPhone = store.get;
export const usePhone = store.useValue;

export function followWidth(): void {
  if (!inBrowser) return;
  const narrow = matchMedia("(max-width: 899px)");
  const apply = (): void => {
    document.documentElement.toggleAttribute("data-phone", narrow.matches);
    store.set(narrow.matches);
  };
  narrow.addEventListener("change", apply);
  apply();
}
