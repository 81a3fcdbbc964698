/** The button that offers "Review my open PRs", then its progress and what it could not do. */
import { useQuery } from "@tanstack/react-query";
import { Play, X } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../../backend/ipc";
import type { Batch } from "../../backend/types/review/Batch";
import { Button, IconButton } from "../../components/Button";
import { createStore } from "../../state/createStore";
import { Note } from "../../components/states";
import { attempt } from "../../state/toast";
import { errorText, t } from "../../locales";
import { navigate } from "../../state/route";
import { Progress } from "../Progress";

/** How long the account of a finished batch stays, unless it is closed. */
const RECENT_MS = 3_600_000;
const closed = createStore<number | null>(null);

export function useBatch(): Batch | null | undefined {
  return useQuery({ queryKey: ["review", "batch"], queryFn: () => call("review_batch") }).data;
}

export function BatchBar(): ReactNode {
  const current = useBatch();
  const closedAt = closed.useValue();
  if (current?.state === "running") return <Running current={current} />;
  const isNews = current?.starter === "window" && current.created_at !== closedAt;
  return (
    <>
      <Button icon={Play} onClick={() => navigate("review", "open")}>
        {t("tray.review")}
      </Button>
      {isNews && Date.now() - current.created_at < RECENT_MS && <Ended current={current} />}
    </>
  );
}

export function Running({ current: { items } }: { current: Batch }): ReactNode {
  const done = items.filter(({ state }) => state !== "waiting" && state !== "running").length;
  const label = items.length ? t("pr.batch.progress", { done, total: items.length }) : t("pr.batch.listing");
  return (
    <Progress
      label={label}
      done={done}
      total={items.length}
      detail={items.find(({ state }) => state === "running")?.title}
    >
      <Button onClick={() => void attempt(() => call("review_stop_batch"))}>{t("common.stop")}</Button>
    </Progress>
  );
}

function Ended({ current }: { current: Batch }): ReactNode {
  const count = (state: string): number => current.items.filter((item) => item.state === state).length;
  const failures = [
    ...current.problems.map(errorText),
    ...current.items.flatMap((item) =>
      item.state === "failed" ? [`${item.pull.repo}#${item.pull.number}: ${errorText(item.error)}`] : [],
    ),
  ];
  const counts = { reviewed: count("reviewed"), skipped: count("skipped"), total: current.items.length };
  return (
    <div className="max-h-32 overflow-y-auto text-xs">
      <Note
        tone={failures.length > 0 || current.state !== "done" ? "warning" : "info"}
        action={
          <IconButton
            icon={X}
            label={t("common.close")}
            className="-my-1 -mr-2 self-start"
            onClick={() => closed.set(current.created_at)}
          />
        }
      >
        <p>{t(current.state === "done" ? "pr.batch.done" : "pr.batch.stopped", counts)}</p>
        {failures.map((failure) => (
          <p key={failure} className="mt-1 text-muted">
            {failure}
          </p>
        ))}
      </Note>
    </div>
  );
}
