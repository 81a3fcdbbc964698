/** The diff that is on show: the review's own or the changes since the user's last review, with what was added to it. */
import { useQuery } from "@tanstack/react-query";
import { useCallback, useMemo, useState } from "react";
import { call } from "../../backend/ipc";
import type { DeskError } from "../../backend/types/DeskError";
import type { FileDiff } from "../../backend/types/review/FileDiff";
import type { ReviewDetail } from "../../backend/types/review/ReviewDetail";
import { type Gap, unchanged } from "./layout";
import { widen } from "./widen";

export interface ShownDiff {
  files: FileDiff[];
  isLoading: boolean;
  error: unknown;
  /** Whether only the changes since the last review are asked for, and whether they are on show. */
  since: boolean;
  isSince: boolean;
  setSince: (since: boolean) => void;
  warnings: DeskError[];
  withSkipped: boolean;
  setWithSkipped: (shown: boolean) => void;
  lengthOf: (path: string) => number | undefined;
  /** Missing where only a diff was given. */
  expand?: (path: string, gap: Gap) => Promise<void>;
}

interface Expanded {
  lines: string[];
  shown: Gap[];
}

export function useDiff({ id, kind, outcome }: ReviewDetail): ShownDiff {
  const [since, setSince] = useState(false);
  const [withSkipped, setWithSkipped] = useState(false);
  const [expanded, setExpanded] = useState<ReadonlyMap<string, Expanded>>(new Map());
  // A finished review's diff never changes, so these are kept apart from the "review" topic.
  const stored = useQuery({
    queryKey: ["review-diff", id],
    queryFn: () => call("review_diff", { id }),
    enabled: outcome !== "running",
    staleTime: Infinity,
  });
  const skipped = useQuery({
    queryKey: ["review-skipped", id],
    queryFn: () => call("review_skipped_diff", { id }),
    enabled: withSkipped,
    staleTime: Infinity,
  });
  const changes = useQuery({
    queryKey: ["review-since", id],
    queryFn: () => call("review_changes_since", { id }),
    enabled: since,
  });
  const changed = since ? changes.data : undefined;
  const files = useMemo(() => {
    const all = changed?.files ?? [...(stored.data ?? []), ...((withSkipped && skipped.data) || [])];
    const untouched = [...expanded.keys()].filter((path) => !all.some((file) => file.path === path)).map(unchanged);
    return [...all, ...untouched].map((file) => {
      const more = expanded.get(file.path);
      return more ? widen(file, more.lines, more.shown) : file;
    });
  }, [changed, stored.data, withSkipped, skipped.data, expanded]);

  const hasFiles = kind !== "diff";
  const lengthOf = useCallback(
    (path: string) => (hasFiles ? (expanded.get(path)?.lines.length ?? Infinity) : undefined),
    [hasFiles, expanded],
  );
  const expand = async (path: string, gap: Gap): Promise<void> => {
    const lines = expanded.get(path)?.lines ?? (await call("review_file_text", { id, path })).split("\n").slice(0, -1);
    setExpanded((now) => new Map(now).set(path, { lines, shown: [...(now.get(path)?.shown ?? []), gap] }));
  };
  return {
    files,
    isLoading: stored.isLoading,
    error: stored.error ?? (since ? changes.error : null) ?? (withSkipped ? skipped.error : null),
    since,
    isSince: changed !== undefined,
    setSince(next) {
      setExpanded(new Map());
      setSince(next);
    },
    warnings: changed?.warnings ?? [],
    withSkipped,
    setWithSkipped,
    lengthOf,
    expand: hasFiles ? expand : undefined,
  };
}
