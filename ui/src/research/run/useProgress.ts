import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { research } from "../../backend/research";
import type { Report } from "../../backend/types/research/Report";
import type { RunProgress } from "../../backend/types/research/RunProgress";

export function useProgress({ id, version }: Report): UseQueryResult<RunProgress> {
  return useQuery({ queryKey: ["research", id, "progress", version], queryFn: () => research.progress(id, version) });
}
