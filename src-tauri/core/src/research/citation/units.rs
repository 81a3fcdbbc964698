//! Units and currencies beside a number, in both languages, and how one converts to another.

use std::sync::LazyLock;

use regex::Regex;

use super::figures::pattern;

/// What it measures, and its size in the base unit of that.
type Measure = (&'static str, f64);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Unit {
    of: Measure,
    /// The hour of km/h.
    per: Option<Measure>,
}

pub(super) const PERCENT: Unit = Unit { of: ("%", 1.0), per: None };
pub(super) const POINTS: Unit = Unit { of: ("points", 1.0), per: None };
pub(super) const YEAR: Unit = Unit { of: ("time", 31_557_600.0), per: None };

/// The symbol, the English and Chinese names, and the factor.
const PREFIXES: [(&str, &str, &str, f64); 15] = [
    ("k", "kilo", "千", 1e3),
    ("M", "mega", "兆", 1e6),
    ("G", "giga", "吉", 1e9),
    ("T", "tera", "太", 1e12),
    ("P", "peta", "拍", 1e15),
    ("c", "centi", "厘", 1e-2),
    ("m", "milli", "毫", 1e-3),
    ("µ", "micro", "微", 1e-6),
    ("μ", "micro", "微", 1e-6),
    ("u", "micro", "微", 1e-6),
    ("n", "nano", "纳", 1e-9),
    ("Ki", "kibi", "Ki", 1024.0),
    ("Mi", "mebi", "Mi", 1_048_576.0),
    ("Gi", "gibi", "Gi", 1_073_741_824.0),
    ("Ti", "tebi", "Ti", 1_099_511_627_776.0),
];

struct Spelling {
    text: String,
    /// The case of a symbol counts: MB is not Mb.
    is_symbol: bool,
    unit: Unit,
}

static SPELLINGS: LazyLock<Vec<Spelling>> = LazyLock::new(|| {
    let mut spellings = Vec::new();
    for line in include_str!("units.txt").lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<&str> = line.split('¦').map(str::trim).collect();
        let [measures, size, prefixes, symbols, names] = fields[..] else { panic!("five fields: {line}") };
        let size: f64 = size.parse().expect("a size");
        let (measures, per) = match measures.split_once('/') {
            Some((measures, time)) => (measures, Some(("time", if time == "h" { 3600.0 } else { 1.0 }))),
            None => (measures, None),
        };
        let taken = PREFIXES.into_iter().filter(|prefix| prefixes.split(' ').any(|it| it == prefix.0));
        for (symbol, english, chinese, factor) in [("", "", "", 1.0)].into_iter().chain(taken) {
            let unit = Unit { of: (measures, size * factor), per };
            let items = |list: &'static str| list.split(',').filter(|item| !item.is_empty());
            spellings.extend(items(symbols).map(|it| Spelling {
                text: format!("{symbol}{it}"),
                is_symbol: true,
                unit,
            }));
            for name in items(names) {
                let text = format!("{}{name}", if name.is_ascii() { english } else { chinese });
                spellings.push(Spelling { text, is_symbol: false, unit });
            }
        }
    }
    spellings
});

impl Unit {
    /// `value` of this unit in another, if they measure the same. A rate that only one of them has is left aside.
    pub(super) fn convert(self, value: f64, to: Self) -> Option<f64> {
        let rate = match self.per.zip(to.per) {
            Some((mine, theirs)) => (mine.0 == theirs.0).then_some(theirs.1 / mine.1)?,
            None => 1.0,
        };
        match (self.of.0, to.of.0) {
            ("celsius", "fahrenheit") => Some(value * 1.8 + 32.0),
            ("fahrenheit", "celsius") => Some((value - 32.0) / 1.8),
            (mine, theirs) => (mine == theirs).then_some(value * (self.of.1 / to.of.1) * rate),
        }
    }

    /// KB, MB and GB are as often counted by 1,024 as by 1,000.
    pub(super) fn as_binary(self) -> Self {
        let power = (1..=5).find(|power| self.of == ("data", 1000f64.powi(*power)));
        power.map_or(self, |power| Self { of: ("data", 1024f64.powi(power)), ..self })
    }

    /// Writers put one for the other, rightly or not: MB for MiB, and % for points.
    pub(super) fn is_confused_with(self, other: Self) -> bool {
        self.as_binary() == other.as_binary() || [self, other].iter().all(|it| [PERCENT, POINTS].contains(it))
    }

    pub(super) fn is_byte(self) -> bool {
        self.of == ("data", 1.0)
    }

    pub(super) fn is_percent(self) -> bool {
        self.of == PERCENT.of
    }

    /// The unit that a number of this kind is given in when nothing says so: the byte, the second, the metre.
    pub(super) fn base(self) -> Self {
        Self { of: (self.of.0, 1.0), ..self }
    }

    /// With the "/h" or "a day" that `text` starts with.
    pub(super) fn with_rate(self, text: &str) -> Self {
        let joints = ["/", " / ", " per ", " a ", " an ", " each ", " every ", "每"];
        let rate = joints.into_iter().find_map(|joint| leading(text.strip_prefix(joint)?));
        // "5% a year" is still a percentage.
        rate.filter(|_| !self.is_percent()).map_or(self, |(unit, _)| Self { per: Some(unit.of), ..self })
    }
}

/// The unit that `text` starts with, and how many bytes it takes.
pub(super) fn leading(text: &str) -> Option<(Unit, usize)> {
    let rest = text.trim_start_matches([' ', '-']);
    let first = rest.bytes().next()?;
    let read = |spelling: &Spelling| {
        let (word, after) = rest.split_at_checked(spelling.text.len())?;
        let is_word = word.ends_with(|c: char| c.is_ascii_alphabetic());
        let after = after.strip_prefix('s').filter(|_| is_word && word.len() > 2).unwrap_or(after);
        let runs_on = is_word
            && after.starts_with(|c: char| c.is_ascii_alphabetic() || word.len() == 1 && c.is_ascii_digit())
            || word == "升" && after.starts_with(['至', '到', '级', '高']);
        // People type kwh, mb and KW.
        let is_careless =
            word.len() > 2 || word.len() == 2 && (word.starts_with('K') || word == word.to_lowercase());
        let is_exact = word == spelling.text;
        let fits =
            is_exact || word.eq_ignore_ascii_case(&spelling.text) && (!spelling.is_symbol || is_careless);
        // Of KB and Kb, the last letter tells which.
        let rank = (
            text.len() - after.len(),
            is_exact,
            word.as_bytes().get(1..) == spelling.text.as_bytes().get(1..) && word.starts_with('K'),
        );
        (fits && !runs_on).then_some((spelling.unit, rank))
    };
    let likely =
        SPELLINGS.iter().rev().filter(|spelling| spelling.text.as_bytes()[0].eq_ignore_ascii_case(&first));
    likely.filter_map(read).max_by_key(|(_, rank)| *rank).map(|(unit, rank)| (unit, rank.0))
}

/// The units that `text` names in words, as in "sizes are in bytes".
pub(super) fn named_in(text: &str) -> Vec<Unit> {
    let starts_a_word = |(at, c): &(usize, char)| {
        c.is_alphabetic() && !(c.is_ascii() && text[..*at].ends_with(|c: char| c.is_ascii_alphabetic()))
    };
    let named = text.char_indices().filter(starts_a_word).filter_map(|(at, _)| leading(&text[at..]));
    named.filter(|(_, length)| *length > 1).map(|(unit, _)| unit).collect()
}

/// The period of a count: that of "900 tests a day", with the number between `before` and `after`.
pub(super) fn period(before: &str, after: &str) -> Option<Unit> {
    static AFTER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?: [A-Za-z-]+){0,3}? (?:per|an?|each|every) |^ ?[^ ,;。/]{0,12}/"));
    let earlier = &before[before.floor_char_boundary(before.len().saturating_sub(24))..];
    let chinese = earlier.rsplit_once('每').map(|(_, rest)| rest).filter(|it| !it.contains([';', '。']));
    let (unit, _) = leading(AFTER.find(after).map(|joint| &after[joint.end()..]).or(chinese)?)?;
    (unit.of.0 == "time").then_some(unit)
}

/// The currency that `text` ends with.
pub(super) fn trailing_currency(text: &str) -> Option<Unit> {
    const BEFORE: [&str; 9] = ["$", "€", "£", "usd", "eur", "gbp", "rmb", "cny", "jpy"];
    let text = text.trim_end_matches(' ');
    let ends_with = |spelling: &&str| {
        let tail = text.len().checked_sub(spelling.len()).and_then(|start| text.get(start..));
        tail.is_some_and(|tail| tail.eq_ignore_ascii_case(spelling))
    };
    Some(leading(BEFORE.into_iter().find(ends_with)?)?.0)
}
