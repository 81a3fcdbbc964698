/**
 * Server state. A query's key starts with its topic ("memo", "research", "review", "settings") and is fetched
 * again whenever any process writes to that topic. `[topic, 12, …]` is spared when only another item changed.
 * A query that spans the jobs starts with "overview".
 */
import { QueryClient } from "@tanstack/react-query";
import type { Change } from "../backend/types/Change";

export const queries = new QueryClient({
  defaultOptions: {
    // The backend is local, so being offline changes nothing.
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false, gcTime: 60_000 },
    mutations: { networkMode: "always" },
  },
});

export function isAffected([topic, item]: readonly unknown[], change: Change): boolean {
  if (topic === "overview" || change.topic === "settings") return true;
  if (change.topic === "delivery") return topic === "delivery" || topic === "memo";
  return topic === change.topic && (typeof item !== "number" || change.item === null || change.item === item);
}

export function refetchAffected(changes: Change[]): void {
  void queries.invalidateQueries({
    predicate: ({ queryKey }) => changes.some((change) => isAffected(queryKey, change)),
  });
}
