//! A memo's reminder as it runs: armed, fired and due, snoozed, handled. No database and no clock.

mod occurrence;
mod rewind;

use jiff::{SignedDuration, ZonedDateTime, civil::DateTime, tz::TimeZone};
pub(super) use rewind::CLOCK_SLACK;
use serde::{Deserialize, Serialize};

use super::time::{Calendar, Plan, Repeat, Schedule, instant};
use crate::Moment;

/// How far to walk through missed occurrences in search of the latest.
const MOST_MISSED: usize = 2000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Reminder {
    #[serde(rename = "schedule")]
    pub plan: Plan,
    #[serde(flatten)]
    progress: Progress,
    /// How it stood before its latest occurrence fired, in case the clock was ahead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    before_firing: Option<Box<Progress>>,
    /// How it stood when the clock was set back, until it is known which of the two times was right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    before_rewind: Option<Box<Progress>>,
}

/// How far a schedule has run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Progress {
    /// The schedule's next firing time while `armed`, and afterwards its last.
    at: Moment,
    armed: bool,
    /// The local time up to which a repeat has been dealt with. Being local, it keeps travel from repeating or
    /// skipping a day.
    settled: DateTime,
    /// The occurrence that has fired and is not handled.
    due: Option<Moment>,
    snoozed_until: Option<Moment>,
    /// When a due reminder comes again because it is not done.
    nag_at: Option<Moment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fired: Option<Fired>,
    /// The event that the due or snoozed occurrence is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    event: Option<Moment>,
    /// The latest event of a repeat that was finished or skipped. Its remaining alerts stay silent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    finished: Option<Moment>,
    /// When the user last ticked an occurrence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ticked_at: Option<Moment>,
}

/// The latest occurrence that fired, and the clock's time when it was last announced.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Fired {
    occurrence: Moment,
    when: Moment,
}

impl Progress {
    fn armed_for(at: Moment, now: &ZonedDateTime) -> Self {
        let settled = now.datetime();
        Self {
            at,
            armed: true,
            settled,
            due: None,
            snoozed_until: None,
            nag_at: None,
            fired: None,
            event: None,
            finished: None,
            ticked_at: None,
        }
    }
}

impl Reminder {
    /// A single time that has passed is due at once; a repeat starts from now. `None` if it never fires.
    pub(super) fn new(plan: impl Into<Plan>, now: &ZonedDateTime, calendar: &Calendar) -> Option<Self> {
        let (mut plan, zone): (Plan, _) = (plan.into(), now.time_zone());
        let next = plan.next_after(now.into(), None, zone, calendar);
        let at = match &plan.schedule.repeat {
            None => next.or_else(|| plan.firings(Moment(i64::MIN), None, zone, calendar).last())?,
            Some(repeat) if repeat.is_valid() => next?,
            Some(_) => return None,
        };
        // Only a repeat by days follows the traveller: an appointment stays at its instant.
        let schedule = &mut plan.schedule;
        if !follows_the_wall_clock(schedule) {
            schedule.instant = schedule.instant.or_else(|| instant(schedule.event, zone));
        }
        Some(Self { plan, progress: Progress::armed_for(at, now), before_firing: None, before_rewind: None })
    }

    pub(super) fn repeats(&self) -> bool {
        self.plan.schedule.repeat.is_some()
    }

    /// Whether another occurrence is to come after the one that is due or next.
    pub(super) fn goes_on(&self) -> bool {
        self.repeats() && self.progress.armed
    }

    pub(super) fn due(&self) -> Option<Moment> {
        self.progress.due
    }

    pub(super) fn is_snoozed(&self) -> bool {
        self.progress.snoozed_until.is_some()
    }

    /// The next firing time, or the last one when there is no other.
    pub(super) fn remind_at(&self) -> Moment {
        self.upcoming().unwrap_or(self.progress.at)
    }

    /// An occurrence that is due comes before the next one.
    pub(super) fn listed_at(&self) -> Moment {
        self.progress.due.unwrap_or_else(|| self.remind_at())
    }

    /// When [`Reminder::fire`] next has something to do.
    pub(super) fn wake_at(&self) -> Option<Moment> {
        [self.upcoming(), self.progress.nag_at, self.clock_check_at()].into_iter().flatten().min()
    }

    fn upcoming(&self) -> Option<Moment> {
        self.progress.armed.then_some(self.progress.at).into_iter().chain(self.progress.snoozed_until).min()
    }

    /// The first time in `from..until` at which this fires or has fired unhandled.
    pub(super) fn first_within(
        &self,
        (from, until): (Moment, Moment),
        zone: &TimeZone,
        calendar: &Calendar,
    ) -> Option<Moment> {
        let just_before = Moment(from.max(self.progress.at).0.saturating_sub(1));
        let planned = self.progress.armed.then(|| self.next_after(just_before, zone, calendar)).flatten();
        let times = [Some(self.listed_at()), self.progress.snoozed_until, planned];
        times.into_iter().flatten().filter(|time| (from..until).contains(time)).min()
    }

    /// Moves on to `now`, and gives the one time to announce, however many were missed.
    pub(super) fn fire(
        &mut self,
        now: &ZonedDateTime,
        calendar: &Calendar,
        nag_every: Option<SignedDuration>,
    ) -> Option<Moment> {
        let (moment, before) = (Moment::from(now), self.progress);
        let planned = (self.progress.armed && self.progress.at <= moment).then(|| {
            let next = |after: &Moment| self.next_after(*after, now.time_zone(), calendar);
            let missed =
                std::iter::successors(Some(self.progress.at), next).take_while(|time| *time <= moment);
            missed.take(MOST_MISSED).last().unwrap_or(self.progress.at)
        });
        let occurrence = planned.max(self.progress.snoozed_until.take_if(|time| *time <= moment));
        let nag = self.progress.nag_at.take_if(|time| *time <= moment).filter(|_| nag_every.is_some());
        if planned.is_some() {
            self.run_on_after(now, calendar);
        }
        if let Some(occurrence) = occurrence {
            (self.progress.due, self.progress.snoozed_until) = (Some(occurrence), None);
            self.before_firing = Some(Box::new(before));
            if let Some(planned) = planned {
                self.progress.event = self.plan.event_of(planned, now.time_zone(), calendar);
            }
            if !self.progress.armed {
                self.progress.at = occurrence;
            }
        }
        let announced = occurrence.or(nag)?;
        self.progress.nag_at = nag_every.map(|pause| moment.plus(pause));
        self.progress.fired = self.progress.due.map(|occurrence| Fired { occurrence, when: moment });
        Some(announced)
    }

    /// Deals with the occurrence that is due or snoozed, and says whether there was one.
    fn handle(&mut self) -> bool {
        self.progress.nag_at = None;
        self.progress.due.take().is_some() | self.progress.snoozed_until.take().is_some()
    }

    /// Lets every time up to `now` go by in silence, as for a memo that is imported or restored.
    pub(super) fn silence_past(&mut self, now: &ZonedDateTime, calendar: &Calendar) {
        let moment = Moment::from(now);
        (self.progress.due, self.progress.nag_at, self.progress.event) = (None, None, None);
        self.progress.snoozed_until.take_if(|time| *time <= moment);
        if self.progress.armed && self.progress.at <= moment {
            self.run_on_after(now, calendar);
        }
    }

    /// Puts off the present occurrence. A repeat's later ones stay as they are.
    pub(super) fn snooze(&mut self, until: Moment) {
        self.handle();
        self.progress.armed &= self.plan.is_series();
        self.progress.snoozed_until = Some(until);
    }

    /// Makes a repeat fire first at `start`, and by its schedule from then on.
    pub(super) fn start_at(&mut self, start: &ZonedDateTime, calendar: &Calendar) {
        if self.progress.at <= start.into() {
            self.run_on_after(start, calendar);
        }
        self.progress.snoozed_until = Some(start.into());
    }

    /// Works out a repeat's next time again, in another zone or by another table of working days.
    pub(super) fn realign(&mut self, zone: &TimeZone, calendar: &Calendar) {
        if self.progress.armed && follows_the_wall_clock(&self.plan.schedule) {
            let next =
                instant(self.progress.settled, zone).and_then(|at| self.next_after(at, zone, calendar));
            self.progress.at = next.unwrap_or(self.progress.at);
        }
    }

    fn next_after(&self, moment: Moment, zone: &TimeZone, calendar: &Calendar) -> Option<Moment> {
        self.plan.next_after(moment, self.progress.finished, zone, calendar)
    }

    fn run_on_after(&mut self, time: &ZonedDateTime, calendar: &Calendar) {
        let next = self.next_after(time.into(), time.time_zone(), calendar).filter(|_| self.plan.is_series());
        (self.progress.armed, self.progress.at, self.progress.settled) =
            (next.is_some(), next.unwrap_or(self.progress.at), time.datetime());
    }
}

fn follows_the_wall_clock(schedule: &Schedule) -> bool {
    !matches!(schedule.repeat, None | Some(Repeat::Minutes { .. }))
}
