import { queryOptions } from "@tanstack/react-query";
import { call } from "../backend/ipc";

export const todayQuery = queryOptions({
  queryKey: ["overview", "today"],
  queryFn: () => call("overview_today"),
  // What was fetched ahead of the first paint is not fetched again for it.
  staleTime: 1000,
});
