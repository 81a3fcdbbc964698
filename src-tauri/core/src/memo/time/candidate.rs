//! Puts together the expressions that speak of one time, though other words stand between them.

use std::ops::Range;

use super::{
    Schedule,
    cues::Surroundings,
    folded,
    frame::{ClockTime, DayPart, Frame, PartKind, Unit},
    grammar::Expression,
    resolve::Resolver,
};

/// A weekly one of these repeats, while a weekly report is written once.
const GATHERINGS: &str =
    "sync|meeting|mtg|standup|call|catchup|catch up|check in|1:1|class|lesson|review|retro|team";
const MOST_TIMES_A_DAY: usize = 48;

pub(super) struct Candidate {
    pub expression: Expression,
    pub ranges: Vec<Range<usize>>,
    /// The readings that are still to come, likeliest first.
    pub schedules: Vec<Schedule>,
}

impl Candidate {
    pub fn around<'a>(&'a self, text: &'a str) -> Surroundings<'a> {
        Surroundings::of(text, &self.expression)
    }

    fn new(expression: Expression, ranges: Vec<Range<usize>>, resolver: &Resolver) -> Self {
        // The first of today's times may have passed.
        let frames = std::iter::once(expression.frame)
            .chain(expression.also.iter().map(|time| expression.frame.day_only().at_time_of(time)));
        let schedules = frames
            .map(|frame| resolver.schedules(&frame))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        Self { expression, ranges, schedules }
    }
}

/// Joins 明天去医院，下午三点, and lets a correction take over what it leaves unsaid.
pub(super) fn joined(text: &str, expressions: Vec<Expression>, resolver: &Resolver) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for mut expression in expressions {
        let mut ranges = vec![expression.range.clone()];
        if let Some(index) = candidates.iter().rposition(|it| may_join(text, &it.expression, true)) {
            let last = &candidates[index];
            let (earlier, later) = (last.expression.frame, expression.frame);
            if let Some(both) =
                combined(text, last, &expression, resolver).filter(|_| may_join(text, &expression, false))
            {
                ranges.splice(..0, last.ranges.iter().cloned());
                expression = both;
                candidates.remove(index);
            } else if Surroundings::of(text, &expression).is_replacement() {
                let in_evening = earlier.clock.filter(|clock| {
                    clock.hour >= 17 && later.clock.is_some_and(|it| !it.settled && it.hour >= 5)
                });
                let part = earlier.part.or(in_evening.map(|_| DayPart { kind: PartKind::Night, hour: 20 }));
                if !later.has_day() {
                    expression.frame = Frame { part, ..earlier }.at_time_of(&later);
                } else if !later.has_time() {
                    expression.frame = later.at_time_of(&earlier);
                }
                // 下周三，不对，周四 is in that week too.
                if later.weekdays.is_some()
                    && !later.has_date()
                    && later.which.is_none()
                    && earlier.weekdays.is_some()
                {
                    (expression.frame.weeks_ahead, expression.frame.which) =
                        (earlier.weeks_ahead, earlier.which);
                }
            } else if shares_the_hour(text, &last.expression, &expression) {
                let timed = Expression { frame: earlier.at_time_of(&later), ..last.expression.clone() };
                candidates[index] = Candidate::new(timed, last.ranges.clone(), resolver);
            }
        }
        candidates.push(Candidate::new(expression, ranges, resolver));
    }
    candidates
}

/// In 1月5号和1月12号下午3点 the hour is for both days.
fn shares_the_hour(text: &str, first: &Expression, second: &Expression) -> bool {
    let joint = text.get(first.range.end..second.range.start).unwrap_or_default().trim();
    ["和", "、", "及", "跟", "and", "&"].contains(&joint)
        && [first, second].iter().all(|it| it.frame.names_one_day())
        && !first.frame.has_time()
        && second.frame.has_time()
}

/// "Daily standup at 9:30" repeats, though "daily" alone would not.
fn may_join(text: &str, expression: &Expression, comes_first: bool) -> bool {
    let Some(every) = expression.frame.every.filter(|_| expression.weak) else { return !expression.weak };
    let words = &text[expression.range.clone()];
    let is_adjective = words.ends_with("ly") && !words.contains(' ');
    let is_gathering = folded::starts_with(&text[expression.range.end..], GATHERINGS);
    !is_adjective
        || is_gathering
        || (comes_first && folded::mentions(&text[expression.range.end..], "starting|starts|beginning"))
        || (comes_first && every == (1, Unit::Day) && !folded::has_words(&text[..expression.range.start]))
}

fn combined(text: &str, last: &Candidate, next: &Expression, resolver: &Resolver) -> Option<Expression> {
    let (earlier, later) = (last.expression.frame, next.frame);
    let around = Surroundings::of(text, next);
    let same_clause = folded::clause(text, &last.expression.range).end >= next.range.start;
    let is_past = last.schedules.is_empty();
    (!is_past || (same_clause && !around.is_requested())).then_some(())?;

    let mut also = [last.expression.also.as_slice(), &next.also].concat();
    let is_bare_repeat = |frame: &Frame| frame.every.is_some() && !frame.is_dated();
    let with_time = |day: &Frame, time: &Frame| {
        // "Pack tonight, taxi 5am" is two times.
        let clashes = day.part.zip(time.clock.filter(|clock| clock.settled)).is_some_and(|(part, clock)| {
            match part.kind {
                PartKind::SmallHours | PartKind::Morning => clock.hour > 12,
                _ => (4..11).contains(&clock.hour) && text.is_ascii(),
            }
        });
        let fits = day.clock.is_none() && !time.has_day() && !day.is_elapsed() && !clashes;
        (fits && (day.part.is_none() || time.part.is_none() || day.part == time.part))
            .then(|| day.at_time_of(time))
    };
    let with_repeat = |day: &Frame, repeat: &Frame| {
        let timed = if repeat.has_time() && day.clock.is_none() { day.at_time_of(repeat) } else { *day };
        let fits = day.every.is_none() && day.is_dated() && (day.clock.is_none() || repeat.clock.is_none());
        fits.then_some(Frame { every: repeat.every, weekdays: repeat.weekdays.or(day.weekdays), ..timed })
    };
    let only_week = earlier == Frame { weeks_ahead: earlier.weeks_ahead, ..Frame::default() };
    let is_near = same_clause || around.stands_alone();
    let day = |frame: &Frame| resolver.day(frame, resolver.now.date());
    let frame = if only_week && later.weekdays.is_some() && !later.has_date() {
        Frame { weeks_ahead: earlier.weeks_ahead, ..later }
    } else if let (Some((step, Unit::Minute)), Some(_), Some(_)) = (later.every, earlier.clock, earlier.end) {
        also = spread(&earlier, step, resolver)?;
        Frame { end: None, ..earlier }
    } else if let (Some((step, Unit::Minute)), Some(_)) = (later.every, earlier.every) {
        also = spread(&later, step, resolver)?;
        Frame { end: None, ..earlier.at_time_of(&later) }
    } else if earlier.every.is_some() && later.every == earlier.every && !later.is_dated() && is_near {
        // 一天三次，每天8点 says how often twice.
        if earlier.clock.is_none() && later.has_time() {
            earlier.at_time_of(&later)
        } else {
            (!later.has_time()).then_some(earlier)?
        }
    } else if let Some(frame) = with_time(&earlier, &later) {
        frame
    } else if let Some(frame) = with_time(&later, &earlier).filter(|_| is_near && earlier.clock.is_some()) {
        frame
    } else if later.every.is_some() && earlier.every.is_none() {
        let is_for_it = (is_bare_repeat(&later) && is_near && (!later.has_time() || !earlier.has_time()))
            || last.around(text).is_start();
        with_repeat(&earlier, &later).filter(|_| is_for_it)?
    } else if earlier.every.is_some() {
        // 每周例会 周三10点 names the repeat's day, where 每天跑步 周五3点开会 is two tasks.
        let names_its_day = match earlier.every {
            Some((_, Unit::Week)) => later.weekdays.is_some() && !later.has_date(),
            Some((_, Unit::Month)) => later.day.is_some() && later.month.is_none(),
            Some((_, Unit::Year)) => later.month.is_some() || later.festival.is_some(),
            _ => false,
        };
        with_repeat(&later, &earlier)
            .filter(|_| around.is_start() || (is_bare_repeat(&earlier) && names_its_day))?
    } else {
        // 后天吧，后天上午十点 says the day twice.
        let is_again = !earlier.has_time()
            && earlier.has_day()
            && later.has_day()
            && later.every.is_none()
            && !earlier.is_elapsed();
        (is_again
            && day(&earlier) == day(&later)
            && !around.is_requested()
            && !last.around(text).is_requested())
        .then_some(later)?
    };
    Some(Expression { frame, also, range: last.expression.range.start..next.range.end, weak: false })
}

/// The times after the first of "from 9 to 5, every two hours".
fn spread(hours: &Frame, step: u16, resolver: &Resolver) -> Option<Vec<Frame>> {
    let first = *resolver.minutes(hours).first()?;
    let all = (first..=first + hours.minutes_from(first)?).step_by(step.into()).skip(1);
    let times: Vec<Frame> =
        all.map(|minute| Frame { clock: Some(ClockTime::at(minute)), ..Frame::default() }).collect();
    (times.len() < MOST_TIMES_A_DAY).then_some(times)
}
