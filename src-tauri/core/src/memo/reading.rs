//! What a sentence means as a memo: its category and its reminder. Offline, and the text is never altered.

use std::ops::Range;

use jiff::ZonedDateTime;
use serde::Serialize;
use ts_rs::TS;

use super::{
    category::{self, Category, Learned},
    question,
    time::{
        Calendar, Plan, Schedule, folded,
        resolve::{Leaning, Resolver},
        sentence,
    },
};
use crate::{Language, Moment, settings::Settings};

/// Only this many characters are read, so that a pasted article does not slow typing.
const LONGEST_READ: usize = 2000;
const MOST_ALTERNATIVES: usize = 3;

/// The settings that a reading depends on.
#[derive(Debug, Clone)]
pub struct Preferences {
    pub default_hour: i8,
    pub day_first: bool,
    pub calendar: Calendar,
    pub language: Language,
}

impl Preferences {
    pub fn new(settings: &Settings) -> Self {
        Self {
            default_hour: settings.memo.default_hour.min(23) as i8,
            day_first: settings.memo.day_first(),
            calendar: Calendar::new(&settings.memo),
            language: settings.general.language(),
        }
    }

    pub(crate) fn resolver<'a>(&'a self, now: &'a ZonedDateTime) -> Resolver<'a> {
        Resolver { now, calendar: &self.calendar, default_hour: self.default_hour, leaning: Leaning::Neither }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct Reading {
    pub category: Category,
    pub reminder: Option<ReadReminder>,
    /// Other plausible readings, likeliest first. There may be some where `reminder` is none.
    pub alternatives: Vec<ReadReminder>,
    /// The time words, in order.
    pub spans: Vec<TextSpan>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct ReadReminder {
    pub schedule: Schedule,
    /// The first firing time.
    pub fires_at: Moment,
    /// The repeat in the user's language.
    pub repeat_text: Option<String>,
    /// The reading counts working days in this year, whose 调休 no table has yet.
    pub unknown_year: Option<i16>,
}

/// A range of the text in UTF-16 units, as JavaScript counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct TextSpan {
    pub start: u32,
    pub end: u32,
}

/// A reading with all that was worked out on the way.
pub(super) struct Interpretation {
    pub reading: Reading,
    pub timing: sentence::Timing,
    pub unread: Vec<TextSpan>,
    pub cuts: Vec<TextSpan>,
    pub is_question: bool,
}

impl ReadReminder {
    pub(super) fn of(
        plan: &Plan,
        counts_workdays: bool,
        now: &ZonedDateTime,
        preferences: &Preferences,
    ) -> Option<Self> {
        let year = plan.schedule.event.year();
        Some(Self {
            schedule: plan.schedule.clone(),
            fires_at: preferences.resolver(now).next_firing(plan)?,
            repeat_text: plan.repeat_text(preferences.language),
            unknown_year: (counts_workdays && !preferences.calendar.knows(year)).then_some(year),
        })
    }
}

pub fn read(text: &str, now: &ZonedDateTime, preferences: &Preferences, learned: &Learned) -> Reading {
    interpret(text, now, preferences, learned).reading
}

pub(super) fn interpret(
    text: &str,
    now: &ZonedDateTime,
    preferences: &Preferences,
    learned: &Learned,
) -> Interpretation {
    let text = opening(text);
    let folded = folded::fold(text);
    let visible = folded::hide_quoted(&folded);
    let evidence = category::Evidence::of(&folded);
    let resolver = preferences.resolver(now);
    let mut timing = sentence::timing(&visible, evidence.is_note(), preferences.day_first, resolver);
    let is_question = question::is_question(text, now, preferences);
    if is_question {
        timing = sentence::Timing { others: timing.others, ..Default::default() };
    }

    let describe = |plan: &Plan| ReadReminder::of(plan, timing.counts_workdays, now, preferences);
    let reminder = timing.chosen.as_ref().and_then(describe);
    let as_plan = |other: &Schedule| match &timing.chosen {
        Some(chosen) => chosen.rescheduled(other.clone()),
        None => other.clone().into(),
    };
    let mut alternatives: Vec<ReadReminder> = Vec::new();
    for other in timing.others.iter().filter_map(|other| describe(&as_plan(other))) {
        let is_new = reminder.iter().chain(&alternatives).all(|known| known.fires_at != other.fires_at);
        if is_new && alternatives.len() < MOST_ALTERNATIVES {
            alternatives.push(other);
        }
    }
    let utf16 = |at: usize| {
        text.chars().take(visible[..at].chars().count()).map(char::len_utf16).sum::<usize>() as u32
    };
    let spans = |ranges: &[Range<usize>]| -> Vec<TextSpan> {
        ranges.iter().map(|range| TextSpan { start: utf16(range.start), end: utf16(range.end) }).collect()
    };
    let category = evidence.category(reminder.is_some(), learned);
    let reading = Reading { category, reminder, alternatives, spans: spans(&timing.ranges) };
    Interpretation { reading, unread: spans(&timing.unread), cuts: spans(&timing.cuts), timing, is_question }
}

pub(crate) fn opening(text: &str) -> &str {
    text.char_indices().nth(LONGEST_READ).map_or(text, |(end, _)| &text[..end])
}
