//! Numbers that could be a time of day, though nothing beside them says so: "alarm 645", "pick up the kids 3".

use std::ops::Range;

use super::{
    compact, date, is_labelled,
    parser::{Parser, require},
};
use crate::memo::time::frame::ClockTime;

/// In a memo with one of these, a bare number is an amount.
pub(crate) const MONEY: &str = "pay|paid|owe|owes|transfer|venmo|lend|borrow|withdraw|deposit|rent|bill|cost|costs|price|\
    budget|spent|fee|total|refund|balance|salary|转给|转账|付|借|钱|费|价|预算|工资|房租|余额|花了|还款|红包";

pub(crate) struct LooseClock {
    pub range: Range<usize>,
    pub time: ClockTime,
    /// It has minutes, as 730 and 7.30 have.
    pub has_minutes: bool,
    /// No noun follows that it could count.
    pub ends_phrase: bool,
}

pub(crate) fn loose_clocks(text: &str) -> Vec<LooseClock> {
    let (mut p, mut found) = (Parser::new(text, false), Vec::new());
    while !p.token().is_empty() {
        match p.attempt(loose_clock) {
            Some(clock) => found.push(clock),
            None => p.skip_word(),
        }
    }
    found
}

fn loose_clock(p: &mut Parser) -> Option<LooseClock> {
    require(p.sees_digit() && !is_labelled(p))?;
    let start = *p;
    require(
        !p.before().ends_with(|c: char| c.is_ascii_alphanumeric() || "/.-+*_".contains(c)) && !p.after("x|×"),
    )?;
    let compact = p.attempt(compact::digits);
    let time = compact.or_else(|| {
        let hour = p.number_in(1..=23)?;
        let minute = p.attempt(|p| {
            require(p.sees_more_digits(".") && p.eat("."))?;
            p.digits().filter(|(minute, width)| *width == 2 && *minute < 60)
        });
        require(hour <= 12 || minute.is_some())?;
        Some(ClockTime { hour, minute: minute.map_or(0, |(minute, _)| minute), settled: hour > 12 })
    })?;
    let touches_a_word = p.touches() && p.token().starts_with(|c: char| c.is_ascii_alphabetic());
    let numbers_a_thing = p.sees(date::NUMBERED_THINGS) || p.sees("号|年|月|日|点|周|分|期|节|*|×");
    require(
        !touches_a_word && !numbers_a_thing && !p.sees_more_digits(".|,|:|/|-") && !compact::counts_things(p),
    )?;
    let range = start.position()..p.end();
    Some(LooseClock { has_minutes: range.len() > 2, range, time, ends_phrase: p.at_phrase_end() })
}
