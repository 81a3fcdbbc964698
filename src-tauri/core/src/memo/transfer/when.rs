//! The times of a calendar's event or another app's task, made into a plan in this computer's zone.

use jiff::{
    SignedDuration, Span as Length,
    civil::{Date, DateTime, Time as Clock},
    tz::TimeZone,
};

use super::{
    draft::Loss,
    rule::{FLOATING, Fit, Rule},
};
use crate::{
    Moment,
    memo::{
        MemoContext,
        time::{Alert, Exception, Plan, Repeat, Schedule, Span, instant},
    },
};

pub(super) const MOST_ALERTS: usize = 20;
pub(super) const MOST_EXCEPTIONS: usize = 1000;
/// Marks a date that is added to a repeat: it is stored as moved from just before, where there is no event.
pub(super) const ADDED_FROM: SignedDuration = SignedDuration::from_secs(-1);
const DAY: i64 = 1440;
const LONGEST_LEAD: i64 = 3660 * DAY;
/// How far an ended repeat is followed in search of its last event.
const MOST_EVENTS: usize = 20_000;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Time {
    pub civil: DateTime,
    /// None for a date, and for a time that is the same in any zone.
    pub zone: Option<TimeZone>,
    pub is_date: bool,
}

impl Time {
    /// As iCalendar writes one. `zone` is for a time that is not in UTC.
    pub fn parse(text: &str, zone: Option<&TimeZone>) -> Option<Self> {
        let text: String = text.trim().to_uppercase().chars().filter(|c| !"-:".contains(*c)).collect();
        if text.len() == 8 {
            return Some(Self::date(Date::strptime("%Y%m%d", &text).ok()?));
        }
        let zone = if text.ends_with('Z') { Some(TimeZone::UTC) } else { zone.cloned() };
        Some(Self {
            civil: DateTime::strptime(FLOATING, text.trim_end_matches('Z')).ok()?,
            zone,
            is_date: false,
        })
    }

    pub fn date(day: Date) -> Self {
        Self { civil: day.into(), zone: None, is_date: true }
    }

    pub fn moment(&self, local: &TimeZone) -> Option<Moment> {
        instant(self.civil, self.zone.as_ref().unwrap_or(local))
    }

    /// What a clock in `zone` shows.
    fn seen_in(&self, zone: &TimeZone) -> DateTime {
        let converted = || Some(instant(self.civil, self.zone.as_ref()?)?.in_zone(zone).datetime());
        if self.zone.as_ref() == Some(zone) { self.civil } else { converted().unwrap_or(self.civil) }
    }

    /// Whole days between dates, whatever the clocks do.
    pub fn minutes_since(&self, earlier: &Self, local: &TimeZone) -> Option<i64> {
        if earlier.is_date {
            return Some(earlier.civil.duration_until(self.seen_in(local)).as_secs() / 60);
        }
        Some((self.moment(local)?.0 - earlier.moment(local)?.0) / 60_000)
    }
}

/// The minutes of a duration such as `-P1DT15H`.
pub(super) fn minutes(duration: &str) -> Option<i64> {
    let length: Length = duration.trim().parse().ok()?;
    let days = i64::from(length.get_weeks()) * 7 + i64::from(length.get_days());
    let minutes =
        days * DAY + i64::from(length.get_hours()) * 60 + length.get_minutes() + length.get_seconds() / 60;
    (length.get_years() == 0 && length.get_months() == 0).then_some(minutes)
}

#[derive(Debug, Clone)]
pub(super) struct When {
    pub start: Time,
    /// In minutes.
    pub length: Option<i64>,
    /// In minutes from the start, which for a date is midnight.
    pub alerts: Vec<i64>,
    pub rule: Option<String>,
    /// Where the rule counts from, if not the start: a to-do's rule is about when it is begun.
    pub rule_start: Option<Time>,
    /// Occurrences by their usual time, each moved or left out.
    pub changed: Vec<(Time, Option<Time>)>,
    pub added: Vec<Time>,
}

/// A [`When`] on its way to being a plan.
struct Planner<'a> {
    when: &'a When,
    context: &'a MemoContext,
    local: &'a TimeZone,
    /// The zone in which the rule keeps its hour.
    home: &'a TimeZone,
    /// The rule's first time there.
    anchor: DateTime,
}

impl When {
    pub fn at(start: Time) -> Self {
        Self {
            start,
            length: None,
            alerts: Vec::new(),
            rule: None,
            rule_start: None,
            changed: Vec::new(),
            added: Vec::new(),
        }
    }

    pub fn plan(&self, context: &MemoContext, lost: &mut Vec<Loss>) -> Option<Plan> {
        let (local, anchor) = (context.now.time_zone(), self.rule_start.as_ref().unwrap_or(&self.start));
        let home = anchor.zone.as_ref().unwrap_or(local);
        let planner = Planner { when: self, context, local, home, anchor: anchor.civil };
        let alerts = planner.alerts(lost);
        let mut plan = planner.events(lost)?.with_alerts(alerts);
        let is_rung_out = plan.next_after(context.moment(), None, local, context.calendar()).is_none();
        if plan.schedule.repeat.is_some() && is_rung_out {
            let last = plan.events(Moment(i64::MIN), local, context.calendar()).take(MOST_EVENTS).last();
            let last = last.map_or(plan.schedule.event, |last| last.in_zone(local).datetime());
            plan = Plan::from(planner.schedule(last)).with_alerts(plan.alerts());
        }
        plan.span = match (self.start.is_date, self.length.filter(|length| *length > 0)) {
            (true, length) => Some(Span::Days((length.unwrap_or(DAY) / DAY).clamp(1, 3660) as u16)),
            (false, length) => length.map(|length| Span::Minutes(length.min(LONGEST_LEAD) as u32)),
        };
        Some(plan)
    }
}

impl Planner<'_> {
    fn default_time(&self) -> Clock {
        Clock::new(self.context.preferences.default_hour, 0, 0, 0).unwrap_or_default()
    }

    /// Once, at a local time or on its day.
    fn schedule(&self, event: DateTime) -> Schedule {
        match self.when.start.is_date {
            true => {
                Schedule { default_hour: true, ..Schedule::at(event.date().to_datetime(self.default_time())) }
            }
            false => Schedule::at(event),
        }
    }

    /// The local event of the occurrence that the rule has at `time`.
    fn event_of(&self, time: DateTime) -> Option<DateTime> {
        let start = &self.when.start;
        let event = time.checked_add(self.anchor.duration_until(start.seen_in(self.home))).ok()?;
        Some(if start.is_date {
            event
        } else {
            Time { civil: event, zone: Some(self.home.clone()), is_date: false }.seen_in(self.local)
        })
    }

    /// A time of the file as the rule has it.
    fn in_rule(&self, time: &Time) -> DateTime {
        match (time.is_date, self.when.start.is_date) {
            (false, false) => time.seen_in(self.home),
            _ => time.civil.date().to_datetime(self.anchor.time()),
        }
    }

    fn alerts(&self, lost: &mut Vec<Loss>) -> Vec<Alert> {
        let start = self.when.start.seen_in(self.local);
        let alert = |offset: i64| {
            let at = start
                .checked_add(SignedDuration::from_mins(offset.clamp(-LONGEST_LEAD, LONGEST_LEAD)))
                .ok()?;
            let days_before =
                u16::try_from(at.date().duration_until(start.date()).as_secs() / 86_400).ok()?;
            Some(match (self.when.start.is_date, offset) {
                (true, _) if days_before == 0 && at.time() == self.default_time() => Alert::AtEvent,
                (false, 0) => Alert::AtEvent,
                (false, ..0) => Alert::Before { minutes: offset.max(-LONGEST_LEAD).unsigned_abs() as u32 },
                _ => Alert::At { days_before, time: at.time() },
            })
        };
        let alerts: Vec<Alert> =
            self.when.alerts.iter().filter_map(|offset| alert(*offset)).take(MOST_ALERTS).collect();
        let dropped = self.when.alerts.len() - alerts.len();
        lost.extend((dropped > 0).then(|| Loss::new("late_alerts", &dropped.to_string())));
        alerts
    }

    fn events(&self, lost: &mut Vec<Loss>) -> Option<Plan> {
        let when = self.when;
        let Some(text) = &when.rule else {
            if !when.added.is_empty() {
                return self.next_alone(None, lost);
            }
            let instant = when.start.zone.as_ref().and_then(|_| when.start.moment(self.local));
            return Some(Schedule { instant, ..self.schedule(when.start.seen_in(self.local)) }.into());
        };
        let rule = Rule::parse(text);
        let series = rule.as_ref().and_then(|rule| self.series(rule, text, lost));
        series.or_else(|| {
            lost.push(Loss::new("repeat", text));
            self.next_alone(rule.as_ref(), lost)
        })
    }

    fn until(&self, rule: &Rule) -> Option<DateTime> {
        let until = Time::parse(rule.until.as_ref()?, None)?;
        Some(if until.is_date { until.civil.date().at(23, 59, 59, 0) } else { until.seen_in(self.home) })
    }

    /// A repeat keeps its local hour, so it takes the difference between the two zones as that is next.
    fn series(&self, rule: &Rule, text: &str, lost: &mut Vec<Loss>) -> Option<Plan> {
        let (when, now, calendar) = (self.when, self.context.moment(), self.context.calendar());
        let shift_at = |time: DateTime| Some(time.duration_until(self.event_of(time)?));
        let present = self.anchor.max(now.in_zone(self.home).datetime());
        let shift = shift_at(present)?;
        let Fit { schedule, is_loose } = rule.fit(self.anchor, shift, calendar)?;
        let here = |time: DateTime| time.checked_add(shift).ok().map(|time| self.schedule(time).event);
        let is_once_a_day =
            schedule.also_at.is_empty() && !matches!(schedule.repeat, Some(Repeat::Minutes { .. }));
        let (repeat, also_at) = (schedule.repeat, schedule.also_at);
        let mut plan = Plan::from(Schedule { repeat, also_at, ..self.schedule(schedule.event) });

        // The start is an occurrence even where the rule does not have it.
        let start = here(self.anchor)?;
        let first = plan.events(Moment(i64::MIN), self.local, calendar).next();
        let is_off_rule = first != instant(start, self.local);
        let count = rule.count.and_then(|count| u16::try_from(count - u32::from(is_off_rule)).ok());
        if let Some(count) = count {
            plan = plan.ending_after(count, self.local, calendar)?;
        } else if let Some(until) = self.until(rule) {
            let until = until.checked_add(shift).ok()?;
            // To the end of a day, so that a change of the hour keeps the last one.
            let is_in = when.start.is_date || until.time() >= plan.schedule.event.time();
            let day = if is_in { until.date() } else { until.date().yesterday().ok()? };
            plan.until = Some(if is_once_a_day { day.at(23, 59, 59, 0) } else { until });
        }

        let moved_to = |to: &Time| {
            if to.is_date { to.civil.date().to_datetime(start.time()) } else { to.seen_in(self.local) }
        };
        let changed = when.changed.iter().filter_map(|(from, to)| {
            Some(Exception { from: here(self.in_rule(from))?, to: to.as_ref().map(moved_to) })
        });
        let mut exceptions: Vec<Exception> = changed.collect();
        for to in when.added.iter().map(moved_to).chain(is_off_rule.then_some(start)) {
            if exceptions.iter().all(|it| it.from != to) {
                exceptions.push(Exception { from: to.checked_add(ADDED_FROM).ok()?, to: Some(to) });
            }
        }
        let today = DateTime::from(self.context.now.date());
        exceptions.retain(|it| it.to != Some(it.from) && Some(it.from).max(it.to) >= Some(today));
        (exceptions.len() <= MOST_EXCEPTIONS).then_some(())?;
        plan.exceptions = exceptions;

        lost.extend(is_loose.then(|| Loss::new("loose_repeat", text)));
        let later =
            [60, 120, 180, 240].map(|days| present.checked_add(SignedDuration::from_hours(24 * days)).ok());
        let mut while_it_runs =
            later.into_iter().flatten().filter(|time| plan.until.is_none_or(|until| *time <= until));
        if while_it_runs.any(|time| shift_at(time) != Some(shift)) {
            lost.push(Loss::new("drift", self.home.iana_name().unwrap_or("VTIMEZONE")));
        }
        Some(plan)
    }

    /// For dates that no repeat has: the next of them, or else the last.
    fn next_alone(&self, rule: Option<&Rule>, lost: &mut Vec<Loss>) -> Option<Plan> {
        let (when, now) = (self.when, self.context.now.datetime());
        let changed: Vec<DateTime> = when.changed.iter().map(|(from, _)| self.in_rule(from)).collect();
        let mut times = vec![self.anchor];
        if let Some(rule) = rule {
            let (until, present) = (self.until(rule), self.context.moment().in_zone(self.home).datetime());
            times.extend(rule.dates(self.anchor, |count, time| {
                (time > present && !changed.contains(&time))
                    || rule.count.is_some_and(|most| count >= most as usize)
                    || until.is_some_and(|until| time > until)
            }));
            times.retain(|time| *time == self.anchor || until.is_none_or(|until| *time <= until));
        }
        times.extend(when.added.iter().map(|time| self.in_rule(time)));
        times.retain(|time| !changed.contains(time));
        let moved = when.changed.iter().filter_map(|(_, to)| Some(to.as_ref()?.seen_in(self.local)));
        let events = times.into_iter().filter_map(|time| self.event_of(time)).chain(moved);
        let mut events: Vec<DateTime> = events.map(|event| self.schedule(event).event).collect();
        events.sort();
        events.dedup();
        let next = events.partition_point(|event| *event < now);
        let others = events.len().saturating_sub(next + 1);
        lost.extend((when.rule.is_none() && others > 0).then(|| Loss::new("dates", &others.to_string())));
        let event = events.get(next).or(events.last()).copied().unwrap_or(when.start.seen_in(self.local));
        Some(self.schedule(event).into())
    }
}
