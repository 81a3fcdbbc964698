//! Finds the time expressions in a folded sentence.
//!
//! An expression is a run of parts with only glue between them. Each rule reads one kind of part and fills
//! its slots of a [`Frame`]; at each step the rule that reads furthest wins. So 下周五 + 晚上 + 八点半 and
//! "8:30" + "in the evening" + "next Friday" need no rule of their own.

mod chat;
mod clock;
mod compact;
mod date;
mod extent;
mod length;
mod list;
mod loose;
mod number;
mod numeric_date;
mod parser;
mod recurrence;
mod relative;
mod spelling;
mod zone;

use std::ops::Range;

pub(crate) use extent::{Extent, Mark, extents, further_leads};
pub(crate) use loose::{LooseClock, MONEY, loose_clocks};
use parser::Parser;
use spelling::Respelled;

use super::{festival, folded, frame::Frame};

type Rule = fn(&mut Parser) -> Option<()>;

/// Where two read equally far, the earlier wins.
const RULES: [Rule; 23] = [
    relative::day,
    relative::weekday,
    relative::period,
    relative::edge,
    relative::nth,
    date::festival,
    date::calendar,
    date::chinese_year,
    date::chinese_month,
    date::chinese_day,
    date::english_month,
    date::english_day,
    date::english_year,
    numeric_date::date,
    clock::time,
    clock::part_of_day,
    zone::zone,
    length::shift,
    length::beside_day,
    recurrence::every,
    recurrence::adverb,
    recurrence::frequency,
    recurrence::except,
];

const GLUE: &str = ",|的|嘅|在|于|那天|当天|这天|份|起|开始|从|那个|大概|大约|(|)|-|/|.|@|'s|at|on|of|in|the|for|by|around|about|before|starting|from|between|\
    :|~|·|repeat|repeats|repeating|recurring|starts|beginning|差不多|吧|呢|啊|都|就是";

/// The Chinese characters that a rule can start an expression on. Passing over the rest saves most of the work.
const OPENERS: &str = "零一二三四五六七八九十廿卅两俩半几今本明听后大昨寻琴前这呢下上周星礼来出去旧月年农阴公阳新国民闰正冬腊元初\
    凌清黎早朝中午晏傍黄放晚夜睡深差北香美纽太伦英东日提头过再等未倒计定每逢隔天工双晌个除饭跳不";

/// A number after one of these names a thing.
const LABELS: &str = "#|$|¥|￥|€|£|第|版本|编号|单号|尾号|码|工单|房间|比分|比例|约等于|等于|=|utc+|utc-|gmt+|gmt-|v|version|release|build|\
    ver|no.|number|room|page|pages|p.|pp.|chapter|ch.|section|verse|step|issue|ticket|pr|gate|seat|size|code|pin|\
    flat|apt|unit|suite|locker|platform|bus|route|order|invoice|ref|id|ext|week|day|part|season|unit|lecture|sprint|phase|score|scored|ratio|rated|rating|python|ios|level|episode|lesson|problems|exercises|john|psalm|genesis|matthew|romans|luke";

#[derive(Debug, Clone, Default)]
pub(crate) struct Expression {
    pub range: Range<usize>,
    pub frame: Frame,
    /// Further times of day in a list, as in "8am, 2pm and 8pm".
    pub also: Vec<Frame>,
    /// On their own the words are as likely to mean something else: "sun", 3.14, "weekly".
    pub weak: bool,
}

pub(crate) fn expressions(text: &str, day_first: bool) -> Vec<Expression> {
    let (respelled, mut found) = (Respelled::new(text), Vec::new());
    let mut parser = Parser::new(&respelled.text, day_first);
    while !parser.token().is_empty() {
        let labelled = is_labelled(&parser);
        // In "mon dentist 9am, tue bank" the hour has a day already.
        let has_day = || {
            let start = respelled.source_of(&(parser.position()..parser.position() + 1)).start;
            let is_in_clause =
                |it: &Expression| text.get(it.range.end..start).is_some_and(|between| !between.contains(','));
            found.last().is_some_and(|it: &Expression| {
                it.frame.names_one_day() && !it.frame.has_time() && is_in_clause(it)
            })
        };
        match (!labelled && may_open(&parser)).then(|| expression(parser, has_day())).flatten() {
            Some(expression) => {
                parser.move_to(expression.range.end);
                let range = respelled.source_of(&expression.range);
                if !chat::is_stamp(text, &range) {
                    found.push(Expression { range, ..expression });
                }
            }
            None => parser.skip_word(),
        }
    }
    found
}

/// "Room 4", but not "bin day 7am".
fn is_labelled(parser: &Parser) -> bool {
    let is_timed = |p: &mut Parser| {
        p.digits()?;
        p.attempt(|p| p.need(":|.").and(p.digits()));
        p.need("am|pm")
    };
    let names_a_time = || {
        parser.after("bus|order|invoice|week|day|lecture|sprint|release|lesson")
            && (parser.ahead(|p| {
                p.digits().filter(|_| {
                    p.sees_more_digits(":|/")
                        || p.sees("st|nd|rd|th|点|月|号")
                        || p.ahead(date::english_month)
                })
            }))
    };
    parser.sees_digit() && parser.after(LABELS) && !parser.ahead(is_timed) && !names_a_time()
}

fn may_open(parser: &Parser) -> bool {
    let token = parser.token();
    token.starts_with(|c: char| c.is_ascii_alphanumeric())
        || OPENERS.contains(token)
        || festival::named(parser.rest()).is_some()
}

fn expression(start: Parser, has_day: bool) -> Option<Expression> {
    let (mut parser, mut also) = (part(start)?, Vec::new());
    loop {
        // The 晚上 of 8点 晚上6点 belongs to the second hour.
        let mut listed = parser.frame.clock.and_then(|_| parser.attempt(list::further_time));
        if listed.is_none() {
            match glued_part(parser).filter(|longer| !has_day || !opens_a_day(&parser, longer)) {
                Some(longer) => parser = longer,
                None if parser.frame.clock.is_some() => break,
                None => {
                    let Some(time) = parser.attempt(list::further_time) else { break };
                    listed = Some(time);
                }
            }
        }
        also.extend(listed);
        // Two parts side by side vouch for each other.
        parser.weak = false;
    }
    let range = start.position()..parser.end();
    let is_whole_text = !folded::has_words(start.before()) && !folded::has_words(parser.rest());
    Some(Expression { range, frame: parser.frame, also, weak: parser.weak && !is_whole_text })
}

/// Whether a comma and a day are what `longer` adds to an hour.
fn opens_a_day(parser: &Parser, longer: &Parser) -> bool {
    parser.sees(",") && parser.frame.has_time() && !parser.frame.has_day() && longer.frame.names_one_day()
}

fn glued_part(mut parser: Parser) -> Option<Parser> {
    let known = parser.frame;
    for _ in 0..4 {
        // After a comma, a day that follows a full day and time opens a new thought.
        let crossed_comma = parser.after(",") && known.has_day() && known.has_time();
        if let Some(longer) =
            part(parser).filter(|longer| !crossed_comma || longer.frame.days_ahead == known.days_ahead)
        {
            return Some(longer);
        }
        (!parser.rest().starts_with(". ")
            || parser.after_abbreviation()
            || (known.month.is_some() && known.day.is_none()))
        .then_some(())?;
        // A colon follows a day, as in "tomorrow: 8 gym", and is otherwise part of a time.
        (!parser.sees(":") || (known.has_day() && !known.has_time() && !parser.sees_more_digits(":")))
            .then_some(())?;
        parser.need(GLUE)?;
    }
    None
}

fn part(start: Parser) -> Option<Parser> {
    let read = |rule: &Rule| {
        let mut parser = start;
        rule(&mut parser).map(|()| parser)
    };
    RULES.iter().rev().filter_map(read).filter(|parser| parser.end() > start.end()).max_by_key(Parser::end)
}
