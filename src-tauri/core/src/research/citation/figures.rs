//! Reads the figures of a sentence or a quote: its amounts, its dates and its names with digits in them.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    amounts::{self, Amount, Hedge},
    dates::{self, Date},
    notation::Sign,
    numerals::Written,
    quote::{is_han, narrow},
    units::{self, PERCENT},
};

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\b", r"(?-u:\b)")).expect("a valid pattern")
}

/// An address, or the mark of a footnote.
static NO_FIGURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"https?://[!-~]+|\[\^[0-9]+\]"));
/// GPT-4, H100, Qwen2.5, 1.2.3, 5G. A currency code before its amount is no name.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b0x[0-9A-Fa-f]+\b|\b(?:[A-Z][A-Za-z]*-|[A-Za-z]+)[0-9]+(?:\.[0-9]+)*[A-Za-z]*|\b[0-9]+(?:\.[0-9]+){2,}(?:[a-w]\b)?|\b[2-6][DG]\b",
    )
});
/// Shares in words, as percentages.
const FRACTIONS: [(&str, f64); 10] = [
    ("一半", 50.0),
    ("过半", 50.0),
    ("half", 50.0),
    ("三分之一", 100.0 / 3.0),
    ("a third", 100.0 / 3.0),
    ("one-third", 100.0 / 3.0),
    ("one-quarter", 25.0),
    ("三分之二", 200.0 / 3.0),
    ("two-thirds", 200.0 / 3.0),
    ("四分之一", 25.0),
];

#[derive(Debug, Clone)]
pub(super) enum Value {
    Amount(Amount),
    Date(Date),
    /// In lower case and without its hyphen.
    Name(String),
}

impl Value {
    pub(super) fn key(&self) -> String {
        match self {
            Self::Amount(amount) => {
                let minus = if amount.sign == Sign::Minus { "-" } else { "" };
                // 3.10 is not 3.1.
                let step = if amount.is_version { amount.number.step } else { 0.0 };
                format!(
                    "{minus}{:.9e} {step} {:?}",
                    amount.number.value,
                    amount.unit.filter(|_| !amount.like_year)
                )
            }
            Self::Date(date) => format!("{date:?}"),
            Self::Name(name) => name.clone(),
        }
    }
}

/// How much it means when a claim's figure is not in its evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Weight {
    Firm,
    /// "Three reasons" may be the writer's own count, so its absence proves nothing either way.
    Soft,
    /// The 一 of 一些 and the one of "one of": a number only when looked for.
    Incidental,
}

#[derive(Debug, Clone)]
pub(super) struct Figure {
    pub text: String,
    pub value: Value,
    pub weight: Weight,
    /// Bytes of the [`narrowed`] text.
    pub range: Range<usize>,
    /// The word or Chinese character on each side, in lower case.
    pub before: String,
    pub after: String,
}

impl Figure {
    fn new(text: &str, range: Range<usize>, value: Value, weight: Weight) -> Self {
        let gap = |c: &char| " -#$€£*`".contains(*c);
        let before = word(text[..range.start].chars().rev().skip_while(gap)).chars().rev().collect();
        let after = word(text[range.end..].chars().skip_while(gap));
        Self {
            text: text[range.clone()].trim_end_matches('.').to_owned(),
            value,
            weight,
            range,
            before,
            after,
        }
    }

    pub(super) fn amount(&self) -> Option<&Amount> {
        if let Value::Amount(amount) = &self.value { Some(amount) } else { None }
    }
}

fn word(chars: impl Iterator<Item = char>) -> String {
    let mut chars = chars.peekable();
    match chars.next_if(|c| is_han(*c)) {
        Some(character) => character.into(),
        None => chars.take_while(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()).collect(),
    }
}

pub(super) fn narrowed(text: &str) -> String {
    // A Chinese comma never groups thousands.
    text.chars().map(|c| if c == '，' { ';' } else { narrow(c) }).collect()
}

pub(super) fn read(original: &str) -> Vec<Figure> {
    let whole = narrowed(original);
    let mut text = whole.clone();
    let mut figures = Vec::new();
    let mut take = |text: &mut String, range: Range<usize>, found: Option<(Value, Weight)>| {
        figures.extend(found.map(|(value, weight)| Figure::new(&whole, range.clone(), value, weight)));
        text.replace_range(range.clone(), &"_".repeat(range.len()));
    };
    for address in NO_FIGURE.find_iter(&text.clone()) {
        take(&mut text, address.range(), None);
    }
    for (range, date) in dates::find(&text) {
        take(&mut text, range, Some((Value::Date(date), Weight::Firm)));
    }
    for name in NAME.find_iter(&text.clone()) {
        let stem = name.as_str().split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        // The x10 of 8 x10⁵ and the m2 of 40 m2 belong to the number before them.
        let follows_number = text[..name.start()].trim_end().ends_with(|c: char| c.is_ascii_digit());
        let is_notation = follows_number && ["x10", "m2", "m3", "km2", "cm2", "mm2"].contains(&name.as_str());
        if units::trailing_currency(stem).is_none() && !["FY", "Mid-"].contains(&stem) && !is_notation {
            let value = Value::Name(name.as_str().to_ascii_lowercase().replace('-', ""));
            take(&mut text, name.range(), Some((value, Weight::Soft)));
        }
    }
    for (words, value) in FRACTIONS {
        for (at, _) in text.clone().match_indices(words) {
            let number = Written { value, step: 1.0 };
            let amount = Amount { hedge: Hedge::Near, ..Amount::plain(number, Some(PERCENT)) };
            take(&mut text, at..at + words.len(), Some((Value::Amount(amount), Weight::Soft)));
        }
    }
    figures.extend(
        amounts::find(&text)
            .into_iter()
            .map(|(range, amount, weight)| Figure::new(&whole, range, Value::Amount(amount), weight)),
    );
    figures.sort_by_key(|figure| figure.range.start);
    figures
}
