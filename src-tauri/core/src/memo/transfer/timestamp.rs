//! Reads a file's reminder times, in any spelling that names a year.

use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, DateTime, date},
    tz::TimeZone,
};

use crate::memo::time::{
    folded,
    frame::{ClockTime, Count, Doubt, Frame},
    grammar,
    resolve::Resolver,
};

pub(super) struct Timestamps<'a> {
    resolver: Resolver<'a>,
    day_first: bool,
    /// Some dates read both ways and none settles it, so the order is the user's region's.
    pub order_is_assumed: bool,
}

impl<'a> Timestamps<'a> {
    /// One date such as 26/05/2026 settles the order for all of a file's `values`.
    pub fn new<'v>(
        values: impl Iterator<Item = &'v str>,
        region_is_day_first: bool,
        resolver: Resolver<'a>,
    ) -> Self {
        let mut order_is_assumed = false;
        for value in values {
            let mut numbers = value.split(['/', '.', '-']).map(|part| part.parse::<u8>().ok());
            match (numbers.next().flatten(), numbers.next().flatten()) {
                (Some(first @ 13..), Some(..=12)) | (Some(first @ ..=12), Some(13..)) => {
                    return Self { resolver, day_first: first > 12, order_is_assumed: false };
                }
                (Some(first), Some(second)) => order_is_assumed |= first != second,
                _ => {}
            }
        }
        Self { resolver, day_first: region_is_day_first, order_is_assumed }
    }

    /// The local time, and whether the text named an hour.
    pub fn parse(&self, text: &str, zone: &TimeZone) -> Option<(DateTime, bool)> {
        let text = text.trim_start_matches(['\'', '=']).trim_matches('"');
        let has_hour = text.len() > "2026-05-26".len();
        if let Ok(instant) = text
            .parse::<Timestamp>()
            .or_else(|_| jiff::fmt::rfc2822::parse(text).map(|time| time.timestamp()))
        {
            return Some((zone.to_datetime(instant), true));
        }
        if let Some(local) = text.parse::<DateTime>().ok().filter(|_| has_hour) {
            return Some((local, true));
        }
        // A spreadsheet's count of whole days has five digits.
        self.in_words(text).or_else(|| counted(text, zone).map(|time| (time, text.len() > 5)))
    }

    fn in_words(&self, text: &str) -> Option<(DateTime, bool)> {
        let text = folded::fold(text);
        let found = grammar::expressions(&text, self.day_first);
        let [expression] = found.as_slice() else { return None };
        let left_over = text[..expression.range.start]
            .chars()
            .chain(text[expression.range.end..].chars())
            .any(char::is_alphanumeric);
        let frame = expression.frame;
        let (Some(Count::Is(year)), Some(Count::Is(month)), Some(day)) = (frame.year, frame.month, frame.day)
        else {
            return None;
        };
        if left_over || (frame.lunar && frame.doubt != Some(Doubt::Calendar)) {
            return None;
        }
        // In a file, 2:45 with no "pm" is on the 24-hour clock.
        let clock =
            frame.clock.map(|clock| ClockTime { settled: clock.settled || frame.part.is_none(), ..clock });
        let minutes = *self.resolver.minutes(&Frame { clock, ..frame }).first()?;
        let time = Date::new(year, month as i8, day)
            .ok()?
            .at(0, 0, 0, 0)
            .checked_add(SignedDuration::from_mins(minutes.into()))
            .ok()?;
        match frame.zone {
            Some(name) => Some((
                self.resolver.now.time_zone().to_datetime(TimeZone::get(name).ok()?.to_timestamp(time).ok()?),
                true,
            )),
            None => Some((time, clock.is_some())),
        }
    }
}

/// A spreadsheet's day number, or Unix time in seconds or milliseconds.
fn counted(text: &str, zone: &TimeZone) -> Option<DateTime> {
    let number: f64 = text.replace(',', ".").parse().ok()?;
    match number {
        30_000.0..80_000.0 => date(1899, 12, 30)
            .at(0, 0, 0, 0)
            .checked_add(SignedDuration::from_mins((number * 1440.0).round() as i64))
            .ok(),
        1e9..4e9 => Some(zone.to_datetime(Timestamp::from_second(number as i64).ok()?)),
        1e12..4e12 => Some(zone.to_datetime(Timestamp::from_millisecond(number as i64).ok()?)),
        _ => None,
    }
}
