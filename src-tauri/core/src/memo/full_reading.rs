//! A reading with every firing time, the words that were not used, and the tasks that the sentence comes apart into.

use jiff::ZonedDateTime;
use serde::Serialize;
use ts_rs::TS;

use super::{
    category::Learned,
    reading::{Interpretation, Preferences, ReadReminder, Reading, TextSpan, interpret},
    time::{Alert, Event, Plan, amend},
};
use crate::Moment;

pub(super) const MOST_FIRINGS: usize = 50;

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct FullReading {
    #[serde(flatten)]
    pub reading: Reading,
    /// The first of the reminder's.
    pub event: Option<Event>,
    /// Of the reminder, earliest first.
    pub alerts: Vec<Alert>,
    /// The next 50 at most, of every alert of every part.
    pub firings: Vec<Moment>,
    /// Words that name a time to act on and are not in the reminder.
    pub unread: Vec<TextSpan>,
    /// Empty unless the sentence holds several tasks.
    pub parts: Vec<ReadPart>,
    /// It asks about memos, so [`Memos::ask`](super::Memos::ask) has an answer.
    pub is_question: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct ReadPart {
    pub text: String,
    pub reading: FullReading,
}

pub(super) fn read_fully(
    text: &str,
    now: &ZonedDateTime,
    preferences: &Preferences,
    learned: &Learned,
) -> FullReading {
    let describe = |Interpretation { reading, timing, unread, is_question, .. }: Interpretation| {
        let firings = timing
            .chosen
            .iter()
            .flat_map(|plan| plan.firings(now.into(), None, now.time_zone(), &preferences.calendar));
        let alerts = timing.chosen.iter().flat_map(Plan::alerts).collect();
        let (zone, calendar) = (now.time_zone(), &preferences.calendar);
        let first = |plan: &Plan| {
            Some(plan.event(plan.event_of(reading.reminder.as_ref()?.fires_at, zone, calendar)?, zone))
        };
        let event = timing.chosen.as_ref().and_then(first);
        FullReading {
            reading,
            event,
            is_question,
            alerts,
            firings: firings.take(MOST_FIRINGS).collect(),
            unread,
            parts: Vec::new(),
        }
    };
    let whole = interpret(text, now, preferences, learned);
    let parts = parts(text, &whole, now, preferences, learned);
    let mut full = describe(whole);
    full.parts = parts.into_iter().map(|(text, part)| ReadPart { text, reading: describe(part) }).collect();
    if !full.parts.is_empty() {
        full.firings = full.parts.iter().flat_map(|part| part.reading.firings.iter().copied()).collect();
        full.firings.sort();
        full.firings.truncate(MOST_FIRINGS);
    }
    full
}

/// The text between the cuts of `whole`, if each piece is a task with a time and words of its own.
pub(super) fn parts(
    text: &str,
    whole: &Interpretation,
    now: &ZonedDateTime,
    preferences: &Preferences,
    learned: &Learned,
) -> Vec<(String, Interpretation)> {
    let (cuts, resolver) = (&whole.cuts, preferences.resolver(now));
    if cuts.is_empty() {
        return Vec::new();
    }
    let units: Vec<u16> = text.encode_utf16().collect();
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.end as usize));
    let ends = cuts.iter().map(|cut| cut.start as usize).chain([units.len()]);
    let mut parts: Vec<(String, Interpretation)> = Vec::new();
    for (start, end) in starts.zip(ends) {
        let text = String::from_utf16_lossy(&units[start..end]).trim().to_owned();
        let mut part = interpret(&text, now, preferences, learned);
        // The 330 of "tomorrow 8 school, 330 pickup" is a time only in the whole sentence.
        if let Some(frame) = whole
            .timing
            .tasks
            .get(parts.len())
            .filter(|it| it.clock.is_some() && part.timing.frame.clock.is_none())
        {
            (part.timing.frame, part.timing.minutes) = (*frame, resolver.minutes(frame));
            part.timing.chosen = resolver.schedules(frame).into_iter().next().map(Plan::from);
            part.unread.clear();
        }
        let time_words: u32 = part.reading.spans.iter().map(|span| span.end - span.start).sum();
        let Some(plan) =
            part.timing.chosen.as_mut().filter(|_| text.encode_utf16().count() > time_words as usize + 1)
        else {
            return Vec::new();
        };
        // In 明天9点开会，下午3点取快递 the day holds for both.
        let earlier =
            parts.last().filter(|_| !part.timing.frame.has_day() && part.timing.frame.zone.is_none());
        let same_day = earlier.and_then(|(_, earlier)| {
            let schedule = &earlier.timing.chosen.as_ref().filter(|it| it.until.is_none())?.schedule;
            amend::at_hour(schedule, &part.timing.frame, &part.timing.minutes, &resolver)
        });
        if let Some(schedule) = same_day {
            *plan = plan.rescheduled(schedule).with_alerts(plan.alerts());
        }
        part.reading.reminder = ReadReminder::of(plan, part.timing.counts_workdays, now, preferences);
        parts.push((text, part));
    }
    parts
}
