import { queryOptions } from "@tanstack/react-query";
import { call } from "../backend/ipc";

export const todayQuery = queryOptions({
  queryKey: ["overview", "today"],
  queryFn: async () => {
    const [today, glance] = await Promise.all([call("overview_today"), call("memo_glance")]);
    return { ...today, glance };
  },
  // What is going on now changes with the clock.
  refetchInterval: 60_000,
  // What was fetched ahead of the first paint is not fetched again for it.
  staleTime: 1000,
});
