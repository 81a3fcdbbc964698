//! How often: 每两周, 每个工作日, "every other", "daily". The other rules read on which days and at what time.

use super::{
    clock, date, length,
    parser::{Parser, require},
    relative::{self, WORKDAY},
};
use crate::memo::time::{
    folded,
    frame::{DayPart, PartKind, Unit, Weekdays, fill},
};

const DAILY: &str =
    "每天|每日|每晚|每早|天天|工作日|daily|everyday|every day|every night|every morning|weekdays";

pub(super) fn every(p: &mut Parser) -> Option<()> {
    // Prescriptions write q4h.
    if let Some(hours) =
        p.attempt(|p| p.need("q").and(p.number_in(1..=24)).filter(|_| p.touches() && p.eat("h|hr|hrs")))
    {
        return fill(&mut p.frame.every, (hours as u16 * 60, Unit::Minute));
    }
    let apart = p.choose(&[("每|每逢|逢|every|each", false), ("每隔|隔|alternate|alternating", true)])?;
    let alone = p.after("隔") && !p.after("每隔");
    let other = p.eat("other|alternate")
        || p.attempt(|p| {
            p.need("second|2nd")?;
            require(p.ahead(|p| {
                length::unit(p)
                    .or_else(|| relative::one_weekday(p).map(|_| (1.0, Unit::Week)))
                    .filter(|_| !p.sees("of|in"))
            }))
        })
        .is_some();
    p.eat("个|single");
    let skip = if apart || other { 2 } else { 1 };
    if p.eat("weekday|weekdays|wkday|week day|weeknight") {
        fill(&mut p.frame.weekdays, Weekdays::WORKING)?;
        return fill(&mut p.frame.every, (1, Unit::Week));
    }
    // These words are left for their own rules.
    let implied = if p.ahead(relative::weekdays) {
        // In "starting Monday every Monday", the first is an expression of its own.
        require(p.frame.weekdays.is_none())?;
        Some(Unit::Week)
    } else if p.ahead(date::festival) || p.ahead(date::english_month) || p.ahead(month_and_day) {
        Some(Unit::Year)
    } else if p.ahead(|p| relative::nth(&mut with_repeat(p)))
        || p.ahead(|p| {
            p.ordinal().filter(|_| p.at_phrase_end() || p.sees_digit() || length::unit(p).is_none())
        })
    {
        Some(Unit::Month)
    } else {
        p.ahead(|p| clock::part_of_day(&mut with_repeat(p))).then_some(Unit::Day)
    };
    if let Some(unit) = implied {
        return fill(&mut p.frame.every, (skip, unit));
    }
    let amount = p.attempt(length::amount);
    // The 周 of 每两周五 belongs to the weekday as well.
    let (size, unit) = if p.ahead(relative::one_weekday) { (1.0, Unit::Week) } else { length::unit(p)? };
    // 隔天 is also the next day, unless a start or a count shows a series.
    let is_series = unit == Unit::Day && folded::mentions(p.text(), "起|开始|次");
    require(!alone || is_series || (amount.is_none() && unit == Unit::Week))?;
    let count = match amount {
        // 每隔一天 leaves a day out, while 每隔三天 is commonly every third day.
        Some(amount) if apart && amount == 1.0 && matches!(unit, Unit::Day | Unit::Week) => 2.0,
        Some(amount) => amount * size,
        None => f64::from(skip) * size,
    };
    let (count, unit) = match unit {
        Unit::Second => return None,
        Unit::Hour => (count * 60.0, Unit::Minute),
        Unit::Year if count != 1.0 => (count * 12.0, Unit::Month),
        Unit::Month if count < 1.0 => (count * 30.0, Unit::Day),
        _ => (count, unit),
    };
    // 每月3000元 and 每小时60公里 are rates.
    p.weak = p.ahead(|p| p.digits().filter(|_| p.sees("元|块|公里|万|美元") || p.at_clause_end()));
    require((1.0..=f64::from(u16::MAX)).contains(&count))?;
    fill(&mut p.frame.every, (count as u16, unit))
}

/// The 5/5 of "every 5/5", the 5 May of "every 5 May", but no "every 1/2 hour".
fn month_and_day(p: &mut Parser) -> Option<()> {
    p.ordinal().map(i32::from).or_else(|| p.number_in(1..=31))?;
    p.eat("of");
    if p.ahead(date::english_month) {
        return Some(());
    }
    p.need("/")?;
    p.number_in(1..=31)?;
    require(length::unit(p).is_none())
}

/// "Twice a day", "once a month", 一天三次. At which times is said elsewhere.
pub(super) fn frequency(p: &mut Parser) -> Option<()> {
    let (times, (size, unit), amount) =
        if p.token().is_ascii() && !p.ahead(|p| p.digits().filter(|_| !p.token().is_ascii())) {
            let times = p
                .choose(&[("once", 1), ("twice", 2)])
                .or_else(|| p.number_in(1..=6).filter(|_| p.eat("x|times")))?;
            let unit = if p.eat("daily") {
                (1.0, Unit::Day)
            } else {
                p.need("a|per|/").and_then(|()| length::unit(p))?
            };
            (times, unit, 1.0)
        } else {
            let (amount, unit) = (length::amount(p)?, length::unit(p)?);
            (p.number_in(1..=6).filter(|_| p.eat("次|遍"))?, unit, amount)
        };
    let count = amount * size;
    require(count >= 1.0 && (times == 1 || (unit == Unit::Day && count == 1.0)))?;
    let every = match unit {
        Unit::Hour => ((count * 60.0) as u16, Unit::Minute),
        Unit::Second | Unit::Minute => return None,
        _ => (count as u16, unit),
    };
    p.weak = times > 1 || !p.before().is_ascii();
    fill(&mut p.frame.every, every)
}

/// "Except Sundays", 除了周末, 周日除外.
pub(super) fn except(p: &mut Parser) -> Option<()> {
    let is_marked = p.eat("except|except on|except for|but not|but not on|excluding|除了|除");
    let is_hinted =
        !is_marked && p.eat("but|skip|skipping|not|not on|no|apart from|other than|跳过|不含|不包括");
    let before = p.before();
    let days = relative::weekdays(p)?;
    if !(p.eat("除外|以外|之外") || is_marked) {
        // Without a daily repeat before it, 周日休息 is a memo for Sunday.
        require(is_hinted || p.eat("不用|休息|不算|不提醒|off") && p.at_clause_end())?;
        require(folded::mentions(before, DAILY))?;
    }
    fill(&mut p.frame.except, days)
}

fn with_repeat<'a>(p: &Parser<'a>) -> Parser<'a> {
    let mut copy = *p;
    copy.frame.every = Some((1, Unit::Month));
    copy
}

/// Words that are as often adjectives, as in "weekly report".
pub(super) fn adverb(p: &mut Parser) -> Option<()> {
    let start = *p;
    let every = p.choose(&[
        ("hourly", (60, Unit::Minute)),
        ("daily|everyday|nightly|天天", (1, Unit::Day)),
        (WORKDAY, (1, Unit::Workday)),
        ("weekly|weekdays|wkdays|weeknights", (1, Unit::Week)),
        ("biweekly|bi weekly|fortnightly|双周", (2, Unit::Week)),
        ("monthly", (1, Unit::Month)),
        ("quarterly", (3, Unit::Month)),
        ("yearly|annually", (1, Unit::Year)),
    ])?;
    // In "Friday weekly report" the word belongs to the report.
    let is_adverb = start.token().is_ascii()
        && (p.at_phrase_end()
            || p.sees("x|starting|except")
            || p.sees_digit()
            || start.after("repeat|repeats|repeating|recurring"));
    require(
        p.frame.is_empty()
            || is_adverb
            || start.sees("weekdays|everyday|天天")
            || (every.1 == Unit::Workday && !p.frame.has_day()),
    )?;
    if start.sees("nightly|weeknights") && !p.frame.has_time() {
        p.frame.part = Some(DayPart { kind: PartKind::Night, hour: 20 });
    }
    if start.sees("weekdays|wkdays|weeknights") {
        fill(&mut p.frame.weekdays, Weekdays::WORKING)?;
    }
    p.weak = !is_adverb || every.1 == Unit::Workday;
    fill(&mut p.frame.every, every)
}
