//! The zone that a TZID names: by the tz database, or else, as for Outlook's names, by the file's own definition.

use std::collections::HashMap;

use icalendar::{NWeekday, UnvalidatedRRule, parser::Component};
use jiff::tz::TimeZone;

use super::{is_a, value};
use crate::memo::transfer::when::Time;

#[derive(Default)]
pub(super) struct Zones(HashMap<String, TimeZone>);

impl Zones {
    pub fn define(&mut self, definition: &Component<'_>) {
        let name = value(definition, "TZID").trim_matches('"');
        self.0.extend(by_name(name).or_else(|| by_rules(definition)).map(|zone| (name.to_owned(), zone)));
    }

    pub fn get(&self, name: &str) -> Option<TimeZone> {
        self.0.get(name).cloned().or_else(|| by_name(name))
    }
}

/// Some programs put a path of their own before the name.
fn by_name(name: &str) -> Option<TimeZone> {
    let starts = name.match_indices('/').map(|(at, _)| at + 1).take(5);
    [0].into_iter()
        .chain(starts)
        .find_map(|start| TimeZone::get(&name[start..]).ok().filter(|it| !it.is_unknown()))
}

/// Follows the latest rules, which are those that reminders need.
fn by_rules(definition: &Component<'_>) -> Option<TimeZone> {
    let latest = |kind: &str| {
        let all = definition.components.iter().filter(|part| is_a(part, kind));
        all.max_by_key(|part| value(part, "DTSTART").to_owned())
    };
    let (standard, daylight) = (latest("STANDARD"), latest("DAYLIGHT"));
    let base = format!("STD{}", offset(standard.or(daylight)?)?);
    let seasons = || {
        let (standard, daylight) = (standard?, daylight?);
        Some(format!("DST{},{},{}", offset(daylight)?, change(daylight)?, change(standard)?))
    };
    TimeZone::posix(&(base + seasons().as_deref().unwrap_or_default())).ok()
}

/// As POSIX counts it: west of Greenwich.
fn offset(observance: &Component<'_>) -> Option<String> {
    let offset = value(observance, "TZOFFSETTO");
    let sign = if offset.starts_with('-') { "" } else { "-" };
    Some(format!("{sign}{}:{}", offset.get(1..3)?, offset.get(3..5)?))
}

/// When an observance begins each year, unless its rule has ended.
fn change(observance: &Component<'_>) -> Option<String> {
    let rule: UnvalidatedRRule = value(observance, "RRULE").parse().ok()?;
    let (week, day) = match *rule.get_by_weekday().first().filter(|_| rule.get_until().is_none())? {
        NWeekday::Nth(week, day) => (i32::from(week), day),
        NWeekday::Every(day) => match rule.get_by_month_day().iter().min() {
            Some(first) => ((i32::from(*first) + 6) / 7, day),
            None => (*rule.get_by_set_pos().first()?, day),
        },
    };
    let time = Time::parse(value(observance, "DTSTART"), None)?.civil.time();
    let (month, week) = (rule.get_by_month().first()?, if week < 0 { 5 } else { week });
    Some(format!("M{month}.{week}.{}/{time}", day.num_days_from_sunday()))
}
