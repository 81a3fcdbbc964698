import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { call } from "../../backend/ipc";
import type { Conversation } from "../../backend/types/review/Conversation";
import type { InboxPull } from "../../backend/types/review/InboxPull";
import { queries } from "../../state/queries";

/** Running through the inbox with J asks GitHub for nothing. */
const SETTLE_MS = 250;
const FRESH_MS = 60_000;

/** It asks GitHub, so it does not follow the "review" topic, only the pull request's own time of change. */
export function useConversation(pull: InboxPull | null): UseQueryResult<Conversation> {
  const name = pull && `${pull.repo}#${pull.number}`;
  return useQuery({
    queryKey: ["review-conversation", name, pull?.updated_at],
    async queryFn({ signal }) {
      await new Promise((settled) => setTimeout(settled, SETTLE_MS));
      signal.throwIfAborted();
      return call("review_conversation", { pull: name ?? "" });
    },
    enabled: name !== null,
    placeholderData: keepPreviousData,
    staleTime: FRESH_MS,
    refetchOnWindowFocus: true,
    refetchInterval: ({ state }) => state.data?.checks.some((check) => check.state === "running") === true && FRESH_MS,
  });
}

/** After the user has written to GitHub. */
export function rereadConversation(): Promise<void> {
  return queries.invalidateQueries({ queryKey: ["review-conversation"] });
}
