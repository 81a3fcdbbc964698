//! Dates with words in them: 2026年5月20号, 腊月廿三, "the 3rd of March 2027", and festivals.

use super::{
    compact,
    number::full_year,
    parser::{Parser, require},
    relative,
};
use crate::memo::time::{
    cues::MOVED,
    festival, folded,
    frame::{Count, Doubt, Unit, Which, fill},
};

const MONTHS: [(&str, i16); 12] = [
    ("january|jan", 1),
    ("february|feb|febuary", 2),
    ("march|mar", 3),
    ("april|apr", 4),
    ("may", 5),
    ("june|jun", 6),
    ("july|jul", 7),
    ("august|aug", 8),
    ("september|sep|sept", 9),
    ("october|oct", 10),
    ("november|nov", 11),
    ("december|dec", 12),
];

/// After these, 5号 is the number of a thing.
pub(super) const NUMBERED_THINGS: &str = "线|楼|门|电池|口|房|床|桌|位|馆|厅|院|柜|窗|车|站台|机|字|球|选手|会议室|教室|诊室|仓|店|\
    场|区|栋|包厢|包间|考场|考点|摊|泳道|跑道|公路|航站楼|出口|病|技师|色|文件|风球|台风|码|螺丝|坑|厂|棚|游|元素";

/// After these, "12th" is no day.
const ORDERED_THINGS: &str = "floor|fl|street|st|ave|avenue|century|birthday|bday|anniversary|edition|ed|grade|place|time|times|\
    percentile|amendment|hour|gen|row|round|attempt|try|draft|dose|session|lesson|class|annual";

/// After these, a festival only describes a thing.
const FESTIVE_THINGS: &str = "礼物|礼盒|快乐|树|老人|粥|蒜|档|上河图|习俗|的由来|的习俗|的起源|主题|活动方案|海报|攻略|联欢|\
    gift|gifts|present|presents|tree|lights|card|cards|decorations|costume|costumes|egg|eggs|movie|movies|song|songs|\
    recipe|recipes|shopping|resolution|resolutions|bonus|ideas|island|playlist|candy|themed";

pub(super) fn festival(p: &mut Parser) -> Option<()> {
    let start = *p;
    let which = relative::which(p);
    let (name, length) = festival::named(p.rest())?;
    p.advance(length);
    let is_number = name.text.chars().all(|c| "一五六十".contains(c));
    require(
        !is_number
            || !(p.sees("点|时|月|号|日|年")
                || p.sees_measure()
                || start.after("第|周|期|拜")
                || p.frame.month.is_some()),
    )?;
    let marked =
        p.eat("节|节气|佳节|day|festival") | p.eat("假期|长假|小长假|放假|期间|holiday|holidays|break");
    require(!p.sees(FESTIVE_THINGS) && !p.frame.has_anchor() && p.frame.month.is_none())?;
    require(p.frame.shift.is_none_or(|shift| shift.anchored))?;
    // 明天大雪 is a forecast, and "Friday, Christmas shopping" is not about Christmas Day.
    require(p.frame.weekdays.is_none() || p.frame.nth.is_some() || start.after("after|before"))?;
    let is_named = marked || p.sees("那天|当天|这天") || (is_number && start.before().is_empty());
    p.weak = name.is_everyday_word && !is_named;
    p.frame.which = which.or(p.frame.which);
    fill(&mut p.frame.festival, name.festival)
}

pub(super) fn calendar(p: &mut Parser) -> Option<()> {
    p.frame.lunar = p.choose(&[("农历|阴历|旧历|lunar", true), ("公历|阳历|新历|国历", false)])?;
    p.weak = true;
    Some(())
}

pub(super) fn chinese_year(p: &mut Parser) -> Option<()> {
    if p.eat("民国") {
        let year = p.number_in(1..=200).filter(|_| p.eat("年"))?;
        return fill(&mut p.frame.year, Count::Is(1911 + year as i16));
    }
    let (value, digits) = p.digits().or_else(|| {
        let digits: Vec<i32> = std::iter::from_fn(|| p.chinese_digit()).take(5).collect();
        Some((digits.iter().fold(0, |year, digit| year * 10 + digit), digits.len()))
    })?;
    p.need("年")?;
    let year = match digits {
        3 | 4 if value > 200 => value,
        2 if p.ahead(chinese_month) || p.ahead(festival) || p.ahead(calendar) => full_year(value),
        _ => return None,
    };
    require(p.frame.days_ahead.is_none())?;
    fill(&mut p.frame.year, Count::Is(year as i16))
}

pub(super) fn chinese_month(p: &mut Parser) -> Option<()> {
    let leap = p.eat("闰");
    let lunar_name = p.choose(&[("正月|大年", 1), ("冬月", 11), ("腊月", 12)]);
    let month = match lunar_name {
        Some(1) if p.after("大年") && p.sees("三十|30|二十|廿") => 12,
        Some(1) if p.after("大年") => p.sees("初").then_some(1)?,
        Some(month) => month,
        None if p.eat("元月") => 1,
        None => p.number_in(1..=12).filter(|_| p.eat("月"))? as i16,
    };
    require(p.frame.days_ahead.is_none() && p.frame.festival.is_none())?;
    p.frame.lunar |= leap || lunar_name.is_some();
    fill(&mut p.frame.month, Count::Is(if leap { -month } else { month }))
}

pub(super) fn chinese_day(p: &mut Parser) -> Option<()> {
    let start = *p;
    let in_month = p.frame.month.is_some() || matches!(p.frame.every, Some((_, Unit::Month)));
    let early = p.eat("初|年初");
    require(!early || !p.sees_digit() || in_month)?;
    let day = p.number_in(1..=if early { 10 } else { 31 })?;
    let to_the_last = |p: &mut Parser| {
        // After 20日, a 到 may end a repeat instead.
        let joints = if p.eat("号|日") { "-|~" } else { "到|至|-|~" };
        p.need(joints).and(p.number_in(day..=31)).filter(|_| p.sees("号|日"))
    };
    if let Some(last) = p.attempt(to_the_last) {
        p.frame.last = Some((None, last as i8));
    }
    let marked = p.eat("号|日");
    if marked {
        require(in_month || !(p.sees(NUMBERED_THINGS) || start.after("路|街|弄|巷|道|第|球衣|神舟|嫦娥")))?;
        // 一日 with no month is mostly one day, as in 一日游.
        p.weak = !in_month && start.sees("一日|两日") && !p.sees("前|之前");
    } else if early && !in_month {
        // 初三 is also a year at school.
        p.weak = !p.frame.lunar && start.token() != "年" && day <= 3;
        if !p.frame.lunar {
            p.frame.month = Some(Count::Is(1));
        }
    } else {
        require(in_month && start.after("月|月的|大年") && !p.sees_measure() && !p.sees("点|时|:|周|起"))?;
    }
    if !marked
        && !early
        && !start.sees_digit()
        && !p.frame.lunar
        && matches!(p.frame.month, Some(Count::Is(_)))
    {
        // Without 号, Chinese numerals may be either calendar, but 八月十五 is the festival.
        p.frame.lunar = start.sees("廿") || (day == 15 && matches!(p.frame.month, Some(Count::Is(7 | 8))));
        p.frame.doubt = Some(Doubt::Calendar);
    }
    p.frame.lunar |= early && !marked;
    if p.frame.every.is_some() || ((marked || in_month) && p.sees("和|、|及|与")) {
        p.frame.other_day = p.attempt(|p| {
            p.eat("和|、|,|及|与");
            if p.eat("月底|月末|最后一天") {
                return Some(-1);
            }
            let second = p.number_in(day + 1..=31)?;
            further_days(p, second, |p| {
                p.eat("号|日");
                p.need("和|、|及|与")
            });
            require(p.eat("号|日") || (early && p.after("十五"))).map(|()| second as i8)
        });
    }
    if p.frame.days_ahead.is_some() || p.frame.festival.is_some() {
        // 明天(21号) says the same day twice.
        return require(marked && start.after("("));
    }
    fill(&mut p.frame.day, day as i8)
}

pub(super) fn english_month(p: &mut Parser) -> Option<()> {
    let start = *p;
    let which = relative::which(p);
    let month = p.choose(&MONTHS)?;
    require(p.frame.festival.is_none() && !p.sees("be|have|not|need|want|i|we"))?;
    p.weak = which.is_none() && !start.after("in|by|until");
    p.frame.which = which.filter(|which| *which == Which::Last).or(p.frame.which);
    // "Tomorrow, May 21" says the same day twice.
    require(p.frame.days_ahead.is_none() || p.ahead(|p| p.digits()))?;
    p.frame.days_ahead = None;
    fill(&mut p.frame.month, Count::Is(month))
}

/// The days of a list that follow `last`, each after a `joint`.
fn further_days(p: &mut Parser, mut last: i32, joint: fn(&mut Parser) -> Option<()>) {
    let is_hour = |p: &Parser| p.sees("am|pm|点|月") || p.sees_more_digits(":|.");
    while let Some(day) = p.attempt(|p| joint(p).and(p.number_in(last + 1..=31)).filter(|_| !is_hour(p))) {
        p.frame.further_days |= 1 << day;
        last = day;
    }
}

fn month_follows(p: &Parser) -> bool {
    let mut p = *p;
    p.eat("of|day of|-|/|.|,");
    p.attempt(|p| p.digits().and(p.need("-|/|.")));
    p.choose(&MONTHS).is_some() && !p.sees("be|have|not|need|want")
}

/// The rest of "6 till 9 May", where the month belongs to the first day too.
fn range_end(p: &mut Parser, first: &Parser) -> Option<i8> {
    // "Moved from the 6th to the 9th of May" and "shop at 6 until 9 May" are no ranges.
    require(!folded::mentions(first.before(), MOVED) && !first.after("at|@"))?;
    p.need(if first.after("between|between the") { "and" } else { "-|~|to|till|til|until|through|thru" })?;
    p.eat("the");
    let last = p.ordinal().or_else(|| p.number_in(1..=31).map(|day| day as i8));
    last.filter(|_| month_follows(p))
}

/// The rest of "May 6-9".
fn range_end_in_month(p: &mut Parser, first: &Parser, day: i8) -> Option<i8> {
    require(p.frame.month.is_some() && !folded::mentions(first.before(), MOVED))?;
    require(!p.sees("-") || p.sees_more_digits("-"))?;
    p.need("-|~|to|till|til|until|through|thru")?;
    let last = p.ordinal().or_else(|| p.number_in(1..=31).map(|day| day as i8))?;
    let is_other = p.sees("am|pm") || p.sees_measure() || p.sees_more_digits(":|.|/|-") || month_follows(p);
    (last > day && !is_other).then_some(last)
}

pub(super) fn english_day(p: &mut Parser) -> Option<()> {
    require(p.token().is_ascii())?;
    let start = *p;
    let ordinal = p.ordinal();
    let day = ordinal.or_else(|| p.number_in(1..=31).map(|day| day as i8))?;
    let in_month = p.frame.month.is_some() || matches!(p.frame.every, Some((_, Unit::Month)));
    let last =
        p.attempt(|p| range_end(p, &start)).or_else(|| p.attempt(|p| range_end_in_month(p, &start, day)));
    p.frame.last = last.map(|last| (None, last));
    if let Some(last) = last
        && last < day
        && !in_month
    {
        // "28 to 2 June" begins in May.
        p.eat("of");
        let month = p.choose(&MONTHS)?;
        fill(&mut p.frame.month, Count::Is((month + 10) % 12 + 1))?;
        return fill(&mut p.frame.day, day);
    }
    if month_follows(p) && !in_month {
        require(!start.after("at") || p.sees("of"))?;
    } else if ordinal.is_some() {
        let other = p.attempt(|p| {
            p.need("and|and the|&|+|and on the")?;
            let repeats =
                p.frame.every.is_some() || folded::mentions(p.text(), "every month|each month|monthly");
            if repeats && p.eat("last day|last|end of month|end of the month|month end") {
                return Some(-1);
            }
            p.ordinal().filter(|_| !p.ahead(relative::one_weekday))
        });
        p.frame.other_day = other;
        // "First and third Wednesday" names no day of the month.
        require(!p.ahead(|p| p.need("and|&").and(p.ordinal()).and(relative::one_weekday(p))))?;
        let beside_weekday = p.frame.weekdays.is_some();
        let introduced = start
            .after("on the|by the|due the|until the|before the|on|for the|from the|due|by|before|until")
            && start.sees_digit();
        let ends = p.at_phrase_end()
            || other.is_some()
            || p.sees("of this|of next|of every|of each|of the month|of last")
            || p.sees("of the next|of the following|of the coming")
            || p.sees_digit();
        let opens = start.sees_digit() && start.after("the") && start.position() <= "on the ".len();
        // Few things but days count as far as the 11th.
        let is_a_day = start.sees_digit()
            && day > 10
            && !p.sees(ORDERED_THINGS)
            && !start.after("my|his|her|our|their|came");
        let follows_weekday =
            beside_weekday && (start.after("the") || start.sees_digit()) && !p.sees(ORDERED_THINGS);
        require(
            in_month
                || ends
                || follows_weekday
                || is_a_day
                || (introduced && !p.sees(ORDERED_THINGS) && (opens || day > 3)),
        )?;
        p.weak = !(introduced
            || other.is_some()
            || is_a_day
            || start.after("on the")
            || (start.sees_digit() && start.after("the") && p.at_clause_end()));
    } else {
        let beside_weekday = p.frame.weekdays.is_some()
            && p.frame.which.is_none()
            && day > 12
            && (p.at_clause_end() || p.sees("at") || p.ahead(|p| super::clock::written(p).filter(|it| it.1)));
        let of_a_month = p.sees("of this month|of next month|of every month|of each month");
        p.weak = !of_a_month && !p.at_clause_end();
        let introduced = start.after("on") && start.sees_digit() && day > 9 && p.at_phrase_end();
        require(
            (in_month || beside_weekday || of_a_month || introduced)
                && !start.after("at|@|月|by|around")
                && !p.sees_more_digits(":"),
        )?;
        require(!p.sees("am|pm|a.m|p.m|oclock|点|号|日") && !p.sees_measure())?;
        p.frame.other_day = p.attempt(|p| {
            let is_closed = p.sees("and|&");
            let other = p.need("and|&|,").and(p.number_in(i32::from(day) + 1..=31))?;
            further_days(p, other, |p| p.need("and|&|,|, and"));
            // In "May 9, 11" the 11 is an hour.
            require(is_closed || p.frame.further_days != 0)?;
            let has_hour = p.ahead(|p| super::clock::written(p).filter(|it| it.1));
            require(p.frame.month.is_some() && (p.at_phrase_end() || has_hour) && !month_follows(p))?;
            Some(other as i8)
        });
    }
    require(p.frame.days_ahead.is_none() && p.frame.festival.is_none())?;
    fill(&mut p.frame.day, day)
}

/// "Two thousand and thirty-two" or "nineteen eighty-six".
fn spoken_year(p: &mut Parser) -> Option<i32> {
    if p.eat("two thousand") {
        p.eat("and");
        return Some(2000 + p.english_number().unwrap_or(0));
    }
    let century = p.choose(&[("nineteen", 1900), ("twenty", 2000)])?;
    Some(century + p.english_number().filter(|year| *year >= 10)?)
}

pub(super) fn english_year(p: &mut Parser) -> Option<()> {
    let start = *p;
    let dated = p.frame.month.is_some()
        || p.frame.festival.is_some()
        || p.frame.nth.is_some()
        || p.frame.day.is_some();
    let marked = p.eat("'|year");
    // "3 June 1430" is half past two, since no appointment is that old.
    require(p.token() >= "1900" || start.after(",") || !p.ahead(compact::time))?;
    let year = match p.digits() {
        Some((year @ 1000..=2199, 4)) if dated || marked || month_follows(p) => year,
        Some((year, 2)) if p.frame.month.is_some() && p.frame.day.is_some() => {
            // In Chinese the year comes first.
            require(!start.before().trim_end_matches(['/', '-', ' ', ',']).ends_with(['日', '号']))?;
            let joined = start.touches()
                && start.after("/|-")
                && !start.before().trim_end_matches(['/', '-']).ends_with(|c: char| c.is_ascii_digit());
            require(
                marked
                    || joined
                    || start.after("of")
                    || (p.at_clause_end() && !p.sees("-|~"))
                    || p.sees("was|is|at"),
            )?;
            full_year(year)
        }
        Some(_) => return None,
        None => require(dated).and_then(|()| spoken_year(p))?,
    };
    require(!p.sees_measure() && !p.sees_more_digits(":") && !p.sees("am|pm|年") && !start.after("at|@"))?;
    fill(&mut p.frame.year, Count::Is(year as i16))
}
