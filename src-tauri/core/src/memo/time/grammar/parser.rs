//! A position in the sentence with the frame read so far. It is `Copy`, so backtracking is keeping the old one.

use crate::memo::time::{folded, frame::Frame};

/// A number before one of these is an amount.
const MEASURES: &str = "%|个|位|人|名|次|遍|元|块|毛|角|万|千|百|亿|倍|折|斤|克|公斤|公里|千米|米|厘米|升|毫升|度|岁|件|份|杯|勺|片|粒|\
    颗|瓶|盒|包|张|页|章|题|楼|层|台|条|本书|套|组|寸|天|小时|分钟|周岁|版|折|k|kg|g|mg|lb|lbs|oz|ml|l|km|cm|mm|mi|miles|inch|inches|\
    ft|gb|mb|x|cup|cups|tsp|tbsp|teaspoon|tablespoon|percent|dollars|bucks|euros|usd|degrees|people|ppl|pax|pcs|quid|rmb|yuan|cal|kcal|wks|wk|hr|times|stars|\
    pages|items|reps|sets|years|year|months|month|weeks|week|days|hours|hour|hrs|minutes|mins|min|seconds|each|per";

/// These only start like a measure.
const NO_MEASURES: &str = "组会|组织|组队|组装|人事|人力|人民|名单|位置|个人|度假|台风|套餐|条款|页面|题目|楼下|楼上|包裹|包饺子|升级|版本|次日";

/// Words that can follow a complete time, where a noun would show that the number counts something.
const FUNCTION_WORDS: &str = "to|with|for|in|on|at|and|or|then|but|so|if|is|about|from|until|till|sharp|please|remind|\
    i|we|every|each|this|next|today|tonight|tomorrow|instead|daily|weekly|monthly|yearly|actually|pls|plz|w|re|before|after|by|the";

#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    text: &'a str,
    end: usize,
    position: usize,
    token: &'a str,
    pub day_first: bool,
    pub frame: Frame,
    pub weak: bool,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, day_first: bool) -> Self {
        let mut parser =
            Self { text, end: 0, position: 0, token: "", day_first, frame: Frame::default(), weak: false };
        parser.move_to(0);
        parser
    }

    pub fn move_to(&mut self, end: usize) {
        let rest = self.text[end..].trim_start_matches(' ');
        (self.end, self.position, self.token) = (end, self.text.len() - rest.len(), folded::token(rest));
    }

    pub fn advance(&mut self, bytes: usize) {
        self.move_to(self.position + bytes);
    }

    /// Passes over a token, with whatever makes one code of it: v2.10.3, 8-2-1030, 三十五.
    pub fn skip_word(&mut self) {
        let rest = self.rest();
        let is_numeral = |c: char| "二三四五六七八九十百千".contains(c);
        let length = if self.token.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            let tail = rest[self.token.len()..].trim_start_matches(|c: char| c.is_ascii_digit());
            let numbered = self.sees_digit() || tail.len() + self.token.len() < rest.len();
            let tail =
                tail.trim_start_matches(|c: char| numbered && (c.is_ascii_digit() || ".:/-_".contains(c)));
            rest.len() - tail.len()
        } else {
            rest.len() - rest.trim_start_matches(is_numeral).len()
        };
        self.advance(length.max(self.token.len()));
    }

    /// Where the last thing read ends.
    pub fn end(&self) -> usize {
        self.end
    }

    /// Where the next token starts.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn token(&self) -> &'a str {
        self.token
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn before(&self) -> &'a str {
        &self.text[..self.position]
    }

    /// No space comes before the next token.
    pub fn touches(&self) -> bool {
        self.end == self.position
    }

    fn longest(&self, phrases: &str) -> Option<usize> {
        // Nearly every list fails this test, which is what keeps the grammar fast.
        (!self.token.is_empty() && phrases.contains(self.token)).then_some(())?;
        folded::openings(self.rest(), phrases).max()
    }

    pub fn sees(&self, phrases: &str) -> bool {
        self.longest(phrases).is_some()
    }

    pub fn need(&mut self, phrases: &str) -> Option<()> {
        self.longest(phrases).map(|length| self.advance(length))
    }

    pub fn eat(&mut self, phrases: &str) -> bool {
        self.need(phrases).is_some()
    }

    /// The value of the row with the longest phrase here.
    pub fn choose<T: Copy>(&mut self, rows: &[(&str, T)]) -> Option<T> {
        let matches = rows.iter().filter_map(|(phrases, value)| Some((self.longest(phrases)?, *value)));
        let (length, value) = matches.max_by_key(|(length, _)| *length)?;
        self.advance(length);
        Some(value)
    }

    /// Runs `rule`, and stays put if it fails.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut copy = *self;
        rule(&mut copy).inspect(|_| *self = copy)
    }

    pub fn ahead<T>(&self, rule: impl FnOnce(&mut Self) -> Option<T>) -> bool {
        rule(&mut self.clone()).is_some()
    }

    pub fn after(&self, phrases: &str) -> bool {
        folded::ends_with(self.before(), phrases)
    }

    pub fn after_abbreviation(&self) -> bool {
        self.after("mon|tue|tues|wed|thu|thur|thurs|fri|sat|sun|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec|a.m|p.m")
    }

    pub fn sees_digit(&self) -> bool {
        self.token.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn sees_measure(&self) -> bool {
        self.sees(MEASURES) && !self.sees(NO_MEASURES)
    }

    /// A separator and more digits follow, so the number just read is only a piece of something.
    pub fn sees_more_digits(&self, separators: &str) -> bool {
        self.touches() && self.ahead(|p| (p.eat(separators) && p.touches() && p.sees_digit()).then_some(()))
    }

    pub fn at_clause_end(&self) -> bool {
        !self.token.starts_with(char::is_alphanumeric)
            && !self.sees("%")
            && !self.sees_more_digits(".|,|:|/|-")
    }

    pub fn at_phrase_end(&self) -> bool {
        self.at_clause_end() || self.sees(FUNCTION_WORDS)
    }
}

/// Lets a rule state a condition and go on with `?`.
pub(super) fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
