//! The date that a document gives itself.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The day that `text` starts with, as `2021-10-18`. One such as 01/02/2024 could be either of two, and gives none.
pub(super) fn parse(text: &str) -> Option<String> {
    static SPELLINGS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [
            r"(?<y>[0-9]{4}) ?[-/.年] ?(?<m>[0-9]{1,2}|[a-z]{3,9}) ?[-/.月] ?(?<d>[0-9]{1,2})",
            // As PDF writes it, and some pages.
            r"(?:d:)?(?<y>[0-9]{4})(?<m>[0-9]{2})(?<d>[0-9]{2})",
            r"(?:[a-z]+,? )?(?<d>[0-9]{1,2})(?:st|nd|rd|th)?[ -](?<m>[a-z]{3,9})\.?,?[ -](?<y>[0-9]{4})",
            r"(?:[a-z]+,? )?(?<m>[a-z]{3,9})\.? (?<d>[0-9]{1,2})(?:st|nd|rd|th)?,? (?<y>[0-9]{4})",
        ]
        .map(|spelling| Regex::new(&format!("^{spelling}")).expect("a valid pattern"))
    });
    let text = super::one_line(text).to_lowercase();
    let found = SPELLINGS.iter().find_map(|spelling| spelling.captures(&text))?;
    let named = MONTHS.iter().position(|month| found["m"].starts_with(month));
    let month = named.map(|at| at as i8 + 1).or_else(|| found["m"].parse().ok())?;
    let date = Date::new(found["y"].parse().ok()?, month, found["d"].parse().ok()?).ok()?;
    // Programs write the start of an epoch for a date that they do not know.
    let is_placeholder = date.year() < 1700 || date == Date::constant(1970, 1, 1);
    (!is_placeholder && date.year() < 2200).then(|| date.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_is_read_in_any_spelling_that_has_one_meaning() {
        for text in [
            "2019-08-03T23:00:00-07:00",
            "2019/8/3 10:00",
            "2019年8月3日",
            "D:20190803120000Z",
            "Sat, 03 Aug 2019 10:00:00 GMT",
            "3rd August 2019",
            "August 3, 2019",
            "Saturday, Aug. 3, 2019",
        ] {
            assert_eq!(parse(text).as_deref(), Some("2019-08-03"), "{text}");
        }
        for text in ["03/08/2019", "2019-02-30", "0001-01-01T00:00:00Z", "1970-01-01", "1564826400", "soon"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
