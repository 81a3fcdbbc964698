//! Times of day: 三点半, 15:30, "a quarter to five", 傍晚, and the zone that they are in.

use super::{
    compact,
    parser::{Parser, require},
    relative,
};
use crate::memo::time::{
    cues::{CORRECTIONS, MOVED},
    folded,
    frame::{ClockTime, DayPart, PartKind, Unit, fill},
};

const RANGE: &str = "到|至|-|~|to|until|till|til";
pub(super) const PRICED_AT: &str = "look at|looking at|priced at|sell at|sells at|capped at|valued at|stuck at|\
    closed at|trading at|peaked at|are at|live at|lives at";

/// After these, 三点 is three points.
const POINTS: &str = "建议|意见|要求|原因|想法|体会|感受|心得|看法|启发|启示|收获|问题|内容|理由|共识|不同|区别|好处|注意|说明|\
    不足|总结|结论|思考|经验|之间|一线|确定一|水|式|击|赞|评|子|儿|点|券|积分|伤害";

/// Beside these, 1:20 is a proportion.
const PROPORTIONS: &str =
    "配比|宽高比|长宽比|画幅|分辨率|稀释|兑水|勾兑|赔率|aspect|dilute|dilution|diluted|odds";

const PARTS: [(&str, (PartKind, i32)); 19] = [
    ("凌晨", (PartKind::SmallHours, 5)),
    (
        "清晨|清早|一早|一大早|大清早|黎明|early morning|early in the morning|dawn|first thing",
        (PartKind::Morning, 7),
    ),
    (
        "早上|早晨|早间|朝早|早饭后|早餐后|上班前|起床后|after breakfast|before work|before school",
        (PartKind::Morning, 8),
    ),
    ("上午|上昼|morning|mornings", (PartKind::Morning, 9)),
    ("mid morning", (PartKind::Morning, 10)),
    ("late morning", (PartKind::Morning, 11)),
    ("early afternoon", (PartKind::Afternoon, 13)),
    ("mid afternoon", (PartKind::Afternoon, 15)),
    ("late afternoon", (PartKind::Afternoon, 17)),
    ("early evening", (PartKind::Afternoon, 18)),
    ("late evening", (PartKind::Night, 21)),
    (
        "中午|正午|晌午|午间|午休|午饭后|午饭时|午饭前|吃完午饭|lunchtime|lunch time|at lunch|after lunch|before lunch|lunch break",
        (PartKind::Noon, 12),
    ),
    ("下午|午后|后晌|下晌|下昼|晏昼|afternoon|afternoons|arvo", (PartKind::Afternoon, 15)),
    ("下班前|下班之前|eod|cob|end of day|close of business|end of business", (PartKind::Afternoon, 17)),
    (
        "傍晚|黄昏|下班后|下班|下了班|放学后|晚饭前|after work|after school|before dinner|dinner time|dinnertime|on the way home|on way home|dusk",
        (PartKind::Afternoon, 18),
    ),
    ("evening|evenings|eve", (PartKind::Night, 19)),
    ("晚上|晚间|夜晚|晚黑|晚饭后|吃完晚饭|night|nights|after dinner", (PartKind::Night, 20)),
    ("夜里|夜间|睡前|睡觉前|bedtime|before bed", (PartKind::Night, 22)),
    ("深夜|半夜|午夜|late night|late at night", (PartKind::Night, 23)),
];

/// The word between the ends of a range. In "moved from 3 to 4" there is none.
pub(super) fn range_word(p: &mut Parser, first: &Parser) -> Option<()> {
    require(!p.sees("to|until") || !folded::mentions(first.before(), MOVED))?;
    p.need(if first.after("between") { "and|-" } else { RANGE })
}

pub(super) fn part_of_day(p: &mut Parser) -> Option<()> {
    let start = *p;
    let today = p.eat("this");
    let (kind, hour) = p.choose(&PARTS).or_else(|| p.attempt(half_of_day)).or_else(|| {
        // One character is enough in 早8点 and 周五晚.
        let part = p.choose(&[("早", (PartKind::Morning, 8)), ("晚|夜", (PartKind::Night, 20))])?;
        let is_bare_hour = |p: &mut Parser| {
            p.digits()
                .filter(|(hour, _)| (5..=11).contains(hour) && !p.sees_measure() && !p.sees("分|秒|号|周|年"))
        };
        let hour_follows =
            !p.sees("一点") && (p.ahead(|p| p.number().and(p.need("点|时|:"))) || p.ahead(is_bare_hour));
        let closes_a_day =
            p.frame.has_day() && !p.sees("点|一点|些|饭|餐|会|宴|安|起|睡|班|市|自习|到|退|就|高峰");
        (hour_follows || closes_a_day).then_some(part)
    })?;
    require(!p.sees("茶|好|tea") || p.sees("好好"))?;
    if today && !p.frame.has_day() {
        p.frame.days_ahead = Some(0);
    }
    let is_any_week = p.frame.which.is_none() && !p.frame.has_date();
    if is_any_week
        && start.sees("mornings|afternoons|evenings|nights")
        && p.frame.weekdays.is_some_and(|days| days.iter().count() == 1)
    {
        p.frame.every.get_or_insert((1, Unit::Week));
    }
    let is_noun = start.token().is_ascii()
        && !today
        && !start.after("in the|by")
        && !start.sees("eod|cob|after|before|end|close|on|at lunch|first thing|lunchtime");
    let is_errand = start.before().is_empty()
        || start.after("记得|我")
        || p.sees("去|顺路|顺便|顺道|路上|记得|买|取|拿|接|时");
    p.weak = is_noun || (start.sees("下班") && p.after("下班") && !is_errand);
    match p.frame.part {
        // 今晚凌晨两点 is still tonight, and "tonight after dinner" says it twice.
        Some(known)
            if known.kind == PartKind::Night && matches!(kind, PartKind::SmallHours | PartKind::Night) =>
        {
            Some(())
        }
        _ => fill(&mut p.frame.part, DayPart { kind, hour }),
    }
}

/// "Friday pm".
fn half_of_day(p: &mut Parser) -> Option<(PartKind, i32)> {
    require(p.frame.names_one_day() && !p.frame.has_time())?;
    let half = p.choose(&[("am", (PartKind::Morning, 9)), ("pm", (PartKind::Afternoon, 15))]);
    half.filter(|_| !p.sees("i|not|so|going"))
}

pub(super) fn time(p: &mut Parser) -> Option<()> {
    require(p.frame.clock.is_none())?;
    let start = *p;
    let forms: [fn(&mut Parser) -> Option<ClockTime>; 7] =
        [chinese, minutes_first, named, range, compact::range, digital, compact::time];
    let mut time = forms.into_iter().find_map(|form| p.attempt(form))?;
    require((0..=24).contains(&time.hour) && (-59..60).contains(&time.minute))?;
    time.settled |= time.hour == 0 || time.hour > 12;
    let end = p.attempt(|p| {
        range_word(p, &start)?;
        let is_late = p.choose(&PARTS).is_some_and(|(_, hour)| hour > 12);
        let end = p.attempt(chinese).or_else(|| p.attempt(named)).or_else(|| {
            let (end, is_plain) =
                p.attempt(compact::digits).map(|end| (end, false)).or_else(|| written(p))?;
            (is_plain || (p.at_phrase_end() && !p.sees_measure() && p.before().is_ascii())).then_some(end)
        })?;
        Some(if is_late { ClockTime { hour: end.hour % 12 + 12, settled: true, ..end } } else { end })
    });
    p.frame.end = p.frame.end.or(end);
    // 10点或者11点 rings at the earlier.
    p.attempt(|p| {
        p.need("或|或者|还是|or")?;
        p.attempt(chinese)
            .or_else(|| written(p).filter(|(_, is_plain)| *is_plain || p.at_phrase_end()).map(|it| it.0))
    });
    fill(&mut p.frame.clock, time)
}

fn chinese(p: &mut Parser) -> Option<ClockTime> {
    let start = *p;
    let early = p.attempt(|p| p.need("差").and(chinese_minutes(p, true)));
    let hour = p.number_in(0..=24)?;
    if let Some(hour) = p.attempt(|p| p.need(RANGE).and(p.number_in(0..=24))) {
        p.frame.end = Some(ClockTime { hour, minute: 0, settled: hour > 12 });
    }
    // 七八点 is about seven.
    p.attempt(|p| p.chinese_digit().filter(|next| *next == hour + 1 && p.frame.has_time()));
    let formal = p.eat("时");
    require(formal || p.eat("点"))?;
    let in_context = p.frame.has_day() || p.frame.part.is_some();
    let exact = p.eat("钟|整|正|钟整") && !p.after("正") || p.after("正") && p.at_clause_end();
    let minute = if exact { None } else { p.attempt(|p| chinese_minutes(p, false)) };
    if minute.is_some() {
        p.attempt(|p| p.number_in(0..=59).and(p.need("秒")));
    } else if !exact && early.is_none() {
        let counts_points = p.sees(POINTS) && (p.frame.part.is_none() || p.sees("点|儿"));
        let is_decimal = p.touches()
            && !p.sees("一起")
            && p.ahead(|p| p.number().filter(|_| p.sees_measure()))
            && !in_context;
        require(!counts_points && !is_decimal && (!formal || in_context || start.sees_digit()))?;
        require(
            in_context || !start.after("第|这|那|哪|几|以下|如下|下面|以上|共|提|出|分|了|住|有|讲|总结"),
        )?;
        // 一点 is mostly "a little".
        let a_little = start.token() == "一";
        require(!a_little || !p.sees("都|也|不|小|心意|东西|钱|时间"))?;
        p.weak = a_little && !(start.before().is_empty() && p.sees("开会|去|到|见|出发|提醒|的|前|左右"));
    } else {
        require(!p.sees("方向"))?;
    }
    p.eat("左右|多|许|准时");
    let minute = early.map_or(minute.unwrap_or(0), |early| -early);
    Some(ClockTime { hour, minute, settled: formal && p.frame.part.is_none() })
}

fn chinese_minutes(p: &mut Parser, before_the_hour: bool) -> Option<i32> {
    if p.eat("半") {
        p.eat("钟");
        return Some(30);
    }
    let sign = if p.eat("差") { -1 } else { 1 };
    let marked = p.eat("过|又") || sign < 0 || before_the_hour;
    // Cantonese counts the numerals on the dial: 三点踏三 and 三点三个字 are a quarter past.
    let on_the_dial = p.eat("踏|搭");
    let two_digits = p.sees("零") || p.token().len() == 2;
    let count = p.number_in(0..=59)?;
    let minutes = if p.eat("刻|刻钟") {
        count * 15
    } else if p.eat("个字") || on_the_dial {
        count * 5
    } else if p.eat("分|分钟") {
        count
    } else if two_digits || count >= 10 || marked {
        require(!p.sees_measure() && !p.sees("号|点|路") || p.sees("人民|天"))?;
        count
    } else {
        require(p.frame.part.is_some() && (p.at_clause_end() || p.before().contains('昼')))?;
        count * 5
    };
    Some(sign * minutes)
}

/// "Ten past three", "a quarter to noon", "half seven".
fn minutes_first(p: &mut Parser) -> Option<ClockTime> {
    let start = *p;
    let fraction = p.choose(&[("quarter|a quarter", 15), ("half", 30)]);
    let minutes = fraction.or_else(|| p.number_in(1..=59))?;
    let counted = p.eat("minutes|minute|mins|min");
    let is_like_a_range = fraction.is_none() && !counted && !p.sees("before");
    let sign = p.choose(&[("past|after", 1), ("to|till|til|before|of", -1)]);
    require(sign.is_some() || fraction == Some(30))?;
    let (time, is_plain) = p.attempt(named).map(|time| (time, true)).or_else(|| written(p))?;
    require(time.minute == 0 && !p.sees_measure())?;
    if sign == Some(-1) && is_like_a_range {
        // "9 to 5" and "from 10 to 11am" are ranges.
        require(
            !start.after("from")
                && (start.after("at") || (is_plain && (minutes > 12 || !start.sees_digit()))),
        )?;
    }
    let is_placed =
        p.frame.has_day() || start.after("at|around|by") || (sign.is_some() && fraction.is_some());
    require(is_plain || p.at_phrase_end() || (is_placed && minutes % 5 == 0))?;
    Some(ClockTime { minute: sign.unwrap_or(1) * minutes, ..time })
}

fn named(p: &mut Parser) -> Option<ClockTime> {
    let (hour, minute) = p
        .choose(&[
            ("noon|mid day|midday|12 noon|twelve noon|noonish", (12, 0)),
            ("midnight|12 midnight", (24, 0)),
        ])
        .or_else(|| {
            p.need("end of")?;
            p.eat("the");
            require(
                p.eat("day") && p.after("the day") || p.ahead(relative::day) || p.ahead(relative::weekday),
            )?;
            Some((23, 59))
        })?;
    Some(ClockTime { hour, minute, settled: true })
}

/// "3-5pm", where the end tells which half of the day the start is in.
fn range(p: &mut Parser) -> Option<ClockTime> {
    let start = *p;
    let (first, _) = written(p).filter(|(first, _)| !first.settled)?;
    range_word(p, &start)?;
    let (last, _) = written(p).filter(|(last, is_plain)| *is_plain && last.settled)?;
    let hour = if first.hour % 12 + 12 <= last.hour { first.hour % 12 + 12 } else { first.hour };
    p.frame.end = Some(last);
    Some(ClockTime { hour, settled: true, ..first })
}

/// An hour with any minutes and am or pm, and whether that form can only be a time.
pub(super) fn written(p: &mut Parser) -> Option<(ClockTime, bool)> {
    require(p.token().is_ascii())?;
    let start = *p;
    let mut is_plain = false;
    let mut settled = p.token().starts_with('0');
    let (mut hour, mut minute) = (p.number()?, 0);
    let two_digits = |p: &mut Parser| {
        p.digits().filter(|(value, width)| *width == 2 && *value < 60).map(|(value, _)| value)
    };
    if start.sees_digit() && matches!(start.token().len(), 3 | 4) {
        (hour, minute) = (hour / 100, hour % 100);
        require(
            p.sees("am|pm|ish|a.m|p.m")
                || (p.touches()
                    && p.sees("a|p")
                    && (1..=12).contains(&hour)
                    && minute % 5 == 0
                    && start.token() != "720")
                || (start.token().len() == 4 && start.after("at") && (p.frame.has_day() || settled)),
        )?;
    } else if let Some(minutes) = p.attempt(|p| p.need(":").and(two_digits(p))) {
        (minute, is_plain) = (minutes, true);
        p.attempt(|p| p.need(":").and(two_digits(p)));
    } else if p.touches() && p.eat("h") {
        let minutes = p.attempt(two_digits);
        (minute, is_plain, settled) = (minutes.unwrap_or(0), minutes.is_some() && hour > 5, true);
    } else if let Some(minutes) = p.attempt(|p| {
        if start.sees_digit() {
            require(!p.touches() || (p.eat(".") && p.touches()))?;
            return two_digits(p)
                .filter(|_| !p.sees_more_digits(":|/|.") && !p.ahead(super::date::english_month));
        }
        p.eat("-");
        let oh = p.eat("oh|o");
        let minutes = p.english_number().filter(|minutes| (oh || *minutes >= 10) && *minutes < 60)?;
        p.eat("minutes");
        Some(minutes)
    }) {
        minute = minutes;
    }
    is_plain |= p.eat("oclock|o clock|ish");
    let half = p.choose(&[("am|a.m|a.m.|a m|in the am", 0), ("pm|p.m|p.m.|p m|in the pm", 12)]);
    let half = half.or_else(|| {
        // "Seat 4a" is more common than "4p" for anything but the hour.
        let is_likely = start.sees_digit() && hour <= 12 && (p.sees("p") || minute > 0);
        require(p.touches() && (is_plain || is_likely || start.after("at") || p.frame.has_day()))
            .and_then(|()| p.choose(&[("a", 0), ("p", 12)]))
    });
    if let Some(half) = half {
        (hour, is_plain, settled) = (if hour > 12 { hour } else { hour % 12 + half }, true, true);
    }
    require(hour <= 24 && minute < 60)?;
    Some((ClockTime { hour, minute, settled: settled || hour > 12 }, is_plain))
}

fn digital(p: &mut Parser) -> Option<ClockTime> {
    let start = *p;
    let (time, is_plain) = written(p)?;
    if is_plain {
        p.eat("分|左右|sharp");
        let is_placed = p.frame.has_day() || p.frame.part.is_some() || start.after("at|@|by");
        let is_ratio = p.sees("比例|的比例|ratio|scale")
            || (!is_placed
                && p.before().ends_with(|c: char| c.is_ascii_digit() || c == ' ')
                && (start.after("比") || folded::mentions(p.text(), PROPORTIONS)));
        return require(!is_ratio).map(|()| time);
    }
    require(!p.sees_measure() && !p.sees_more_digits(".|,|:|/") && !p.sees("st|nd|rd|th|号|月|年"))?;
    let in_context = p.frame.has_day() || p.frame.part.is_some();
    let day_follows = p.sees("today|tonight|tomorrow|tmr|this morning|this afternoon|this evening|in the morning|in the afternoon|in the evening|at night");
    let weekday_follows = p.ahead(relative::one_weekday);
    let accepted = if start.after("at|@|at about|at around") {
        let is_price = start.after(PRICED_AT);
        let is_address =
            folded::mentions(p.rest(), compact::STREETS) || start.after("is at|was at|good at|bad at|set at");
        let leads_on = time.hour <= 12 && start.token() != "one" && !is_address && !compact::counts_things(p);
        !is_price
            && (in_context
                || p.at_phrase_end()
                || weekday_follows
                || leads_on
                || start.position() <= "at ".len())
    } else if start.after("by|around|before|until|till|for|from") {
        (in_context || day_follows || !start.after("for|from"))
            && (p.at_phrase_end()
                || weekday_follows
                || (in_context && !start.after("for") && !compact::counts_things(p)))
            && (in_context || start.sees_digit())
    } else {
        // "Friday 3 dentist" and 明天7.45出发, but not "tomorrow 3 new hires start".
        let is_spaced = time.minute > 0 && start.rest()[start.token().len()..].starts_with(' ');
        let leads_a_task = p.frame.names_one_day()
            && (p.frame.days_ahead != Some(0) || time.minute > 0)
            && (p.frame.month.is_none() || time.minute > 0)
            && !start.after(",")
            && (!time.settled || is_spaced)
            && time.minute % 5 == 0
            && (time.minute > 0 || time.hour > 1 && p.token().is_ascii() && !p.sees("for|to|-"))
            && !compact::counts_things(p);
        let follows_day = in_context
            && !start.after("-|/|.|of|in|the|on")
            && (p.at_clause_end()
                || (p.frame.part.is_some() || leads_a_task || p.sees("remind|with|w/"))
                    && start.sees_digit());
        let heads_a_list = p.ahead(|p| p.need("and|&").and(written(p)).filter(|(_, is_plain)| *is_plain));
        let is_spoken = !start.sees_digit() && time.minute > 0;
        follows_day
            || heads_a_list
            || (is_spoken && (in_context || day_follows || weekday_follows))
            || (day_follows
                && (start.before().is_empty() || time.minute > 0 || !p.sees("today|tomorrow|tmr")))
    };
    // "Ten thirty" and 3h18 may be times where a plain number is not.
    p.weak = !accepted;
    let is_spoken = !start.sees_digit() && (time.minute > 0 || start.after(CORRECTIONS));
    require(accepted || is_spoken || (time.minute > 0 && time.settled && time.hour <= 12)).map(|()| time)
}
