//! What the text around a number says of it: its exponent, its sign, and whether it is a version.

use std::sync::LazyLock;

use regex::Regex;

use super::{figures::pattern, numerals::Written, quote::is_han};

const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

static EXPONENT: LazyLock<Regex> = LazyLock::new(|| {
    let raised = format!(
        r"[⁻⁺]?[{RAISED}]+|(?:\^|\*\*)(?:[({{][-−+]?[0-9]+[)}}]|[-−+]?[0-9]+)|<sup>[-−+]?[0-9]+</sup>"
    );
    pattern(&format!(
        r"^(?:[eE](?<e>[-−+]?[0-9]{{1,3}})\b| ?(?:[×x*·]|\\times|\\cdot) ?10(?<ten>{raised})|(?<own>{raised}))"
    ))
});
const FALLS: &str = r"\b(?:fell|fall(?:s|en|ing)?|drop(?:s|ped)?|declin(?:e|es|ed)|decreas(?:e|es|ed)|shr[aiu]nks?|down|reduc(?:e|es|ed|tion)|loss|deficit)\b|亏损|下降|下跌|下滑|减少|降低|缩减";
const RISES: &str = r"\b(?:rose|ris(?:e|es|en|ing)|gr[eo]w(?:s|n|th)?|increas(?:e|es|ed)|climb(?:s|ed)?|up|profit|surplus)\b|盈利|增长|增加|上升|上涨|提高|提升";
static CHANGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?i)(?:(?<falls>{FALLS})|{RISES})了?(?: by| of)?(?: about| nearly| over|约|近|超过)? ?[$€£]?$"
    ))
});
static LESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?i){FALLS}|\b(?:los[ste]|deficit|below|less|lower|fewer|negative|behind|contract|cut)|[亏降跌减负低少]"
    ))
});
static VERSION_WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)\b(?:versions?|releases?|sections?|clause|chapter|as of|deprecated|upgraded?)\b|§|版本")
});
/// After these a whole number names something, and cannot be rounded.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:\b(?:port|rfc|pep|issue|code|id|build|revision|iso)(?: is| number)?|#|端口号?[是为]?|编号[是为]?) ?`?$",
    )
});
/// After these a decimal is a quantity. After any other word, such as a product's name, it is a version.
const LEAD_INS: &str = "a an the of is was are were be been to at by from and or with has had have about around \
    roughly approximately nearly almost over under than just only up down on for some rose fell grew hit mean \
    average score ratio rate value index factor ph";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Plain,
    /// "Rose 5%".
    Rise,
    /// "Fell 5%".
    Fall,
    /// Words nearby, such as "a loss of", may stand for a minus.
    MaybeMinus,
    Minus,
}

impl Sign {
    pub(super) fn around(before: &str, after: &str) -> Self {
        let near = &before[before.floor_char_boundary(before.len().saturating_sub(60))..];
        let bare = near.trim_end_matches(['$', '€', '£']);
        // A hyphen after a word joins it to the number.
        let stands_alone =
            |rest: &str| rest.chars().next_back().is_none_or(|c| " (|=:;,~`*[\n\t".contains(c) || is_han(c));
        if bare.ends_with('−')
            || bare.strip_suffix('-').is_some_and(stands_alone)
            || ["负", "零下", "minus ", "negative "]
                .iter()
                .any(|word| bare.trim_end().ends_with(word.trim_end()))
        {
            return Self::Minus;
        }
        match CHANGE.captures(near) {
            Some(parts) if parts.name("falls").is_some() => Self::Fall,
            Some(_) => Self::Rise,
            None if LESS.is_match(near) || LESS.is_match(&after[..after.floor_char_boundary(24)]) => {
                Self::MaybeMinus
            }
            None => Self::Plain,
        }
    }

    pub(super) fn contradicts(self, other: Self) -> bool {
        let opposes =
            |a, b| matches!((a, b), (Self::Minus, Self::Plain | Self::Rise) | (Self::Fall, Self::Rise));
        opposes(self, other) || opposes(other, self)
    }
}

/// `number` with the exponent that `after` starts with, and how many bytes that takes.
pub(super) fn with_exponent(number: Written, after: &str) -> Option<(Written, usize)> {
    let parts = EXPONENT.captures(after)?;
    let written = parts.iter().skip(1).flatten().next()?.as_str();
    let plain = written.chars().filter_map(|c| match c {
        '-' | '−' | '⁻' => Some('-'),
        '0'..='9' => Some(c),
        _ => char::from_digit(RAISED.chars().position(|digit| digit == c)? as u32, 10),
    });
    let exponent: i32 = plain.collect::<String>().parse().ok()?;
    let raised = if parts.name("own").is_none() {
        number.times(10f64.powi(exponent))
    } else if [2.0, 10.0].contains(&number.value) || written.starts_with(['^', '*']) {
        let value = number.value.powi(exponent);
        Written { value, step: value.min(1.0) }
    } else {
        // A PDF raises the number of a note in the same way.
        number
    };
    (raised.value.is_finite() && raised.step > 0.0).then_some((raised, parts.get_match().end()))
}

/// Whether a decimal with no unit names a version or a section, so that 3.1 is no rounding of 3.12.
pub(super) fn is_version(before: &str, after: &str) -> bool {
    let near = &before[before.floor_char_boundary(before.len().saturating_sub(30))..];
    let word = near.trim_end().rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    let is_verb = word.ends_with("ed") || word.ends_with('s') && word.starts_with(char::is_lowercase);
    let is_name =
        !word.is_empty() && !is_verb && !LEAD_INS.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let is_open_ended = ["版", "+", ".x", "or later", "or newer", "and later", "及以上", "或更高"];
    is_name
        || VERSION_WORD.is_match(near)
        || is_open_ended.iter().any(|end| after.trim_start().starts_with(end))
}

pub(super) fn is_identifier(before: &str) -> bool {
    NUMBERED.is_match(&before[before.floor_char_boundary(before.len().saturating_sub(20))..])
}

/// Whether the version `claimed` is `actual` or the series that it belongs to: 3.12 for 3.12.1.
pub(super) fn is_same_version(claimed: &str, actual: &str) -> bool {
    let mut parts = actual.split('.').chain(std::iter::repeat("0"));
    let is_of = |part: &str, own: &str| own == part || own.trim_end_matches(char::is_alphabetic) == part;
    claimed.split('.').all(|part| parts.next().is_some_and(|own| is_of(part, own)))
}
