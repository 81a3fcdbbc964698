//! Reads numbers with their scale, unit, sign and any "about" or "over".

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    figures::{Weight, pattern},
    notation::{self, Sign},
    numerals::{self, Written},
    units::{self, PERCENT, Unit, YEAR},
};

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"[1-9][0-9]{0,2}(?:[,\x{2009}\x{202f}][0-9]{3})+\b(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?";
    let chinese = "[零〇一二两兩三四五六七八九十][零〇一二两兩三四五六七八九十百千万亿萬億]*(?:点[零一二三四五六七八九]+[万亿]*)?";
    pattern(&format!("(?<percent>百分之)?(?<number>{digits}|{chinese}|(?i:{}))", numerals::english_pattern()))
});
static SCALE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?: ?[多余]?(?<a>[十百千]?[万萬]?[亿億]|[十百千]?[万萬]|[百千])|[ -]?(?<b>(?i:dozen|hundred|thousand|million|billion|trillion|mn|bn|tn))\b|(?<c>[kKMBmbT])\b)",
    )
});
static RANGE_JOINT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ ?(?:[-–—~至到]|\.\.|to|through|and|or) ?[$€£]?$"));
static HEDGE: LazyLock<Regex> = LazyLock::new(|| {
    let above = r"\b(?:over|above|more than|at least|exceed(?:s|ed|ing)?|topp(?:ed|ing))|超过?了?|逾|突破了?|至少|高于|>";
    let below = r"\b(?:nearly|almost|under|below|less than|fewer than|close to)|近|不到|不足|低于|<";
    let near = r"\b(?:about|around|roughly|approximately|approx\.|some|circa)|约为?|大概|~|≈";
    pattern(&format!(r"(?i)(?:(?<above>{above})|(?<below>{below})|{near}) ?(?:US)?[$€£¥]?$"))
});

/// What follows a Chinese numeral that counts something. Without one, 三星 and 十分 would be numbers.
const MEASURES: &str = "个家名位款种项次倍条座台辆人年天周元吨米件份所国省类轮层只篇起例套艘架岁美欧公小";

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
    /// For a count with no unit: the day of "900 tests a day".
    pub period: Option<Unit>,
    pub hedge: Hedge,
    /// Four plain digits that may be a year, and so are never taken as rounded.
    pub like_year: bool,
    pub sign: Sign,
    pub is_version: bool,
}

impl Amount {
    pub(super) fn plain(number: Written, unit: Option<Unit>) -> Self {
        Self {
            number,
            scale: 1.0,
            unit,
            period: None,
            hedge: Hedge::Exact,
            like_year: false,
            sign: Sign::Plain,
            is_version: false,
        }
    }
}

pub(super) fn find(text: &str) -> Vec<(Range<usize>, Amount, Weight)> {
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
    found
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
    if let Some((raised, length)) = notation::with_exponent(number, &text[end..]) {
        (number, end) = (raised, end + length);
    }
    let may_be_year =
        spelling.chars().count() == 4 && (1500.0..2200.0).contains(&number.value) && end == range.end;
    // 7B and $5m are scales, and the 1990s are no seconds.
    let unit_at = |at: usize| {
        let is_other = currency.is_some()
            || text[at..].starts_with(['B', 'b']) && !text[at + 1..].starts_with(char::is_alphabetic);
        units::leading(&text[at..])
            .filter(|(_, length)| !(is_other || may_be_year && ["s", " A"].contains(&&text[at..at + length])))
    };
    let mut scale = 1.0;
    while let Some(parts) = SCALE.captures(&text[end..]).filter(|_| unit_at(end).is_none()) {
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
    if let Some((name, length)) = unit_at(end) {
        (unit, end) = (Some(name), end + length);
    } else if is_tenths(number.value, &text[end..]) {
        (number, unit, end) =
            (Written { value: number.value * 10.0, step: 10.0 }, Some(PERCENT), end + '成'.len_utf8());
        hedge = if hedge == Hedge::Exact { Hedge::Near } else { hedge };
    }
    unit = unit.map(|unit| unit.with_rate(&text[end..]));
    let after = text[end..].trim_start();
    for (word, meaning) in [("左右", Hedge::Near), ("以上", Hedge::Above), ("以下", Hedge::Below)] {
        hedge = if after.starts_with(word) { meaning } else { hedge };
    }
    let like_year = may_be_year && scale == 1.0 && unit.is_none_or(|unit| unit == YEAR);
    let sign = if like_year { Sign::Plain } else { Sign::around(before, after) };
    let is_bare = unit.is_none() && end == range.end && hedge != Hedge::Near;
    let is_version = is_bare
        && match spelling.contains('.') {
            true => notation::is_version(before, after),
            false => spelling.bytes().all(|it| it.is_ascii_digit()) && notation::is_identifier(before),
        };
    let period = unit.is_none().then(|| units::period(before, &text[end..])).flatten();
    Some((Amount { number, scale, unit, period, hedge, like_year, sign, is_version }, end))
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
    if joint.contains('-') && second.sign == Sign::Minus {
        second.sign = first.sign;
    }
    second.is_version |= first.is_version && second.unit.is_none() && second.scale == 1.0;
    first.is_version &= second.unit.is_none() && second.scale == 1.0;
    if second.hedge == Hedge::Near && joint.contains('~') {
        second.hedge = Hedge::Exact;
    }
    if first.like_year {
        let year = (first.number.value / 100.0).floor() * 100.0 + second.number.value;
        let is_short_year = second.number.value < 100.0 && year > first.number.value;
        if is_short_year && matches!(joint, "-" | "–") && second.unit.is_none_or(|unit| unit == YEAR) {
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
