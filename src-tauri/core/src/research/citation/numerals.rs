//! Numbers written in words: 一万二千, 三点五, 二〇二四, twenty-five.

const ENGLISH: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const ENGLISH_TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// A number, and the place value of the last digit that was written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Written {
    pub value: f64,
    pub step: f64,
}

impl Written {
    pub(super) fn times(self, scale: f64) -> Self {
        Self { value: self.value * scale, step: self.step * scale }
    }
}

/// Digits, a Chinese numeral or an English one.
pub(super) fn parse(text: &str) -> Option<Written> {
    match text.chars().next()? {
        '0'..='9' | '.' => digits(text),
        'a'..='z' | 'A'..='Z' => english(text),
        _ => chinese(text),
    }
}

/// A pattern for the numbers that [`parse`] reads in English.
pub(super) fn english_pattern() -> String {
    let (small, tens) = (ENGLISH.join("|"), ENGLISH_TENS.join("|"));
    let word = format!(r"(?:(?:{tens})(?:[- ](?:{small}))?|{small})(?-u:\b)");
    format!(r"(?-u:\b){word}(?: hundred(?: and)? {word})?")
}

/// The factor of a word such as 万, 千万 or million.
pub(super) fn scale(word: &str) -> f64 {
    match word.to_ascii_lowercase().as_str() {
        "dozen" => 12.0,
        "hundred" => 1e2,
        "k" | "thousand" => 1e3,
        "m" | "mn" | "million" => 1e6,
        "b" | "bn" | "billion" => 1e9,
        "t" | "tn" | "trillion" => 1e12,
        word => word.chars().filter_map(chinese_place).product(),
    }
}

fn digits(text: &str) -> Option<Written> {
    let plain: String = text.chars().filter(|c| c.is_ascii_digit() || *c == '.').collect();
    let decimals = plain.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    Some(Written { value: plain.parse().ok()?, step: 10f64.powi(-i32::try_from(decimals).ok()?) })
}

fn english(text: &str) -> Option<Written> {
    let mut value = 0;
    for word in text.to_ascii_lowercase().split([' ', '-']).filter(|word| *word != "and") {
        let place = |words: &[&str]| words.iter().position(|known| *known == word);
        value = match word {
            "hundred" => value * 100,
            _ => value + place(&ENGLISH).or_else(|| Some(20 + 10 * place(&ENGLISH_TENS)?))?,
        };
    }
    Some(Written { value: value as f64, step: 1.0 })
}

fn chinese_digit(c: char) -> Option<f64> {
    match c {
        '〇' => Some(0.0),
        '两' | '兩' => Some(2.0),
        _ => "零一二三四五六七八九".chars().position(|digit| digit == c).map(|digit| digit as f64),
    }
}

fn chinese_place(c: char) -> Option<f64> {
    match c {
        '十' => Some(1e1),
        '百' => Some(1e2),
        '千' => Some(1e3),
        '万' | '萬' => Some(1e4),
        '亿' | '億' => Some(1e8),
        _ => None,
    }
}

fn chinese(text: &str) -> Option<Written> {
    if let Some((whole, decimals)) = text.split_once('点') {
        let mut number = Written { value: chinese(whole)?.value, step: 1.0 };
        for c in decimals.chars() {
            number = match chinese_digit(c) {
                Some(digit) => {
                    Written { value: number.value + digit * number.step / 10.0, step: number.step / 10.0 }
                }
                None => number.times(chinese_place(c)?),
            };
        }
        return Some(number);
    }
    if let Some(digits) = text.chars().map(chinese_digit).collect::<Option<Vec<f64>>>() {
        // 二〇二四 is a year, but 三四 means "three or four".
        let value = digits.iter().fold(0.0, |value, digit| value * 10.0 + digit);
        return (digits.len() != 2).then_some(Written { value, step: 1.0 });
    }
    let (mut total, mut group, mut digit, mut step) = (0.0, 0.0, None, 1.0);
    for c in text.chars() {
        match (chinese_digit(c), chinese_place(c)) {
            (Some(0.0), _) => step = 1.0,
            (Some(value), _) => digit = Some(value),
            (_, Some(place)) if place < 1e4 => {
                (group, step) = (group + digit.take().unwrap_or(1.0) * place, place)
            }
            (_, place) => {
                let place = place?;
                step = if digit.is_some() { place } else { step * place };
                let count = std::mem::take(&mut group) + digit.take().unwrap_or(0.0);
                total = if total < place { (total + count) * place } else { total + count * place };
            }
        }
    }
    // A last digit takes the next lower place: 一万二 is 12,000.
    if digit.is_some() {
        step = (step / 10.0).max(1.0);
    }
    let value = total + group + digit.unwrap_or(0.0) * step;
    let scale = text.chars().next_back().and_then(chinese_place).filter(|place| *place >= 1e4);
    (value > 0.0).then_some(Written { value, step: scale.unwrap_or(1.0) })
}
