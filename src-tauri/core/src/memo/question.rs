//! Turns a question such as 我今天有哪些提醒 or "what's due tomorrow" into a filter, offline.

use jiff::ZonedDateTime;
use serde::Serialize;
use ts_rs::TS;

use super::{category::Category, reading::Preferences};
use crate::Moment;

/// A memo answers the question when it meets every part that is set.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct Question {
    pub category: Option<Category>,
    /// True for done memos only, false for pending ones only.
    pub done: Option<bool>,
    pub period: Option<Period>,
    pub reminders_only: bool,
    /// To search for, separated by spaces. Empty for none.
    pub words: String,
    pub order: QuestionOrder,
}

/// From `from` up to, and not including, `until`. An end that is none is open.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct Period {
    pub from: Option<Moment>,
    pub until: Option<Moment>,
    pub of: PeriodOf,
}

/// Which of a memo's times must lie in the period.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum PeriodOf {
    /// A firing time; for a repeat, any one.
    Reminder,
    Created,
    /// A firing time, or the time of writing for a memo with no reminder.
    ReminderOrCreated,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum QuestionOrder {
    #[default]
    Newest,
    /// By firing time, with memos that have none last.
    Soonest,
}

pub fn understand(question: &str, _now: &ZonedDateTime, _preferences: &Preferences) -> Question {
    Question { words: question.to_owned(), ..Question::default() }
}
