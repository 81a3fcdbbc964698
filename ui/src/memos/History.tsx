/** How a repeat's occurrences went, latest first. */
import { CalendarClock, CircleCheck, CircleDashed, SkipForward } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PastOccurrence } from "../backend/types/memos/PastOccurrence";
import { formatFiring } from "../capture/ReadingBadges";
import { Button } from "../components/Button";
import { t } from "../locales";

const SHOWN_AT_FIRST = 5;
const LOOKS = {
  done: { Icon: CircleCheck, colour: "text-accent" },
  skipped: { Icon: SkipForward, colour: "text-muted" },
  missed: { Icon: CircleDashed, colour: "text-warning" },
  moved: { Icon: CalendarClock, colour: "text-info" },
};

export function History({ history }: { history: PastOccurrence[] }): ReactNode {
  const [all, setAll] = useState(false);
  const shown = all ? history : history.slice(0, SHOWN_AT_FIRST);
  return (
    <div className="flex flex-col items-start">
      <ul>
        {shown.map(({ event, outcome }) => {
          const { Icon, colour } = LOOKS[outcome.kind];
          return (
            <li key={event} className="flex flex-wrap items-center gap-x-2 leading-7">
              <Icon className={colour} />
              {formatFiring(event)}
              <span className="text-muted">
                {outcome.kind === "moved"
                  ? t("memo.history.moved", { time: formatFiring(outcome.to) })
                  : t(`memo.history.${outcome.kind}`)}
              </span>
            </li>
          );
        })}
      </ul>
      {shown.length < history.length && (
        <Button variant="quiet" className="-ml-2.5" onClick={() => setAll(true)}>
          {t("today.more", { count: history.length - shown.length })}
        </Button>
      )}
    </div>
  );
}
