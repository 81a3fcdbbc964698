//! Dates in digits alone: 2026-05-20, 20/5/26, 5/20, 20260520. Fractions, versions and codes look much the same.

use super::{
    number::full_year,
    parser::{Parser, require},
};
use crate::memo::time::frame::{Count, Doubt, Which, fill};

const SEPARATORS: [(&str, char); 5] = [("-", '-'), ("/", '/'), (".", '.'), ("·|・", '·'), ("\\", '\\')];

pub(super) fn date(p: &mut Parser) -> Option<()> {
    require(p.sees_digit() && !p.frame.has_anchor() && p.frame.month.is_none())?;
    let start = *p;
    let introduced = start.after("on|in|by|due|until|before|deadline|this|截止|截至|在|于|到");
    if start.after("this") {
        p.frame.which = Some(Which::This);
    }
    let (first, width) = p.digits()?;
    if width == 8 {
        require(
            (1900..2100).contains(&(first / 10_000)) && !p.sees_more_digits("-|/|.") && !p.sees_measure(),
        )?;
        p.weak = !introduced && !start.before().is_empty() && !p.at_clause_end();
        return set(p, Some(first / 10_000), first / 100 % 100, first % 100);
    }
    let separator = p.choose(&SEPARATORS);
    require(separator.is_some() || width == 4)?;
    let (second, second_width) = p.digits().filter(|(_, width)| *width <= 2)?;
    let third = p.attempt(|p| {
        require(p.choose(&SEPARATORS) == separator && (p.touches() || separator != Some('.')))?;
        // In 2018-12-1209:03 the day runs into the hour.
        if width == 4 && p.token().len() == 4 && p.ahead(|p| p.digits().and(p.need(":"))) {
            let day = p.token().get(..2)?.parse().ok()?;
            p.advance(2);
            return Some((day, 2));
        }
        p.digits()
    });
    let runs_on =
        p.sees_more_digits("/|.") || (p.sees_more_digits("-") && third.is_some() && !p.rest().contains(':'));
    require(
        !runs_on && !p.sees_measure() && !p.sees("am|pm|a.m|p.m|点|oclock|of") && !p.sees_more_digits(":"),
    )?;
    let marked = p.eat("号|日");

    let year = match (width, third) {
        (4, Some((day, 1..=2))) if (1900..2200).contains(&first) => return set(p, Some(first), second, day),
        (1..=2, Some((year @ 1900..2200, 4))) => Some(year),
        (1..=2, Some((year, 2))) => {
            p.weak = separator == Some('.') && !introduced;
            Some(full_year(year))
        }
        (1..=2, None) => {
            let padded = start.token().starts_with('0')
                || (second_width == 2 && second < 10 && separator != Some('.'));
            let is_fraction = first < second && second <= 4
                || (first, second) == (24, 7)
                || second == 10 && start.before().len() > 1;
            let opens = start.before().is_empty() && !p.token().is_ascii();
            let plain = match separator {
                Some('/') => !is_fraction || opens,
                Some('.') => opens && second_width == 2 && p.sees("前|之前|交|去|开|要|提交|考|出|发布|上线"),
                Some('-') => opens && !p.touches() && second > 10,
                _ => false,
            };
            // "Monday at 2.30" is a time.
            require(!start.after("at|@") && (separator != Some('.') || p.frame.part.is_none()))?;
            p.weak = !(marked || padded || plain || (introduced && p.at_phrase_end()));
            None
        }
        _ => return None,
    };
    let day_first = first > 12 || (p.day_first && second <= 12 && !marked && !p.frame.lunar);
    if first <= 12 && second <= 12 && first != second {
        p.frame.doubt = Some(Doubt::Order);
    }
    if day_first { set(p, year, second, first) } else { set(p, year, first, second) }
}

fn set(p: &mut Parser, year: Option<i32>, month: i32, day: i32) -> Option<()> {
    require((1..=12).contains(&month) && (1..=31).contains(&day))?;
    if let Some(year) = year {
        fill(&mut p.frame.year, Count::Is(year as i16))?;
        p.attempt(|p| require(p.touches() && p.eat("t") && p.sees_digit()));
    }
    fill(&mut p.frame.month, Count::Is(month as i16))?;
    fill(&mut p.frame.day, day as i8)
}
