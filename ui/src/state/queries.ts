/**
 * Server state. A query's key starts with its topic ("memo", "research", "review", "settings") and is fetched
 * again whenever any process writes to that topic. `[topic, 12, …]` is spared when only another item changed.
 * A query that spans the jobs starts with "overview".
 */
import { type Query, QueryClient } from "@tanstack/react-query";
import type { Change } from "../backend/types/Change";

export const queries = new QueryClient({
  defaultOptions: {
    // The backend is local, so being offline changes nothing.
    queries: { retry: false, networkMode: "always", refetchOnWindowFocus: false, gcTime: 60_000 },
    mutations: { networkMode: "always" },
  },
});

const outdated = new WeakSet<Query>();

export function isAffected([topic, item]: readonly unknown[], change: Change): boolean {
  if (topic === "overview" || change.topic === "settings") return true;
  if (change.topic === "delivery") return topic === "delivery" || topic === "memo";
  return topic === change.topic && (typeof item !== "number" || change.item === null || change.item === item);
}

export function refetchAffected(changes: Change[]): void {
  const predicate = ({ queryKey }: Query): boolean => changes.some((change) => isAffected(queryKey, change));
  // Invalidating does not restart a first fetch, though it may have read the store before these changes.
  for (const query of queries.getQueryCache().findAll({ predicate, fetchStatus: "fetching" })) {
    if (query.state.data !== undefined || outdated.has(query)) continue;
    outdated.add(query);
    const again = (): void => {
      outdated.delete(query);
      void queries.invalidateQueries({ queryKey: query.queryKey, exact: true });
    };
    // The timer lets the query store its answer first.
    const soon = (): unknown => setTimeout(again);
    void query.promise?.then(soon, soon);
  }
  void queries.invalidateQueries({ predicate });
}
