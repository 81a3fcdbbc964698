//! Times with neither a colon nor am or pm: 730, 0830, "fri 1130-1". Amounts, rooms and years look the same, so
//! these need a day, a part of the day or "at" beside them.

use super::{
    MONEY, clock, date,
    parser::{Parser, require},
    relative,
};
use crate::memo::time::{folded, frame::ClockTime};

const PARTS_AFTER: &str = "tonight|this morning|this afternoon|this evening|in the morning|in the afternoon|in the evening|at night";
const TRAVEL: &str = "train|flight|bus|ferry|coach|plane|高铁|火车|动车|飞机|航班|起飞|发车";
/// A number after one of these is its name.
const NUMBERED_TRAVEL: &str = "train|flight|bus|coach|高铁|火车|动车|航班";
/// A number before one of these does not count what comes after it.
const TASKS: &str = "call|ring|text|email|meet|see|pick|collect|get|grab|buy|bring|take|drop|send|check|feed|water|walk|pay|book|\
    do|go|leave|start|submit|review|return|order|put|move|print";
const PAYING: &str =
    "pay|paid|owe|owes|transfer|send|lend|borrow|withdraw|deposit|rent|save|转|还|交|付|借|存|取";

pub(super) const STREETS: &str = "street|st|road|rd|avenue|ave|lane|drive";

/// People meet at a multiple of five minutes, and hand in at 59.
pub(super) fn digits(p: &mut Parser) -> Option<ClockTime> {
    any_digits(p).filter(|time| time.minute % 5 == 0 || time.minute == 59)
}

fn any_digits(p: &mut Parser) -> Option<ClockTime> {
    let is_padded = p.token().starts_with('0');
    let (value, _) = p.digits().filter(|(_, width)| matches!(width, 3 | 4))?;
    let (hour, minute) = (value / 100, value % 100);
    require(hour < 24 && minute < 60)?;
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
            && !matches!(
                word,
                "pilates"
                    | "drinks"
                    | "meds"
                    | "bins"
                    | "starts"
                    | "leaves"
                    | "mums"
                    | "moms"
                    | "dads"
                    | "thurs"
                    | "tues"
                    | "weds"
            )
    };
    p.sees_measure()
        || p.sees("of|more|day|night|mile|course|person|star|new|other|extra|large|small")
        || (!p.at_phrase_end() && !p.sees(TASKS) && p.rest().split([' ', ',']).take(2).any(is_plural))
}

fn day_follows(p: &Parser) -> bool {
    p.ahead(relative::day) || p.ahead(relative::weekday)
}

pub(super) fn time(p: &mut Parser) -> Option<ClockTime> {
    let start = *p;
    let time = any_digits(p)?;
    let is_long = start.token().len() == 4;
    // Only a timetable has 1742.
    let is_timetabled = || {
        start.after("leaves|departs|dep|lands|arrives|boarding|boards")
            || (start.after("at|@") || p.frame.has_day() || day_follows(p))
                && folded::mentions(start.text(), TRAVEL)
    };
    let is_timetabled = (is_long || start.after("at|@")) && !start.after(NUMBERED_TRAVEL) && is_timetabled();
    require(time.minute % 5 == 0 || time.minute == 59 || is_timetabled)?;
    let is_at = start.after("at|@") && !start.after(clock::PRICED_AT);
    let follows_day = p.frame.names_one_day();
    let in_hours = is_long && (is_at || follows_day) && p.eat("hours|h");
    require(!p.sees_measure() && !p.sees(date::NUMBERED_THINGS) && !p.sees("年|月|号|*|×"))?;
    require(
        !p.sees_more_digits(".|,|:|/|-") && !start.after("/|.|for|of|in|on|the") && !start.after(PAYING),
    )?;

    // 2025 is a year.
    require(is_at || time.hour != 20 || !matches!(time.minute, 20 | 25 | 35))?;
    let is_usual = matches!(time.minute, 15 | 30 | 45 | 59)
        || start.token().starts_with('0')
        || in_hours
        || is_timetabled;
    // 1400 is mostly an hour, while 500, 1500 and 2000 are mostly amounts.
    let may_be_money = folded::mentions(start.text(), MONEY);
    let is_army_hour =
        time.hour > 12 && (!may_be_money || (!matches!(time.hour, 15 | 20) && start.before().is_ascii()));
    let is_hour = time.hour >= 7 && !may_be_money;
    let is_odd = time.minute > 0 && !counts_things(p);
    // "It was 130 this morning" is a reading.
    require(!start.after("was|were") && (is_at || !p.sees("is|was")))?;
    let accepted = if p.frame.part.is_some() {
        is_usual || is_odd || is_at || (is_hour && !counts_things(p))
    } else if p.sees(PARTS_AFTER) {
        is_at
            || ((is_usual || is_odd)
                && (time.hour > 2 || time.settled || p.sees("this afternoon|in the afternoon")))
    } else if follows_day {
        is_usual
            || (is_odd && (is_long || !may_be_money))
            || ((is_at || is_army_hour || is_hour) && !counts_things(p))
    } else if day_follows(p) {
        is_usual || is_at || (is_long && is_hour)
    } else if is_at {
        let is_address = folded::mentions(p.rest(), STREETS);
        (is_usual || is_army_hour || (is_odd && time.minute % 10 == 0 && !may_be_money))
            && (p.at_phrase_end() || !is_address && !counts_things(p))
    } else {
        // "1530 pick up the kids", but 1945 and 2030 are years.
        let is_other = matches!(time.hour, 19 | 20) || folded::mentions(p.rest(), STREETS);
        (is_timetabled || start.before().is_empty() && is_long && (is_usual || is_army_hour))
            && !is_other
            && !counts_things(p)
    };
    accepted.then_some(time)
}

/// The start of "2-4", "1130-1" or "between 8 and 12".
pub(super) fn range(p: &mut Parser) -> Option<ClockTime> {
    let start = *p;
    require(p.sees_digit() && !start.after("-|/|.|for|of|in|on"))?;
    let whole_hour = |hour| ClockTime { hour, minute: 0, settled: false };
    let first = p.attempt(digits).or_else(|| p.number_in(1..=12).map(whole_hour))?;
    clock::range_word(p, &start)?;
    let last = p.attempt(digits).or_else(|| clock::written(p).map(|(last, _)| last))?;
    let minutes = ((last.hour - first.hour) * 60 + last.minute - first.minute).rem_euclid(12 * 60);
    let is_placed = p.frame.names_one_day()
        || p.frame.every.is_some()
        || p.frame.part.is_some()
        || (day_follows(p) && start.before().is_ascii())
        || (first.minute + last.minute > 0
            && first.minute % 15 == 0
            && last.minute % 15 == 0
            && first.hour >= 7);
    let runs_on = p.sees_more_digits("-|/|.")
        || p.sees("点|时|号|日|月|节|st|nd|rd|th")
        || p.ahead(date::english_month);
    let is_amount = p.sees_measure() || (first.minute + last.minute == 0 && counts_things(p));
    p.frame.end = Some(last);
    (is_placed && (15..=9 * 60).contains(&minutes) && !runs_on && !is_amount).then_some(first)
}
