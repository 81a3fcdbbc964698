//! Citation markers as models write them: `[1]`, `[1, 2]`, `[1-3]`, `【1】`, `[^1]`, `[[1]]`, `[来源 1]`.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{literal, quote::narrow, tidy::overlaps};

/// A longer `[a-b]` is read as its two ends, so that no marker stands for thousands.
const LONGEST_RUN: u32 = 20;

static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let one = r"(?:(?i:sources?|evidence|refs?\.?|e|s)|来源|证据|资料|引用|\^|#)?[ :：]{0,2}[0-9０-９]{1,6}";
    let list = format!(r" ?{one}(?: ?[-–—~～,，、;；] ?{one})*(?:†[^\]】\n]{{0,40}})? ?");
    Regex::new(&format!(r"\[\[{list}\]\]|\\?[\[【［〔]{list}\\?[\]】］〕]")).expect("a valid pattern")
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Marker {
    pub range: Range<usize>,
    pub numbers: Vec<u32>,
}

/// Those outside code and formulas.
pub(crate) fn find_markers(text: &str) -> Vec<Marker> {
    let read =
        |found: regex::Match<'_>| Some(Marker { range: found.range(), numbers: numbers(found.as_str())? });
    let literal = literal::spans(text);
    MARKER.find_iter(text).filter(|found| !overlaps(&literal, &found.range())).filter_map(read).collect()
}

/// `text` with each marker, and the space before it, taken out.
pub(crate) fn without_markers(text: &str) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for marker in find_markers(text) {
        kept.push_str(text[from..marker.range.start].trim_end_matches(' '));
        from = marker.range.end;
        if text[from..].starts_with(|c: char| c.is_ascii_alphanumeric()) {
            kept.push(' ');
        }
    }
    kept + &text[from..]
}

/// `None` for brackets that hold a year, as in `[2024]`, or an interval, as in `[0, 1]`.
fn numbers(marker: &str) -> Option<Vec<u32>> {
    let marker: String = marker.chars().take_while(|c| *c != '†').map(narrow).collect();
    let mut numbers = Vec::new();
    for item in marker.split([',', '、', ';']) {
        let ends: Vec<u32> = item.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
        match ends[..] {
            [first, last] if first < last && last - first <= LONGEST_RUN => numbers.extend(first..=last),
            _ => numbers.extend(ends),
        }
    }
    let is_year = numbers.iter().all(|number| (1900..2100).contains(number));
    let is_interval = numbers.len() > 1 && numbers[0] == 0;
    (!is_year && !is_interval).then_some(numbers)
}
