//! Days named from today: 后天, 下周五, "next month", 月底, "the first Monday of".

use super::parser::{Parser, require};
use crate::memo::time::{
    cues::MOVED,
    folded,
    frame::{Count, Counted, DayPart, Length, PartKind, Shift, Unit, Weekdays, Which, fill},
};

pub(super) const WEEK: &str = "周|星期|礼拜";
pub(super) const WORKDAY: &str =
    "工作日|工作天|workday|workdays|work day|working day|working days|business day|business days";

const NIGHT: Option<DayPart> = Some(DayPart { kind: PartKind::Night, hour: 20 });
const MORNING: Option<DayPart> = Some(DayPart { kind: PartKind::Morning, hour: 8 });

const DAYS: [(&str, (i8, Option<DayPart>)); 15] = [
    ("今天|今日|今儿|今儿个|今个|今个儿|本日|today|todays", (0, None)),
    ("明天|明日|明儿|明儿个|明个|明个儿|听日|tomorrow|tomorrows|the next day", (1, None)),
    ("后天|后日|后儿|后儿个|day after tomorrow", (2, None)),
    ("大后天|大后日|大后儿", (3, None)),
    ("大大后天", (4, None)),
    ("昨天|昨日|昨儿|寻日|琴日|yesterday|yesterdays|the other day", (-1, None)),
    ("前天|前日|day before yesterday", (-2, None)),
    ("大前天|大前日|前几天|前两天|前些天", (-3, None)),
    ("今晚|今夜|今晚上|tonight|tonights", (0, NIGHT)),
    ("明晚|明夜|听晚|明晚上", (1, NIGHT)),
    ("后晚", (2, NIGHT)),
    ("昨晚|昨夜|寻晚|琴晚|前晚|last night|last nights", (-1, NIGHT)),
    ("今早|今晨|今朝|今早上|今朝早", (0, MORNING)),
    ("明早|明晨|听朝|听早|明早上|听朝早", (1, MORNING)),
    ("昨早|昨晨", (-1, MORNING)),
];

/// By the first of them.
const TWO_DAYS: [(&str, i8); 2] = [
    ("今明两天|今明天|今天和明天|今天明天|今天、明天|today and tomorrow|today & tomorrow", 0),
    ("明后两天|明后天|明天和后天|明天后天|明天、后天", 1),
];

const WEEKDAYS: [(&str, i8); 7] = [
    ("monday|mondays|mon", 1),
    ("tuesday|tuesdays|tue|tues|teusday|tusday", 2),
    ("wednesday|wednesdays|wed|weds|wendesday|wensday|wedensday|wednsday", 3),
    ("thursday|thursdays|thu|thur|thurs|thrusday|thurday", 4),
    ("friday|fridays|fri|firday", 5),
    ("saturday|saturdays|sat|saterday|satuday", 6),
    ("sunday|sundays|sun", 7),
];

pub(super) fn day(p: &mut Parser) -> Option<()> {
    let start = *p;
    let both = p.choose(&TWO_DAYS);
    p.frame.and_the_next |= both.is_some();
    let (ahead, part) =
        both.map(|ahead| (ahead, None)).or_else(|| p.choose(&DAYS)).or_else(|| clipped_day(p))?;
    let inside_a_word = match start.token() {
        "后" => start.after("然|以|之|最|先|先天和|先天与") || p.sees("养成|形成|习得|性"),
        "前" => start.after("目|提|之|以|当"),
        _ => start.sees("今日头条|明日之|明日方舟|明日期|明日志"),
    };
    require(
        !inside_a_word
            && !p.frame.has_exact_day()
            && p.frame.weeks_ahead.is_none()
            && p.frame.month.is_none(),
    )?;
    require(ahead == 0 || p.frame.shift.is_none_or(|shift| shift.anchored))?;
    p.frame.part = p.frame.part.or(part);
    fill(&mut p.frame.days_ahead, ahead)
}

/// The 明 of 明下午 and 明8点, where it cannot be the end of a word such as 小明.
fn clipped_day(p: &mut Parser) -> Option<(i8, Option<DayPart>)> {
    require(!p.before().ends_with(char::is_alphabetic) || p.after("我|我们|你|咱|请|于"))?;
    let ahead = p.choose(&[("今", 0), ("明", 1), ("后", 2)])?;
    let hour_follows = p.ahead(|p| {
        require(p.eat("早") || ahead < 2)?;
        p.number().and(p.need("点|:"))
    });
    (hour_follows || p.sees("上午|中午|下午|傍晚|凌晨")).then_some((ahead, None))
}

pub(super) fn which(p: &mut Parser) -> Option<Which> {
    p.choose(&[
        ("this|current", Which::This),
        ("coming|upcoming|this coming|this upcoming", Which::Coming),
        ("next|following", Which::Next),
        ("last|past|previous|this past", Which::Last),
    ])
}

/// 这, 下个, 上上 and the like, as a count of periods ahead.
fn chinese_steps(p: &mut Parser) -> Option<i8> {
    let start = *p;
    let steps =
        p.choose(&[("这|本|今|呢", 0), ("下", 1), ("下下", 2), ("下下下", 3), ("上", -1), ("上上", -2)])?;
    // 看一下周五的安排 and 线上周五发布 are about this Friday.
    let ends_a_word =
        start.after(if steps > 0 { "一|以|线|剩|楼" } else { "线|马|加|晚|早|以|网|楼" });
    require(steps == 0 || !ends_a_word || (start.after("一") && p.sees("个")))?;
    p.eat("个|一个");
    Some(steps)
}

/// The day's name after 周, where it is not the start of an amount or of another word.
fn chinese_weekday_name(p: &mut Parser) -> Option<i8> {
    require(!p.sees("一起|一直|一定|一共|一般|一下|一次|日报|日常|日程|天气|两"))?;
    let day = match p.token() {
        "日" | "天" => p.need("日|天").map(|()| 7)?,
        digit if digit.len() == 1 => p.digits()?.0,
        _ => p.chinese_digit()?,
    };
    require((1..=7).contains(&day) && !p.sees("次|遍|天|个|小时|节课|篇"))?;
    Some(day as i8)
}

pub(super) fn one_weekday(p: &mut Parser) -> Option<i8> {
    p.attempt(|p| if p.eat(WEEK) { chinese_weekday_name(p) } else { p.choose(&WEEKDAYS) })
}

/// One weekday, a list (周一三五, "Tue and Thu"), a range or the weekend.
pub(super) fn weekdays(p: &mut Parser) -> Option<Weekdays> {
    if p.eat("周末|礼拜尾|weekend|weekends") {
        return Some(Weekdays::WEEKEND);
    }
    // 下周一和下周三 says the week twice.
    let week = ["下", "这", "本"]
        .into_iter()
        .find(|word| p.before().ends_with(word) && !p.before().ends_with("下下"));
    let mut last = one_weekday(p)?;
    let mut set = 1 << last;
    let short = |p: &mut Parser| {
        require(
            !p.sees_digit() && !p.ahead(|p| p.number().and(p.need("点|时|号|月")))
                || p.ahead(next_to_an_hour),
        )?;
        chinese_weekday_name(p)
    };
    while let Some((is_range, day)) = p.attempt(|p| {
        let is_moved = p.sees("to") && folded::mentions(p.before(), MOVED);
        let is_range = !is_moved && p.eat("到|至|-|~|to|through|thru");
        p.eat("、|,|/|和|及|与|跟|&|+|n|and|, and");
        if let Some(week) = week {
            p.eat(week);
        }
        Some((is_range, one_weekday(p).or_else(|| short(p).filter(|day| *day > last))?))
    }) {
        while is_range && last != day {
            last = last % 7 + 1;
            set |= 1 << last;
        }
        (last, set) = (day, set | 1 << day);
    }
    Some(
        Some(Weekdays(set))
            .filter(|days| *days != Weekdays::WEEKEND)
            .unwrap_or(Weekdays::SATURDAY_AND_SUNDAY),
    )
}

/// The 五 of 一三五八点, which is a weekday although a numeral follows.
fn next_to_an_hour(p: &mut Parser) -> Option<()> {
    p.chinese_digit()?;
    p.chinese_number().and(p.need("点"))
}

pub(super) fn weekday(p: &mut Parser) -> Option<()> {
    let start = *p;
    let steps = p.attempt(chinese_steps);
    let which = which(p);
    let first = p.token();
    let days = weekdays(p)?;
    require(!(first.is_ascii() && p.touches() && p.sees_digit() && p.token().len() > 4))?;
    // "Friday or Saturday" rings at the earlier.
    p.attempt(|p| p.need("或|或者|or").and(one_weekday(p)));
    require(
        steps.is_some() || !start.after("一|两|每") || p.frame.every.is_some() || start.after("每|五一|十一"),
    )?;
    let closes = p.at_clause_end() && !start.after("the|a|of|in|no|some|full|i|we|he|she|they|just|were|got");
    let opens = start.before().is_empty()
        && first != "sun"
        && !p.sees("on|in|at|by|down|with|next|through|nav|for|ami|cheri");
    p.weak = which.is_none()
        && !closes
        && !opens
        && days.iter().count() == 1
        && matches!(first, "sun" | "sat" | "wed" | "mon")
        && !(start.after("on|by|due|until") && p.at_phrase_end());
    if first.ends_with("days") || first == "weekends" {
        p.weak = !start.after("on") && days.iter().count() == 1;
        p.frame.every.get_or_insert((1, Unit::Week));
    }
    // "Friday week" is a week after Friday.
    if p.attempt(|p| require(p.eat("week") && (p.at_clause_end() || p.sees("at")))).is_some() {
        fill(&mut p.frame.shift, Shift { length: Length::days(7), anchored: true })?;
    }
    let steps = if p.eat("after next") { Some(2) } else { steps };
    if let Some(steps) = steps {
        require(p.frame.days_ahead.is_none())?;
        fill(&mut p.frame.weeks_ahead, steps)?;
    }
    // "Call today, Friday is too late" names two days.
    require(p.frame.days_ahead.is_none() || !start.after(","))?;
    p.frame.which = which.or(p.frame.which);
    fill(&mut p.frame.weekdays, days)
}

const PERIODS: [(&str, Unit); 3] = [
    ("周|星期|礼拜|week|weeks|wk", Unit::Week),
    ("月|month|months", Unit::Month),
    ("年|year|years", Unit::Year),
];

fn set_period(p: &mut Parser, unit: Unit, steps: i8) -> Option<()> {
    require(p.frame.days_ahead.is_none())?;
    match unit {
        Unit::Week => fill(&mut p.frame.weeks_ahead, steps),
        Unit::Month => fill(&mut p.frame.month, Count::Ahead(steps.into())),
        _ => fill(&mut p.frame.year, Count::Ahead(steps.into())),
    }
}

pub(super) fn period(p: &mut Parser) -> Option<()> {
    const YEARS: [(&str, i8); 6] =
        [("明年|来年|出年", 1), ("后年", 2), ("大后年", 3), ("去年|旧年", -1), ("前年", -2), ("大前年", -3)];
    if let Some(steps) = p.choose(&YEARS) {
        return set_period(p, Unit::Year, steps);
    }
    let start = *p;
    let steps = p.attempt(chinese_steps).or_else(|| {
        which(p).map(|which| match which {
            Which::This => 0,
            Which::Coming | Which::Next => 1,
            Which::Last => -1,
        })
    });
    let unit = p.choose(&PERIODS)?;
    require(!p.sees("报|边|围|期|刊|饼|亮|度|租|薪") || p.sees("报名|报到|报销|期末|期中|租房"))?;
    let steps = match steps {
        None if p.eat("after next") => 2,
        None if !p.frame.is_empty() && start.after("of the|in the") => return require(unit == Unit::Month),
        steps => steps?,
    };
    set_period(p, unit, steps)
}

/// The start, middle or end of a week, month or year.
pub(super) fn edge(p: &mut Parser) -> Option<()> {
    const EDGES: [(&str, i8); 3] = [("初|头|上旬", 1), ("中|中旬", 15), ("底|末|尾", -1)];
    let (mut unit, day) = if let Some(day) =
        p.choose(&[("start of|beginning of|early", 1), ("middle of|mid", 15), ("end of", -1)])
    {
        p.eat("the|-");
        let unit = p.attempt(|p| p.choose(&PERIODS));
        let named =
            unit.is_some() || p.attempt(period).or_else(|| p.attempt(super::date::english_month)).is_some();
        require(named || p.sees("every month|each month"))?;
        (unit, day)
    } else if let Some(unit) =
        p.choose(&[("eow", Unit::Week), ("eom|month end", Unit::Month), ("eoy", Unit::Year)])
    {
        (Some(unit), -1)
    } else {
        let unit = p.choose(&PERIODS[1..]);
        require(
            unit.is_some() || p.frame.month.is_some() || p.frame.year.is_some() || p.frame.every.is_some(),
        )?;
        require(!p.sees("中午|中秋|中心|中学|初中|头条") && p.frame.weeks_ahead.is_none())?;
        let day = if p.eat("下旬") { 21 } else { p.choose(&EDGES)? };
        require(day != 1 || !p.ahead(Parser::chinese_number))?;
        (unit, day)
    };
    p.weak = false;
    unit = unit.or(p.frame.weeks_ahead.map(|_| Unit::Week));
    unit = unit.or(p.frame.year.filter(|_| p.frame.month.is_none()).map(|_| Unit::Year));
    let by_edge = |start: i8, middle: i8, end: i8| {
        [end, start, middle][(day.signum() + 1) as usize / 2 + usize::from(day == 15)]
    };
    match unit {
        Some(Unit::Week) => return fill(&mut p.frame.weekdays, Weekdays(1 << by_edge(1, 3, 5))),
        Some(Unit::Year) => fill(&mut p.frame.month, Count::Is(by_edge(1, 6, 12).into()))?,
        _ => {}
    }
    fill(&mut p.frame.day, day)
}

/// 第二个周日, 最后一个工作日, "the last day of", "next business day".
pub(super) fn nth(p: &mut Parser) -> Option<()> {
    if p.attempt(|p| p.need("下个|下一个|下一|next").and(p.need(WORKDAY))).is_some() {
        let length = Length { workdays: 1, ..Length::default() };
        return fill(&mut p.frame.shift, Shift { length, anchored: false });
    }
    if let Some((nth, day)) = p.attempt(nearest) {
        fill(&mut p.frame.weekdays, Weekdays(1 << day))?;
        return fill(&mut p.frame.nth, (nth, Counted::Nearest));
    }
    let is_chinese = !p.token().is_ascii();
    let nth = if is_chinese {
        if p.frame.has_exact_day() {
            p.eat("后|之后|后的|之后的|过后|结束后");
        }
        let sign = p.choose(&[("第", 1), ("倒数第", -1)]);
        let nth = match sign {
            Some(sign) => sign * p.number_in(1..=31)? as i8,
            None => p.choose(&[("最后一|最后1|最后的一", -1), ("首|头一", 1)])?,
        };
        p.eat("个");
        require(p.frame.has_date() || p.frame.every.is_some())?;
        nth
    } else {
        match p.ordinal() {
            Some(nth) if p.eat("last|to last") => -nth,
            Some(nth) => nth,
            None => p.need("last|final").map(|()| -1)?,
        }
    };
    if let Some(day) = one_weekday(p) {
        fill(&mut p.frame.weekdays, Weekdays(1 << day))?;
        fill(&mut p.frame.nth, (nth, Counted::Weekday))?;
    } else if p.eat("周末|weekend") {
        fill(&mut p.frame.weekdays, Weekdays(1 << 6))?;
        fill(&mut p.frame.nth, (nth, Counted::Weekday))?;
    } else if p.eat(WORKDAY) {
        fill(&mut p.frame.nth, (nth, Counted::Workday))?;
    } else if p.eat("周|星期|礼拜|week") {
        fill(&mut p.frame.nth, (nth, Counted::Week))?;
    } else if p.frame.has_exact_day() && p.frame.day != Some(-1) {
        // 国庆第三天 counts the day itself; 国庆后第三天 does not.
        let days = i64::from(nth) - i64::from(!p.before().contains('后'));
        require(nth > 0 && p.eat("天"))?;
        fill(&mut p.frame.shift, Shift { length: Length::days(days), anchored: true })?;
    } else {
        p.need("天|日|day")?;
        p.frame.day = Some(nth);
    }
    p.weak = !is_chinese && p.frame.every.is_none();
    require(is_chinese || p.frame.every.is_some() || p.eat("of|after") || p.attempt(in_a_month).is_some())
}

fn nearest(p: &mut Parser) -> Option<(i8, i8)> {
    let nth = p.ordinal().unwrap_or(1);
    p.need("closest|nearest")?;
    Some((nth, one_weekday(p).filter(|_| p.eat("to"))?))
}

fn in_a_month(p: &mut Parser) -> Option<()> {
    p.need("in")?;
    require(p.ahead(super::date::english_month) || p.sees("this month|next month|the month"))
}
