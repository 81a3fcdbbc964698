//! The stretch of time that a question asks about: 今天下午, 这周, "the next 3 days", "by Friday".

use jiff::civil::{Date, DateTime};

use crate::{
    Moment,
    memo::time::{
        days, folded,
        frame::{Count, Frame, PartKind, Weekdays, Which},
        grammar, instant,
        resolve::{Resolver, at_minute},
    },
};

/// Words for "the last N days", and the grammar's word for "the next N days", by which the length is read.
const BACKWARDS: [(&str, &str); 5] =
    [("最近", "未来"), ("过去", "未来"), ("近", "过"), ("last", "next"), ("past", "next")];

/// Takes the time words out of `text`, and gives the start and the end. An end that is none is open.
pub(super) fn take(
    text: &mut String,
    day_first: bool,
    resolver: &Resolver,
) -> Option<(Option<Moment>, Option<Moment>)> {
    let zone = resolver.now.time_zone();
    let today = resolver.now.date();
    for (backwards, forwards) in BACKWARDS {
        let Some(at) = text.find(backwards) else { continue };
        let turned = text.replacen(backwards, forwards, 1);
        let found =
            grammar::expressions(&turned, day_first).into_iter().find(|found| found.range.contains(&at));
        if let Some((shift, range)) = found.and_then(|found| Some((found.frame.shift?, found.range))) {
            super::blank(text, range);
            let from = resolver.shifted(today, shift.length.reversed())?;
            let from = instant(at_minute(from, 0)?, zone)?
                .min(Moment(Moment::from(resolver.now).0 - shift.length.seconds * 1000));
            return Some((Some(from), instant(at_minute(today, 24 * 60)?, zone)));
        }
    }

    let mut found = grammar::expressions(text, day_first);
    found.retain(|found| !found.weak && found.frame.every.is_none());
    let (first, last) = (found.first()?.range.clone(), found.last()?.range.clone());
    let spans: Vec<_> = found.iter().filter_map(|found| span(&found.frame, resolver)).collect();
    let (from, until) = (spans.iter().map(|span| span.0).min()?, spans.iter().map(|span| span.1).max()?);
    let (before, after) = (&text[..first.start], &text[last.end..]);
    let open_start = folded::ends_with(before, "by|before|until|截至|截止到")
        || folded::starts_with(after, "前|之前|以前|为止");
    let open_end = folded::ends_with(before, "since|after") || folded::starts_with(after, "以来|以后|之后");
    for found in found.iter().rev() {
        super::blank(text, found.range.clone());
    }
    Some((instant(from, zone).filter(|_| !open_start), instant(until, zone).filter(|_| !open_end)))
}

fn span(frame: &Frame, resolver: &Resolver) -> Option<(DateTime, DateTime)> {
    let (first, last) = day_range(frame, resolver)?;
    let (from, until) = match frame.part.map(|part| part.kind) {
        Some(PartKind::SmallHours) => (0, 6),
        Some(PartKind::Morning) => (0, 12),
        Some(PartKind::Noon) => (11, 14),
        Some(PartKind::Afternoon) => (12, 18),
        Some(PartKind::Night) => (18, 24),
        None => (0, 24),
    };
    Some((at_minute(first, from * 60)?, at_minute(last, until * 60)?))
}

fn day_range(frame: &Frame, resolver: &Resolver) -> Option<(Date, Date)> {
    let today = resolver.now.date();
    // People ask about dates that have passed too, so a month with no year is the nearest one.
    let earliest = match (frame.month, frame.day) {
        (Some(Count::Is(_)), _) => days::add_months(today, -6)?,
        (None, Some(_)) => today.first_of_month(),
        _ => today,
    };
    let this_week = frame.which == Some(Which::This) && !frame.has_date();
    let day = resolver
        .day(&Frame { weeks_ahead: frame.weeks_ahead.or(this_week.then_some(0)), ..*frame }, earliest)?;
    Some(match frame.weekdays {
        Some(Weekdays::WEEKEND | Weekdays::SATURDAY_AND_SUNDAY) => {
            (days::in_week_of(day, 6)?, days::in_week_of(day, 7)?)
        }
        Some(weekdays) => (day, days::on_or_after(day, weekdays.iter().last()?)?),
        None if frame.shift.is_some() && day > today => (today, day),
        None if frame.has_exact_day() || frame.shift.is_some() => (day, day),
        None if frame.weeks_ahead.is_some() => (days::in_week_of(day, 1)?, days::in_week_of(day, 7)?),
        None if frame.month.is_some() => (day.first_of_month(), day.last_of_month()),
        None if frame.year.is_some() => (day.first_of_year(), day.last_of_year()),
        None => (day, day),
    })
}
