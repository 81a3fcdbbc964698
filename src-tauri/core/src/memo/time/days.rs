//! Calendar arithmetic that gives `None` where a date does not exist.

use jiff::{
    SignedDuration, Span,
    civil::{Date, Weekday},
};
use tyme4rs::tyme::{
    lunar::LunarMonth,
    solar::{SolarDay, SolarTerm},
};

/// The years for which lunar dates and solar terms are computed.
const ASTRONOMICAL_YEARS: std::ops::RangeInclusive<i16> = 1900..=2200;

pub(crate) fn add_days(date: Date, days: i64) -> Option<Date> {
    date.checked_add(SignedDuration::from_secs(days.checked_mul(86_400)?)).ok()
}

pub(crate) fn add_months(date: Date, months: i64) -> Option<Date> {
    date.checked_add(Span::new().try_months(months).ok()?).ok()
}

pub(crate) fn days_between(from: Date, to: Date) -> i64 {
    from.duration_until(to).as_secs() / 86_400
}

/// Monday is 1 and Sunday is 7.
pub(crate) fn weekday(date: Date) -> i8 {
    date.weekday().to_monday_one_offset()
}

/// That weekday of the week, Monday to Sunday, which holds `date`.
pub(crate) fn in_week_of(date: Date, day: i8) -> Option<Date> {
    add_days(date, i64::from(day) - i64::from(weekday(date)))
}

pub(crate) fn on_or_after(date: Date, day: i8) -> Option<Date> {
    add_days(date, (i64::from(day) - i64::from(weekday(date))).rem_euclid(7))
}

/// A negative `nth` counts from the end of the month.
pub(crate) fn nth_weekday(month: Date, nth: i8, day: i8) -> Option<Date> {
    month.nth_weekday_of_month(nth, Weekday::from_monday_one_offset(day).ok()?).ok()
}

/// A negative `day` counts from the end of the month.
pub(crate) fn day_of_month(month: Date, day: i8) -> Option<Date> {
    Date::new(month.year(), month.month(), if day < 0 { month.days_in_month() + 1 + day } else { day }).ok()
}

pub(crate) fn onwards(date: Date) -> impl Iterator<Item = Date> {
    std::iter::successors(Some(date), |date| date.tomorrow().ok())
}

/// A negative `month` is a leap month. The 30th of a short month is its last day, as with 大年三十.
pub(crate) fn lunar(year: i16, month: i8, day: i8) -> Option<Date> {
    if !ASTRONOMICAL_YEARS.contains(&year) || !(1..=30).contains(&day) {
        return None;
    }
    let month = LunarMonth::new(year.into(), month.into()).ok()?;
    let first = civil(month.get_first_julian_day().get_solar_day())?;
    add_days(first, i64::from(day).min(month.get_day_count() as i64) - 1)
}

/// That day of each lunar month, from the month that holds `date`.
pub(crate) fn lunar_monthly(date: Date, day: i8) -> impl Iterator<Item = Date> {
    let months =
        (date.year() - 1..=date.year() + 1).flat_map(|year| (1..=12).map(move |month| (year, month)));
    // A lunar month begins in the civil month of its number or in the next, so earlier ones need no computing.
    let index = |year: i16, month: i8| i32::from(year) * 12 + i32::from(month);
    months.filter(move |(year, month)| index(*year, *month) + 3 >= index(date.year(), date.month())).flat_map(
        move |(year, month)| [month, -month].into_iter().filter_map(move |month| lunar(year, month, day)),
    )
}

/// Term 1 is 小寒, in January, and term 24 is 冬至.
pub(crate) fn solar_term(year: i16, term: i8) -> Option<Date> {
    ASTRONOMICAL_YEARS.contains(&year).then_some(())?;
    civil(SolarTerm::from_index(year.into(), term.into()).get_solar_day())
}

fn civil(day: SolarDay) -> Option<Date> {
    Date::new(day.get_year() as i16, day.get_month() as i8, day.get_day() as i8).ok()
}
