//! The plan that one time makes: how long its event is, and the repeats and ends that its words only imply.

use jiff::{
    SignedDuration,
    civil::{Date, DateTime},
};

use super::{
    Plan, Repeat, Schedule, Span,
    candidate::Candidate,
    days,
    ending::Ending,
    folded,
    frame::{ClockTime, Count, Frame, Unit, Weekdays},
    grammar::{Expression, Extent, Mark},
    resolve::{Leaning, Resolver},
};

/// What is done day after day.
const HABITS: &str = "pill|pills|meds|tablet|tablets|drops|dose|doses|antibiotics|cream|inhaler|vitamin|stretch|stretches|water|feed|\
    practice|class|lesson|lessons|药|喂|浇|练|课|打卡|针";

/// None if there is an `ending` that cannot be this time's, or nothing is left to come.
pub(super) fn plan(
    text: &str,
    event: &Candidate,
    ending: Option<&Ending>,
    resolver: &Resolver,
) -> Option<Plan> {
    let (said, is_start) = (event.expression.frame, event.around(text).is_start());
    let times = times_of_day(&event.expression, resolver);
    // In "3pm book a hotel for 5 days" the length is the hotel's.
    let follows = ending.filter(|it| {
        let is_next =
            text.get(event.expression.range.end..it.range.start).is_some_and(|gap| !folded::has_words(gap));
        let is_habit = folded::mentions(text, HABITS);
        match it.mark {
            Mark::Daily => true,
            Mark::Lasting => is_next || is_habit,
            Mark::Bare => is_habit && matches!(it.extent, Extent::For(length) if length.days > 1),
        }
    });
    let mut frame =
        Frame { every: said.every.or_else(|| implied_repeat(&said, &times, follows, is_start)), ..said };
    if said.except.is_some() && frame.every == Some((1, Unit::Workday)) {
        // No repeat has both a holiday table and days of its own.
        (frame.every, frame.weekdays) = (Some((1, Unit::Week)), Some(Weekdays::WORKING));
    }
    if let (Some(Weekdays(except)), Some((1, Unit::Day | Unit::Week))) = (said.except, frame.every) {
        frame.weekdays = Some(Weekdays(frame.weekdays.unwrap_or(Weekdays::ALL).0 & !except));
    }
    if frame.every == Some((1, Unit::Day)) && weekday_count(&frame) > 1 {
        frame.every = Some((1, Unit::Week));
    }
    let schedule = match times.as_slice() {
        [] if frame == said => event.schedules.first()?.clone(),
        [] => resolver.schedules(&frame).into_iter().next()?,
        times => at_times(&frame, times, resolver)?,
    };
    let mut plan = Plan::from(schedule);
    plan.span = span(&said, &plan.schedule, resolver);
    if let Some(ending) = ending {
        let is_hours = matches!(ending.extent, Extent::For(length) if length.seconds != 0);
        (follows.is_some() || is_hours || plan.schedule.repeat.is_some()).then_some(())?;
        plan = ending.applied(plan, resolver)?;
    }
    if plan.schedule.repeat.is_some() && plan.until.is_none() {
        if said.every.is_none() && !said.has_day() && !times.is_empty() {
            return plan.ending_after(times.len() as u16, resolver.now.time_zone(), resolver.calendar);
        }
        if let Some(ahead) = said.days_ahead.filter(|_| said.and_the_next) {
            plan.until = Some(days::add_days(resolver.now.date(), i64::from(ahead) + 1)?.at(23, 59, 59, 0));
            return Some(plan);
        }
        if said.every.is_none() && said.other_day.is_some() {
            plan.until = Some(plan.schedule.event.date().last_of_month().at(23, 59, 59, 0));
            return Some(plan);
        }
        plan.until = implied_end(&said, &plan.schedule, is_start);
    }
    Some(plan)
}

fn weekday_count(frame: &Frame) -> usize {
    frame.weekdays.map_or(0, |days| days.iter().count())
}

/// Monday to Wednesday, or Friday to Monday, but not Monday and Thursday.
fn is_run(days: Weekdays) -> bool {
    days.iter().filter(|day| !days.iter().any(|other| other == day % 7 + 1)).count() <= 1
}

/// Each of a list of times, in minutes. Empty if there is only one.
fn times_of_day(Expression { frame, also, .. }: &Expression, resolver: &Resolver) -> Vec<i32> {
    let mut all: Vec<Frame> =
        std::iter::once(Frame::default().at_time_of(frame)).chain(also.iter().copied()).collect();
    // 早晚八点 is eight o'clock twice.
    if let [first, second] = &mut all[..]
        && first.part.is_some()
        && second.part.is_some()
    {
        let shared = first.clock.xor(second.clock).filter(|clock| (5..12).contains(&clock.hour));
        (first.clock, second.clock) = (first.clock.or(shared), second.clock.or(shared));
    }
    let options: Vec<Vec<i32>> = all.iter().map(|time| resolver.minutes(time)).collect();
    // In "5:45, 6 and 6:15am" the last settles those before it.
    let is_settled = |time: &Frame| time.part.is_some() || time.clock.is_none_or(|clock| clock.settled);
    if let [earlier @ .., last] = &all[..]
        && !earlier.is_empty()
        && last.clock.is_some_and(|clock| clock.settled && clock.hour < 12)
        && !earlier.iter().any(is_settled)
    {
        let mornings =
            Vec::from_iter(all.iter().filter_map(|time| time.clock).map(|it| it.hour * 60 + it.minute));
        if mornings.is_sorted() {
            return mornings;
        }
    }
    // People list times in their order, which settles the half of the day.
    let mut times: Vec<i32> = Vec::new();
    for (index, own) in options.iter().enumerate() {
        let fitting = match (times.last(), options.get(index + 1)) {
            (Some(last), _) => own.iter().filter(|minute| *minute > last).min(),
            (None, Some(next)) => {
                own.iter().find(|minute| **minute >= 6 * 60 && Some(*minute) < next.first())
            }
            (None, None) => return Vec::new(),
        };
        times.extend(fitting.or(own.first()).copied());
    }
    times
}

fn implied_repeat(
    said: &Frame,
    times: &[i32],
    ending: Option<&Ending>,
    is_start: bool,
) -> Option<(u16, Unit)> {
    let (daily, weekly) = (Some((1, Unit::Day)), Some((1, Unit::Week)));
    let named = if said.has_exact_day() || said.weekdays == Some(Weekdays::WEEKEND) {
        0
    } else {
        weekday_count(said)
    };
    let is_weekly = named == 1 && !is_start && said.has_time();
    if said.is_elapsed() {
        return None;
    }
    if said.and_the_next && said.has_time() {
        return daily;
    }
    if named > 1 && (said.has_time() || !said.weekdays.is_some_and(is_run)) {
        return weekly;
    }
    let is_day_of_month = said.day.is_some() && said.month.is_none() && said.weekdays.is_none() && !is_start;
    let is_for_months =
        ending.is_some_and(|it| matches!(it.extent, Extent::For(length) if length.months > 1));
    if said.other_day.is_some() || (is_day_of_month && is_for_months) {
        return Some((1, Unit::Month));
    }
    let is_open = said.has_time() && (!said.has_day() || is_start);
    match ending.map(|it| (it.extent, it.mark)) {
        Some((Extent::For(length), _)) if length.seconds != 0 => {}
        Some((Extent::For(length), _)) if is_weekly && length.days % 7 == 0 && length.days != 7 => {
            return weekly;
        }
        Some((Extent::For(_), mark)) if is_open || mark == Mark::Daily => return daily,
        Some((Extent::Times(_), _)) if named == 1 && !is_start => return weekly,
        Some((Extent::Until(end), _))
            if is_weekly && end.weekdays.is_none() && end.has_date() && !end.has_time() =>
        {
            return weekly;
        }
        Some((Extent::Until(end), _)) if is_open && !end.has_time() => return daily,
        Some((Extent::Times(_), _)) if is_open => return daily,
        _ => {}
    }
    daily.filter(|_| !times.is_empty())
}

/// The repeat at each of `times`, from the earliest that is to come.
fn at_times(frame: &Frame, times: &[i32], resolver: &Resolver) -> Option<Schedule> {
    let at = |minute: &i32| {
        resolver
            .schedules(&Frame { clock: Some(ClockTime::at(*minute)), part: None, ..*frame })
            .into_iter()
            .next()
    };
    let all: Vec<Schedule> = times.iter().filter_map(at).collect();
    let mut first = all.iter().min_by_key(|schedule| schedule.event)?.clone();
    if first.repeat.as_ref().is_some_and(|repeat| !matches!(repeat, Repeat::Minutes { .. })) {
        first.also_at =
            all.iter().map(|it| it.event.time()).filter(|time| *time != first.event.time()).collect();
        first.also_at.sort();
        first.also_at.dedup();
    }
    Some(first)
}

/// The last day of 6-9 May, for a range that begins on `first`.
fn last_day(said: &Frame, first: Date) -> Option<Date> {
    let (month, day) = said.last?;
    days::onwards(first)
        .take(366)
        .find(|date| date.day() == day && month.is_none_or(|month| date.month() == month))
}

fn minute_of(event: DateTime) -> i32 {
    i32::from(event.hour()) * 60 + i32::from(event.minute())
}

fn span(said: &Frame, schedule: &Schedule, resolver: &Resolver) -> Option<Span> {
    let (first, is_once) = (schedule.event.date(), schedule.repeat.is_none());
    if schedule.instant.is_some() && said.zone.is_none()
        || matches!(schedule.repeat, Some(Repeat::Minutes { .. }))
    {
        return None;
    }
    if let Some(last) = last_day(said, first).filter(|_| is_once) {
        return u16::try_from(days::days_between(first, last) + 1).ok().map(Span::Days);
    }
    if said.has_time() {
        // Counted by the words, since the event may have been moved into this zone.
        let start =
            if said.zone.is_some() { *resolver.minutes(said).first()? } else { minute_of(schedule.event) };
        return u32::try_from(said.minutes_from(start)?).ok().map(Span::Minutes);
    }
    let is_named =
        |date: &Date| said.weekdays.is_some_and(|named| named.iter().any(|day| day == days::weekday(*date)));
    let run = days::onwards(first).take(if is_once { 7 } else { 1 }).take_while(is_named).count();
    // A dinner with no hour is still in the evening.
    (resolver.leaning != Leaning::Evening || run > 1).then_some(Span::Days(run.max(1) as u16))
}

/// 下周每天 ends with that week, and "Tuesday and Thursday at 6" with the second day.
fn implied_end(said: &Frame, schedule: &Schedule, is_start: bool) -> Option<DateTime> {
    let first = schedule.event.date();
    let unit = said.every.map(|(_, unit)| unit);
    if unit == Some(Unit::Minute) && said.end.is_some() {
        let minutes = said.minutes_from(minute_of(schedule.event))?;
        return schedule.event.checked_add(SignedDuration::from_mins(minutes.into())).ok();
    }
    let weekdays = said.weekdays.filter(|days| days.iter().count() > 1 && *days != Weekdays::WEEKEND);
    let is_within = matches!(unit, None | Some(Unit::Minute | Unit::Day | Unit::Workday));
    let last = if said.last.is_some() {
        last_day(said, first)?
    } else if let Some(named) = weekdays.filter(|_| is_within) {
        let is_pinned = said.weeks_ahead.is_some() || said.which.is_some();
        // The working week, or three days with gaps, is a habit.
        let is_habit =
            named == Weekdays::WORKING || (!is_run(named) && (named.iter().count() > 2 || unit.is_some()));
        (is_pinned || !is_habit).then_some(())?;
        let in_set = |date: &Date| named.iter().any(|day| day == days::weekday(*date));
        match is_pinned || is_run(named) && named.iter().count() > 2 {
            true if is_run(named) => days::onwards(first).take(7).take_while(in_set).last()?,
            true => days::in_week_of(first, 7)?,
            false => days::add_days(first, 6)?,
        }
    } else if is_start {
        return None;
    } else if said.weeks_ahead.is_some() && said.weekdays.is_none() && is_within {
        days::in_week_of(first, 7)?
    } else if said.month.is_some() && !said.has_exact_day() && (is_within || unit == Some(Unit::Week)) {
        matches!(said.month, Some(Count::Is(_) | Count::Ahead(0..))).then(|| first.last_of_month())?
    } else if said.is_dated() && matches!(unit, None | Some(Unit::Minute)) {
        first
    } else {
        return None;
    };
    Some(last.at(23, 59, 59, 0))
}

/// Whether the memo says that its event takes the whole day.
pub(super) fn says_all_day(text: &str) -> bool {
    folded::mentions(text, "all day|all-day|whole day|全天|整天")
}
