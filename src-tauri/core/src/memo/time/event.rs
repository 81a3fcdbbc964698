//! The events of a plan, apart from its alerts: when each begins and ends, how many there are, and moving one.

use jiff::{SignedDuration, ZonedDateTime, civil::DateTime, tz::TimeZone};
use serde::Serialize;
use ts_rs::TS;

use super::{Calendar, Plan, Repeat, Schedule, Span, days, instant, plan::Exception};
use crate::Moment;

/// One occurrence of what a memo is about: an instant, a range or whole days.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemoEvent")]
#[non_exhaustive]
pub struct Event {
    /// Of whole days, the default hour of the first.
    pub start: Moment,
    /// None for an instant. Of days, the last second of the last.
    pub end: Option<Moment>,
    pub all_day: bool,
    /// This occurrence of a repeat is not at its usual time.
    pub moved: bool,
}

impl Plan {
    pub fn event(&self, start: Moment, zone: &TimeZone) -> Event {
        let local = start.in_zone(zone).datetime();
        let end = self.span.and_then(|span| match span {
            Span::Minutes(minutes) => Some(start.plus(SignedDuration::from_mins(minutes.into()))),
            Span::Days(count) => {
                instant(days::add_days(local.date(), i64::from(count.max(1)) - 1)?.at(23, 59, 59, 0), zone)
            }
        });
        let moved = self.exceptions.iter().any(|it| it.to == Some(local));
        let has_own_hour =
            !self.schedule.default_hour || (moved && local.time() != self.schedule.event.time());
        Event { start, end, all_day: matches!(self.span, Some(Span::Days(_))) && !has_own_hour, moved }
    }

    /// When the events later than `moment` begin, in order.
    pub fn events<'a>(
        &self,
        moment: Moment,
        zone: &'a TimeZone,
        calendar: &'a Calendar,
    ) -> impl Iterator<Item = Moment> + use<'a> {
        let (plain, mut last) = (self.clone().with_alerts(Vec::new()), moment);
        std::iter::from_fn(move || plain.next_after(last, None, zone, calendar).inspect(|next| last = *next))
    }

    /// Ends the repeat after `count` events from its first. One that is skipped or moved still counts.
    pub fn ending_after(self, count: u16, zone: &TimeZone, calendar: &Calendar) -> Option<Self> {
        let endless = Self::from(self.schedule.clone());
        let last =
            endless.events(Moment(i64::MIN), zone, calendar).nth(usize::from(count).checked_sub(1)?)?;
        let last = last.in_zone(zone).datetime();
        let is_once_a_day = self.schedule.also_at.is_empty()
            && !matches!(self.schedule.repeat.as_ref()?, Repeat::Minutes { .. });
        let mut plan = self;
        (plan.until, plan.count) =
            (Some(if is_once_a_day { last.date().at(23, 59, 59, 0) } else { last }), Some(count));
        Some(plan)
    }

    /// As [`Plan::rescheduled`], for an edit at `now`: a counted repeat keeps the events that it has left.
    pub fn edited(&self, schedule: Schedule, now: &ZonedDateTime, calendar: &Calendar) -> Self {
        let (zone, plan) = (now.time_zone(), self.rescheduled(schedule));
        let Some(count) = plan.count else { return plan };
        let past = |schedule: &Schedule| {
            let all = Self::from(schedule.clone()).events(Moment(i64::MIN), zone, calendar);
            all.take(count.into()).take_while(|event| *event <= Moment::from(now)).count() as u16
        };
        let starts_anew = plan.schedule.event.date() != self.schedule.event.date();
        let count = if starts_anew {
            (count - past(&self.schedule)).saturating_add(past(&plan.schedule))
        } else {
            count
        };
        plan.clone().ending_after(count, zone, calendar).unwrap_or(plan)
    }

    /// Moves the event that now begins at `event`, or with no `to` leaves it out.
    pub fn except(&mut self, event: Moment, to: Option<DateTime>, zone: &TimeZone) {
        let from = event.in_zone(zone).datetime();
        match self.exceptions.iter_mut().find(|it| it.to == Some(from)) {
            Some(moved) => moved.to = to,
            None => self.exceptions.push(Exception { from, to }),
        }
        self.exceptions.retain(|it| it.to != Some(it.from));
    }
}
