import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { call } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import type { RunProgress } from "../../backend/types/research/RunProgress";

export function useProgress({ id, version }: Report): UseQueryResult<RunProgress> {
  return useQuery({
    queryKey: ["research", id, "progress", version],
    queryFn: () => call("research_progress", { id, version }),
  });
}
