//! iCalendar (RFC 5545), in both directions.

mod read;
mod write;
mod zones;

use std::sync::LazyLock;

use icalendar::parser::{Component, Property};
pub(super) use read::read;
use regex::bytes::Regex;
pub(super) use write::write;

/// Ends the UID of each memo that we export.
const OUR_UID: &str = "@hermes-desk";
/// Holds the plan of a repeat that no rule can state, whose dates are listed for other programs.
const OUR_PLAN: &str = "X-HERMES-DESK-PLAN";

pub(super) fn is_calendar(text: &str) -> bool {
    let mut first_lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(3);
    first_lines.any(|line| line.eq_ignore_ascii_case("BEGIN:VCALENDAR"))
}

/// A long line may be folded in the middle of a character. This moves each such fold behind it.
pub(super) fn with_whole_characters(bytes: Vec<u8>) -> Vec<u8> {
    static FOLD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)(\r?\n[ \t])([\x80-\xBF]+)").expect("a valid pattern"));
    if !is_calendar(String::from_utf8_lossy(&bytes[..bytes.len().min(100)]).trim_start_matches('\u{feff}')) {
        return bytes;
    }
    String::from_utf8(FOLD.replace_all(&bytes, &b"${2}${1}"[..]).into_owned())
        .map_or(bytes, String::into_bytes)
}

/// The properties with this name, in any letter case.
fn all<'a, 't>(component: &'a Component<'t>, name: &'a str) -> impl Iterator<Item = &'a Property<'t>> {
    component.properties.iter().filter(move |it| it.name.as_str().eq_ignore_ascii_case(name))
}

/// Empty if there is no such property.
fn value<'a>(component: &'a Component<'_>, name: &'a str) -> &'a str {
    all(component, name).next().map_or("", |it| it.val.as_str().trim())
}

fn parameter<'a>(property: &'a Property<'_>, name: &str) -> Option<&'a str> {
    let found = property.params.iter().find(|it| it.key.as_str().eq_ignore_ascii_case(name))?;
    Some(found.val.as_ref()?.as_str().trim_matches('"'))
}

fn is_a(component: &Component<'_>, name: &str) -> bool {
    component.name.as_str().trim().eq_ignore_ascii_case(name)
}
