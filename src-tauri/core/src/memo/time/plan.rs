//! A schedule with all its alerts, the length of its event, the end of its repeat and the exceptions to it.

use std::cmp::Reverse;

use jiff::{SignedDuration, civil::DateTime, tz::TimeZone};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Alert, Calendar, Repeat, Schedule, days, instant};
use crate::{Language, Moment};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// With the earliest alert.
    #[serde(flatten)]
    pub schedule: Schedule,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more_alerts: Vec<Alert>,
    /// No event of the repeat is later than this local time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<DateTime>,
    /// Set where the end was given as a number of events, from the first. `until` follows from it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<u16>,
    /// None for an instant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exceptions: Vec<Exception>,
}

/// How long each event lasts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "memos/", rename = "EventSpan")]
pub(crate) enum Span {
    Minutes(u32),
    /// To the end of this many days, its own among them. With a default hour, they are whole days.
    Days(u16),
}

/// One event of a repeat that is moved, or with no `to` left out. Both are local times.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exception {
    pub from: DateTime,
    pub to: Option<DateTime>,
}

impl From<Schedule> for Plan {
    fn from(schedule: Schedule) -> Self {
        Self {
            schedule,
            more_alerts: Vec::new(),
            until: None,
            count: None,
            span: None,
            exceptions: Vec::new(),
        }
    }
}

impl Plan {
    /// Earliest first.
    pub fn alerts(&self) -> Vec<Alert> {
        std::iter::once(self.schedule.alert).chain(self.more_alerts.iter().copied()).collect()
    }

    /// With none, it rings at the event.
    pub fn with_alerts(mut self, mut alerts: Vec<Alert>) -> Self {
        let event = self.schedule.event.time();
        let lead = |alert: &Alert| match *alert {
            Alert::AtEvent => 0,
            Alert::Before { minutes } => i64::from(minutes),
            Alert::At { days_before, time } => {
                i64::from(days_before) * 1440 + time.duration_until(event).as_secs() / 60
            }
        };
        alerts.sort_by_key(|alert| Reverse(lead(alert)));
        alerts.dedup_by_key(|alert| lead(alert));
        self.schedule.alert = alerts.first().copied().unwrap_or_default();
        self.more_alerts = alerts.into_iter().skip(1).collect();
        self
    }

    /// Another schedule, with the further alerts if its own is unchanged, and the end if it still repeats by then.
    pub fn rescheduled(&self, schedule: Schedule) -> Self {
        let more_alerts =
            if schedule.alert == self.schedule.alert { self.more_alerts.clone() } else { Vec::new() };
        let until = self.until.filter(|until| schedule.repeat.is_some() && schedule.event <= *until);
        let keeps_hour = schedule.event.time() == self.schedule.event.time();
        let span = self.span.filter(|span| *span != Span::Days(1) || (keeps_hour && schedule.default_hour));
        // An exception is for a day, whatever the hour.
        let follows = |it: &Exception| match it.from.time() == self.schedule.event.time() {
            true => Exception { from: it.from.date().to_datetime(schedule.event.time()), ..*it },
            false => *it,
        };
        let same_days = schedule.repeat == self.schedule.repeat;
        let exceptions = self.exceptions.iter().filter(|_| same_days).map(follows).collect();
        let count = self.count.filter(|_| schedule.repeat.is_some());
        Self { schedule, more_alerts, until, count, span, exceptions }
    }

    /// Whether it fires more than once.
    pub fn is_series(&self) -> bool {
        self.schedule.repeat.is_some() || !self.more_alerts.is_empty()
    }

    /// The first firing time later than `moment`, leaving out the events up to `finished`.
    pub fn next_after(
        &self,
        moment: Moment,
        finished: Option<Moment>,
        zone: &TimeZone,
        calendar: &Calendar,
    ) -> Option<Moment> {
        let next = |alone: Schedule| {
            let floor = finished.and_then(|event| alone.firing(event, zone));
            let last = self.last_event(zone).and_then(|last| alone.firing(last, zone));
            let after = floor.map_or(moment, |floor| floor.max(moment));
            let firing_of = |event: DateTime| alone.firing(instant(event, zone)?, zone);
            let mut next = alone.next_after(after, zone, calendar);
            while let Some(left_out) =
                next.filter(|_| self.exceptions.iter().any(|it| firing_of(it.from) == next))
            {
                next = alone.next_after(left_out, zone, calendar);
            }
            let moved = self.exceptions.iter().filter_map(|it| firing_of(it.to?)).filter(|at| *at > after);
            moved.chain(next.filter(|next| last.is_none_or(|last| *next <= last))).min()
        };
        self.each_alert().filter_map(next).min()
    }

    /// The firing times later than `moment`, in order.
    pub fn firings<'a>(
        &'a self,
        moment: Moment,
        finished: Option<Moment>,
        zone: &'a TimeZone,
        calendar: &'a Calendar,
    ) -> impl Iterator<Item = Moment> + 'a {
        let next = move |after: &Moment| self.next_after(*after, finished, zone, calendar);
        std::iter::successors(next(&moment), next)
    }

    /// The event that `firing` announces. None if no alert of a repeat fires then.
    pub fn event_of(&self, firing: Moment, zone: &TimeZone, calendar: &Calendar) -> Option<Moment> {
        if self.schedule.repeat.is_none() {
            return self.schedule.instant.or_else(|| instant(self.schedule.event, zone));
        }
        let mut moved = self.exceptions.iter().filter_map(|it| instant(it.to?, zone));
        if let Some(event) =
            moved.find(|event| self.each_alert().any(|it| it.firing(*event, zone) == Some(firing)))
        {
            return Some(event);
        }
        let just_before = |moment: Moment| Moment(moment.0.saturating_sub(1));
        // Of alerts that coincide, the shortest belongs to the nearest event.
        let alone = self
            .each_alert()
            .rfind(|it| it.next_after(just_before(firing), zone, calendar) == Some(firing))?;
        match alone.alert {
            Alert::AtEvent => Some(firing),
            Alert::Before { minutes } => Some(firing.plus(SignedDuration::from_mins(minutes.into()))),
            Alert::At { days_before, .. } => {
                let day = days::add_days(firing.in_zone(zone).date(), days_before.into())?;
                Schedule { alert: Alert::AtEvent, ..alone }.next_after(
                    just_before(instant(day.into(), zone)?),
                    zone,
                    calendar,
                )
            }
        }
    }

    /// Such as "Every day, until 2030-01-10".
    pub fn repeat_text(&self, language: Language) -> Option<String> {
        let repeat = self.schedule.repeat.as_ref()?.describe(language);
        let Some(until) = self.until else { return Some(repeat) };
        let end =
            until.strftime(if until.second() == 59 { "%Y-%m-%d" } else { "%Y-%m-%d %H:%M" }).to_string();
        Some(language.text("repeat.until", &[("repeat", &repeat), ("end", &end)]))
    }

    /// No event of the repeat is later.
    fn last_event(&self, zone: &TimeZone) -> Option<Moment> {
        // A local time cannot tell apart the two hours that are the same when the clocks go back.
        if let (Some(Repeat::Minutes { every }), Some(count)) = (&self.schedule.repeat, self.count) {
            let first = self.schedule.instant.or_else(|| instant(self.schedule.event, zone))?;
            return Some(first.plus(SignedDuration::from_mins(i64::from(*every) * (i64::from(count) - 1))));
        }
        instant(self.until?, zone)
    }

    fn each_alert(&self) -> impl DoubleEndedIterator<Item = Schedule> {
        self.alerts().into_iter().map(|alert| Schedule { alert, ..self.schedule.clone() })
    }
}
