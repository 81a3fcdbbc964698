// Generated from the command table. Do not edit.
import type { Backup } from "./Backup";
import type { Route } from "./Route";
import type { Serving } from "./shell/Serving";
import type { Status } from "./shell/Status";

export interface ShellCommands {
  /** The system's file dialog; empty if it is cancelled */
  app_choose: { input: { choice: "file" | "files" | "folder" | { "save": string }, }; output: Array<string> };
  /** Whether the tray icon can be seen */
  app_has_tray: { input: Record<symbol, never>; output: boolean };
  /** Shows the capture window */
  app_open_capture: { input: Record<symbol, never>; output: null };
  /** Opens an http(s) address, and says whether it was one */
  app_open_link: { input: { url: string, }; output: boolean };
  /** Opens the system's print dialog */
  app_print: { input: Record<symbol, never>; output: null };
  /** Quits, asking first if work is going on */
  app_quit: { input: Record<symbol, never>; output: null };
  /** Reports the first paint; true, once, if a restore came before */
  app_ready: { input: Record<symbol, never>; output: boolean };
  /** Keeps where the window is */
  app_remember_route: { input: { route: Route, }; output: null };
  /** Restarts the app */
  app_restart: { input: Record<symbol, never>; output: null };
  /** The settings, and what the shell knows */
  app_status: { input: Record<symbol, never>; output: Status };
  /** Shows a question's answer in the main window */
  capture_ask: { input: { question: string, }; output: null };
  /** Hides the capture window */
  capture_hide: { input: Record<symbol, never>; output: null };
  /** The backups in the data folder */
  data_backups: { input: Record<symbol, never>; output: Array<Backup> };
  /** Copies the data out of a full or read-only folder */
  data_rescue: { input: { folder: string, }; output: string };
  /** Checks a backup, then restarts to restore it */
  data_restore: { input: { file: string, }; output: null };
  /** Opens the data folder */
  data_show_folder: { input: Record<symbol, never>; output: null };
  /** Where the app serves devices, if it does */
  settings_serving: { input: Record<symbol, never>; output: Serving | null };
  /** Turns start at login on or off */
  settings_start_at_login: { input: { on: boolean, }; output: null };
  /** Whether the app starts at login */
  settings_starts_at_login: { input: Record<symbol, never>; output: boolean };
}
