import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { call, can } from "../../backend/ipc";
import type { Estimate as Range } from "../../backend/types/research/Estimate";
import type { FileBytes } from "../../backend/types/FileBytes";
import type { Usage } from "../../backend/types/services/Usage";
import { errorText, t } from "../../locales";
import { formatCompact, formatNumber } from "../../locales/format";
import { isDay, optionsOf, readRequest, remoteTaskOf, type Request } from "./request";

/** Folders are measured, so not at every key. */
const PAUSE_MS = 300;

function estimate(request: Request, uploads: { name: string; size: number }[]): Promise<Range> {
  const valid = { ...request, since: isDay(request.since) ? request.since : "" };
  if (can("research_estimate")) return call("research_estimate", { goal: valid.goal, options: optionsOf(valid) });
  const { goal, depth, docs_only, token_budget, addresses } = remoteTaskOf(valid, uploads.length);
  return call("research_estimate_new", { goal, depth, docs_only, token_budget, addresses, uploads });
}

function worded({ least, most }: Range): string {
  const between = (format: (usage: Usage) => string): string => [...new Set([least, most].map(format))].join("–");
  const tokens = between((usage) => formatCompact(Number((usage.input_tokens + usage.output_tokens).toPrecision(2))));
  if (most.cost === null) return t("form.estimate.unpriced", { tokens });
  const cost = between((usage) => formatNumber(usage.cost ?? 0, { maximumSignificantDigits: 2 }));
  return t("form.estimate", { tokens, cost });
}

/** What the run would spend. Nothing is shown without a model. */
export function Estimate({ request, uploads }: { request: Request; uploads: FileBytes[] }): ReactNode {
  const typed = JSON.stringify(request);
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const sizes = uploads.map(({ name, base64 }) => ({ name, size: Math.floor((base64.length * 3) / 4) }));
  const { data, error } = useQuery({
    queryKey: ["settings", "research-estimate", settled, sizes],
    queryFn: () => estimate(readRequest(settled), sizes),
    placeholderData: keepPreviousData,
  });
  return (
    <p role="status" className="min-h-4 text-xs wrap-anywhere text-muted">
      {error ? t("form.estimate.failed", { cause: errorText(error) }) : data && data.most.calls > 0 && worded(data)}
    </p>
  );
}
