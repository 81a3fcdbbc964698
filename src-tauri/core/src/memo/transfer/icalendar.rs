//! Memos as iCalendar (RFC 5545): a pending reminder is an event with an alarm, and any other memo is a to-do.

use jiff::tz::TimeZone;

use crate::{
    Moment,
    memo::{
        MemoContext,
        record::Record,
        reminder::Reminder,
        time::{Repeat, instant},
    },
};

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const LONGEST_LINE: usize = 75;
/// How many occurrences are listed for a repeat that no rule can state.
const MOST_DATES: usize = 260;
const LISTED_YEARS_MS: i64 = 10 * 366 * 86_400_000;

pub(super) fn write(records: &[Record], context: &MemoContext) -> String {
    let mut lines: Vec<String> =
        ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Hermes Desk//Memos//EN"].map(Into::into).into();
    for record in records {
        let kind = if record.live_reminder().is_some() { "VEVENT" } else { "VTODO" };
        let summary = escape(&record.content);
        lines.extend([
            format!("BEGIN:{kind}"),
            format!("UID:memo-{}-{}@hermes-desk", record.id, record.created_at.0),
            format!("DTSTAMP:{}", utc(context.moment())),
            format!("SUMMARY:{summary}"),
            format!("CATEGORIES:{}", escape(&record.category.label(context.preferences.language))),
        ]);
        if let Some(reminder) = record.live_reminder() {
            let lead_minutes = push_times(&mut lines, reminder, context);
            let trigger = format!("TRIGGER:-PT{lead_minutes}M");
            lines.extend(
                ["BEGIN:VALARM", "ACTION:DISPLAY", &format!("DESCRIPTION:{summary}"), &trigger, "END:VALARM"]
                    .map(String::from),
            );
        } else {
            lines.extend(record.reminder.iter().map(|reminder| format!("DUE:{}", utc(reminder.remind_at()))));
            lines.push(format!(
                "STATUS:{}",
                if record.done_at.is_some() { "COMPLETED" } else { "NEEDS-ACTION" }
            ));
        }
        lines.push(format!("END:{kind}"));
    }
    lines.push("END:VCALENDAR".into());
    lines.iter().map(|line| fold(line)).collect()
}

/// Adds the start and any repeat, and gives the alarm's lead in minutes.
fn push_times(lines: &mut Vec<String>, reminder: &Reminder, context: &MemoContext) -> i64 {
    let (schedule, zone, calendar) = (&reminder.schedule, context.now.time_zone(), context.calendar());
    let event = schedule.instant.or_else(|| instant(schedule.event, zone)).unwrap_or(reminder.remind_at());
    let lead = |firing: Moment| (event.0 - firing.0).max(0) / 60_000;
    let Some(repeat) = &schedule.repeat else {
        lines.push(format!("DTSTART:{}", utc(event.max(reminder.remind_at()))));
        return lead(reminder.remind_at());
    };
    // With no zone a time "floats": it keeps its local hour, as the reminder does.
    let floating = |moment: Moment| moment.in_zone(zone).strftime("%Y%m%dT%H%M%S").to_string();
    if let Some(rule) = rule(repeat).filter(|_| schedule.also_at.is_empty()) {
        lines.extend([format!("DTSTART:{}", floating(event)), format!("RRULE:{rule}")]);
        return schedule.first(zone, calendar).map_or(0, lead);
    }
    let first = reminder.remind_at();
    let firings = std::iter::successors(Some(first), |last| schedule.next_after(*last, zone, calendar));
    let dates: Vec<String> =
        firings.take(MOST_DATES).take_while(|at| at.0 - first.0 < LISTED_YEARS_MS).map(floating).collect();
    lines.extend([format!("DTSTART:{}", floating(first)), format!("RDATE:{}", dates.join(","))]);
    0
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

fn escape(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace(';', "\\;").replace(',', "\\,").replace('\n', "\\n");
    text.replace(|c: char| c.is_control() && c != '\t', "")
}

fn fold(mut line: &str) -> String {
    let mut folded = String::new();
    while line.len() >= LONGEST_LINE {
        let (head, rest) = line.split_at(line.floor_char_boundary(LONGEST_LINE - 1));
        folded.extend([head, "\r\n "]);
        line = rest;
    }
    folded + line + "\r\n"
}
