import { CircleAlert, Hand, LoaderCircle, Pause, Pin, Square } from "lucide-react";
import type { ReactNode } from "react";
import type { TaskSummary } from "../../backend/types/research/TaskSummary";
import { Badge } from "../../components/Badge";
import { t } from "../../locales";
import { formatAgo } from "../../locales/format";
import { useTitles } from "../titles";

const STATUSES = {
  running: { tone: "accent", icon: LoaderCircle },
  failed: { tone: "danger", icon: CircleAlert },
  cancelled: { tone: "muted", icon: Square },
  interrupted: { tone: "warning", icon: Pause },
} as const;

function StatusBadge({ task: { status, awaiting } }: { task: TaskSummary }): ReactNode {
  if (awaiting)
    return (
      <Badge tone="warning" icon={Hand}>
        {t(`library.awaiting.${awaiting}`)}
      </Badge>
    );
  return status !== "done" && <Badge {...STATUSES[status]}>{t(`library.shelf.${status}`)}</Badge>;
}

export function TaskRow({ task }: { task: TaskSummary }): ReactNode {
  const facts = [
    t(`form.depth.${task.depth}`),
    ...(task.version > 1 ? [`v${task.version}`] : []),
    ...task.tags.map((tag) => `#${tag}`),
  ];
  return (
    <div className="flex flex-col gap-1 border-b px-4 py-2.5">
      <div className="flex gap-2">
        <p className="line-clamp-2 min-w-0 flex-1 font-medium wrap-anywhere">{useTitles()[task.id] ?? task.goal}</p>
        {task.pinned && <Pin role="img" aria-label={t("library.shelf.pinned")} className="mt-1 size-3.5 text-muted" />}
      </div>
      {task.summary && <p className="truncate text-muted">{task.summary}</p>}
      <div className="flex h-5 items-center gap-2 text-xs text-muted">
        <StatusBadge task={task} />
        <span className="min-w-0 flex-1 truncate">{facts.join(" · ")}</span>
        <span className="shrink-0">{formatAgo(task.updated_at)}</span>
      </div>
    </div>
  );
}
