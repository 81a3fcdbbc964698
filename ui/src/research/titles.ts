import { useQuery } from "@tanstack/react-query";
import { call } from "../backend/ipc";

/** The titles that the user gave, by task. A task without one goes by its goal. */
export function useTitles(): Partial<Record<number, string>> {
  return useQuery({ queryKey: ["research", "titles"], queryFn: () => call("research_titles") }).data ?? {};
}
