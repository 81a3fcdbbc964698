/** The rows of a list of memos, with the agenda's day headings. */
import type { MouseEvent, ReactNode } from "react";
import type { AgendaDay } from "../backend/types/memos/AgendaDay";
import { Badge } from "../components/Badge";
import { VirtualList } from "../components/VirtualList";
import { t } from "../locales";
import { formatDay } from "../locales/format";
import { MemoRow } from "./MemoRow";
import type { Row } from "./useMemoList";

const ROW_HEIGHT = 54;
const keyOf = ({ key }: Row): string => key;
const isHeading = ({ day }: Row): boolean => day !== undefined;

interface MemoRowsProps {
  label: string;
  keptAs: string | undefined;
  rows: Row[];
  current: Row | undefined;
  /** The ids that are selected for one action; null while there is no such selection. */
  picked: number[] | null;
  onOpen: (row: Row) => void;
  onPick: (ids: number[]) => void;
  onEnd: () => void;
}

export function toggled(ids: number[] | null, id: number): number[] {
  return ids?.includes(id) ? ids.filter((other) => other !== id) : [...(ids ?? []), id];
}

export function idsOf(rows: Row[]): number[] {
  return [...new Set(rows.flatMap(({ memo }) => memo?.id ?? []))];
}

export function MemoRows({ label, keptAs, rows, current, picked, onOpen, onPick, onEnd }: MemoRowsProps): ReactNode {
  const inAgenda = rows[0]?.day !== undefined;
  const pick = (event: MouseEvent, row: Row, id: number): void => {
    if (!picked && !event.shiftKey && !event.ctrlKey && !event.metaKey) return;
    event.stopPropagation();
    const known = picked ?? idsOf(current && current.memo?.id !== id ? [current] : []);
    if (!event.shiftKey) return onPick(toggled(known, id));
    const [from, to] = [rows.findIndex(({ memo }) => memo?.id === (known.at(-1) ?? id)), rows.indexOf(row)];
    onPick([...new Set([...known, ...idsOf(rows.slice(Math.max(0, Math.min(from, to)), Math.max(from, to) + 1))])]);
  };
  return (
    <VirtualList
      keptAs={keptAs}
      label={label}
      items={rows}
      keyOf={keyOf}
      isHeading={isHeading}
      selected={current?.key ?? null}
      onSelect={onOpen}
      rowHeight={ROW_HEIGHT}
      onEnd={onEnd}
    >
      {(row) =>
        row.day ? (
          <DayHeading day={row.day} />
        ) : (
          <div onClick={(event) => pick(event, row, row.memo.id)}>
            <MemoRow memo={row.memo} inAgenda={inAgenda} picked={picked?.includes(row.memo.id)} />
          </div>
        )
      }
    </VirtualList>
  );
}

function DayHeading({ day: { date, holiday, make_up } }: { day: AgendaDay }): ReactNode {
  return (
    <h3 className="mx-4 flex min-h-9 items-end gap-2 border-b pb-1 text-xs leading-5 font-semibold">
      <span className="flex-1 whitespace-nowrap">{formatDay(new Date(`${date}T12:00`).getTime())}</span>
      <span className="flex font-normal">
        {holiday !== null && <Badge tone="accent">{t("memo.holiday.off", { name: holiday })}</Badge>}
        {make_up && <Badge tone="warning">{t("memo.holiday.make_up")}</Badge>}
      </span>
    </h3>
  );
}
