//! Times with neither a colon nor am or pm: 730, 0830, "fri 1130-1". Amounts, rooms and years look the same, so
//! these need a day, a part of the day or "at" beside them.

use super::{
    clock, date,
    parser::{Parser, require},
    relative,
};
use crate::memo::time::{folded, frame::ClockTime};

const PARTS_AFTER: &str = "tonight|this morning|this afternoon|this evening|in the morning|in the afternoon|in the evening|at night";
const PAYING: &str =
    "pay|paid|owe|owes|transfer|send|lend|borrow|withdraw|deposit|rent|save|转|还|交|付|借|存|取";

/// People meet at a multiple of five minutes, and hand in at 59.
fn digits(p: &mut Parser) -> Option<ClockTime> {
    let is_padded = p.token().starts_with('0');
    let (value, _) = p.digits().filter(|(_, width)| matches!(width, 3 | 4))?;
    let (hour, minute) = (value / 100, value % 100);
    require(hour < 24 && minute < 60 && (minute % 5 == 0 || minute == 59))?;
    Some(ClockTime { hour, minute, settled: is_padded || hour > 12 })
}

/// One of the next two words is a unit or a plural, so the number just read counts something.
pub(super) fn counts_things(p: &Parser) -> bool {
    let is_plural = |word: &str| {
        word.is_ascii()
            && word.len() > 3
            && word.ends_with('s')
            && !word.ends_with("ss")
            && !word.ends_with("is")
    };
    p.sees_measure()
        || p.sees("of|or|more|day|night|mile|course|person")
        || p.rest().split([' ', ',']).take(2).any(is_plural)
}

fn day_follows(p: &Parser) -> bool {
    p.ahead(relative::day) || p.ahead(relative::weekday)
}

pub(super) fn time(p: &mut Parser) -> Option<ClockTime> {
    let start = *p;
    let time = digits(p)?;
    let is_long = start.token().len() == 4;
    let is_at = start.after("at|@") && !start.after(clock::PRICED_AT);
    let follows_day = p.frame.names_one_day();
    let in_hours = is_long && (is_at || follows_day) && p.eat("hours|h");
    require(!p.sees_measure() && !p.sees(date::NUMBERED_THINGS) && !p.sees("年|月|号|*|×"))?;
    require(
        !p.sees_more_digits(".|,|:|/|-") && !start.after("/|.|for|of|in|on|the") && !start.after(PAYING),
    )?;

    let is_usual = matches!(time.minute, 15 | 30 | 45 | 59) || start.token().starts_with('0') || in_hours;
    // 1400 is mostly an hour, while 500, 1500 and 2000 are mostly amounts.
    let is_army_hour = time.hour > 12 && !matches!(time.hour, 15 | 20) && start.before().is_ascii();
    let is_odd = time.minute > 0 && !counts_things(p);
    // "It was 130 this morning" is a reading.
    require(!start.after("was|were") && (is_at || !p.sees("is|was")))?;
    let accepted = if p.frame.part.is_some() {
        is_usual || is_odd || is_at
    } else if p.sees(PARTS_AFTER) {
        is_at || ((is_usual || is_odd) && (time.hour > 2 || p.sees("this afternoon|in the afternoon")))
    } else if follows_day {
        is_usual || (is_long && is_odd) || ((is_at || is_army_hour) && !counts_things(p))
    } else if day_follows(p) {
        is_usual || is_at
    } else if is_at {
        (is_usual || is_army_hour) && p.at_phrase_end()
    } else {
        // "1530 pick up the kids", but 1945 and 2030 are years.
        let is_other =
            matches!(time.hour, 19 | 20) || folded::mentions(p.rest(), "street|st|road|rd|avenue|ave");
        start.before().is_empty() && is_long && is_usual && !is_other && !counts_things(p)
    };
    accepted.then_some(time)
}

/// The start of "2-4", "1130-1" or "between 8 and 12".
pub(super) fn range(p: &mut Parser) -> Option<ClockTime> {
    let start = *p;
    require(p.sees_digit() && !start.after("-|/|.|for|of|in|on"))?;
    let whole_hour = |hour| ClockTime { hour, minute: 0, settled: false };
    let first = p.attempt(digits).or_else(|| p.number_in(1..=12).map(whole_hour))?;
    p.need(if start.after("between") { "and|-" } else { clock::RANGE })?;
    let last = p.attempt(digits).or_else(|| clock::written(p).map(|(last, _)| last))?;
    let minutes = ((last.hour - first.hour) * 60 + last.minute - first.minute).rem_euclid(12 * 60);
    let is_placed = p.frame.names_one_day() || (start.after("from|between") && day_follows(p));
    let runs_on = p.sees_more_digits("-|/|.")
        || p.sees("点|时|号|日|月|节|st|nd|rd|th")
        || p.ahead(date::english_month);
    let is_amount = p.sees_measure() || (first.minute + last.minute == 0 && counts_things(p));
    (is_placed && (15..=9 * 60).contains(&minutes) && !runs_on && !is_amount).then_some(first)
}
