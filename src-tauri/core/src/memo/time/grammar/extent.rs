//! Phrases that belong to a whole schedule: how long a repeat runs, and a list of lead times.

use std::ops::Range;

use super::{
    Expression,
    length::length,
    parser::{Parser, require},
};
use crate::memo::time::frame::{Frame, Length, Shift};

const LASTING: &str = "for|for the next|for another|over the next|连续|连着|持续|坚持|为期|共|一共|总共|连吃|连服|吃|服|服用|\
    接下来|接下来的";
const COUNTED: &str = "for|repeat|repeated|total of|连续|共|一共|总共|重复";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// 连续七天, "for two weeks".
    For(Length),
    /// 共5次, "repeat 5 times".
    Times(u16),
    /// 到4月11日, "until Friday".
    Until(Frame),
}

/// The first length or count in `text` that could be a repeat's.
pub(crate) fn extent(text: &str) -> Option<(Range<usize>, Extent)> {
    let lasting = |p: &mut Parser| {
        p.need(LASTING)?;
        // "For 30 minutes" is how long each time takes.
        let length = length(p).filter(|length| length.seconds == 0)?;
        require(!p.sees("后|前|之后|以后|ago|before|after|from|later|a|each|per|一次"))
            .map(|()| Extent::For(length))
    };
    let counted = |p: &mut Parser| {
        p.need(COUNTED)?;
        let count = p.number_in(1..=999)?;
        p.need("次|times|sessions|doses")?;
        require(!p.sees("a|an|each|per|daily|/")).map(|()| Extent::Times(count as u16))
    };
    let mut p = Parser::new(text, false);
    while !p.token().is_empty() {
        let start = p.position();
        if let Some(extent) = p.attempt(lasting).or_else(|| p.attempt(counted)) {
            return Some((start..p.end(), extent));
        }
        p.skip_word();
    }
    None
}

/// The 两小时 of 提前一天和两小时, which shares the direction of the lead that ends at `end`.
pub(crate) fn further_leads(text: &str, end: usize) -> Vec<Expression> {
    let mut p = Parser::new(text, false);
    p.move_to(end);
    let next = |p: &mut Parser| {
        p.need("和|、|及|以及|跟|还有")?;
        let start = p.position();
        let shift = Shift { length: length(p)?.reversed(), anchored: true };
        require(!p.sees("前|后|之前|之后|以后|内|的"))?;
        Some(Expression {
            range: start..p.end(),
            frame: Frame { shift: Some(shift), ..Frame::default() },
            weak: false,
        })
    };
    std::iter::from_fn(|| p.attempt(next)).take(4).collect()
}
