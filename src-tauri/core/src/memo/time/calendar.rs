//! Which days are worked: Monday to Friday, or China's table of holidays and make-up days (调休).

use std::{collections::BTreeMap, sync::LazyLock};

use jiff::civil::Date;
use tyme4rs::tyme::holiday::LEGAL_HOLIDAY_DATA;

use super::days;
use crate::settings::MemoSettings;

/// Read directly, because the crate's own look-up compiles a regular expression for each day.
static BUILT_IN: LazyLock<BTreeMap<Date, bool>> = LazyLock::new(|| {
    let entry = |record: &[u8]| {
        let date = std::str::from_utf8(record.get(..8)?).ok()?.parse().ok()?;
        Some((date, record.get(8) == Some(&b'0')))
    };
    LEGAL_HOLIDAY_DATA.as_bytes().chunks(13).filter_map(entry).collect()
});

#[derive(Debug, Clone, Default)]
pub struct Calendar {
    china: bool,
    own: BTreeMap<Date, bool>,
}

impl Calendar {
    pub fn new(settings: &MemoSettings) -> Self {
        let own = settings.holiday_table().unwrap_or_default().into_iter().collect();
        Self { china: settings.china_workdays, own }
    }

    pub(crate) fn is_workday(&self, date: Date) -> bool {
        self.listed(date).unwrap_or(days::weekday(date) <= 5)
    }

    /// False when 调休 applies and no table covers that year, so that Monday to Friday stands in.
    pub fn knows(&self, year: i16) -> bool {
        // December does not count: a New Year holiday may start in the year before.
        let covers =
            |table: &BTreeMap<Date, bool>| table.keys().any(|day| day.year() == year && day.month() < 12);
        !self.china || covers(&self.own) || covers(&BUILT_IN)
    }

    /// The `nth` working day of the month, from its end if negative.
    pub(crate) fn nth_workday(&self, month: Date, nth: i8) -> Option<Date> {
        let all = days::onwards(month.first_of_month()).take(month.days_in_month() as usize);
        let worked: Vec<Date> = all.filter(|day| self.is_workday(*day)).collect();
        let index = if nth < 0 { worked.len() as i64 + i64::from(nth) } else { i64::from(nth) - 1 };
        worked.get(usize::try_from(index).ok()?).copied()
    }

    fn listed(&self, date: Date) -> Option<bool> {
        self.own.get(&date).or_else(|| self.china.then(|| BUILT_IN.get(&date)).flatten()).copied()
    }
}
