//! What a sentence means as a memo: its category and its reminder. Offline, and the text is never altered.

use jiff::ZonedDateTime;
use serde::Serialize;
use ts_rs::TS;

use super::{
    category::{Category, Learned},
    time::{Calendar, Schedule},
};
use crate::{Language, Moment, settings::Settings};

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

pub fn read(text: &str, _now: &ZonedDateTime, _preferences: &Preferences, learned: &Learned) -> Reading {
    let category = learned.exact(text).unwrap_or(Category::Life);
    Reading { category, reminder: None, alternatives: Vec::new(), spans: Vec::new() }
}
