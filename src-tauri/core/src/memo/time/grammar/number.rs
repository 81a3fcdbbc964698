//! Numbers in digits, Chinese numerals and English words.

use std::ops::RangeInclusive;

use super::parser::{Parser, require};

const CARDINALS: [&str; 20] = [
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
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth \
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";

impl Parser<'_> {
    /// The value, and how many digits wrote it.
    pub fn digits(&mut self) -> Option<(i32, usize)> {
        require(self.sees_digit() && self.token().len() <= 8)?;
        let read = (self.token().parse().ok()?, self.token().len());
        self.advance(read.1);
        Some(read)
    }

    pub fn chinese_digit(&mut self) -> Option<i32> {
        let value = match self.token() {
            "两" | "俩" => 2,
            token if token.len() == 3 => "零一二三四五六七八九".find(token)? as i32 / 3,
            _ => return None,
        };
        self.advance(self.token().len());
        Some(value)
    }

    /// Up to 999, such as 零五, 廿六 or 一百二十.
    pub fn chinese_number(&mut self) -> Option<i32> {
        let first = self.chinese_digit();
        let tens = match (first, self.token()) {
            (Some(0), _) => return Some(self.chinese_digit().unwrap_or(0)),
            (Some(hundreds), "百") => {
                self.advance(3);
                let rest = (self.token() != "百" && !self.ahead(|p| p.chinese_digit().and(p.need("百"))))
                    .then(|| self.chinese_number());
                return Some(hundreds * 100 + rest.flatten().unwrap_or(0));
            }
            (_, "十") => first.unwrap_or(1),
            (None, "廿") => 2,
            (None, "卅") => 3,
            _ => return first,
        };
        self.advance(3);
        Some(
            tens * 10
                + self
                    .attempt(|p| require(p.touches() && !p.sees("一起|两")).and(p.chinese_digit()))
                    .unwrap_or(0),
        )
    }

    fn word_in(&mut self, words: &[&str]) -> Option<i32> {
        let index = words.iter().position(|word| *word == self.token())?;
        self.advance(self.token().len());
        Some(index as i32)
    }

    /// Up to ninety-nine.
    pub fn english_number(&mut self) -> Option<i32> {
        let Some(tens) = self.word_in(&TENS) else { return self.word_in(&CARDINALS) };
        let ones = self.attempt(|p| {
            p.eat("-");
            p.word_in(&CARDINALS[..10])
        });
        Some(tens * 10 + 20 + ones.unwrap_or(0))
    }

    pub fn number(&mut self) -> Option<i32> {
        match self.token().as_bytes().first()? {
            b'0'..=b'9' => self.digits().map(|(value, _)| value),
            b'a'..=b'z' => self.english_number(),
            _ => self.chinese_number(),
        }
    }

    pub fn number_in(&mut self, range: RangeInclusive<i32>) -> Option<i32> {
        self.attempt(|p| p.number().filter(|number| range.contains(number)))
    }

    /// Such as 3rd or twenty-second, up to 31.
    pub fn ordinal(&mut self) -> Option<i8> {
        let value = self.attempt(|p| {
            if let Some((value, _)) = p.digits() {
                return p.need("st|nd|rd|th").map(|()| value);
            }
            let tens = p.word_in(&TENS).map_or(0, |tens| tens * 10 + 20);
            if tens > 0 {
                p.eat("-");
            }
            require(p.token().len() > 4)?;
            let ones = match p.token() {
                "thirtieth" => 30,
                word if ORDINALS.contains(word) => {
                    ORDINALS.split(' ').position(|known| known == word)? as i32 + 1
                }
                _ => return None,
            };
            p.advance(p.token().len());
            Some(tens + ones)
        });
        value.filter(|value| (1..=31).contains(value)).map(|value| value as i8)
    }
}

/// A year from its last two digits.
pub(super) fn full_year(short: i32) -> i32 {
    short + if short < 50 { 2000 } else { 1900 }
}
