//! Several times of day in a row: "8, 2 and 10pm", 早8点晚8点, "morning and night".

use super::{
    clock, compact,
    parser::{Parser, require},
    relative,
};
use crate::memo::time::frame::Frame;

const AND: &str = "和|、|及|跟|与|还有|and|, and|&|+|/|n|and again|, and again|and then again";
const REQUEST: &str = "提醒|叫我|喊我|再提醒|先提醒|通知我";

/// The next time of the list that the frame so far begins. The frame itself stays as it is.
pub(super) fn further_time(p: &mut Parser) -> Option<Frame> {
    let own = p.frame;
    require(own.has_time() && own.lead().is_none() && own.end.is_none())?;
    // +08:00 is a zone.
    require(!p.rest().starts_with("+0"))?;
    let is_listed = p.eat(AND);
    if !is_listed {
        p.eat(",");
    }
    p.eat("at|@");
    (p.frame, p.weak) = (Frame::default(), false);
    p.attempt(clock::part_of_day);
    p.weak = false;
    let start = *p;
    let is_plain = p.attempt(|p| clock::time(p).filter(|()| !p.weak)).is_some();
    if !is_plain && own.clock.is_some() {
        let bare = p.attempt(|p| {
            let time = p.attempt(compact::digits).or_else(|| clock::written(p).map(|(time, _)| time))?;
            let goes_on = p.ahead(|p| p.need(AND).or_else(|| p.need(",")).and(clock::written(p)));
            let closes = p.at_phrase_end() || p.sees("daily|everyday|weekdays");
            let counts = p.sees_measure() || p.sees_more_digits("/|.|-");
            require(start.sees_digit() && closes && !counts && (is_listed || goes_on)).map(|()| time)
        });
        p.frame.clock = bare;
    }
    if p.frame.clock.is_some() && p.before().is_ascii() {
        p.attempt(|p| p.need("in the|at").and(clock::part_of_day(p)));
    }
    require(p.frame.clock.is_some() || (is_listed && p.frame.part.is_some()))?;
    // In 10点 9点半提醒我 the second is an alert, and in "Monday 9am and 3pm Friday" it has its own day.
    let has_own_day = own.names_one_day() && (p.ahead(relative::day) || p.ahead(relative::weekday));
    require(!has_own_day && !p.frame.has_day() && (is_listed || !p.sees(REQUEST)))?;
    Some(std::mem::replace(&mut p.frame, own))
}
