//! Which days are worked: Monday to Friday, or China's table of holidays and make-up days (调休).

use std::{
    collections::{BTreeMap, HashMap},
    sync::{LazyLock, Mutex},
};

use jiff::civil::Date;
use tyme4rs::tyme::holiday::LEGAL_HOLIDAY_DATA;

use super::days;
use crate::{settings::MemoSettings, sync::lock};

const QINGMING: i8 = 7;

/// Whether each listed day is worked.
type Table = BTreeMap<Date, bool>;

static BUILT_IN: LazyLock<Table> = LazyLock::new(|| {
    // Read directly, because the crate's own look-up compiles a regular expression for each day.
    let entry = |record: &[u8]| {
        let date = std::str::from_utf8(record.get(..8)?).ok()?.parse().ok()?;
        Some((date, record.get(8) == Some(&b'0')))
    };
    let entries: Vec<&str> =
        include_str!("holidays.txt").lines().filter(|line| !line.starts_with('#')).collect();
    let later = MemoSettings { holidays: entries.join("\n"), ..MemoSettings::default() };
    let later = later.holiday_table().expect("each entry in holidays.txt is well formed");
    LEGAL_HOLIDAY_DATA.as_bytes().chunks(13).filter_map(entry).chain(later).collect()
});

/// By year, since a lunar date takes astronomy.
static STATUTORY: LazyLock<Mutex<HashMap<i16, Vec<Date>>>> = LazyLock::new(Mutex::default);

#[derive(Debug, Clone, Default)]
pub struct Calendar {
    china: bool,
    own: Table,
}

impl Calendar {
    pub fn new(settings: &MemoSettings) -> Self {
        // The setting was checked when it was stored.
        let own = settings.holiday_table().unwrap_or_default().into_iter().collect();
        Self { china: settings.china_workdays, own }
    }

    pub(crate) fn is_workday(&self, date: Date) -> bool {
        self.listed(date).unwrap_or(days::weekday(date) <= 5)
    }

    /// False when 调休 applies and no table covers that year, so that only the statutory holidays are known.
    pub fn knows(&self, year: i16) -> bool {
        !self.china || covers(&self.own, year) || covers(&BUILT_IN, year)
    }

    /// The `nth` working day of the month, from its end if negative.
    pub(crate) fn nth_workday(&self, month: Date, nth: i8) -> Option<Date> {
        let all = days::onwards(month.first_of_month()).take(month.days_in_month() as usize);
        let worked: Vec<Date> = all.filter(|day| self.is_workday(*day)).collect();
        let index = if nth < 0 { worked.len() as i64 + i64::from(nth) } else { i64::from(nth) - 1 };
        worked.get(usize::try_from(index).ok()?).copied()
    }

    /// Whether a day is worked, if a table or the law says so: false is a holiday, and true a make-up day.
    pub(crate) fn listed(&self, date: Date) -> Option<bool> {
        let statutory = || (!covers(&BUILT_IN, date.year()) && is_statutory(date)).then_some(false);
        let national = || BUILT_IN.get(&date).copied().or_else(statutory);
        self.own.get(&date).copied().or_else(|| self.china.then(national).flatten())
    }
}

/// The locale key of the festival that a day off is for.
pub(crate) fn holiday_key(date: Date) -> Option<&'static str> {
    let year = date.year();
    let mid_autumn = days::lunar(year, 8, 15);
    if date.month() == 10 && date.day() <= 8 && Some(date) != mid_autumn {
        return Some("memo.holiday.national");
    }
    let festivals = [
        (Date::new(year + i16::from(date.month() == 12), 1, 1).ok(), "memo.holiday.new_year"),
        (days::lunar(year, 1, 1), "memo.holiday.spring"),
        (days::solar_term(year, QINGMING), "memo.holiday.qingming"),
        (Date::new(year, 5, 1).ok(), "memo.holiday.labour"),
        (days::lunar(year, 5, 5), "memo.holiday.dragon_boat"),
        (mid_autumn, "memo.holiday.mid_autumn"),
    ];
    let distances =
        festivals.into_iter().filter_map(|(day, key)| Some((days::days_between(day?, date).abs(), key)));
    distances.filter(|(distance, _)| *distance <= 8).min().map(|(_, key)| key)
}

/// December does not count: a New Year holiday may start in the year before.
fn covers(table: &Table, year: i16) -> bool {
    let months = Date::new(year, 1, 1).and_then(|january| Ok(january..Date::new(year, 12, 1)?));
    months.is_ok_and(|months| table.range(months).next().is_some())
}

/// The days off that the law fixes. Those added around them, and the days worked for those, are announced yearly.
fn is_statutory(date: Date) -> bool {
    let year = date.year();
    let movable = || {
        let new_year = days::lunar(year, 1, 1);
        let spring = (-1..=2).map(|day| days::add_days(new_year?, day));
        let others = [days::solar_term(year, QINGMING), days::lunar(year, 5, 5), days::lunar(year, 8, 15)];
        spring.chain(others).flatten().collect()
    };
    matches!((date.month(), date.day()), (1, 1) | (5, 1..=2) | (10, 1..=3))
        || lock(&STATUTORY).entry(year).or_insert_with(movable).contains(&date)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The days of `year` that differ from Monday to Friday.
    fn exceptions(year: i16, settings: &MemoSettings) -> String {
        let calendar = Calendar::new(settings);
        let all = days::onwards(Date::new(year, 1, 1).unwrap()).take_while(|day| day.year() == year);
        let differing = all.filter(|day| calendar.is_workday(*day) != (days::weekday(*day) <= 5));
        differing.map(|day| day.strftime("%m%d").to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_listed_year_has_its_make_up_days() {
        assert_eq!(
            exceptions(2027, &MemoSettings::default()),
            "0101 0131 0205 0208 0209 0210 0211 0212 0214 0405 0503 0504 0505 0508 0609 0915 0926 \
            1001 1004 1005 1006 1007 1009"
        );
    }

    #[test]
    fn a_year_with_no_table_has_the_statutory_days_off_and_no_make_up_day() {
        // 除夕 is 2 February, 清明 5 April, 端午 5 June and 中秋 12 September.
        let statutory = "0101 0204 0205 0405 0501 0502 0605 0912 1001 1002 1003";
        assert_eq!(exceptions(2030, &MemoSettings::default()), statutory);
        assert!(!Calendar::new(&MemoSettings::default()).knows(2030));
        let own = MemoSettings { holidays: "2030-01-01 work".into(), ..MemoSettings::default() };
        assert_eq!(exceptions(2030, &own), statutory["0101 ".len()..]);
        assert_eq!(exceptions(2030, &MemoSettings { china_workdays: false, ..MemoSettings::default() }), "");
    }
}
