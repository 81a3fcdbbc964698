//! The alerts that a sentence asks for: lead times, and times of their own.

use std::ops::Range;

use jiff::civil::Time;

use super::{
    Alert, Schedule,
    candidate::Candidate,
    cues::Surroundings,
    days, folded,
    frame::{Frame, Length},
    grammar::{self, Expression},
    resolve::{Resolver, at_minute},
};

/// After the event, each time that follows one of these in its clause is an alert.
const ASKED: &str = "remind|reminder at|reminders|alert|alerts|提醒:";
const ON_TIME: &str =
    "on time|at the time|at that time|at start|when it starts|准时提醒|准点|到点|到时再|到时候再|开始时";
const ON_THE_DAY: &str = "on the day|day of|当天再|当天也|和当天|当天各|当天提醒";
const THAT_MORNING: &str = "morning of|that morning|same morning|on the morning";

/// Takes the times that ask for an alert out of `events`, leaving at least the event that they are for.
pub(super) fn take_requested<'a>(text: &str, events: &mut Vec<&'a Candidate>) -> Vec<&'a Candidate> {
    let Some(first) = events.first().map(|it| it.expression.range.clone()) else { return Vec::new() };
    let second =
        events.get(1).and_then(|it| text.get(first.end..it.expression.range.start)).unwrap_or_default();
    // "Remind me at 2 about the call at 3" is one task, and "remind me at 2 to call and at 3 to pay" two.
    let opens_with_request = events[0].around(text).follows_request();
    let is_about_the_next = second.is_ascii() && !folded::mentions(second, "and|then|also|,");
    let is_requested = |it: &&Candidate| match (it.around(text).precedes_request(), opens_with_request) {
        (true, _) => true,
        (false, true) => it.expression.range == first && is_about_the_next,
        (false, false) => {
            it.around(text).follows_request() || folded::mentions(it.around(text).before, ASKED)
        }
    };
    let (requested, others): (Vec<_>, Vec<_>) = events.iter().copied().partition(is_requested);
    if others.is_empty() {
        return Vec::new();
    }
    *events = others;
    requested
}

/// The times of `reminder` as alerts of `event`. Empty if they do not come before it.
pub(super) fn explicit(event: &Schedule, reminder: &Candidate, resolver: &Resolver) -> Vec<Alert> {
    let Expression { frame, also, .. } = &reminder.expression;
    let alert = |frame: Frame| {
        let at = if frame.has_day() {
            let own = resolver.schedules(&frame).into_iter().next()?;
            // "Every Monday at 9, remind me Sunday night" is before the first Monday that follows.
            (own.instant.is_none() && own.repeat.is_none() && (event.repeat.is_none() || !frame.has_date()))
                .then_some(own.event)?
        } else {
            // A time with no day is the last such time before the event.
            let days = [Some(event.event.date()), event.event.date().yesterday().ok()];
            let minutes = resolver.minutes(&frame);
            let times = days
                .into_iter()
                .flatten()
                .flat_map(|day| minutes.iter().filter_map(move |minute| at_minute(day, *minute)));
            times.filter(|at| *at <= event.event).max()?
        };
        let days_before = u16::try_from(days::days_between(at.date(), event.event.date())).ok()?;
        (at <= event.event).then_some(Alert::At { days_before, time: at.time() })
    };
    std::iter::once(*frame).chain(also.iter().map(|time| frame.at_time_of(time))).filter_map(alert).collect()
}

/// The alerts of `event` that `leads` name, each with its words.
pub(super) fn of_leads(
    text: &str,
    leads: &[Expression],
    event: &Schedule,
    resolver: &Resolver,
) -> Vec<(Range<usize>, Alert)> {
    let meant = leads.iter().filter(|lead| !lead.weak || Surroundings::of(text, lead).is_requested());
    let mut all: Vec<Expression> = meant.cloned().collect();
    for further in all.clone().iter().flat_map(|lead| grammar::further_leads(text, lead.range.end)) {
        if all.iter().all(|known| !folded::overlap(&known.range, &further.range)) {
            all.push(further);
        }
    }
    all.into_iter().filter_map(|lead| Some((lead.range, of_lead(event, &lead.frame, resolver)?))).collect()
}

fn of_lead(event: &Schedule, frame: &Frame, resolver: &Resolver) -> Option<Alert> {
    let (lead, day) = (frame.lead()?, event.event.date());
    let days = days::days_between(resolver.shifted(day, Length { seconds: 0, ..lead }.reversed())?, day);
    if !frame.has_time() {
        return Some(Alert::Before { minutes: u32::try_from(days * 1440 + lead.seconds / 60).ok()? });
    }
    let time = at_minute(day, *resolver.minutes(frame).first()?)?.time();
    Some(Alert::At { days_before: u16::try_from(days).ok()?, time })
}

/// The alert that "and on the day" or "the morning of" adds. Only the second needs no other beside it.
pub(super) fn on_the_day(
    text: &str,
    event: &Schedule,
    has_others: bool,
    resolver: &Resolver,
) -> Option<(Range<usize>, Alert)> {
    let at_hour = |hour: i8| match Time::new(hour, 0, 0, 0) {
        Ok(time) if time < event.event.time() && !event.default_hour => Alert::At { days_before: 0, time },
        _ => Alert::AtEvent,
    };
    let find = |phrases: &'static str| {
        phrases.split('|').find_map(|phrase| folded::occurrences(text, phrase).next())
    };
    let is_asked = has_others || folded::mentions(text, "remind|reminder|alert|ping|nudge");
    let morning = is_asked.then(|| find(THAT_MORNING)).flatten().map(|range| (range, at_hour(8)));
    if morning.is_some() || !has_others {
        return morning;
    }
    find(ON_TIME)
        .map(|range| (range, Alert::AtEvent))
        .or_else(|| find(ON_THE_DAY).map(|range| (range, at_hour(resolver.default_hour))))
}
