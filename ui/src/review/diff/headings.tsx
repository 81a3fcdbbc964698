/** The rows that are no code: a file's heading, and the lines that a diff leaves out. */
import { ArrowDownFromLine, ArrowUpFromLine, ChevronDown, ChevronRight, UnfoldVertical } from "lucide-react";
import type { ReactNode } from "react";
import type { FileDiff } from "../../backend/types/review/FileDiff";
import type { FileMark } from "../../backend/types/review/FileMark";
import { Badge } from "../../components/Badge";
import { IconButton } from "../../components/Button";
import { t } from "../../locales";
import { attempt } from "../../state/toast";
import type { Gap } from "./layout";

/** How many lines one press shows. */
const STEP = 20;
const CURRENT = "shadow-[inset_2px_0_var(--accent)]";

/** The lines at the start or the end of a gap, or all of it if little would be left. */
export function partOf({ from, to }: Gap, end: "start" | "end"): Gap {
  if (to - from < 2 * STEP) return { from, to };
  return end === "start" ? { from, to: from + STEP - 1 } : { from: to - STEP + 1, to };
}

interface FileHeadingProps {
  file: FileDiff;
  mark: FileMark | undefined;
  untouched: boolean;
  folded: boolean;
  current: boolean;
  onFold: () => void;
  onViewed: (viewed: boolean) => Promise<void>;
}

export function FileHeading({ file, mark, untouched, folded, current, onFold, onViewed }: FileHeadingProps): ReactNode {
  const Chevron = folded ? ChevronRight : ChevronDown;
  const name = file.old_path ? `${file.old_path} → ${file.path}` : file.path;
  return (
    <div className={`flex h-9 items-stretch border-y bg-raised phone:h-11 ${current ? CURRENT : ""}`}>
      <button
        type="button"
        title={name}
        aria-expanded={!folded}
        onClick={onFold}
        className="flex min-w-0 flex-1 items-center gap-2 px-3 text-left outline-offset-[-2px] phone:pr-0"
      >
        <Chevron className="text-muted" />
        <FileName name={name} />
        {file.status !== "modified" && <Badge>{t(`pr.file.${file.status}`)}</Badge>}
        {untouched && <Badge tone="info">{t("pr.file.untouched")}</Badge>}
        {mark?.state === "changed" && <Badge tone="info">{t("finish.changed_since_viewed")}</Badge>}
      </button>
      {mark && (
        <label className="flex shrink-0 items-center gap-1.5 px-3 text-xs text-muted">
          <input
            type="checkbox"
            aria-label={t("pr.viewed.file", { path: file.path })}
            checked={mark.state === "viewed"}
            onChange={(event) => void attempt(() => onViewed(event.target.checked))}
          />
          {t("pr.viewed")}
        </label>
      )}
    </div>
  );
}

/** Where there is no room, the folders give way before the file's own name. */
export function FileName({ name }: { name: string }): ReactNode {
  const cut = name.lastIndexOf("/") + 1;
  return (
    <span className="flex min-w-0 flex-1 font-mono text-xs">
      <span className="shrink-[999] truncate text-muted">{name.slice(0, cut)}</span>
      <span className="truncate font-medium">{name.slice(cut)}</span>
    </span>
  );
}

interface GapRowProps {
  gap: Gap;
  heading: string;
  current: boolean;
  onExpand?: (gap: Gap) => Promise<void>;
}

export function GapRow({ gap, heading, current, onExpand }: GapRowProps): ReactNode {
  const isLong = gap.to - gap.from >= 2 * STEP;
  const count = gap.to - gap.from + 1;
  const show = (part: Gap) => () => void attempt(() => onExpand?.(part));
  return (
    <div className={`flex min-h-7 items-center bg-canvas pl-2 text-xs text-muted ${current ? CURRENT : ""}`}>
      {onExpand && isLong && gap.from > 1 && (
        <IconButton
          icon={ArrowDownFromLine}
          label={t("pr.expand.down", { count: STEP })}
          onClick={show(partOf(gap, "start"))}
        />
      )}
      {onExpand && isLong && gap.to < Infinity && (
        <IconButton
          icon={ArrowUpFromLine}
          label={t("pr.expand.up", { count: STEP })}
          onClick={show(partOf(gap, "end"))}
        />
      )}
      {onExpand && (
        <IconButton
          icon={UnfoldVertical}
          label={count < Infinity ? t("pr.expand.all", { count }) : t("pr.expand.rest")}
          onClick={show(gap)}
        />
      )}
      <p className="shrink-0 px-2">{count < Infinity ? t("pr.hidden", { count }) : t("pr.hidden.rest")}</p>
      <p className="min-w-0 flex-1 truncate pr-2 font-mono">{heading}</p>
    </div>
  );
}
