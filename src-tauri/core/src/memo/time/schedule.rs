//! When a memo's event is and when its reminder fires. Times are kept as the clock on the wall shows them, so
//! that a repeat holds its hour across daylight saving and travel.

use jiff::{
    SignedDuration, ZonedDateTime,
    civil::{DateTime, Time},
    tz::TimeZone,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Calendar, Repeat, days};
use crate::Moment;

/// When the reminder fires, relative to each event.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum Alert {
    #[default]
    AtEvent,
    /// A lead time, in elapsed minutes.
    Before { minutes: u32 },
    /// At a time of its own, on the event's day or some days before it.
    At {
        days_before: u16,
        #[ts(type = "string")]
        #[schemars(with = "String")]
        time: Time,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "memos/")]
pub struct Schedule {
    /// The first event in local time, as `2026-05-26T14:45:00`.
    #[ts(type = "string")]
    #[schemars(with = "String")]
    pub event: DateTime,
    /// Set where the words name an instant ("in 20 min"), which then stays put in any zone.
    pub instant: Option<Moment>,
    pub alert: Alert,
    pub repeat: Option<Repeat>,
    /// Further events on each day of a repeat, as in "every day at 8am and 8pm".
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    #[schemars(with = "Vec<String>")]
    pub also_at: Vec<Time>,
    /// The words named no hour, so the one in `event` is a default.
    pub default_hour: bool,
}

impl Schedule {
    /// Once, at a local time.
    pub fn at(event: DateTime) -> Self {
        Self {
            event,
            instant: None,
            alert: Alert::AtEvent,
            repeat: None,
            also_at: Vec::new(),
            default_hour: false,
        }
    }

    /// Once, at an instant.
    pub fn fixed(instant: &ZonedDateTime) -> Self {
        Self { instant: Some(instant.into()), ..Self::at(instant.datetime()) }
    }

    /// The first firing time, even if it has passed.
    pub fn first(&self, zone: &TimeZone, calendar: &Calendar) -> Option<Moment> {
        self.next_after(Moment(i64::MIN), zone, calendar)
    }

    /// The first firing time later than `moment`, for someone who is in `zone`.
    pub fn next_after(&self, moment: Moment, zone: &TimeZone, calendar: &Calendar) -> Option<Moment> {
        let later = |firing: &Moment| *firing > moment;
        let start = self.instant.or_else(|| instant(self.event, zone))?;
        let first = self.firing(start, zone)?;
        let Some(repeat) = &self.repeat else { return Some(first).filter(later) };
        if let Repeat::Minutes { every } = repeat {
            let period = i64::from(*every).max(1) * 60_000;
            let periods = if later(&first) { 0 } else { moment.0.saturating_sub(first.0) / period + 1 };
            return Some(Moment(first.0.checked_add(periods.checked_mul(period)?)?));
        }

        let lead = SignedDuration::from_millis(start.0 - first.0);
        let mut from = days::add_days(moment.plus(lead).max(start).in_zone(zone).date(), -1)?;
        // The day before, that day and the day after are all that a change of offset can confuse.
        for _ in 0..4 {
            let day = repeat.first_from(from, self.event.date(), calendar)?;
            let events =
                self.also_at.iter().copied().chain([self.event.time()]).map(|time| day.to_datetime(time));
            let firings = events
                .filter(|event| *event >= self.event)
                .filter_map(|event| self.firing(instant(event, zone)?, zone));
            if let Some(firing) = firings.filter(later).min() {
                return Some(firing);
            }
            from = day.tomorrow().ok()?;
        }
        None
    }

    pub(super) fn firing(&self, event: Moment, zone: &TimeZone) -> Option<Moment> {
        match self.alert {
            Alert::AtEvent => Some(event),
            Alert::Before { minutes } => Some(event.plus(SignedDuration::from_mins(-i64::from(minutes)))),
            Alert::At { days_before, time } => instant(
                days::add_days(event.in_zone(zone).date(), -i64::from(days_before))?.to_datetime(time),
                zone,
            ),
        }
    }
}

/// A time that the clocks skip moves on by the gap; one that they show twice means the first.
pub(crate) fn instant(local: DateTime, zone: &TimeZone) -> Option<Moment> {
    zone.to_timestamp(local).ok().map(Moment::from)
}
