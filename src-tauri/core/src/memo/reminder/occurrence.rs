//! One occurrence of a reminder: its event, and finishing, skipping or moving it with all its alerts.

use jiff::{SignedDuration, ZonedDateTime, civil::DateTime, tz::TimeZone};

use super::Reminder;
use crate::{
    Moment,
    memo::time::{Calendar, Event, Plan, Schedule},
};

/// A second tick this soon is for the same occurrence, however often they come.
const SAME_TICK: SignedDuration = SignedDuration::from_mins(10);

impl Reminder {
    /// The event that the firing at `firing` is about.
    pub(in crate::memo) fn event_at(
        &self,
        firing: Moment,
        zone: &TimeZone,
        calendar: &Calendar,
    ) -> Option<Moment> {
        let is_open = [self.progress.due, self.progress.snoozed_until].contains(&Some(firing));
        let open = self.progress.event.filter(|_| is_open);
        open.or_else(|| self.plan.event_of(firing, zone, calendar)).or(Some(firing))
    }

    /// The occurrence that is due or snoozed, or else the next.
    pub(in crate::memo) fn present_event(&self, zone: &TimeZone, calendar: &Calendar) -> Option<Event> {
        let firing = self.progress.due.or(self.progress.snoozed_until).unwrap_or(self.progress.at);
        Some(self.plan.event(self.event_at(firing, zone, calendar)?, zone))
    }

    /// The first event at or after `moment` on that day which is not finished.
    pub(in crate::memo) fn event_from(
        &self,
        moment: Moment,
        now: &ZonedDateTime,
        calendar: &Calendar,
    ) -> Option<Moment> {
        let zone = now.time_zone();
        let after = Moment(moment.0.saturating_sub(1))
            .max(now.into())
            .max(self.progress.finished.unwrap_or(now.into()));
        let present =
            self.present_event(zone, calendar).map(|event| event.start).filter(|start| *start >= moment);
        let first = present.into_iter().chain(self.plan.events(after, zone, calendar).next()).min();
        first.filter(|event| event.in_zone(zone).date() == moment.in_zone(zone).date())
    }

    /// Moves one event of a repeat with its alerts, or with no `to` leaves it out.
    pub(in crate::memo) fn except(
        &mut self,
        event: Moment,
        to: Option<DateTime>,
        now: &ZonedDateTime,
        calendar: &Calendar,
    ) {
        let zone = now.time_zone();
        if self.present_event(zone, calendar).is_some_and(|present| present.start == event) {
            self.handle();
            self.progress.event = None;
        }
        self.plan.except(event, to, zone);
        // A firing whose time has come, and which nothing has delivered yet, stays.
        let waiting = self.progress.armed.then(|| Moment(self.progress.at.0 - 1));
        self.run_on_after(&waiting.unwrap_or(now.into()).min(now.into()).in_zone(zone), calendar);
    }

    /// Whether an alert of an event that begins at `event` is still to come.
    pub(in crate::memo) fn rings_for(&self, event: Moment, now: &ZonedDateTime, calendar: &Calendar) -> bool {
        let zone = now.time_zone();
        let alone = Plan::from(Schedule::fixed(&event.in_zone(zone))).with_alerts(self.plan.alerts());
        alone.next_after(now.into(), None, zone, calendar).is_some()
    }

    /// The plan for an edit to start from, without the events that were ticked or skipped ahead of their time.
    pub(in crate::memo) fn into_plan(self, now: &ZonedDateTime, calendar: &Calendar) -> Plan {
        let (zone, finished, mut plan) = (now.time_zone(), self.progress.finished, self.plan);
        for event in plan.events(now.into(), zone, calendar).take_while(|event| Some(*event) <= finished) {
            plan.except(event, None, zone);
        }
        plan
    }

    /// The firing times to come, a snooze among them.
    pub(in crate::memo) fn firings(&self, most: usize, zone: &TimeZone, calendar: &Calendar) -> Vec<Moment> {
        let later = self.plan.firings(self.progress.at, self.progress.finished, zone, calendar);
        let planned =
            [self.progress.at].into_iter().chain(later).take(if self.progress.armed { most } else { 0 });
        let mut all: Vec<Moment> = planned.chain(self.progress.snoozed_until).collect();
        all.sort();
        all.truncate(most);
        all
    }

    /// Finishes the occurrence that is due or snoozed. Without one, and if `or_next`, it finishes the next, unless
    /// this only repeats the last tick.
    pub(in crate::memo) fn tick(&mut self, or_next: bool, now: &ZonedDateTime, calendar: &Calendar) {
        if !self.finish_open(now, calendar) {
            if !or_next || self.is_ticked(now, calendar) {
                return;
            }
            self.skip_next(now, calendar);
        }
        self.progress.ticked_at = Some(now.into());
    }

    /// Passes over the occurrence that is due or snoozed, or else the next.
    pub(in crate::memo) fn skip(&mut self, now: &ZonedDateTime, calendar: &Calendar) {
        if !self.finish_open(now, calendar) {
            self.skip_next(now, calendar);
        }
    }

    fn is_ticked(&self, now: &ZonedDateTime, calendar: &Calendar) -> bool {
        let (moment, zone) = (Moment::from(now), now.time_zone());
        let Some(ticked_at) = self.progress.ticked_at.filter(|_| self.progress.at > moment) else {
            return false;
        };
        let is_today = |time: Moment| time.in_zone(zone).date() == now.date();
        let next_is_today = self.event_at(self.progress.at, zone, calendar).is_some_and(is_today);
        self.progress.finished.is_some_and(|event| event > moment)
            || moment < ticked_at.plus(SAME_TICK)
            || (is_today(ticked_at) && !next_is_today)
    }

    fn finish_open(&mut self, now: &ZonedDateTime, calendar: &Calendar) -> bool {
        if !self.handle() {
            return false;
        }
        self.progress.finished = self.progress.event.take().max(self.progress.finished);
        let (at, zone) = (self.progress.at, now.time_zone());
        if self.progress.armed && self.next_after(Moment(at.0 - 1), zone, calendar) != Some(at) {
            self.run_on_after(&at.in_zone(zone), calendar);
        }
        true
    }

    fn skip_next(&mut self, now: &ZonedDateTime, calendar: &Calendar) {
        let (at, zone) = (self.progress.at, now.time_zone());
        self.progress.finished = self.event_at(at, zone, calendar);
        self.run_on_after(&at.max(now.into()).in_zone(zone), calendar);
    }
}
