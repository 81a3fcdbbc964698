//! Writes memos: a pending reminder is an event with its alarms, and any other memo is a to-do.

use icalendar::{Alarm, Calendar, Component, Event, Property, Todo, Trigger};
use jiff::{civil::DateTime, tz::TimeZone};

use super::{OUR_PLAN, OUR_UID};
use crate::{
    Moment,
    memo::{
        MemoContext,
        record::Record,
        reminder::Reminder,
        time::{Alert, Plan, Schedule, Span, instant},
        transfer::{
            rule::{self, FLOATING},
            when::ADDED_FROM,
        },
    },
};

/// How many occurrences are listed for a repeat that no rule can state.
const MOST_DATES: usize = 260;
const LISTED_YEARS_MS: i64 = 10 * 366 * 86_400_000;
const DATE: &str = "%Y%m%d";

/// One memo with a time.
struct Timed<'a> {
    record: &'a Record,
    plan: Plan,
    context: &'a MemoContext,
    is_whole_days: bool,
}

pub(in crate::memo::transfer) fn write(records: &[Record], context: &MemoContext) -> String {
    let mut calendar = Calendar::empty();
    calendar.append_property(("VERSION", "2.0")).append_property(("PRODID", "-//Hermes Desk//Memos//EN"));
    for record in records {
        let timed = record.reminder.as_ref().map(|reminder| Timed::new(record, reminder, context));
        if let (Some(timed), Some(reminder)) = (&timed, record.live_reminder()) {
            for event in timed.events(reminder) {
                calendar.push(event);
            }
            continue;
        }
        let mut todo = described(Todo::new(), record, context);
        if let Some((timed, reminder)) = timed.zip(record.reminder.as_ref()) {
            todo.append_property(timed.instant("DUE", timed.present(reminder)));
        }
        todo.add_property("STATUS", if record.done_at.is_some() { "COMPLETED" } else { "NEEDS-ACTION" });
        if let Some(done_at) = record.done_at {
            todo.add_property("COMPLETED", utc(done_at));
        }
        calendar.push(todo);
    }
    calendar.to_string()
}

fn uid(record: &Record) -> String {
    format!("memo-{}-{}{OUR_UID}", record.id, record.created_at.0)
}

/// The first line and the rest. The format has no way to write a control character.
fn texts(record: &Record) -> (String, String) {
    let text = record.content.replace(|c: char| c.is_control() && !matches!(c, '\t' | '\n'), "");
    let (first, rest) = text.trim().split_once('\n').unwrap_or((text.trim(), ""));
    (first.to_owned(), rest.to_owned())
}

fn described<C: Component>(mut entry: C, record: &Record, context: &MemoContext) -> C {
    let (summary, description) = texts(record);
    entry
        .add_property("UID", uid(record))
        .add_property("DTSTAMP", utc(context.moment()))
        .add_property("CREATED", utc(record.created_at))
        .add_property("SUMMARY", summary)
        .add_property("CATEGORIES", record.category.label(context.preferences.language));
    if !description.is_empty() {
        entry.add_property("DESCRIPTION", description);
    }
    entry
}

impl<'a> Timed<'a> {
    fn new(record: &'a Record, reminder: &Reminder, context: &'a MemoContext) -> Self {
        let plan = reminder.clone().into_plan(&context.now, context.calendar());
        let is_put_off = reminder.is_snoozed() && !reminder.repeats();
        let is_whole_days =
            matches!(plan.span, Some(Span::Days(_))) && plan.schedule.default_hour && !is_put_off;
        Self { record, plan, context, is_whole_days }
    }

    fn zone(&self) -> &'a TimeZone {
        self.context.now.time_zone()
    }

    fn present(&self, reminder: &Reminder) -> Moment {
        reminder
            .present_event(self.zone(), self.context.calendar())
            .map_or(reminder.remind_at(), |event| event.start)
    }

    fn local(&self, moment: Moment) -> DateTime {
        moment.in_zone(self.zone()).datetime()
    }

    /// With no zone a time "floats": it keeps its local hour, as a repeat does.
    fn floating(&self, name: &str, times: impl IntoIterator<Item = DateTime>) -> Property {
        let form = if self.is_whole_days { DATE } else { FLOATING };
        let texts = Vec::from_iter(times.into_iter().map(|time| time.strftime(form).to_string()));
        let mut property = Property::new(name, texts.join(","));
        if self.is_whole_days {
            property.add_parameter("VALUE", "DATE");
        }
        property
    }

    fn instant(&self, name: &str, moment: Moment) -> Property {
        if self.is_whole_days {
            self.floating(name, [self.local(moment)])
        } else {
            Property::new(name, utc(moment))
        }
    }

    /// The memo's event, and one more for each occurrence that was moved.
    fn events(&self, reminder: &Reminder) -> Vec<Event> {
        let (plan, zone, calendar) = (&self.plan, self.zone(), self.context.calendar());
        let present = self.present(reminder);
        if plan.schedule.repeat.is_none() {
            if !reminder.is_snoozed() {
                return vec![self.event(self.instant("DTSTART", present), present, self.offsets(present))];
            }
            let start = present.max(reminder.remind_at());
            let offsets =
                reminder.firings(MOST_DATES, zone, calendar).into_iter().map(|at| (at.0 - start.0) / 60_000);
            return vec![self.event(self.instant("DTSTART", start), start, offsets.collect())];
        }
        let from = |start: Moment| {
            self.event(self.floating("DTSTART", [self.local(start)]), start, self.offsets(start))
        };
        let first = Plan::from(plan.schedule.clone()).events(Moment(i64::MIN), zone, calendar).next();
        let (Some(rule), Some(first)) = (rule::of(&plan.schedule), first) else {
            let dates = plan.events(Moment(present.0 - 1), zone, calendar).take(MOST_DATES);
            let dates = dates.take_while(|at| at.0 - present.0 < LISTED_YEARS_MS).map(|at| self.local(at));
            let (mut event, dates) = (from(present), Vec::from_iter(dates));
            if !dates.is_empty() {
                event.append_property(self.floating("RDATE", dates));
            }
            event.append_property(self.ours());
            return vec![event];
        };
        let rule = match (plan.count, plan.until) {
            (Some(count), _) => rule.count(count.into()).to_string(),
            // The crate would give the end a zone.
            (None, Some(until)) => format!("{rule};UNTIL={}", self.floating("", [until]).value()),
            (None, None) => rule.to_string(),
        };
        let (mut series, mut moved) = (from(first), Vec::new());
        series.add_property("RRULE", rule);
        for exception in &plan.exceptions {
            match exception.to.and_then(|to| Some((to, instant(to, zone)?))) {
                None => {
                    series.append_multi_property(self.floating("EXDATE", [exception.from]));
                }
                Some((to, _)) if to.duration_until(exception.from) == ADDED_FROM => {
                    series.append_multi_property(self.floating("RDATE", [to]));
                }
                Some((to, start)) => {
                    // A whole day that was given an hour is that no longer.
                    let is_whole_days = self.is_whole_days && to.time() == plan.schedule.event.time();
                    if is_whole_days != self.is_whole_days {
                        // The alarms of a whole day do not say whether they follow such a move.
                        series.append_property(self.ours());
                    }
                    let alone = Timed { is_whole_days, plan: plan.clone(), ..*self };
                    let mut event = alone.event(alone.floating("DTSTART", [to]), start, alone.offsets(start));
                    event.append_property(self.floating("RECURRENCE-ID", [exception.from]));
                    moved.push(event);
                }
            }
        }
        moved.insert(0, series);
        moved
    }

    /// The plan itself, for what a calendar cannot say.
    fn ours(&self) -> Property {
        Property::new(OUR_PLAN, serde_json::json!(self.plan).to_string())
            .add_parameter("VALUE", "TEXT")
            .done()
    }

    /// Of each alert, in minutes from the start of the event at `start`.
    fn offsets(&self, start: Moment) -> Vec<i64> {
        let event = self.local(start);
        let origin = if self.is_whole_days { DateTime::from(event.date()) } else { event };
        let offset = |alert: Alert| {
            let alone = Schedule { alert, ..Schedule::at(event) };
            // On the clock, so that it is the same for each event of a repeat.
            let firing =
                alone.first(&TimeZone::UTC, self.context.calendar())?.in_zone(&TimeZone::UTC).datetime();
            Some(origin.duration_until(firing).as_secs() / 60)
        };
        self.plan.alerts().into_iter().filter_map(offset).collect()
    }

    fn event(&self, begins: Property, start: Moment, offsets: Vec<i64>) -> Event {
        let mut event = described(Event::new(), self.record, self.context);
        event.append_property(begins);
        let length = match self.plan.span {
            Some(Span::Days(days)) if self.is_whole_days => Some(format!("P{days}D")),
            _ => self
                .plan
                .event(start, self.zone())
                .end
                .map(|end| format!("PT{}M", (end.0 - start.0 + 1000) / 60_000)),
        };
        if let Some(length) = length {
            event.add_property("DURATION", length);
        }
        for (index, offset) in offsets.into_iter().enumerate() {
            let mut alarm =
                Alarm::display(&texts(self.record).0, Trigger::Duration(Default::default(), None));
            // In minutes, where the crate would write seconds.
            alarm
                .add_property("TRIGGER", format!("{}PT{}M", if offset > 0 { "" } else { "-" }, offset.abs()));
            alarm
                .add_property("UID", format!("alarm-{index}-{}", uid(self.record)))
                .add_property("DTSTAMP", utc(self.context.moment()));
            event.append_component(alarm);
        }
        event
    }
}

fn utc(moment: Moment) -> String {
    moment.in_zone(&TimeZone::UTC).strftime("%Y%m%dT%H%M%SZ").to_string()
}
