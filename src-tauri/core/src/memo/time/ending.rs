//! Where a repeat ends: on a day, after a length of time, or after a count.

use std::ops::Range;

use jiff::civil::{Date, DateTime};

use super::{
    Alert, Repeat, Schedule,
    cues::Surroundings,
    folded,
    grammar::{self, Expression, Extent},
    resolve::{Resolver, at_minute},
};

const UNTIL: &str = "until|until the|till|till the|til|through|through the|thru|up to|ending|ending on|ends|ends on|\
    到|至|截止|止于";

pub(super) struct Ending {
    pub range: Range<usize>,
    pub extent: Extent,
}

impl Ending {
    /// `found` are the expressions of `text`.
    pub fn find(text: &str, found: &[Expression]) -> Option<Self> {
        let is_end = |it: &&Expression| {
            it.frame.every.is_none()
                && it.frame.lead().is_none()
                && folded::ends_with(&text[..it.range.start], UNTIL)
                && !Surroundings::of(text, it).is_replacement()
        };
        let dated = found.iter().find(is_end).map(|it| (it.range.clone(), Extent::Until(it.frame)));
        dated.or_else(|| grammar::extent(text)).map(|(range, extent)| Self { range, extent })
    }

    /// 连续七天 needs no 每天.
    pub fn means_daily(&self, text: &str) -> bool {
        let words = &text[self.range.clone()];
        words.starts_with('连') && words.ends_with(['天', '日'])
    }

    /// `text` without these words, and with every other in its place.
    pub fn removed_from(&self, text: &str) -> String {
        [&text[..self.range.start], " ".repeat(self.range.len()).as_str(), &text[self.range.end..]].concat()
    }

    /// The latest time for an event of `schedule`, counted from its next. None if it does not repeat until then.
    pub fn until(&self, schedule: &Schedule, resolver: &Resolver) -> Option<DateTime> {
        let (repeat, zone) = (schedule.repeat.as_ref()?, resolver.now.time_zone());
        let events = Schedule { alert: Alert::AtEvent, ..schedule.clone() };
        let next = resolver.firing(&events)?;
        let first = next.in_zone(zone).datetime();
        let is_once_a_day = schedule.also_at.is_empty() && !matches!(repeat, Repeat::Minutes { .. });
        // To the end of the day, so that a change of the hour keeps the last one.
        let whole = |day: Date| day.at(23, 59, 59, 0);
        let until = match self.extent {
            Extent::For(length) => {
                // The first day is one of them.
                whole(match length.workdays {
                    0 => resolver.shifted(first.date(), length)?.yesterday().ok()?,
                    _ => resolver.shifted(first.date().yesterday().ok()?, length)?,
                })
            }
            Extent::Times(count) => {
                let mut all = std::iter::successors(Some(next), |last| {
                    events.next_after(*last, zone, resolver.calendar)
                });
                let last = all.nth(usize::from(count) - 1)?.in_zone(zone).datetime();
                if is_once_a_day { whole(last.date()) } else { last }
            }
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
                    None => whole(if is_month { day.last_of_month() } else { day }),
                }
            }
        };
        // The 两天 of 每周吃两天素 is how long each time takes.
        let second = events.next_after(next, zone, resolver.calendar).map(|at| at.in_zone(zone).datetime());
        let is_one_time = matches!(self.extent, Extent::For(_)) && second.is_none_or(|second| second > until);
        (until >= first && !is_one_time).then_some(until)
    }
}
