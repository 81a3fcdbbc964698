//! Lengths of time, and the shifts made of them: 半小时后, "in 20 min", 提前一天, "two weeks before".

use super::{
    compact, date,
    parser::{Parser, require},
    relative::{self, WORKDAY},
};
use crate::memo::time::{
    folded,
    frame::{Counted, DayPart, Length, PartKind, Shift, Unit, Weekdays, fill},
};

/// Each unit with how many of it the word means.
const UNITS: [(&str, (f64, Unit)); 11] = [
    ("秒|秒钟|second|seconds|sec|secs|s", (1.0, Unit::Second)),
    ("分钟|分|minute|minutes|min|mins|m", (1.0, Unit::Minute)),
    ("刻钟", (15.0, Unit::Minute)),
    ("小时|钟头|钟|hour|hours|hr|hrs|h", (1.0, Unit::Hour)),
    ("天|日|day|days|d", (1.0, Unit::Day)),
    (WORKDAY, (1.0, Unit::Workday)),
    ("周|星期|礼拜|week|weeks|wk|wks|w", (1.0, Unit::Week)),
    ("fortnight|fortnights", (2.0, Unit::Week)),
    ("月|month|months|mo|mos|mth|mths", (1.0, Unit::Month)),
    ("季度|quarter|quarters", (3.0, Unit::Month)),
    ("年|year|years|yr|yrs", (1.0, Unit::Year)),
];

const EARLIER: &str = "before|earlier|early|ahead|ahead of|ahead of time|in advance|prior|prior to|beforehand|warning|notice|heads up";

pub(super) fn unit(p: &mut Parser) -> Option<(f64, Unit)> {
    p.choose(&UNITS)
}

pub(super) fn amount(p: &mut Parser) -> Option<f64> {
    const WORDS: [(&str, f64); 6] = [
        ("半|half|half a|half an|a half", 0.5),
        ("a quarter of an|quarter of an|a quarter hour of", 0.25),
        ("three quarters of an", 0.75),
        ("a couple|a couple of|couple|couple of|a pair of", 2.0),
        ("a few|few|几", 3.0),
        ("a|an|another|个把", 1.0),
    ];
    let mut amount = match p.choose(&WORDS) {
        Some(amount) => amount,
        None => f64::from(p.number_in(0..=999)?),
    };
    if p.sees_more_digits(".|/") {
        let is_fraction = p.eat("/") || !p.eat(".");
        let (value, width) = p.digits().filter(|(value, _)| *value > 0 || !is_fraction)?;
        amount = if is_fraction {
            amount / f64::from(value)
        } else {
            amount + f64::from(value) / 10f64.powi(width as i32)
        };
    }
    amount += if p.eat("1/2|½") { 0.5 } else { 0.0 };
    p.eat("个|more|-|upcoming");
    Some(amount + if p.eat("半|and a half|and an half") { 0.5 } else { 0.0 })
}

pub(super) fn length(p: &mut Parser) -> Option<Length> {
    let one = |p: &mut Parser, total: Length| {
        let mut amount = amount(p)?;
        let counted = p.after("个|半");
        let word = p.token();
        // On its own, w is "with".
        require(word != "w" || p.touches())?;
        let (size, unit) = unit(p)?;
        // 三月 is March, and 15日前 is "by the 15th".
        require(
            (word != "月" || counted) && (word != "日" || !p.sees("前|之前|以前") && p.frame.month.is_none()),
        )?;
        if p.eat("半|and a half|and half|n half|n a half") {
            amount += 0.5;
        }
        let bare_minutes =
            p.attempt(|p| require(word == "h" && p.touches()).and(p.digits()).filter(|_| p.at_phrase_end()));
        Some(
            total
                .plus(amount * size, unit)
                .plus(bare_minutes.map_or(0.0, |(minutes, _)| minutes.into()), Unit::Minute),
        )
    };
    let is_lead = p.after("提前|提早");
    let mut total = one(p, Length::default())?;
    while let Some(longer) = p.attempt(|p| {
        // "A day and 2 hours before" and 提前一天 两小时 are two alerts.
        let is_listed = p.sees("and") || (is_lead && !p.touches() && total.seconds == 0);
        p.eat("and|零|又");
        one(p, total).filter(|_| !is_listed || !(is_lead || p.sees(EARLIER)))
    }) {
        total = longer;
    }
    Some(total)
}

/// The six weeks of "6-8 weeks" and 6到8周.
fn shortest(p: &mut Parser) -> Option<Length> {
    let least = p.number_in(1..=99)?;
    p.need("-|~|to|or|到|至")?;
    p.number_in(least + 1..=120)?;
    p.eat("个");
    let (size, unit) = unit(p)?;
    Some(Length::default().plus(f64::from(least) * size, unit))
}

pub(super) fn shift(p: &mut Parser) -> Option<()> {
    let forms: [fn(&mut Parser) -> Option<Shift>; 6] =
        [direction_last, direction_first, weekdays_away, bare_minutes, bare_lead, lead];
    let shift = forms.into_iter().find_map(|form| p.attempt(form))?;
    require(shift.anchored || !p.frame.has_exact_day() || p.frame.days_ahead == Some(0))?;
    require(
        shift.anchored || shift.length.seconds == 0 || (p.frame.clock.is_none() && p.frame.every.is_none()),
    )?;
    fill(&mut p.frame.shift, shift)
}

fn from_now(length: Length) -> Option<Shift> {
    Some(Shift { length, anchored: false })
}

fn from_anchor(length: Length) -> Option<Shift> {
    Some(Shift { length, anchored: true })
}

/// 三天后, "2 weeks ago", "3 days before".
fn direction_last(p: &mut Parser) -> Option<Shift> {
    let start = *p;
    let length = p.attempt(length).or_else(|| shortest(p).filter(|_| p.sees("后|之后|以后")))?;
    p.eat("左右|多");
    if p.eat("后|之后|以后|过后|内|之内|以内|later|hence|from now|from today|after today|from now on")
    {
        require(!p.sees("容|存|部"))?;
        return if p.frame.has_exact_day() { from_anchor(length) } else { from_now(length) };
    }
    if p.eat("前|之前|以前|ago|back") {
        return if p.sees("提醒|叫我|通知") && p.frame.is_empty() {
            from_anchor(length.reversed())
        } else {
            from_now(length.reversed())
        };
    }
    require(p.frame.is_empty() || p.frame.clock.is_some() && !p.frame.has_day() && length.seconds == 0)?;
    let heads_a_list = p.ahead(|p| {
        while p.attempt(|p| p.need("and|, and|,|&|+|/").and(self::length(p))).is_some() {}
        p.need(EARLIER)
    });
    if p.eat(EARLIER) || heads_a_list {
        return from_anchor(length.reversed());
    }
    // "A week on Friday" and "two weeks today", but not "twice a week on Friday".
    let day_follows = p.sees("today|tomorrow|tmr") || p.ahead(|p| p.need("on").and(relative::one_weekday(p)));
    if day_follows && p.after("week|weeks|wk|fortnight") && !start.after("for|once|twice|times|x|days|hours")
    {
        p.weak = true;
        return from_anchor(length);
    }
    if p.eat("after|from") {
        p.weak = true;
        return from_anchor(length);
    }
    let is_timer = start.after("timer|timer for") || p.eat("timer") || p.before().contains("upcoming");
    require(is_timer).and(from_now(length))
}

/// "In 20 min", 再过十分钟, 提前半小时, 前一天.
fn direction_first(p: &mut Parser) -> Option<Shift> {
    if p.eat("提前|提早")
        || p.attempt(|p| p.need("早").filter(|()| p.ahead(|p| length(p).and(p.need("提醒|叫我|喊我")))))
            .is_some()
    {
        require(p.frame.is_empty())?;
        p.eat("个");
        return from_anchor(length(p)?.reversed());
    }
    if let Some(sign) = p.choose(&[("前|之前|的前|头", -1), ("后|之后|的后", 1)]) {
        let length = length(p)?;
        p.weak = p.frame.is_empty() && !p.sees("提醒|叫我|通知");
        require(p.frame.has_day() || (sign < 0 && p.frame.is_empty()))?;
        return from_anchor(if sign < 0 { length.reversed() } else { length });
    }
    let start = *p;
    p.need("in|within|after|next|upcoming|coming|in the next|within the next|过|再过|等|再等|未来|倒计时|计时|定时")?;
    require(!(start.sees("过") && start.after("超|不|经|通|错|去|做|度|难|跳|试|用|看|学|住")))?;
    p.eat("about|around|approximately|roughly|just|like|another|less than|under|大约|大概|个");
    let length = p.attempt(length).or_else(|| shortest(p))?;
    require(!p.sees("ago|前|before|after|of|from") || p.eat("from now"))?;
    p.eat("time|'s time|' time|后|之后|以后|内|之内");
    from_now(length)
}

/// "2 Thursdays ago", "3 Fridays from now".
fn weekdays_away(p: &mut Parser) -> Option<Shift> {
    let count = p.number_in(1..=52)?;
    require(p.token().ends_with("days"))?;
    let day = relative::one_weekday(p)?;
    fill(&mut p.frame.weekdays, Weekdays(1 << day))?;
    if p.eat("ago|back") {
        return from_now(Length::days(i64::from(count) * -7));
    }
    p.need("from now").and(from_anchor(Length::days(i64::from(count - 1) * 7)))
}

/// "Back in 15".
fn bare_minutes(p: &mut Parser) -> Option<Shift> {
    require(p.frame.is_empty() && p.eat("in"))?;
    let minutes = p.number_in(5..=90).filter(|minutes| minutes % 5 == 0)?;
    p.weak = !p.eat("'") && folded::mentions(p.before(), "1 in|one in|was|were|is|are");
    require(
        (p.at_phrase_end() || p.before().starts_with("in ") && !compact::counts_things(p)) && !p.sees(":"),
    )
    .and(from_now(Length::default().plus(minutes.into(), Unit::Minute)))
}

/// "Remind me 5 before".
fn bare_lead(p: &mut Parser) -> Option<Shift> {
    require(p.frame.is_empty())?;
    let minutes = p.number_in(5..=90).filter(|minutes| minutes % 5 == 0)?;
    require(p.eat("before|early|prior") && p.at_clause_end())?;
    from_anchor(Length::default().plus(minutes.into(), Unit::Minute).reversed())
}

/// "The night before", "the day after".
fn lead(p: &mut Parser) -> Option<Shift> {
    require(p.frame.is_empty() || !p.frame.has_day())?;
    let (days, at_night) = p.choose(&[
        ("day before|day prior|day ahead|eve of", (-1, false)),
        ("night before|evening before|前一晚|头天晚上|头一晚|提前一晚", (-1, true)),
        ("week before|wk before", (-7, false)),
        ("day after", (1, false)),
    ])?;
    if at_night {
        fill(&mut p.frame.part, DayPart { kind: PartKind::Night, hour: 20 })?;
    }
    p.weak = days > 0 && !p.at_clause_end();
    from_anchor(Length::days(days))
}

/// Just before or after a festival, with no length: 春节前, 国庆后, "after Christmas".
pub(super) fn beside_day(p: &mut Parser) -> Option<()> {
    let is_after = if p.frame.festival.is_some() {
        p.choose(&[("前|之前|以前|前夕", false), ("后|之后|以后|过后|结束后", true)])?
    } else {
        let is_after = p.choose(&[("before", false), ("after", true)])?;
        require(p.frame.nth.is_none())?;
        if is_after && p.frame.weekdays.is_some() {
            date::festival(p)?;
            return fill(&mut p.frame.nth, (1, Counted::Weekday));
        }
        date::festival(p)?;
        is_after
    };
    let length = if is_after { Length { workdays: 1, ..Length::default() } } else { Length::days(-1) };
    fill(&mut p.frame.shift, Shift { length, anchored: true })
}
