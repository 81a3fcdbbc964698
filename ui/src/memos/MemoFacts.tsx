/** What is known about a memo besides its text: category, reminder, deliveries, origin and the model's part. */
import { useQuery } from "@tanstack/react-query";
import { Bell, CircleAlert, CircleCheck, GitPullRequest, RotateCw, Sparkles, Telescope } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "../backend/ipc";
import type { Link } from "../backend/types/Link";
import type { Memo } from "../backend/types/memos/Memo";
import type { MemoEvent } from "../backend/types/memos/MemoEvent";
import type { Refinement } from "../backend/types/memos/Refinement";
import type { Delivery } from "../backend/types/outbox/Delivery";
import { CATEGORIES } from "../capture/categories";
import { eventText } from "../capture/eventText";
import { alertText, formatFiring, formatFullDay, repeatText, scheduleRemark } from "../capture/ReadingBadges";
import { Badge } from "../components/Badge";
import { Button } from "../components/Button";
import { Select } from "../components/inputs";
import { Note } from "../components/states";
import { attempt } from "../state/toast";
import { errorText, t } from "../locales";
import { formatDayAndTime, formatTime } from "../locales/format";
import { navigate } from "../state/route";
import { changeMemo, isPending, skipOccurrence } from "./change";
import { History } from "./History";

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex">
      <dt className="w-23 shrink-0 leading-7 text-muted phone:w-20 phone:leading-11">{name}</dt>
      <dd className="flex min-h-7 phone:min-h-11 min-w-0 flex-1 flex-wrap items-center gap-x-2 gap-y-1">{children}</dd>
    </div>
  );
}

interface MemoFactsProps {
  memo: Memo;
  occurrence?: MemoEvent;
  onChangeTime: () => void;
  onMove: () => void;
}

export function MemoFacts({ memo, occurrence, onChangeTime, onMove }: MemoFactsProps): ReactNode {
  const { id, reminder } = memo;
  const { data: timeline, error } = useQuery({
    queryKey: ["memo", id, "timeline"],
    queryFn: () => call("memo_timeline", { id }),
  });
  const event = occurrence ?? timeline?.event;
  const repeats = isPending(memo) && Boolean(reminder?.repeat_text);
  const ringsEarly = reminder !== null && reminder.schedule.alert.kind !== "at_event";
  const remark = reminder && !reminder.snoozed && !ringsEarly && scheduleRemark(reminder.schedule);
  return (
    <>
      {memo.refinement && <ModelRemarks refinement={memo.refinement} />}
      <dl className="flex flex-col gap-2 border-t pt-5">
        <Fact name={t("memo.category")}>
          <Select
            label={t("memo.category")}
            value={memo.category}
            options={CATEGORIES.map((value) => ({ value, label: t(`category.${value}`) }))}
            onChange={(category) => void attempt(() => changeMemo(memo, { kind: "edit", category }))}
            className="w-36"
          />
          {memo.awaits_model && <Badge icon={Sparkles}>{t("memo.model.waiting")}</Badge>}
        </Fact>
        {event && (ringsEarly || repeats || event.end !== null) && (
          <Fact name={t(repeats ? "memo.event.this" : "memo.event")}>
            {eventText(event, formatFullDay)}
            {event.moved && <Badge>{t("memo.moved")}</Badge>}
            {repeats && (
              <span className="flex gap-1.5">
                <Button onClick={onMove}>{t("memo.action.move_once.short")}</Button>
                <Button onClick={() => void attempt(() => skipOccurrence(memo, occurrence?.start))}>
                  {t("memo.action.skip.short")}
                </Button>
              </span>
            )}
          </Fact>
        )}
        <Fact name={t("memo.reminder")}>
          <Button icon={Bell} disabled={!isPending(memo)} title={t("memo.action.time")} onClick={onChangeTime}>
            {reminder
              ? formatFiring(reminder.listed_at)
              : t(isPending(memo) ? "memo.reminder.add" : "memo.no_reminder")}
          </Button>
          {reminder?.due && <Badge tone="warning">{t("memo.due")}</Badge>}
          {reminder?.snoozed && <Badge>{t("memo.snoozed")}</Badge>}
          {remark && <span className="text-muted">{remark}</span>}
          {ringsEarly && <span className="text-muted">{timeline?.alerts.map(alertText).join(" · ")}</span>}
          {error && <span className="text-danger">{errorText(error)}</span>}
        </Fact>
        {reminder?.repeat_text && (
          <Fact name={t("memo.repeat")}>
            {repeatText(reminder.repeat_text, reminder.schedule)}
            {reminder.due && (
              <span className="text-muted">{t("memo.repeat.next", { time: formatFiring(reminder.remind_at) })}</span>
            )}
            {reminder.unknown_year !== null && (
              <p className="w-full text-xs text-warning">{t("memo.unknown_year", { year: reminder.unknown_year })}</p>
            )}
          </Fact>
        )}
        {timeline && timeline.history.length > 0 && (
          <Fact name={t("memo.history")}>
            <History history={timeline.history} />
          </Fact>
        )}
        {memo.deliveries.map((delivery) => (
          <Fact key={delivery.channel} name={t(`memo.channel.${delivery.channel}`)}>
            <DeliveryState memo={memo} delivery={delivery} />
          </Fact>
        ))}
        {memo.link && (
          <Fact name={t("memo.link")}>
            <LinkBack link={memo.link} />
          </Fact>
        )}
        <Fact name={t("memo.created")}>{formatDayAndTime(memo.created_at)}</Fact>
        {memo.done_at !== null && <Fact name={t("memo.view.done")}>{formatDayAndTime(memo.done_at)}</Fact>}
      </dl>
    </>
  );
}

const STATES = {
  sent: { Icon: CircleCheck, colour: "text-accent" },
  retrying: { Icon: RotateCw, colour: "text-warning" },
  failed: { Icon: CircleAlert, colour: "text-danger" },
};

function DeliveryState({ memo, delivery }: { memo: Memo; delivery: Delivery }): ReactNode {
  const { channel, state, late, tried_at, next_try, error } = delivery;
  const { Icon, colour } = STATES[state];
  return (
    <>
      <span className="flex h-7 items-center gap-1.5">
        <Icon className={colour} />
        {t(late ? "memo.delivery.sent_late" : `memo.delivery.${state}`)}
      </span>
      <span className="text-muted">
        {next_try === null ? formatDayAndTime(tried_at) : t("memo.delivery.next", { time: formatTime(next_try) })}
      </span>
      {error && (
        <>
          <p className="w-full wrap-anywhere text-muted select-text">{errorText(error)}</p>
          <Button onClick={() => void attempt(() => call("memo_resend", { id: memo.id }))}>{t("common.retry")}</Button>
          {channel === "feishu" && (
            <Button onClick={() => navigate("settings", "feishu")}>{t("memo.delivery.settings")}</Button>
          )}
        </>
      )}
    </>
  );
}

function LinkBack({ link }: { link: Link }): ReactNode {
  if (link.to === "report") {
    return (
      <Button icon={Telescope} onClick={() => navigate("research", link.id)}>
        {t("memo.link.report")}
      </Button>
    );
  }
  const pull = `${link.repo}#${link.number}`;
  return (
    <Button icon={GitPullRequest} className="max-w-full" onClick={() => navigate("review", pull)}>
      <span className="truncate">{pull}</span>
    </Button>
  );
}

function ModelRemarks({ refinement }: { refinement: Refinement }): ReactNode {
  const { category_was, reminder_changed, remind_at_was, reply, error } = refinement;
  const changes = [
    category_was && t("memo.model.category", { was: t(`category.${category_was}`) }),
    reminder_changed &&
      (remind_at_was === null
        ? t("memo.model.reminder_added")
        : t("memo.model.reminder", { was: formatFiring(remind_at_was) })),
  ].filter(Boolean);
  return (
    <>
      {reply && <blockquote className="border-l-2 pl-3 wrap-anywhere text-muted select-text">{reply}</blockquote>}
      {changes.length > 0 && <Note>{changes.join(" ")}</Note>}
      {error && <Note tone="warning">{t("memo.model.failed", { cause: errorText(error) })}</Note>}
    </>
  );
}
