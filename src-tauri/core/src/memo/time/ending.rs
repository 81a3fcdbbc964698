//! Where a repeat or an event ends: on a day, after a length of time, or after a count.

use std::ops::Range;

use jiff::{
    SignedDuration,
    civil::{Date, DateTime},
};

use super::{
    Alert, Plan, Repeat, Schedule, Span,
    cues::Surroundings,
    days, folded,
    frame::{Frame, Length, Unit},
    grammar::{self, Expression, Extent, Mark},
    resolve::{Resolver, at_minute},
};
use crate::Moment;

const UNTIL: &str = "until|until the|till|till the|til|til the|through|through the|thru|up to|up until|ending|ending on|ends|\
    ends on|stop after|stop on|last one|直到|一直到|持续到|吃到|止于";
/// These join two ends of a range, and mean other things elsewhere.
const TO: &str = "到|至|截止|截止到|截至|to|to the|-|~";
const MOST_COUNTED: usize = 9999;

pub(super) struct Ending {
    pub range: Range<usize>,
    pub extent: Extent,
    pub mark: Mark,
}

impl Ending {
    /// The words that could be one, likeliest first. `found` are the expressions of `text`.
    pub fn find_all(text: &str, found: &[Expression]) -> Vec<Self> {
        let mut all: Vec<Self> = found.iter().filter_map(|it| Self::dated(text, it, found)).collect();
        let is_free = |range: &Range<usize>, mark: Mark| {
            let taken = |it: &Expression| !it.weak && (mark == Mark::Bare || it.frame.lead().is_some());
            !found.iter().any(|it| taken(it) && folded::overlap(&it.range, range))
        };
        let extents = grammar::extents(text).into_iter().filter(|(range, _, mark)| is_free(range, *mark));
        all.extend(extents.map(|(range, extent, mark)| Self { range, extent, mark }));
        // "For 30 minutes" is how long each time takes, which matters less.
        all.sort_by_key(|it| (matches!(it.extent, Extent::For(length) if length.seconds != 0), it.mark));
        all
    }

    fn dated(text: &str, end: &Expression, found: &[Expression]) -> Option<Self> {
        let before = &text[..end.range.start];
        let (until, to) = (folded::closing(before, UNTIL), folded::closing(before, TO));
        let closes = folded::starts_with(&text[end.range.end..], "为止|止|结束");
        let ends_an_interval =
            closes && found.iter().any(|it| matches!(it.frame.every, Some((_, Unit::Minute))));
        let start = until.or(to).or(ends_an_interval.then_some(end.range.start))?;
        (end.frame.lead().is_none() && !Surroundings::of(text, end).is_replacement()).then_some(())?;
        let follows_a_time =
            found.iter().any(|it| text.get(it.range.end..start).is_some_and(|gap| gap.trim().is_empty()));
        let is_marked = until.is_some() || follows_a_time || closes;
        (is_marked || !before[start..].is_ascii()).then_some(())?;
        // In 3日至5日每天9点 the hour and the repeat are for all those days.
        let is_only_hour =
            end.frame.has_time() && found.iter().all(|it| it.range == end.range || !it.frame.has_time());
        let (stop, frame) = match end.frame.is_dated() && (end.frame.every.is_some() || is_only_hour) {
            true => leading_day(text, end)?,
            false => (end.range.end, end.frame),
        };
        let mark = if is_marked { Mark::Lasting } else { Mark::Bare };
        frame.every.is_none().then_some(Self { range: start..stop, extent: Extent::Until(frame), mark })
    }

    /// `plan` with this as the end of its repeat, or else of its event. None if it can be neither.
    pub fn applied(&self, mut plan: Plan, resolver: &Resolver) -> Option<Plan> {
        let (zone, schedule) = (resolver.now.time_zone(), &plan.schedule);
        if let (Extent::Times(count), Some(_)) = (self.extent, &schedule.repeat) {
            // They are counted from the next.
            let all = Plan::from(schedule.clone()).events(Moment(i64::MIN), zone, resolver.calendar);
            let past = all.take(MOST_COUNTED).take_while(|at| *at <= Moment::from(resolver.now)).count();
            let count = u16::try_from(past).ok().filter(|_| past < MOST_COUNTED)? + count;
            return plan.ending_after(count, zone, resolver.calendar);
        }
        if let Some(until) = self.until(schedule, resolver) {
            (plan.until, plan.count) = (Some(until), None);
        } else {
            plan.span = Some(self.span(schedule, resolver).filter(|_| self.mark != Mark::Bare)?);
        }
        Some(plan)
    }

    fn span(&self, schedule: &Schedule, resolver: &Resolver) -> Option<Span> {
        let (start, is_once) = (schedule.event, schedule.repeat.is_none());
        let days_to = |last: Date| {
            u16::try_from(days::days_between(start.date(), last) + 1)
                .ok()
                .filter(|days| (2..=366).contains(days))
        };
        match self.extent {
            Extent::For(length) if length.seconds != 0 => {
                u32::try_from(length.seconds / 60).ok().filter(|_| !schedule.default_hour).map(Span::Minutes)
            }
            Extent::For(length) if is_once => {
                days_to(resolver.shifted(start.date(), length)?.yesterday().ok()?).map(Span::Days)
            }
            Extent::Until(frame) if is_once && frame.has_day() => {
                let last = resolver.day(&frame, start.date())?;
                if frame.clock.is_none() {
                    return days_to(last).map(Span::Days);
                }
                let length = start.duration_until(at_minute(last, *resolver.minutes(&frame).first()?)?);
                u32::try_from(length.as_mins()).ok().filter(|minutes| *minutes > 0).map(Span::Minutes)
            }
            _ => None,
        }
    }

    /// `text` without these words, and with every other in its place.
    pub fn removed_from(&self, text: &str) -> String {
        [&text[..self.range.start], " ".repeat(self.range.len()).as_str(), &text[self.range.end..]].concat()
    }

    /// The latest time for an event of `schedule`, counted from its next. None if it does not repeat until then.
    fn until(&self, schedule: &Schedule, resolver: &Resolver) -> Option<DateTime> {
        let (repeat, zone) = (schedule.repeat.as_ref()?, resolver.now.time_zone());
        let events = Schedule { alert: Alert::AtEvent, ..schedule.clone() };
        let next = resolver.firing(&events)?;
        let first = next.in_zone(zone).datetime();

        // To the end of the day, so that a change of the hour keeps the last one.
        let whole = |day: Date| day.at(23, 59, 59, 0);
        let is_around_the_clock = matches!(repeat, Repeat::Minutes { every } if *every >= 4 * 60);
        let until = match self.extent {
            Extent::For(length) if length.seconds != 0 => {
                matches!(repeat, Repeat::Minutes { .. }).then_some(())?;
                // It counts from now, unless a start was named.
                let start = if schedule.instant.is_some() { resolver.now.datetime() } else { first };
                start.checked_add(SignedDuration::from_secs(length.seconds)).ok()?
            }
            // A course of doses around the clock lasts whole days from its first.
            Extent::For(length) if is_around_the_clock && length == Length::days(length.days) => {
                first.checked_add(SignedDuration::from_secs(length.days * 86_400 - 1)).ok()?
            }
            Extent::For(length) => {
                // The first day is one of them.
                whole(match length.workdays {
                    0 => resolver.shifted(first.date(), length)?.yesterday().ok()?,
                    _ => resolver.shifted(first.date().yesterday().ok()?, length)?,
                })
            }
            Extent::Times(_) => return None,
            // In "every day from 9 until 11", it is each event that ends.
            Extent::Until(frame) if !frame.has_day() => {
                let times =
                    resolver.minutes(&frame).into_iter().filter_map(|minute| at_minute(first.date(), minute));
                times.filter(|time| *time >= first && matches!(repeat, Repeat::Minutes { .. })).min()?
            }
            Extent::Until(frame) => {
                let day = resolver.day(&frame, first.date())?;
                let is_month = frame.month.is_some() && !frame.has_exact_day() && frame.weekdays.is_none();
                match frame.clock {
                    Some(_) => at_minute(day, *resolver.minutes(&frame).first()?)?,
                    None if is_month => whole(day.last_of_month()),
                    None if frame.weeks_ahead.is_some() && frame.weekdays.is_none() => {
                        whole(days::in_week_of(day, 7)?)
                    }
                    None => whole(day),
                }
            }
        };
        // The 两天 of 每周吃两天素 is how long each time takes.
        let second = events.next_after(next, zone, resolver.calendar).map(|at| at.in_zone(zone).datetime());
        let is_one_time = matches!(self.extent, Extent::For(_)) && second.is_none_or(|second| second > until);
        (until >= first && !is_one_time).then_some(until)
    }
}

/// Where the words for the day end, in an expression that goes on with an hour or a repeat, and what they say.
fn leading_day(text: &str, whole: &Expression) -> Option<(usize, Frame)> {
    let (words, day) = (&text[whole.range.clone()], Frame { every: None, ..whole.frame.day_only() });
    let is_the_day = |end: &usize| {
        [false, true].into_iter().any(|day_first| {
            matches!(&grammar::expressions(&words[..*end], day_first)[..], [only] if only.frame == day && only.range.end == *end)
        })
    };
    let end =
        words.char_indices().map(|(at, _)| at).take(24).collect::<Vec<_>>().into_iter().rfind(is_the_day)?;
    Some((whole.range.start + end, day))
}
