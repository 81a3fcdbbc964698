//! Phrases that belong to a whole schedule: how long something runs, and a list of lead times.

use std::ops::Range;

use super::{
    Expression,
    length::length,
    parser::{Parser, require},
};
use crate::memo::time::frame::{Frame, Length, Shift};

const LASTING: &str = "for|for another|for about|lasting|持续|为期|共|一共|总共|时长";
/// These also say that it happens on each of the days.
const RUNNING: &str = "连续|连着|连|连吃|连服|连用|连喝|连打|连做|坚持|吃|服|服用|接下来|接下来的|未来|往后|x|×|*|\
    next|the next|for the next|for next|over the next";
const COUNTED: &str = "for|repeat|repeated|total of|连续|共|一共|总共|重复|还有|还剩|剩";
const TIMES: &str = "次|x|times|sessions|doses|lessons|classes|payments|installments|instalments";
/// Without a word such as 共, these count what is done each time.
const UNITS_OF_A_COURSE: &str = "期|节|节课|遍|回|讲|针";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// 连续七天, "for two weeks", "for 30 minutes".
    For(Length),
    /// 共5次, "repeat 5 times".
    Times(u16),
    /// 到4月11日, "until Friday".
    Until(Frame),
}

/// How plainly the words say that something goes on, the plainest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    /// 连续七天 needs no 每天.
    Daily,
    Lasting,
    /// A length or a count with no word to introduce it.
    Bare,
}

/// Each length and count in `text`, whatever else the words may be part of.
pub(crate) fn extents(text: &str) -> Vec<(Range<usize>, Extent, Mark)> {
    let (mut p, mut found) = (Parser::new(text, false), Vec::new());
    while !p.token().is_empty() {
        let start = p.position();
        match p.attempt(lasting).or_else(|| p.attempt(counted)) {
            Some((extent, mark)) => found.push((start..p.end(), extent, mark)),
            None => p.skip_word(),
        }
    }
    found
}

/// The x of 3x8 belongs to the number before it.
fn is_a_product(p: &Parser) -> bool {
    p.sees("x|×|*") && p.touches() && p.before().ends_with(|c: char| c.is_ascii_digit())
}

fn lasting(p: &mut Parser) -> Option<(Extent, Mark)> {
    require(!p.after("in|within|in the|within the") && !is_a_product(p))?;
    let mark = p.choose(&[(LASTING, Mark::Lasting), (RUNNING, Mark::Daily)]).unwrap_or(Mark::Bare);
    let is_article = p.sees("a|an");
    let nights = p.attempt(|p| p.number_in(2..=99).filter(|_| p.eat("nights|mornings|evenings|晚|个晚上")));
    let length = nights.map(|count| Length::days(count.into())).or_else(|| length(p))?;
    // "Twice a day" and 一天三次 are how often.
    let is_rate = p.sees("each|per|a day|a week")
        || p.ahead(|p| p.number().and(p.need("次|遍")).filter(|()| mark != Mark::Lasting));
    require(!is_rate && !p.sees("后|前|之后|以后|ago|before|after|later|old"))?;
    require(mark != Mark::Bare || !is_article || length.seconds != 0)?;
    let is_running = p.eat("straight|in a row|running");
    Some((Extent::For(length), if is_running { Mark::Daily } else { mark }))
}

fn counted(p: &mut Parser) -> Option<(Extent, Mark)> {
    let recent: String = p.before().chars().rev().take(4).collect();
    let is_multiplied = !is_a_product(p) && p.eat("x|×");
    let is_marked = is_multiplied || p.eat(COUNTED);
    let count = p.number_in(1..=999)?;
    let is_marked = p.eat("more") || is_marked;
    require(p.eat(TIMES) || (is_marked && p.eat(UNITS_OF_A_COURSE)) || (is_multiplied && p.at_phrase_end()))?;
    // 每天吃3次 is how often too. `recent` reads backwards.
    let is_rate = ["天每", "日每", "周每", "月每", "天一", "日一", "周一", "第"]
        .iter()
        .any(|rate| recent.contains(rate));
    require((is_marked || (count > 1 && !is_rate)) && !p.sees("a|an|each|per|daily|weekly|/"))?;
    Some((Extent::Times(count as u16), if is_marked { Mark::Lasting } else { Mark::Bare }))
}

/// The 两小时 of 提前一天和两小时, which shares the direction of the lead that ends at `end`.
pub(crate) fn further_leads(text: &str, end: usize) -> Vec<Expression> {
    let mut p = Parser::new(text, false);
    p.move_to(end);
    let next = |p: &mut Parser| {
        // A space is enough in 提前一天 一小时各提醒一次.
        require(p.eat("和|、|及|以及|跟|还有|and|&|+|,|/") || !p.touches())?;
        let start = p.position();
        let shift = Shift { length: length(p)?.reversed(), anchored: true };
        require(!p.sees("前|后|之前|之后|以后|内|的|later|long|drive|walk"))?;
        Some(Expression {
            range: start..p.end(),
            frame: Frame { shift: Some(shift), ..Frame::default() },
            ..Expression::default()
        })
    };
    std::iter::from_fn(|| p.attempt(next)).take(4).collect()
}
