/** The system's file dialogs. Each gives nothing if the user cancels. */
import { call } from "./ipc";

export async function chooseFile(): Promise<string | undefined> {
  return (await call("app_choose", { choice: "file" }))[0];
}

export function chooseFiles(): Promise<string[]> {
  return call("app_choose", { choice: "files" });
}

export async function chooseFolder(): Promise<string | undefined> {
  return (await call("app_choose", { choice: "folder" }))[0];
}

export async function chooseSavePath(name: string): Promise<string | undefined> {
  return (await call("app_choose", { choice: { save: name } }))[0];
}
