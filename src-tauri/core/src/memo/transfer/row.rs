//! One memo of a file: its five fields as text, and what they mean.

use jiff::{civil::DateTime, tz::TimeZone};

use super::{FileFault, timestamp::Timestamps};
use crate::memo::{Status, category::Category, record::LONGEST_CONTENT, time::folded};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Field {
    Content,
    Category,
    NeedsReminder,
    RemindAt,
    Status,
}

impl Field {
    pub const ALL: [Self; 5] =
        [Self::Content, Self::Category, Self::NeedsReminder, Self::RemindAt, Self::Status];

    /// By a column's or property's name, in any letter case and spacing.
    pub fn named(name: &str) -> Option<Self> {
        let usual = ["content", "category", "needs_reminder", "remind_at", "status"];
        if let Some(index) = usual.iter().position(|known| *known == name) {
            return Some(Self::ALL[index]);
        }
        let name = folded::fold(name.get(..name.floor_char_boundary(60))?);
        let name: String = name.split('(').next()?.chars().filter(|c| c.is_alphanumeric()).collect();
        Some(match name.as_str() {
            "content" | "text" | "memo" | "内容" | "备忘" | "备忘内容" | "事项" => Self::Content,
            "category" | "分类" | "类别" | "分類" | "類别" => Self::Category,
            "needsreminder" | "needreminder" | "是否提醒" | "需要提醒" | "是否需要提醒" => {
                Self::NeedsReminder
            }
            "remindat" | "remindtime" | "remindertime" | "提醒时间" => Self::RemindAt,
            "status" | "状态" | "狀態" => Self::Status,
            _ => return None,
        })
    }
}

#[derive(Debug, Default)]
pub(super) struct Row {
    pub line: usize,
    fields: [String; 5],
}

/// A field that the file leaves blank is none.
pub(super) struct Entry {
    pub content: String,
    pub category: Option<Category>,
    pub needs_reminder: Option<bool>,
    pub remind_at: Option<DateTime>,
    pub has_default_hour: bool,
    pub done: bool,
}

impl Row {
    pub fn at(line: usize) -> Self {
        Self { line, ..Self::default() }
    }

    pub fn field(&mut self, field: Field) -> &mut String {
        &mut self.fields[field as usize]
    }

    /// None for the ways in which people and programs write "nothing".
    pub fn value(&self, field: Field) -> Option<&str> {
        const BLANKS: [&str; 13] =
            ["", "null", "none", "nil", "nan", "nat", "na", "n/a", "#n/a", "-", "--", "—", "无"];
        let value = self.fields[field as usize].trim();
        (!BLANKS.iter().any(|blank| value.eq_ignore_ascii_case(blank))).then_some(value)
    }

    pub fn is_blank(&self) -> bool {
        self.fields.iter().all(|field| field.trim().is_empty())
    }

    pub fn entry(mut self, timestamps: &Timestamps, zone: &TimeZone) -> Result<Entry, FileFault> {
        let (line, content) = (self.line, std::mem::take(self.field(Field::Content)));
        if content.trim().is_empty() {
            return Err(FileFault::NoContent { line });
        }
        if content.len() > LONGEST_CONTENT && content.chars().count() > LONGEST_CONTENT {
            return Err(FileFault::LongContent { line, limit: LONGEST_CONTENT });
        }
        let category = self
            .parsed(Field::Category, Category::parse)
            .map_err(|value| FileFault::BadCategory { line, value })?;
        let needs_reminder =
            self.parsed(Field::NeedsReminder, flag).map_err(|value| FileFault::BadFlag { line, value })?;
        let done =
            self.parsed(Field::Status, is_done).map_err(|value| FileFault::BadStatus { line, value })?;
        let time = self.parsed(Field::RemindAt, |text| timestamps.parse(text, zone));
        let time = time
            .map_err(|value| FileFault::BadTime { line, value })?
            .filter(|_| needs_reminder != Some(false));
        Ok(Entry {
            content,
            category,
            needs_reminder,
            remind_at: time.map(|(time, _)| time),
            has_default_hour: time.is_some_and(|(_, has_hour)| !has_hour),
            done: done.unwrap_or(false),
        })
    }

    /// The error is the start of the value that `parse` refused.
    fn parsed<T>(&self, field: Field, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        let parse = |value: &str| {
            (value.len() < 200)
                .then(|| parse(value))
                .flatten()
                .ok_or_else(|| value.chars().take(60).collect())
        };
        self.value(field).map(parse).transpose()
    }
}

fn flag(text: &str) -> Option<bool> {
    match folded::fold(text).as_str() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" | "on" | "x" | "是" | "需要" | "要" | "真" | "√" | "✓"
        | "✔" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" | "off" | "否" | "不需要" | "不要" | "假" | "×" | "✗" => {
            Some(false)
        }
        _ => None,
    }
}

pub(super) fn is_done(text: &str) -> Option<bool> {
    match (Status::parse(text), text.to_lowercase().as_str()) {
        (Some(Status::Done), _)
        | (_, "completed" | "complete" | "finished" | "closed" | "已处理" | "已办") => Some(true),
        (Some(Status::Pending), _) | (_, "todo" | "to do" | "open" | "待办" | "未处理" | "进行中") => {
            Some(false)
        }
        _ => None,
    }
}
