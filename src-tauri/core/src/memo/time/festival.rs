//! Festivals and solar terms: their names, from `festivals.txt`, and their dates.

use std::{collections::HashMap, sync::LazyLock};

use jiff::civil::{Date, date};

use super::{Repeat, days, folded};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Festival {
    Date {
        month: i8,
        day: i8,
    },
    Weekday {
        month: i8,
        nth: i8,
        weekday: i8,
        days_after: i8,
    },
    Lunar {
        month: i8,
        day: i8,
    },
    Term(i8),
    Easter {
        days_after: i8,
    },
    OrthodoxEaster {
        days_after: i8,
    },
    /// By the arithmetic calendar, which may be a day from the sighting of the moon.
    Hijri {
        month: i8,
        day: i8,
    },
}

pub(super) struct Name {
    pub text: &'static str,
    pub festival: Festival,
    pub is_everyday_word: bool,
}

/// Keyed by the first character.
static NAMES: LazyLock<HashMap<char, Vec<Name>>> = LazyLock::new(|| {
    let mut index: HashMap<char, Vec<Name>> = HashMap::new();
    for (rule, names) in include_str!("festivals.txt").lines().filter_map(|line| line.split_once(" = ")) {
        let festival = Festival::from_rule(rule).expect("each rule in festivals.txt is well formed");
        for name in names.split('|') {
            let text = name.trim_start_matches('?');
            let name = Name { text, festival, is_everyday_word: text != name };
            index.entry(text.chars().next().unwrap_or_default()).or_default().push(name);
        }
    }
    index
});

/// The longest name that `text` starts with, and its length there.
pub(super) fn named(text: &str) -> Option<(&'static Name, usize)> {
    let names = NAMES.get(&text.chars().next()?)?;
    names
        .iter()
        .filter_map(|name| Some((name, folded::spells(text, name.text)?)))
        .max_by_key(|(_, length)| *length)
}

impl Festival {
    fn from_rule(rule: &str) -> Option<Self> {
        let (kind, numbers) = rule.split_once(' ')?;
        let numbers: Vec<i8> = numbers.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        Some(match (kind, numbers.as_slice()) {
            ("date", &[month, day]) => Self::Date { month, day },
            ("weekday", &[month, nth, weekday, days_after]) => {
                Self::Weekday { month, nth, weekday, days_after }
            }
            ("lunar", &[month, day]) => Self::Lunar { month, day },
            ("term", &[term]) => Self::Term(term),
            ("easter", &[days_after]) => Self::Easter { days_after },
            ("orthodox", &[days_after]) => Self::OrthodoxEaster { days_after },
            ("hijri", &[month, day]) => Self::Hijri { month, day },
            _ => return None,
        })
    }

    pub(super) fn in_year(self, year: i16) -> Option<Date> {
        match self {
            Self::Date { month, day } => Date::new(year, month, day).ok(),
            Self::Weekday { month, nth, weekday, days_after } => days::add_days(
                days::nth_weekday(Date::new(year, month, 1).ok()?, nth, weekday)?,
                days_after.into(),
            ),
            Self::Lunar { month, day } => days::lunar(year, month, day),
            Self::Term(term) => days::solar_term(year, term),
            Self::Easter { days_after } => days::add_days(easter(year)?, days_after.into()),
            Self::OrthodoxEaster { days_after } => {
                // The Julian full moon, moved by the days that the two calendars have drifted apart.
                let moon = (19 * (year % 19) + 15) % 30 + year / 100 - year / 400 - 2;
                let sunday =
                    days::on_or_after(days::add_days(Date::new(year, 3, 22).ok()?, moon.into())?, 7)?;
                days::add_days(sunday, days_after.into())
            }
            Self::Hijri { month, day } => {
                let near = (i64::from(year) - 622) * 33 / 32;
                (near - 1..=near + 2)
                    .filter_map(|hijri_year| hijri(hijri_year, month, day))
                    .find(|day| day.year() == year)
            }
        }
    }

    /// None where no repeat follows the festival.
    pub(super) fn yearly(self) -> Option<Repeat> {
        match self {
            Self::Date { month, day } => Some(Repeat::Yearly { month, day }),
            Self::Weekday { nth, weekday, days_after: 0, .. } => {
                Some(Repeat::MonthlyWeekday { every: 12, nth, weekday })
            }
            Self::Lunar { month, day } => Some(Repeat::Lunar { month: Some(month), day }),
            Self::Term(term) => Some(Repeat::SolarTerm { term }),
            _ => None,
        }
    }
}

/// The Sunday after the Paschal full moon, found from the Gregorian epact.
fn easter(year: i16) -> Option<Date> {
    let (golden, century) = (i64::from(year) % 19, i64::from(year) / 100);
    let moon = (19 * golden + 15 + century - century / 4 - (8 * century + 13) / 25).rem_euclid(30);
    let moon = moon - i64::from(moon == 29 || (moon == 28 && golden > 10));
    days::on_or_after(days::add_days(Date::new(year, 3, 22).ok()?, moon)?, 7)
}

fn hijri(year: i64, month: i8, day: i8) -> Option<Date> {
    let months = i64::from(month) - 1;
    let elapsed = (year - 1) * 354 + (3 + 11 * year) / 30 + (months * 59 + 1) / 2 + i64::from(day) - 1;
    days::add_days(date(622, 7, 18), elapsed)
}
