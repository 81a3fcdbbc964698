/** The app itself: status, route, drafts, links, file dialogs, settings and backups. */
import { call, on } from "./ipc";
import type { Backup } from "./types/Backup";
import type { Change } from "./types/Change";
import type { DeskError } from "./types/DeskError";
import type { Language } from "./types/Language";
import type { Route } from "./types/Route";
import type { Check } from "./types/services/Check";
import type { Service } from "./types/services/Service";
import type { SettingsView } from "./types/settings/SettingsView";

export interface Status {
  view: SettingsView | null;
  failure: DeskError | null;
  language: Language;
  route: Route;
  shortcut_problem: "wayland" | "invalid" | "taken" | null;
  data_dir: string | null;
  version: string;
}

const chooseOne = async (choice: unknown): Promise<string | undefined> =>
  (await call<string[]>("app_choose", { choice }))[0];

export const app = {
  status: (): Promise<Status> => call("app_status"),
  /** Resolves to whether a backup was restored just before this launch. */
  ready: (): Promise<boolean> => call("app_ready"),
  hasTray: (): Promise<boolean> => call("app_has_tray"),
  rememberRoute: (route: Route): Promise<void> => call("app_remember_route", { route }),
  draft: (key: string): Promise<string> => call("app_draft", { key }),
  keepDraft: (key: string, text: string): Promise<void> => call("app_keep_draft", { key, text }),
  /** Resolves to false for anything but an http(s) address. */
  openLink: (url: string): Promise<boolean> => call("app_open_link", { url }),
  chooseFile: (): Promise<string | undefined> => chooseOne("file"),
  chooseFiles: (): Promise<string[]> => call("app_choose", { choice: "files" }),
  chooseFolder: (): Promise<string | undefined> => chooseOne("folder"),
  chooseSavePath: (name: string): Promise<string | undefined> => chooseOne({ save: name }),
  openCapture: (): Promise<void> => call("app_open_capture"),
  restart: (): Promise<void> => call("app_restart"),
  quit: (): Promise<void> => call("app_quit"),
  onChanges: (handler: (changes: Change[]) => void): Promise<() => void> => on("changes", handler),
  onStatus: (handler: () => void): Promise<() => void> => on("status", handler),
  onNavigate: (handler: (route: Route) => void): Promise<() => void> => on("navigate", handler),
};

export const config = {
  /** Sets a setting or a secret; null restores the default. */
  set: (key: string, value: unknown): Promise<void> => call("settings_set", { key, value }),
  check: (service: Service): Promise<Check[]> => call("settings_check", { service }),
  models: (service: Service): Promise<string[]> => call("settings_models", { service }),
  startsAtLogin: (): Promise<boolean> => call("settings_starts_at_login"),
  startAtLogin: (on: boolean): Promise<void> => call("settings_start_at_login", { on }),
};

export const data = {
  backups: (): Promise<Backup[]> => call("data_backups"),
  backUp: (file: string): Promise<void> => call("data_back_up", { file }),
  /** Restarts the app. */
  restore: (file: string): Promise<void> => call("data_restore", { file }),
  exportAll: (folder: string): Promise<string> => call("data_export", { folder }),
  showFolder: (): Promise<void> => call("data_show_folder"),
};
