//! How a reminder repeats: the days it falls on, and the words for that.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Calendar, days};
use crate::Language;

/// Weekdays run from 1 (Monday) to 7. A negative day or `nth` counts from the end of the month.
/// `every` counts from the schedule's first event.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum Repeat {
    Minutes {
        every: u16,
    },
    Daily {
        every: u16,
    },
    Workdays,
    Weekly {
        every: u16,
        days: Vec<i8>,
    },
    /// A day that a month lacks falls on its last day.
    Monthly {
        every: u16,
        days: Vec<i8>,
    },
    MonthlyWeekday {
        every: u16,
        nth: i8,
        weekday: i8,
    },
    MonthlyWorkday {
        nth: i8,
    },
    Yearly {
        month: i8,
        day: i8,
    },
    /// Every lunar month, when `month` is none.
    Lunar {
        month: Option<i8>,
        day: i8,
    },
    /// Term 1 is 小寒 and term 24 is 冬至.
    SolarTerm {
        term: i8,
    },
}

impl Repeat {
    /// Whether the numbers are in range. One that comes from outside is checked before it is stored.
    pub fn is_valid(&self) -> bool {
        let all = |days: &[i8], most: i8| !days.is_empty() && days.iter().all(|day| (1..=most).contains(day));
        match self {
            Self::Minutes { every } | Self::Daily { every } => *every > 0,
            Self::Workdays => true,
            Self::Weekly { every, days } => *every > 0 && all(days, 7),
            Self::Monthly { every, days } => {
                *every > 0 && all(&days.iter().map(|day| day.saturating_abs()).collect::<Vec<_>>(), 31)
            }
            Self::MonthlyWeekday { every, nth, weekday } => {
                *every > 0 && all(&[nth.saturating_abs()], 5) && all(&[*weekday], 7)
            }
            Self::MonthlyWorkday { nth } => all(&[nth.saturating_abs()], 23),
            Self::Yearly { month, day } => Date::new(2000, *month, *day).is_ok(),
            Self::Lunar { month, day } => all(&[month.unwrap_or(1)], 12) && all(&[*day], 30),
            Self::SolarTerm { term } => all(&[*term], 24),
        }
    }

    /// The first day of the series that is not before `from`, for a series that began on `start`.
    pub(crate) fn first_from(&self, from: Date, start: Date, calendar: &Calendar) -> Option<Date> {
        self.is_valid().then_some(())?;
        let from = from.max(start);
        let due = |date: &Date| *date >= from;
        let months = |every: u16| {
            let passed = i64::from(from.year() - start.year()) * 12 + i64::from(from.month() - start.month());
            let first = passed / i64::from(every);
            (first..first + 60)
                .filter_map(move |n| days::add_months(start.first_of_month(), n * i64::from(every)))
        };
        let clamped = |month: Date, day: i8| {
            days::day_of_month(month, day.clamp(-month.days_in_month(), month.days_in_month()))
        };
        let years = from.year() - 1..=from.year() + 1;
        match self {
            Self::Minutes { .. } => Some(from),
            Self::Daily { every } => {
                days::add_days(from, (-days::days_between(start, from)).rem_euclid(i64::from(*every)))
            }
            Self::Workdays => days::onwards(from).take(400).find(|day| calendar.is_workday(*day)),
            Self::Weekly { every, days: weekdays } => {
                let (monday, period) = (days::in_week_of(start, 1)?, i64::from(*every) * 7);
                let week = days::days_between(monday, from) / period * period;
                let offsets =
                    weekdays.iter().flat_map(|day| [week, week + period].map(|n| n + i64::from(*day) - 1));
                offsets.filter_map(|offset| days::add_days(monday, offset)).filter(due).min()
            }
            Self::Monthly { every, days } => months(*every)
                .find_map(|month| days.iter().filter_map(|day| clamped(month, *day)).filter(due).min()),
            Self::MonthlyWeekday { every, nth, weekday } => {
                months(*every).filter_map(|month| days::nth_weekday(month, *nth, *weekday)).find(due)
            }
            Self::MonthlyWorkday { nth } => {
                months(1).filter_map(|month| calendar.nth_workday(month, *nth)).find(due)
            }
            Self::Yearly { month, day } => {
                years.filter_map(|year| clamped(Date::new(year, *month, 1).ok()?, *day)).find(due)
            }
            Self::Lunar { month: Some(month), day } => {
                years.filter_map(|year| days::lunar(year, *month, *day)).find(due)
            }
            Self::Lunar { month: None, day } => days::lunar_monthly(from, *day).find(due),
            Self::SolarTerm { term } => years.filter_map(|year| days::solar_term(year, *term)).find(due),
        }
    }

    pub fn follows_workdays(&self) -> bool {
        matches!(self, Self::Workdays | Self::MonthlyWorkday { .. })
    }

    /// Such as "Every 2 weeks on Fri" or 每月最后一天.
    pub fn describe(&self, language: Language) -> String {
        let text = |key: &str, params: &[(&str, &str)]| language.text(&format!("repeat.{key}"), params);
        let name = |list: &str, number: i8| {
            let names = text(list, &[]);
            names.split(',').nth((number as usize).wrapping_sub(1)).unwrap_or_default().to_owned()
        };
        let every = |unit: &str, count: u16, on: &str| match count {
            1 => text(&format!("each_{unit}"), &[("on", on)]),
            _ => text(&format!("every_{unit}s"), &[("count", &count.to_string()), ("on", on)]),
        };
        let list = |days: &[i8], word: &dyn Fn(i8) -> String| {
            days.iter().map(|day| word(*day)).collect::<Vec<_>>().join(&text("separator", &[]))
        };
        let counted = |nth: i8, what: &str| match nth {
            -1 => text("last", &[("what", what)]),
            ..0 => text("nth_last", &[("nth", &ordinal(nth.unsigned_abs(), language)), ("what", what)]),
            _ => text("nth", &[("nth", &ordinal(nth.unsigned_abs(), language)), ("what", what)]),
        };
        let day_of_month = |day: i8| match day {
            -1 => text("last_day", &[]),
            ..0 => counted(day, &text("day", &[])),
            _ => text("day_of_month", &[("day", &ordinal(day.unsigned_abs(), language))]),
        };
        match self {
            Self::Minutes { every: minutes } if minutes % 60 == 0 => every("hour", minutes / 60, ""),
            Self::Minutes { every: minutes } => every("minute", *minutes, ""),
            Self::Daily { every: count } => every("day", *count, ""),
            Self::Workdays => text("workdays", &[]),
            Self::Weekly { every: 1, days } if days == &[1, 2, 3, 4, 5] => text("monday_to_friday", &[]),
            Self::Weekly { every: count, days } => {
                every("week", *count, &list(days, &|day| name("weekdays", day)))
            }
            Self::Monthly { every: count, days } => every("month", *count, &list(days, &day_of_month)),
            Self::MonthlyWeekday { every: count, nth, weekday } => {
                every("month", *count, &counted(*nth, &name("weekdays", *weekday)))
            }
            Self::MonthlyWorkday { nth } => every("month", 1, &counted(*nth, &text("workday", &[]))),
            Self::Yearly { month, day } => {
                text("yearly", &[("month", &name("months", *month)), ("day", &day.to_string())])
            }
            Self::Lunar { month, day } => {
                let day = if language == Language::Zh { lunar_day_name(*day) } else { day.to_string() };
                match month {
                    Some(month) => {
                        text("lunar_yearly", &[("month", &name("lunar_months", *month)), ("day", &day)])
                    }
                    None => text("lunar_monthly", &[("day", &day)]),
                }
            }
            Self::SolarTerm { term } => text("solar_term", &[("term", &name("solar_terms", *term))]),
        }
    }
}

fn ordinal(number: u8, language: Language) -> String {
    let suffix = match (language, number % 10, number / 10) {
        (Language::Zh, ..) => "",
        (_, 1, tens) if tens != 1 => "st",
        (_, 2, tens) if tens != 1 => "nd",
        (_, 3, tens) if tens != 1 => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

fn lunar_day_name(day: i8) -> String {
    let names = tyme4rs::tyme::lunar::LUNAR_DAY_NAMES;
    names.get((day as usize).wrapping_sub(1)).copied().unwrap_or_default().to_owned()
}
