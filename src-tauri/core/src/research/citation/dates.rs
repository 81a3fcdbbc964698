//! Dates in their Chinese, English and numeric spellings, to the precision that was written.

use std::{ops::Range, sync::LazyLock};

use regex::{Captures, Regex};

use super::numerals;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Each spelling, with `<y>`, `<m>`, `<d>` and `<q>` for its parts. An earlier one wins where two overlap.
const SPELLINGS: &[&str] = &[
    r"<y>[-/.]<m>[-/.]<d>",
    r"<y>[-/. ]<any>[-/. ]<d>\b",
    r"\b<d>(?:st|nd|rd|th)?[-/. ]<any>[-/., ] ?<y>",
    r"<any>[-/. ] ?<d>(?:st|nd|rd|th)?[-/., ] ?<y>",
    r"(?<either>[0-9]{1,2})[/.](?<other>[0-9]{1,2})[/.]<y>",
    r"(?:<y> ?年 ?)?<m> ?月(?:份| ?<d> ?[日号])?",
    r"(?:<y> ?年?的? ?)?第? ?<q> ?季度",
    r"<y> ?年? ?[Qq]<q>",
    r"\bQ<q>\b(?:,? (?:of )?<y>)?",
    r"(?i)\b(?<q>first|second|third|fourth)[- ]quarter(?:,? (?:of )?<y>)?",
    r"\b<d>(?:st|nd|rd|th)? (?:of )?<name>(?:,? <y>)?",
    r"<name> <d>(?:st|nd|rd|th)?\b(?:,? <y>)?",
    r"<name>(?:,? (?:of )?|[-/])<y>",
    r"<y>[-/](?<m>0[1-9]|1[0-2])\b",
    r"\b(?i:in|by|since|from|until|to|of|last|this|early|late|mid|and|between)[ -]<name>",
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let name = r"\b(?<m>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|JAN|FEB|APR|JUN|JUL|AUG|SEPT?|OCT|NOV|DEC)\b\.?";
    let parts = [
        ("<y>", "(?<y>[12][0-9]{3}|[一二][〇零一二三四五六七八九]{3})"),
        ("<m>", "(?<m>[0-9]{1,2}|十[一二]?|[一二三四五六七八九])"),
        ("<d>", "(?<d>[0-9]{1,2}|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"),
        ("<q>", "(?<q>[1-4一二三四])"),
        ("<name>", name),
        // Between a day and a year, "may" and "MAR" are months too.
        ("<any>", &format!("(?i:{name})")),
    ];
    let compile = |spelling: &&str| {
        let guarded = spelling.replace("(?<", "(?P{");
        let filled = parts.iter().fold(guarded, |pattern, (part, with)| pattern.replace(part, with));
        Regex::new(&filled.replace("(?P{", "(?<").replace(r"\b", r"(?-u:\b)")).expect("a valid pattern")
    };
    SPELLINGS.iter().map(compile).collect()
});

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Date {
    pub year: Option<u32>,
    pub quarter: Option<u32>,
    pub month: Option<u32>,
    pub day: Option<u32>,
    /// 3/4/2024 is in March or in April.
    pub swappable: bool,
}

impl Date {
    /// Whether `other` says all that this date says, leaving the year aside.
    pub(super) fn is_within_year_of(self, other: Self) -> bool {
        let agrees = |mine: Option<u32>, theirs: Option<u32>| mine.is_none() || mine == theirs;
        let fits = |month: Option<u32>, day| {
            let quarter = other.quarter.or(month.map(|month| month.div_ceil(3)));
            agrees(self.quarter, quarter) && agrees(self.month, month) && agrees(self.day, day)
        };
        fits(other.month, other.day) || ((self.swappable || other.swappable) && fits(other.day, other.month))
    }
}

pub(super) fn find(text: &str) -> Vec<(Range<usize>, Date)> {
    let mut dates = Vec::new();
    let mut taken = vec![false; text.len()];
    for parts in PATTERNS.iter().flat_map(|pattern| pattern.captures_iter(text)) {
        let range = parts.get_match().range();
        let digit = |c: char| c.is_ascii_digit();
        let in_number = (text[..range.start].ends_with(digit) && text[range.start..].starts_with(digit))
            || text[range.end..].starts_with(|c| digit(c) && text[..range.end].ends_with(digit))
            || text[range.end..].starts_with('%');
        if let Some(date) = read(&parts).filter(|_| !in_number && !taken[range.clone()].contains(&true)) {
            taken[range.clone()].fill(true);
            dates.push((range, date));
        }
    }
    dates
}

fn read(parts: &Captures<'_>) -> Option<Date> {
    let part = |name: &str| {
        let text = parts.name(name)?.as_str().to_ascii_lowercase();
        let place = |names: &[&str]| names.iter().position(|name| text.starts_with(name));
        match place(&MONTHS).or_else(|| place(&["first", "second", "third", "fourth"])) {
            Some(index) => Some(index as u32 + 1),
            None => Some(numerals::parse(&text)?.value as u32),
        }
    };
    let mut date =
        Date { year: part("y"), quarter: part("q"), month: part("m"), day: part("d"), swappable: false };
    if let (Some(either), Some(other)) = (part("either"), part("other")) {
        (date.month, date.day) = (Some(either.min(other)), Some(either.max(other)));
        date.swappable = either.max(other) <= 12;
    }
    let within = |part: Option<u32>, last| part.is_none_or(|part| (1..=last).contains(&part));
    (within(date.month, 12) && within(date.day, 31)).then_some(date)
}
