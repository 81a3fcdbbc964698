//! The memos of a file as text, and what their fields mean.

use std::collections::BTreeSet;

use jiff::{civil::DateTime, tz::TimeZone};

use super::{FileFault, columns::Field, timestamp::Timestamps};
use crate::memo::{Status, category::Category, record::LONGEST_CONTENT, time::folded};

pub(super) const MOST_ROWS: usize = 500_000;
const MOST_NAMED: usize = 20;

/// What a reader found in a file.
#[derive(Default)]
pub(super) struct Rows {
    pub rows: Vec<Row>,
    /// Lines of text that belong to no memo.
    pub passed_over: usize,
    /// Columns or properties with a value that was left out.
    pub unread: BTreeSet<String>,
}

impl Rows {
    pub fn push(&mut self, row: Row) -> Result<(), FileFault> {
        if self.rows.len() == MOST_ROWS {
            return Err(FileFault::TooMany { limit: MOST_ROWS });
        }
        self.rows.push(row);
        Ok(())
    }

    /// Adds a memo given as each cell's name, field and value. Of two cells for one field, the first is read.
    pub fn push_cells(
        &mut self,
        line: usize,
        cells: &[(&str, Option<Field>, &str)],
    ) -> Result<(), FileFault> {
        let has = |wanted| cells.iter().any(|(_, field, value)| *field == Some(wanted) && !is_nothing(value));
        let mut row = Row::at(line);
        // Beside our own column for the reminder, a date is about something else, unless that one lacks the day.
        let has_own_time =
            cells.iter().any(|(_, field, value)| *field == Some(Field::RemindAt) && !is_clock(value));
        let is_outranked = |field: &Field| match field {
            Field::DueDate => has_own_time && has(Field::RemindAt),
            Field::Date => has_own_time || has(Field::DueDate),
            Field::Time => has_own_time || has(Field::RemindAt),
            Field::Done => has(Field::Status),
            _ => false,
        };
        for (name, field, value) in cells.iter().filter(|(_, _, value)| !value.trim().is_empty()) {
            match field.filter(|field| !is_outranked(field) && row.field(*field).is_empty()) {
                Some(field) => *row.field(field) = (*value).to_owned(),
                None if is_nothing(value) || self.unread.len() == MOST_NAMED => {}
                None => drop(self.unread.insert(name.trim().chars().take(40).collect())),
            }
        }
        self.push(row)
    }
}

/// The ways in which people and programs write "nothing".
fn is_nothing(value: &str) -> bool {
    const BLANKS: [&str; 13] =
        ["", "null", "none", "nil", "nan", "nat", "na", "n/a", "#n/a", "-", "--", "—", "无"];
    BLANKS.iter().any(|blank| value.trim().eq_ignore_ascii_case(blank))
}

/// A time of day with no date.
fn is_clock(value: &str) -> bool {
    let value = value.trim().to_lowercase();
    let has_hour = value.contains([':', '：', '点']) || value.ends_with("am") || value.ends_with("pm");
    has_hour && !value.contains(['-', '/', ',', '月']) && value.chars().count() <= 11
}

#[derive(Debug, Default)]
pub(super) struct Row {
    pub line: usize,
    /// Only those that are set, since a file may have many rows and few columns.
    fields: Vec<(Field, String)>,
}

/// A field that the file leaves blank is none.
pub(super) struct Entry {
    pub line: usize,
    pub content: String,
    pub category: Option<Category>,
    pub needs_reminder: Option<bool>,
    pub remind_at: Option<DateTime>,
    pub has_default_hour: bool,
    pub done: bool,
    /// A date or a tick in another program's column that could not be read.
    pub unread: Option<String>,
    pub details: Option<String>,
}

impl Row {
    pub fn at(line: usize) -> Self {
        Self { line, ..Self::default() }
    }

    pub fn field(&mut self, field: Field) -> &mut String {
        let index = self.fields.iter().position(|(known, _)| *known == field).unwrap_or_else(|| {
            self.fields.push((field, String::new()));
            self.fields.len() - 1
        });
        &mut self.fields[index].1
    }

    pub fn value(&self, field: Field) -> Option<&str> {
        let (_, value) = self.fields.iter().find(|(known, _)| *known == field)?;
        Some(value.trim()).filter(|value| !is_nothing(value))
    }

    /// The field that holds the reminder's day.
    pub fn date(&self) -> Option<&str> {
        let own = self.value(Field::RemindAt).filter(|value| !is_clock(value));
        own.or_else(|| {
            [Field::DueDate, Field::Date, Field::Time].into_iter().find_map(|field| self.value(field))
        })
    }

    /// The title, then the content.
    fn text(&mut self) -> String {
        let [title, content] = [Field::Title, Field::Content].map(|field| std::mem::take(self.field(field)));
        match title.trim() {
            title if content.trim_start().starts_with(title) => content,
            title if content.trim().is_empty() => title.to_owned(),
            title => format!("{title}\n{content}"),
        }
    }

    /// The time that other programs' columns give, alone or as a day and an hour. The error is what they say.
    fn other_time(
        &self,
        timestamps: &Timestamps,
        zone: &TimeZone,
    ) -> Result<Option<(DateTime, bool)>, String> {
        let Some(date) = self.date() else { return Ok(None) };
        let hour = self.value(Field::RemindAt).or(self.value(Field::Time)).filter(|hour| *hour != date);
        let parse = |text: &str| (text.len() < 200).then(|| timestamps.parse(text, zone)).flatten();
        let time = match hour {
            None => parse(date),
            // A spreadsheet may write midnight after a day that stands alone.
            Some(hour) => parse(date)
                .and_then(|(day, _)| parse(&format!("{} {hour}", day.date())))
                .or_else(|| parse(hour)),
        };
        time.map(Some)
            .ok_or_else(|| format!("{date} {}", hour.unwrap_or_default()).trim().chars().take(60).collect())
    }

    pub fn entry(mut self, timestamps: &Timestamps, zone: &TimeZone) -> Result<Entry, FileFault> {
        let (line, content) = (self.line, self.text());
        if content.trim().is_empty() {
            return Err(FileFault::NoContent { line });
        }
        if content.len() > LONGEST_CONTENT && content.chars().count() > LONGEST_CONTENT {
            return Err(FileFault::LongContent { line, limit: LONGEST_CONTENT });
        }
        let category = self
            .parsed(Field::Category, |text| Category::parse(text).or_else(|| Category::parse(&word(text))))
            .map_err(|value| FileFault::BadCategory { line, value })?;
        let needs_reminder =
            self.parsed(Field::NeedsReminder, flag).map_err(|value| FileFault::BadFlag { line, value })?;
        let done =
            self.parsed(Field::Status, is_done).map_err(|value| FileFault::BadStatus { line, value })?;
        let mut unread = None;
        let mut name = |value| unread = Some(value);
        let time =
            if self.value(Field::RemindAt).is_some_and(|own| self.date().is_none_or(|date| date == own)) {
                let time = self.parsed(Field::RemindAt, |text| timestamps.parse(text, zone));
                time.map_err(|value| FileFault::BadTime { line, value })?
            } else {
                self.other_time(timestamps, zone).map_err(&mut name).unwrap_or_default()
            };
        let time = time.filter(|_| needs_reminder != Some(false));
        // Some programs write when it was done.
        let is_ticked =
            |text: &str| flag(text).or(is_done(text)).or_else(|| timestamps.parse(text, zone).map(|_| true));
        let done = done.or(self.parsed(Field::Done, is_ticked).map_err(&mut name).unwrap_or_default());
        Ok(Entry {
            line,
            details: self.value(Field::Details).map(str::to_owned),
            content,
            category,
            needs_reminder,
            remind_at: time.map(|(time, _)| time),
            has_default_hour: time.is_some_and(|(_, has_hour)| !has_hour),
            done: done.unwrap_or(false),
            unread,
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

/// A value that is one word, in one spelling and without a full stop.
fn word(text: &str) -> String {
    folded::fold(text).trim_end_matches(['.', '。']).to_owned()
}

pub(super) fn flag(text: &str) -> Option<bool> {
    match word(text).as_str() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" | "on" | "x" | "是" | "需要" | "要" | "真" | "√" | "✓"
        | "✔" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" | "off" | "否" | "不需要" | "不要" | "假" | "×" | "✗" => {
            Some(false)
        }
        _ => None,
    }
}

pub(super) fn is_done(text: &str) -> Option<bool> {
    let word = word(text);
    match (Status::parse(text).or(Status::parse(&word)), word.as_str()) {
        (Some(Status::Done), _)
        | (_, "completed" | "complete" | "finished" | "closed" | "已处理" | "已办") => Some(true),
        (Some(Status::Pending), _) | (_, "todo" | "to do" | "open" | "待办" | "未处理" | "进行中") => {
            Some(false)
        }
        _ => None,
    }
}
