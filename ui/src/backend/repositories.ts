import { call } from "./ipc";
import type { DeskError } from "./types/DeskError";
import type { RepoSettingsChange } from "./types/review/RepoSettingsChange";

/** Resolves to the warnings about its `config`. */
export async function changeRepoSettings(repo: string, change: RepoSettingsChange): Promise<DeskError[]> {
  return (await call("review_change_repo_settings", { repo, change })).warnings;
}
