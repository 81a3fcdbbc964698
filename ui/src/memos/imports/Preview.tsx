import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ImportPreview } from "../../backend/types/memos/ImportPreview";
import type { PreviewRow } from "../../backend/types/memos/PreviewRow";
import { eventText } from "../../capture/eventText";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { t } from "../../locales";
import { formatDay, formatDayAndTime } from "../../locales/format";

const PAGE = 100;

export function Preview({ preview }: { preview: ImportPreview }): ReactNode {
  const { source, imported, skipped, total, lossy, remarks } = preview;
  const [onlyLossy, setOnlyLossy] = useState(false);
  const [most, setMost] = useState(PAGE);
  const rows = preview.rows.filter(({ lost }) => !onlyLossy || lost.length > 0);
  const count = onlyLossy ? lossy : total;
  const filter = (only: boolean, label: string): ReactNode => (
    <Button
      variant={only === onlyLossy ? "plain" : "quiet"}
      aria-pressed={only === onlyLossy}
      onClick={() => setOnlyLossy(only)}
    >
      {label}
    </Button>
  );
  return (
    <>
      <div className="flex flex-wrap items-center gap-1">
        <p className="mr-auto font-medium">
          {t("memo.import.summary", { source: t(`memo.import.source.${source}`), imported, skipped })}
        </p>
        {lossy > 0 && (
          <div className="flex gap-1">
            {filter(false, t("memo.import.all", { count: total }))}
            {filter(true, t("memo.import.lossy", { count: lossy }))}
          </div>
        )}
      </div>
      {remarks.length > 0 && <p className="text-xs wrap-anywhere text-muted">{remarks.join(" ")}</p>}
      <ul aria-label={t("memo.import.rows")} className="divide-y rounded-lg border empty:hidden">
        {rows.slice(0, most).map((row, index) => (
          <Row key={index} row={row} />
        ))}
      </ul>
      {rows.length > most ? (
        <Button onClick={() => setMost(most + PAGE)}>{t("memo.import.more")}</Button>
      ) : (
        rows.length < count && (
          <p className="text-xs text-muted">{t("memo.import.first", { shown: rows.length, count })}</p>
        )
      )}
    </>
  );
}

function stateOf({ category, is_here, done }: PreviewRow): string {
  if (category === null) return t("memo.import.left_out");
  if (is_here) return t("memo.import.is_here");
  return t(done ? "memo.import.done" : `category.${category}`);
}

function Row({ row }: { row: PreviewRow }): ReactNode {
  const { line, content, event, repeat_text, firings, lost } = row;
  const ringsApart = firings.length > 0 && (firings[0] !== event?.start || (firings.length > 1 && !repeat_text));
  const when = [
    event && eventText(event, formatDay),
    repeat_text,
    ringsApart && t("memo.import.rings", { times: firings.map(formatDayAndTime).join(" · ") }),
  ].filter(Boolean);
  return (
    <li className="flex items-start gap-3 px-3 py-2">
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className={`line-clamp-3 whitespace-pre-line ${content === null || row.is_here ? "text-muted" : ""}`}>
          {content ?? t("memo.import.line", { line })}
        </p>
        {when.length > 0 && <p className="text-xs text-muted">{when.join(" · ")}</p>}
        {lost.map((loss, index) => (
          <p key={index} className="flex gap-1 text-xs text-warning">
            <TriangleAlert className="mt-0.5 size-3" />
            {loss}
          </p>
        ))}
      </div>
      <Badge title={t("memo.import.line", { line })}>{stateOf(row)}</Badge>
    </li>
  );
}
