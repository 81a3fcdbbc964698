/** What spans the jobs. */
import { call } from "./ipc";
import type { Found } from "./types/overview/Found";
import type { Today } from "./types/overview/Today";

export const overview = {
  today: (): Promise<Today> => call("overview_today"),
  search: (words: string): Promise<Found> => call("overview_search", { words }),
};
