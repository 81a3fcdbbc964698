//! Memos as iCalendar (RFC 5545): a pending reminder is an event with an alarm, and any other memo is a to-do.

use icalendar::{Alarm, Calendar, Component, Event, Todo, Trigger};
use jiff::tz::TimeZone;

use crate::{
    Moment,
    memo::{
        MemoContext,
        record::Record,
        reminder::Reminder,
        time::{Repeat, Schedule, instant},
    },
};

const FLOATING: &str = "%Y%m%dT%H%M%S";
const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
/// How many occurrences are listed for a repeat that no rule can state.
const MOST_DATES: usize = 260;
const LISTED_YEARS_MS: i64 = 10 * 366 * 86_400_000;

pub(super) fn write(records: &[Record], context: &MemoContext) -> String {
    let mut calendar = Calendar::empty();
    calendar.append_property(("VERSION", "2.0")).append_property(("PRODID", "-//Hermes Desk//Memos//EN"));
    for record in records {
        // The format has no way to write a control character.
        let summary = record.content.replace(|c: char| c.is_control() && !matches!(c, '\t' | '\n'), "");
        if let Some(reminder) = record.live_reminder() {
            let mut event = described(Event::new(), record, &summary, context);
            for (index, minutes) in add_times(&mut event, reminder, context).into_iter().enumerate() {
                let mut alarm = Alarm::display(&summary, Trigger::Duration(Default::default(), None));
                // In minutes, where the crate would write seconds.
                alarm.add_property("TRIGGER", format!("-PT{minutes}M"));
                alarm
                    .add_property("UID", format!("alarm-{index}-{}", uid(record)))
                    .add_property("DTSTAMP", utc(context.moment()));
                event.append_component(alarm);
            }
            calendar.push(event);
        } else {
            let mut todo = described(Todo::new(), record, &summary, context);
            if let Some(reminder) = &record.reminder {
                todo.add_property("DUE", utc(reminder.remind_at()));
            }
            todo.add_property("STATUS", if record.done_at.is_some() { "COMPLETED" } else { "NEEDS-ACTION" });
            calendar.push(todo);
        }
    }
    calendar.to_string()
}

fn uid(record: &Record) -> String {
    format!("memo-{}-{}@hermes-desk", record.id, record.created_at.0)
}

fn described<C: Component>(mut entry: C, record: &Record, summary: &str, context: &MemoContext) -> C {
    entry
        .add_property("UID", uid(record))
        .add_property("DTSTAMP", utc(context.moment()))
        .add_property("SUMMARY", summary)
        .add_property("CATEGORIES", record.category.label(context.preferences.language));
    entry
}

/// Adds the start and any repeat, and gives each alarm's lead in minutes.
fn add_times(entry: &mut Event, reminder: &Reminder, context: &MemoContext) -> Vec<i64> {
    let (schedule, zone, calendar) = (&reminder.plan.schedule, context.now.time_zone(), context.calendar());
    let event = schedule.instant.or_else(|| instant(schedule.event, zone)).unwrap_or(reminder.remind_at());
    let lead = |firing: Moment| (event.0 - firing.0).max(0) / 60_000;
    let firings = || {
        Some(reminder.firings(MOST_DATES, zone, calendar))
            .filter(|all| !all.is_empty())
            .unwrap_or(vec![reminder.remind_at()])
    };
    let Some(repeat) = &schedule.repeat else {
        entry.add_property("DTSTART", utc(event.max(reminder.remind_at())));
        return firings().into_iter().map(lead).collect();
    };
    // With no zone a time "floats": it keeps its local hour, as the reminder does.
    let floating = |moment: Moment| moment.in_zone(zone).strftime(FLOATING).to_string();
    if let Some(mut rule) = rule(repeat).filter(|_| schedule.also_at.is_empty()) {
        rule.extend(reminder.plan.until.map(|until| format!(";UNTIL={}", until.strftime(FLOATING))));
        entry.add_property("DTSTART", floating(event)).add_property("RRULE", rule);
        let first = |alert| Schedule { alert, ..schedule.clone() }.first(zone, calendar).map_or(0, lead);
        return reminder.plan.alerts().into_iter().map(first).collect();
    }
    let first = reminder.remind_at();
    let dates: Vec<String> =
        firings().into_iter().take_while(|at| at.0 - first.0 < LISTED_YEARS_MS).map(floating).collect();
    entry.add_property("DTSTART", floating(first)).add_property("RDATE", dates.join(","));
    vec![0]
}

fn rule(repeat: &Repeat) -> Option<String> {
    let name = |day: &i8| WEEKDAYS[(*day as usize + 6) % 7];
    Some(match repeat {
        Repeat::Minutes { every } => format!("FREQ=MINUTELY;INTERVAL={every}"),
        Repeat::Daily { every } => format!("FREQ=DAILY;INTERVAL={every}"),
        Repeat::Weekly { every, days } => {
            format!(
                "FREQ=WEEKLY;INTERVAL={every};BYDAY={}",
                days.iter().map(name).collect::<Vec<_>>().join(",")
            )
        }
        // A rule skips a month that lacks the day, where the reminder falls on the last.
        Repeat::Monthly { every, days } if days.iter().all(|day| *day <= 28) => {
            format!(
                "FREQ=MONTHLY;INTERVAL={every};BYMONTHDAY={}",
                days.iter().map(i8::to_string).collect::<Vec<_>>().join(",")
            )
        }
        Repeat::MonthlyWeekday { every, nth, weekday } => {
            format!("FREQ=MONTHLY;INTERVAL={every};BYDAY={nth}{}", name(weekday))
        }
        Repeat::Yearly { month, day } if (*month, *day) != (2, 29) => {
            format!("FREQ=YEARLY;BYMONTH={month};BYMONTHDAY={day}")
        }
        _ => return None,
    })
}

fn utc(moment: Moment) -> String {
    moment.in_zone(&TimeZone::UTC).strftime("%Y%m%dT%H%M%SZ").to_string()
}
