//! Dates in digits alone: 2026-05-20, 20/5/26, 5/20, 20260520. Fractions, versions and codes look much the same.

use super::{
    number::full_year,
    parser::{Parser, require},
    relative,
};
use crate::memo::time::frame::{Count, Doubt, Which, fill};

const SEPARATORS: [(&str, char); 5] = [("-", '-'), ("/", '/'), (".", '.'), ("·|・", '·'), ("\\", '\\')];

/// After these, 3.14 is a value, a version or a section.
const AFTER_A_DECIMAL: &str =
    "是|的|和|与|及|比|等于|就是|节|小节|更新|新|已|支持|以上|以下|左右|包邮|一斤|一个|分|秒|级";

const AFTER_A_DATE: &str = "前|之前|到期|截止|过期|生日|出发|那天|当天|开学|入职";

pub(super) fn date(p: &mut Parser) -> Option<()> {
    require(p.sees_digit() && !p.frame.has_anchor() && p.frame.month.is_none())?;
    let start = *p;
    let introduced = start.after("on|in|by|due|until|before|deadline|this|截止|截至|在|于|到|ddl|生日|到期");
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
            // "Friday 7.30" and "Sat 2-4" are times.
            let is_like_a_time = match separator {
                Some('.') => second_width == 2 && second % 5 == 0,
                Some('-') => first <= 12 && second <= 12 && (second - first).rem_euclid(12) <= 9 && !padded,
                _ => false,
            };
            let is_beside_a_day = p.frame.weekdays.is_some()
                || p.frame.every.is_some()
                || (p.token().is_ascii() && (p.ahead(relative::day) || p.ahead(relative::weekday)));
            require(!(is_like_a_time && is_beside_a_day && start.before().is_ascii()))?;
            let last = p.attempt(|p| range_end(p, separator));
            let is_range = last.is_some();
            let is_day_first = first > 12 || (p.day_first && second <= 12);
            p.frame.last = last.map(|(a, b)| if is_day_first { (Some(b), a) } else { (Some(a), b) });
            let opens = start.before().is_empty() && !p.token().is_ascii();
            let plain = match separator {
                Some('/') => !is_fraction || opens,
                // Versions seldom count past twelve.
                Some('.') if second > 12 || is_range => {
                    (opens && !p.sees(AFTER_A_DECIMAL)) || p.sees(AFTER_A_DATE)
                }
                Some('.') => {
                    opens
                        && (p.sees(AFTER_A_DATE)
                            || p.sees("交|去|开|要|提交|考|出|还|缴|回|给|取|办|搬|请|抢|报|面试|体检")
                            || second_width == 2 && p.sees("发布|上线"))
                }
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

/// The rest of 6.3-6.5.
fn range_end(p: &mut Parser, separator: Option<char>) -> Option<(i8, i8)> {
    require(separator != Some('-'))?;
    p.need("-|~|到|至")?;
    let first = p.number_in(1..=31)?;
    require(p.choose(&SEPARATORS) == separator)?;
    let second = p.number_in(1..=31)?;
    require(!p.sees_measure() && !p.sees_more_digits(".|/")).map(|()| (first as i8, second as i8))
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
