import { useQuery } from "@tanstack/react-query";
import { memo, type ReactNode } from "react";
import { call } from "../../backend/ipc";
import type { Report } from "../../backend/types/research/Report";
import type { TimelineEvent } from "../../backend/types/research/TimelineEvent";
import { ErrorNote } from "../../components/states";
import { locale, t } from "../../locales";
import { formatDate } from "../../locales/format";
import { queries } from "../../state/queries";
import { Section } from "./Section";

const Event = memo(function Event({ event: { at, what, text } }: { event: TimelineEvent }): ReactNode {
  return (
    <li className="flex gap-2">
      <span className="shrink-0 text-muted tabular-nums">
        {formatDate(at, { timeStyle: "medium", hourCycle: "h23" })}
      </span>
      <span className={`min-w-0 ${"error" in what ? "text-warning" : ""}`}>{text}</span>
    </li>
  );
});

/** Everything that happened in a version; the latest first while it runs. Only new events are fetched. */
export function Timeline({ report: { id, version, status } }: { report: Report }): ReactNode {
  const queryKey = ["research", id, "events", version, locale()];
  const { data = [], error } = useQuery({
    queryKey,
    async queryFn() {
      const known = queries.getQueryData<TimelineEvent[]>(queryKey) ?? [];
      return [...known, ...(await call("research_events", { id, version, after: known.at(-1)?.id ?? 0 }))];
    },
  });
  return (
    <Section title={t("run.timeline")}>
      <ErrorNote error={error} />
      <ol className="flex flex-col gap-1.5 text-xs select-text">
        {(status === "running" ? data.toReversed() : data).map((event) => (
          <Event key={event.id} event={event} />
        ))}
      </ol>
    </Section>
  );
}
