//! Settings for memos and reminders.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{SettingsFault, within};
use crate::Result;

const LONGEST_PERSONA: usize = 500;
const LONGEST_HOLIDAY_DAYS: usize = 31;

/// How 03/04 is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "settings/")]
pub enum DateOrder {
    System,
    MonthFirst,
    DayFirst,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "settings/")]
pub struct MemoSettings {
    /// The hour given to a date that names none.
    pub default_hour: u8,
    pub date_order: DateOrder,
    /// Working days follow China's holidays and make-up days (调休). Otherwise they are Monday to Friday.
    pub china_workdays: bool,
    /// Adds to the built-in table, one entry a line: `2027-10-01..2027-10-07 off` or `2027-10-09 work`.
    pub holidays: String,
    /// Memos are sent to the model, which refines their category and reminder.
    pub use_model: bool,
    /// Who answers a capture with one line. Empty for nobody.
    pub persona: String,
    /// A due reminder comes again after this many minutes until it is done. 0 is off.
    pub repeat_until_done_minutes: u32,
    pub snooze_minutes: u32,
    /// The user has been told that reminders need the app running.
    pub delivery_explained: bool,
}

impl Default for MemoSettings {
    fn default() -> Self {
        Self {
            default_hour: 9,
            date_order: DateOrder::System,
            china_workdays: true,
            holidays: String::new(),
            use_model: false,
            persona: String::new(),
            repeat_until_done_minutes: 0,
            snooze_minutes: 10,
            delivery_explained: false,
        }
    }
}

impl MemoSettings {
    pub(super) fn validate(&self) -> Result<()> {
        within("memo.default_hour", self.default_hour, 0..=23)?;
        within("memo.repeat_until_done_minutes", self.repeat_until_done_minutes, 0..=1440)?;
        within("memo.snooze_minutes", self.snooze_minutes, 1..=1440)?;
        if self.persona.chars().count() > LONGEST_PERSONA {
            return Err(SettingsFault::TooLong { key: "memo.persona".into(), limit: LONGEST_PERSONA }.into());
        }
        self.holiday_table().map(drop)
    }

    /// Each day of the user's table, and whether it is worked.
    pub(crate) fn holiday_table(&self) -> Result<Vec<(Date, bool)>> {
        let mut table = Vec::new();
        for entry in self.holidays.split(['\n', ';', '；']).map(str::trim).filter(|entry| !entry.is_empty())
        {
            table.extend(
                holiday_entry(entry).ok_or_else(|| SettingsFault::BadHoliday { entry: entry.into() })?,
            );
        }
        Ok(table)
    }

    pub(crate) fn day_first(&self) -> bool {
        match self.date_order {
            DateOrder::System => region_is_day_first(&system_time_locale()),
            order => order == DateOrder::DayFirst,
        }
    }
}

fn holiday_entry(entry: &str) -> Option<Vec<(Date, bool)>> {
    let (days, kind) = entry.split_at(entry.find(char::is_alphabetic)?);
    let worked = match kind.to_lowercase().as_str() {
        "work" | "班" | "上班" | "补班" => true,
        "off" | "休" | "休息" | "放假" => false,
        _ => return None,
    };
    let (first, last) = days.split_once("..").or_else(|| days.split_once('~')).unwrap_or((days, days));
    let (first, last): (Date, Date) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    let days = std::iter::successors(Some(first), |day| day.tomorrow().ok()).take_while(|day| *day <= last);
    let days: Vec<_> = days.take(LONGEST_HOLIDAY_DAYS + 1).map(|day| (day, worked)).collect();
    (1..=LONGEST_HOLIDAY_DAYS).contains(&days.len()).then_some(days)
}

/// People often keep an English interface with their own region's dates, which Unix states in `LC_TIME`.
fn system_time_locale() -> String {
    let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    variable("LC_ALL").or_else(|| variable("LC_TIME")).or_else(sys_locale::get_locale).unwrap_or_default()
}

fn region_is_day_first(locale: &str) -> bool {
    const MONTH_FIRST: [&str; 11] = ["US", "CA", "PH", "CN", "TW", "JP", "KR", "MN", "HU", "LT", "SE"];
    let mut parts = locale.split(['-', '_', '.', '@']).skip(1);
    let region = parts.find(|part| part.len() == 2 && part.bytes().all(|byte| byte.is_ascii_uppercase()));
    region.is_some_and(|region| !MONTH_FIRST.contains(&region))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_region_decides_the_date_order() {
        for locale in ["en-GB", "de_DE.UTF-8", "zh-Hant-HK"] {
            assert!(region_is_day_first(locale), "{locale}");
        }
        for locale in ["en-US", "zh_CN.UTF-8", "C.UTF-8", ""] {
            assert!(!region_is_day_first(locale), "{locale}");
        }
    }

    #[test]
    fn a_bad_holiday_entry_is_named() {
        let with = |holidays: &str| MemoSettings { holidays: holidays.into(), ..Default::default() };
        assert_eq!(with("2027-10-01..2027-10-07 off\n2027-10-09班").holiday_table().unwrap().len(), 8);
        for entry in
            ["2027-10-09", "2027-13-01 off", "2027-10-07..2027-10-01 off", "2027-01-01..2028-01-01 休"]
        {
            assert!(with(entry).validate().unwrap_err().to_string().contains(entry));
        }
    }
}
