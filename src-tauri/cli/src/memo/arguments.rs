//! Arguments that several memo commands take.

use hermes_core::memo::{MemoId, Status, Timing, category::Category};
use jiff::{Timestamp, ZonedDateTime, civil::DateTime, tz::TimeZone};

/// What the user decides in place of the reading.
#[derive(clap::Args)]
pub struct Choices {
    /// work, life, idea, learning or bookmark, or the Chinese name
    #[arg(long, value_parser = category)]
    pub category: Option<Category>,
    /// A local time; one that has passed is due at once
    #[arg(long, value_name = "YYYY-MM-DD HH:MM", value_parser = time, group = "timing")]
    remind_at: Option<Time>,
    /// A time or repeat in words, such as "every Friday 3pm"; an edit keeps what they do not name
    #[arg(long, value_name = "WORDS", group = "timing")]
    when: Option<String>,
    /// No reminder, whatever the text says
    #[arg(long, group = "timing")]
    no_reminder: bool,
}

impl Choices {
    pub fn timing(self, zone: &TimeZone) -> Option<Timing> {
        let at = self.remind_at.map(|time| Timing::At(time.local(zone)));
        at.or(self.when.map(Timing::Words)).or(self.no_reminder.then_some(Timing::Never))
    }
}

/// A time as typed: local, or with an offset as `remind_at` is printed.
#[derive(Clone, Copy)]
pub enum Time {
    Local(DateTime),
    Instant(Timestamp),
}

impl Time {
    fn local(self, zone: &TimeZone) -> DateTime {
        match self {
            Self::Local(time) => time,
            Self::Instant(instant) => instant.to_zoned_datetime(zone.clone()).datetime(),
        }
    }

    pub fn zoned(self, zone: &TimeZone) -> Option<ZonedDateTime> {
        let instant = match self {
            Self::Local(time) => zone.to_timestamp(time).ok()?,
            Self::Instant(instant) => instant,
        };
        Some(instant.to_zoned_datetime(zone.clone()))
    }
}

pub fn time(text: &str) -> Result<Time, &'static str> {
    let text = text.trim();
    let time = text.parse().map(Time::Instant).or_else(|_| text.parse().map(Time::Local));
    // A bare date would be read as midnight.
    time.ok().filter(|_| text.contains(':')).ok_or("write a date and time, such as \"2026-05-26 14:45\"")
}

/// One id, or several with commas between.
#[derive(Clone)]
pub struct Ids(pub Vec<MemoId>);

pub fn ids(text: &str) -> Result<Ids, &'static str> {
    let ids: Result<_, _> = text.split([',', '，']).map(|id| id.trim().parse().map(MemoId)).collect();
    ids.map(Ids).map_err(|_| "write a memo's number, or several such as 3,7,12")
}

pub fn category(name: &str) -> Result<Category, &'static str> {
    Category::parse(name)
        .ok_or("choose work, life, idea, learning or bookmark (工作待办, 生活日常, 想法灵感, 学习笔记, 收藏)")
}

pub fn status(name: &str) -> Result<Status, &'static str> {
    Status::parse(name).ok_or("choose pending, done or trash (待处理, 已完成, 回收站)")
}
