//! How often: 每两周, 每个工作日, "every other", "daily". The other rules read on which days and at what time.

use super::{
    clock, date, length,
    parser::{Parser, require},
    relative::{self, WORKDAY},
};
use crate::memo::time::frame::{Unit, Weekdays, fill};

pub(super) fn every(p: &mut Parser) -> Option<()> {
    let apart = p.choose(&[("每|每逢|逢|every|each", false), ("每隔|隔", true)])?;
    let alone = p.after("隔") && !p.after("每隔");
    let other = p.eat("other|alternate");
    p.eat("个|single");
    let skip = if apart || other { 2 } else { 1 };
    if p.eat("weekday|weekdays") {
        fill(&mut p.frame.weekdays, Weekdays::WORKING)?;
        return fill(&mut p.frame.every, (1, Unit::Week));
    }
    // These words are left for their own rules.
    let implied = if p.ahead(relative::weekdays) {
        Some(Unit::Week)
    } else if p.ahead(date::festival) || p.ahead(date::english_month) {
        Some(Unit::Year)
    } else if p.ahead(|p| relative::nth(&mut with_repeat(p)))
        || p.ahead(|p| p.ordinal().filter(|_| p.at_phrase_end()))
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
    require(!alone || (amount.is_none() && unit == Unit::Week))?;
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
        ("weekly|weekdays", (1, Unit::Week)),
        ("biweekly|bi weekly|fortnightly|双周", (2, Unit::Week)),
        ("monthly", (1, Unit::Month)),
        ("quarterly", (3, Unit::Month)),
        ("yearly|annually", (1, Unit::Year)),
    ])?;
    // In "Friday weekly report" the word belongs to the report.
    let is_adverb = start.token().is_ascii() && p.at_phrase_end();
    require(p.frame.is_empty() || is_adverb)?;
    if start.sees("weekdays") {
        fill(&mut p.frame.weekdays, Weekdays::WORKING)?;
    }
    p.weak = !is_adverb || every.1 == Unit::Workday;
    fill(&mut p.frame.every, every)
}
