import { call } from "./ipc";
import type { DeskError } from "./types/DeskError";
import type { RepoSettings } from "./types/review/RepoSettings";

/** Resolves to the warnings about its `config`. */
export async function changeRepoSettings(repo: string, changed: Partial<RepoSettings>): Promise<DeskError[]> {
  const settings = { ...(await call("review_repo_settings", { repo })), ...changed };
  return call("review_set_repo_settings", { repo, settings });
}
