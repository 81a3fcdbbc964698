//! Reads the figures of a sentence or a quote: its amounts, its dates and its names with digits in them.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    dates::{self, Date},
    numerals::{self, Written},
    quote::narrow,
    units::{self, PERCENT, Unit},
};

fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace(r"\b", r"(?-u:\b)")).expect("a valid pattern")
}

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| pattern(r"https?://[!-~]+"));
/// GPT-4, H100, Qwen2.5, 1.2.3, 5G. A currency code before its amount is no name.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:[A-Z][A-Za-z]*-|[A-Za-z]+)[0-9]+(?:\.[0-9]+)*[A-Za-z]*|\b[0-9]+(?:\.[0-9]+){2,}|\b[2-6][DG]\b",
    )
});
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"[0-9]{1,3}(?:[,\x{2009}\x{202f}][0-9]{3})+\b(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?";
    let chinese = "[零〇一二两兩三四五六七八九十][零〇一二两兩三四五六七八九十百千万亿萬億]*(?:点[零一二三四五六七八九]+[万亿]*)?";
    pattern(&format!("(?<percent>百分之)?(?<number>{digits}|{chinese}|(?i:{}))", numerals::english_pattern()))
});
static SCALE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?: ?[多余]?(?<a>[十百千]?[万萬]?[亿億]|[十百千]?[万萬]|[百千])|[ -]?(?<b>(?i:dozen|hundred|thousand|million|billion|trillion|mn|bn|tn))\b|(?<c>[kKMBmbT])\b)",
    )
});
static RANGE_JOINT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ ?(?:[-–—~至到]|to|and|or) ?[$€£]?$"));
static HEDGE: LazyLock<Regex> = LazyLock::new(|| {
    let above = r"\b(?:over|above|more than|at least|exceed(?:s|ed|ing)?|topp(?:ed|ing))|超过?了?|逾|突破了?|至少|高于|>";
    let below = r"\b(?:nearly|almost|under|below|less than|fewer than|close to)|近|不到|不足|低于|<";
    let near = r"\b(?:about|around|roughly|approximately|approx\.|some|circa)|约为?|大概|~|≈";
    pattern(&format!(r"(?i)(?:(?<above>{above})|(?<below>{below})|{near}) ?(?:US)?[$€£¥]?$"))
});

/// What follows a Chinese numeral that counts something. Without one, 三星 and 十分 would be numbers.
const MEASURES: &str = "个家名位款种项次倍条座台辆人年天周元吨米件份所国省类轮层只篇起例套艘架岁美欧公小";
/// Shares in words, as percentages.
const FRACTIONS: [(&str, f64); 8] = [
    ("一半", 50.0),
    ("过半", 50.0),
    ("half", 50.0),
    ("三分之一", 100.0 / 3.0),
    ("a third", 100.0 / 3.0),
    ("三分之二", 200.0 / 3.0),
    ("two-thirds", 200.0 / 3.0),
    ("四分之一", 25.0),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Hedge {
    Exact,
    Near,
    Above,
    Below,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Amount {
    pub number: Written,
    /// The factor of the 万 or million in `number`.
    pub scale: f64,
    pub unit: Option<Unit>,
    pub hedge: Hedge,
    /// Four plain digits that may be a year, and so are never taken as rounded.
    pub like_year: bool,
}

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
                let unit = amount.unit.filter(|_| !amount.like_year).unwrap_or_default();
                format!("{:.9e}{unit}", amount.number.value)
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
    start: usize,
}

pub(super) fn read(original: &str) -> Vec<Figure> {
    // A Chinese comma never groups thousands.
    let mut text: String = original.chars().map(|c| if c == '，' { ';' } else { narrow(c) }).collect();
    let mut figures = Vec::new();
    let mut take = |text: &mut String, range: Range<usize>, found: Option<(Value, Weight)>| {
        let (spelling, start) = (text[range.clone()].trim_end_matches('.').to_owned(), range.start);
        figures.extend(found.map(|(value, weight)| Figure { text: spelling, value, weight, start }));
        text.replace_range(range.clone(), &"_".repeat(range.len()));
    };
    for address in ADDRESS.find_iter(&text.clone()) {
        take(&mut text, address.range(), None);
    }
    for (range, date) in dates::find(&text) {
        take(&mut text, range, Some((Value::Date(date), Weight::Firm)));
    }
    for name in NAME.find_iter(&text.clone()) {
        let stem = name.as_str().split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        if units::trailing_currency(stem).is_none() && !["FY", "Mid-"].contains(&stem) {
            let value = Value::Name(name.as_str().to_ascii_lowercase().replace('-', ""));
            take(&mut text, name.range(), Some((value, Weight::Soft)));
        }
    }
    for (words, value) in FRACTIONS {
        for (at, _) in text.clone().match_indices(words) {
            let number = Written { value, step: 1.0 };
            let amount =
                Amount { number, scale: 1.0, unit: Some(PERCENT), hedge: Hedge::Near, like_year: false };
            take(&mut text, at..at + words.len(), Some((Value::Amount(amount), Weight::Soft)));
        }
    }
    figures.extend(amounts(&text));
    figures.sort_by_key(|figure| figure.start);
    figures
}

fn amounts(text: &str) -> Vec<Figure> {
    let mut found: Vec<(Range<usize>, Amount, Weight)> = Vec::new();
    let mut from = 0;
    while let Some(parts) = NUMBER.captures_at(text, from) {
        let start = parts.get_match().start();
        from = parts.get_match().end();
        let spelling = &parts["number"];
        let Some((mut amount, end)) = amount(text, start..from, spelling) else { continue };
        if parts.name("percent").is_some() {
            amount.unit = Some(PERCENT);
        }
        let mut weight = weight(spelling, &amount, &text[..start], &text[from..]);
        from = end;
        if let Some((range, first, first_weight)) = found.last_mut() {
            let joint = &text[range.end..start];
            // 3万5千 is one number.
            if joint.is_empty() && first.unit.is_none() && first.scale > amount.scale && amount.scale > 1.0 {
                first.number = Written { value: first.number.value + amount.number.value, ..amount.number };
                (first.unit, range.end) = (amount.unit, end);
                continue;
            }
            if RANGE_JOINT.is_match(joint) {
                join_range(first, &mut amount, joint);
                weight = if *first_weight == Weight::Firm { Weight::Firm } else { weight };
            }
        }
        found.push((start..end, amount, weight));
    }
    let figure = |(range, amount, weight): (Range<usize>, Amount, Weight)| Figure {
        start: range.start,
        text: text[range].to_owned(),
        value: Value::Amount(amount),
        weight,
    };
    found.into_iter().map(figure).collect()
}

/// The amount whose number is at `range`, and where its scale and unit end.
fn amount(text: &str, range: Range<usize>, spelling: &str) -> Option<(Amount, usize)> {
    let (before, mut end) = (&text[..range.start], range.end);
    // The 千 of 五千克 belongs to the unit.
    let spelling = match spelling.strip_suffix('千') {
        Some(count) if units::leading(&text[end - '千'.len_utf8()..]).is_some() => {
            end -= '千'.len_utf8();
            count
        }
        _ => spelling,
    };
    let mut number = numerals::parse(spelling)?;
    let currency = units::trailing_currency(before);
    let mut scale = 1.0;
    while let Some(parts) = SCALE.captures(&text[end..]).filter(|_| units::leading(&text[end..]).is_none()) {
        let word = parts.iter().skip(1).flatten().next()?.as_str();
        // 5m is metres and 2T is terabytes, unless they are money.
        if matches!(word, "m" | "b" | "T") && currency.is_none() {
            break;
        }
        scale *= numerals::scale(word);
        end += parts.get_match().end();
    }
    number = number.times(scale);

    let mut hedge = hedge_before(before);
    if text[range.end..].trim_start().starts_with(['多', '余', '+']) {
        hedge = Hedge::Above;
    }
    end += text[end..].chars().next().filter(|c| matches!(c, '多' | '余')).map_or(0, char::len_utf8);
    let mut unit = currency;
    if let Some((name, length)) = units::leading(&text[end..]).filter(|_| currency.is_none()) {
        (unit, end) = (Some(name), end + length);
    } else if is_tenths(number.value, &text[end..]) {
        (number, unit, end) =
            (Written { value: number.value * 10.0, step: 10.0 }, Some(PERCENT), end + '成'.len_utf8());
        hedge = if hedge == Hedge::Exact { Hedge::Near } else { hedge };
    }
    let after = text[end..].trim_start();
    for (word, meaning) in [("左右", Hedge::Near), ("以上", Hedge::Above), ("以下", Hedge::Below)] {
        hedge = if after.starts_with(word) { meaning } else { hedge };
    }
    let like_year = spelling.chars().count() == 4
        && (1500.0..2200.0).contains(&number.value)
        && scale == 1.0
        && matches!(unit, None | Some("year"));
    Some((Amount { number, scale, unit, hedge, like_year }, end))
}

/// 三成 is 30%, but 三成员 and 2成本 are not.
fn is_tenths(value: f64, after: &str) -> bool {
    value < 10.0
        && after
            .strip_prefix('成')
            .is_some_and(|rest| !rest.starts_with(['本', '员', '为', '功', '立', '不']))
}

fn hedge_before(before: &str) -> Hedge {
    match HEDGE.captures(&before[before.floor_char_boundary(before.len().saturating_sub(24))..]) {
        Some(parts) if parts.name("above").is_some() => Hedge::Above,
        Some(parts) if parts.name("below").is_some() => Hedge::Below,
        Some(_) => Hedge::Near,
        None => Hedge::Exact,
    }
}

fn weight(spelling: &str, amount: &Amount, before: &str, after: &str) -> Weight {
    let value = amount.number.value;
    if spelling.starts_with(|c: char| c.is_ascii_digit()) {
        // (1) and 2) number the writer's own points.
        let enumerates =
            value < 10.0 && spelling.len() == 1 && after.starts_with(')') && !before.ends_with(' ');
        return if enumerates { Weight::Incidental } else { Weight::Firm };
    }
    let counts = spelling.is_ascii() || amount.unit.is_some() || after.starts_with(|c| MEASURES.contains(c));
    if amount.unit == Some(PERCENT) || (value > 10.0 && (counts || value >= 100.0)) {
        Weight::Firm
    } else if counts && value > 1.0 && !before.ends_with('第') {
        Weight::Soft
    } else {
        Weight::Incidental
    }
}

/// In "3 to 5 million" and "30-40%", the first number shares the scale and unit of the second.
fn join_range(first: &mut Amount, second: &mut Amount, joint: &str) {
    if second.hedge == Hedge::Near && joint.contains('~') {
        second.hedge = Hedge::Exact;
    }
    if first.like_year {
        let year = (first.number.value / 100.0).floor() * 100.0 + second.number.value;
        let is_short_year = second.number.value < 100.0 && year > first.number.value;
        if is_short_year && matches!(joint, "-" | "–") && matches!(second.unit, None | Some("year")) {
            (second.number.value, second.like_year) = (year, true);
        }
        return;
    }
    if first.scale == 1.0 && first.number.value * second.scale <= second.number.value {
        (first.number, first.scale) = (first.number.times(second.scale), second.scale);
    }
    (first.unit, second.unit) =
        (first.unit.or(second.unit), second.unit.or(first.unit.filter(|unit| *unit != PERCENT)));
}
