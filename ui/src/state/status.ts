/** The settings and the shell's status, kept current for both windows, with the language and theme applied. */
import { call, on } from "../backend/ipc";
import type { Status } from "../backend/types/shell/Status";
import type { SettingsView } from "../backend/types/settings/SettingsView";
import { createStore } from "./createStore";
import { loadLanguage } from "../locales";

const store = createStore<Status | null>(null);
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let latestRequest = 0;

function applyTheme(): void {
  const theme = store.get()?.view?.settings.general.theme ?? "system";
  document.documentElement.dataset.theme = theme === "system" ? (systemIsDark.matches ? "dark" : "light") : theme;
}

async function refresh(): Promise<Status> {
  const request = ++latestRequest;
  const status = await call("app_status");
  if (status.language !== store.get()?.language) await loadLanguage(status.language);
  if (request === latestRequest || !store.get()) store.set(status);
  applyTheme();
  return status;
}

/** Resolves once the first screen can be drawn. */
export function followStatus(): Promise<Status> {
  systemIsDark.addEventListener("change", applyTheme);
  void on("status", () => void refresh());
  void on("changes", (changes) => {
    if (changes.some((change) => change.topic === "settings")) void refresh();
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

/** Sets a setting or a secret. Once it resolves, `useSettings` has the new value. */
export async function setSetting(key: string, value: unknown): Promise<void> {
  await call("settings_set", { key, value });
  await refresh();
}
