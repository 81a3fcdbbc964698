/** The settings and the shell's status, kept current for both windows, with the language and theme applied. */
import { call, inBrowser, on } from "../backend/ipc";
import type { Language } from "../backend/types/Language";
import type { Status } from "../backend/types/shell/Status";
import type { SettingsView } from "../backend/types/settings/SettingsView";
import { createStore } from "./createStore";
import { loadLanguage } from "../locales";

const store = createStore<Status | null>(null);
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let latestRequest = 0;
/** The keys that a paired device may set. The app may set any. */
let changeable: string[] | undefined;

export function applyTheme(): void {
  const theme = store.get()?.view?.settings.general.theme ?? "system";
  document.documentElement.dataset.theme = theme === "system" ? (systemIsDark.matches ? "dark" : "light") : theme;
}

export function browserLanguage(): Language {
  return navigator.language.startsWith("zh") ? "zh" : "en";
}

/** A browser has no shell, and its system is its own. */
async function deviceStatus(): Promise<Status> {
  const device = await call("device_view");
  changeable = device.changeable;
  const chosen = device.view.settings.general.language;
  const language = chosen === "system" ? browserLanguage() : chosen;
  const view = { ...device.view, language };
  return {
    view,
    language,
    version: device.version,
    failure: null,
    route: null,
    shortcut_problem: null,
    data_dir: null,
  };
}

async function refresh(): Promise<Status> {
  const request = ++latestRequest;
  const status = await (inBrowser ? deviceStatus() : call("app_status"));
  if (status.language !== store.get()?.language) await loadLanguage(status.language);
  if (request === latestRequest || !store.get()) store.set(status);
  applyTheme();
  return status;
}

/** Resolves once the first screen can be drawn. */
export function followStatus(): Promise<Status> {
  systemIsDark.addEventListener("change", applyTheme);
  // A change that could not be fetched is fetched once the server answers again.
  let isStale = false;
  const update = (): void => {
    isStale = false;
    refresh().catch(() => (isStale = true));
  };
  void on("status", update);
  if (inBrowser) void on("connection", (state) => state === "online" && isStale && update());
  void on("changes", (changes) => {
    if (changes.some((change) => change.topic === "settings")) update();
  });
  return refresh();
}

export function useStatus(): Status {
  const status = store.useValue();
  if (!status) throw new Error("drawn before followStatus resolved");
  return status;
}

/** For every screen but the one that reports a database which cannot be read. */
export function useSettings(): SettingsView {
  const { view } = useStatus();
  if (!view) throw new Error("no settings without a database");
  return view;
}

export function canSet(key: string): boolean {
  return changeable?.includes(key) ?? true;
}

/** Sets a setting or a secret. Once it resolves, `useSettings` has the new value. */
export async function setSetting(key: string, value: unknown): Promise<void> {
  await call(inBrowser ? "device_set" : "settings_set", { key, value });
  await refresh();
}
