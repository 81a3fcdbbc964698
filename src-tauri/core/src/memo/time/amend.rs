//! Changes the part of a plan that the words name, and no other: its hour, its day, its alerts or its end.

use jiff::{SignedDuration, civil::DateTime};

use super::{
    Alert, Plan, Repeat, Schedule, Span, alerts,
    ending::Ending,
    folded,
    frame::{ClockTime, Count, Frame, Unit},
    grammar::{self, Extent, Mark},
    resolve::{Resolver, at_minute},
    sentence::{self, Timing, in_time},
    shape,
};

const ON_TIME: &str = "on time|at the time|at that time|准时|不提前|不用提前";
const ENDLESS: &str = "forever|no end|never ends|不结束|一直重复|永久";
const ONCE: &str = "no repeat|just once|only once|stop repeating|不重复|只一次|就一次";
const LATER: &str = "+|postpone|push|delay|later|推迟|推后|延后|延期|顺延|往后";
/// "One day earlier" alone is an alert.
const SOONER: &str = "往前|前移|向前|bring forward|bring it forward";
const BESIDES: &str = "also|too|as well|another|add|再|也|还|另外|加";
const EVENING: i32 = 17 * 60;

/// `plan` after words such as "4pm", 提前一天 or "until Friday". None if they leave nothing to come.
pub(crate) fn by_words(plan: &Plan, words: &str, day_first: bool, resolver: &Resolver) -> Option<Plan> {
    let text = folded::fold(words);
    let edited = |schedule| plan.edited(schedule, resolver.now, resolver.calendar);
    let comes =
        |plan: Plan| Some(in_time(plan, resolver)).filter(|plan| resolver.next_firing(plan).is_some());
    if let Some(later) =
        postponed(&plan.schedule, &text, resolver).and_then(|schedule| comes(edited(schedule)))
    {
        return Some(later);
    }
    let said = sentence::timing(&text, false, day_first, *resolver);
    // "Until Friday" ends what is there, and an end beside a new time is read with that.
    let found = grammar::expressions(&text, day_first);
    let is_own = |it: &Ending| {
        plan.schedule.repeat.is_some() || found.iter().all(|other| folded::overlap(&other.range, &it.range))
    };
    let ending = Ending::find_all(&text, &found)
        .into_iter()
        .find(|it| it.mark != Mark::Bare || matches!(it.extent, Extent::Times(_) | Extent::Until(_)))
        .filter(is_own);
    let rest = ending.as_ref().map_or(text.clone(), |ending| ending.removed_from(&text));
    let (leads, times): (Vec<_>, Vec<_>) =
        grammar::expressions(&rest, day_first).into_iter().partition(|it| it.frame.lead().is_some());
    let [is_on_time, is_endless, is_once] =
        [ON_TIME, ENDLESS, ONCE].map(|phrases| folded::mentions(&text, phrases));
    let is_all_day = shape::says_all_day(&text);
    let keeps_the_time =
        is_on_time || is_endless || is_once || is_all_day || !leads.is_empty() || ending.is_some();
    let schedule = match times.as_slice() {
        [] if keeps_the_time => Some(plan.schedule.clone()),
        [only] if !only.also.is_empty() || only.frame.zone.is_some() => None,
        [only] if !only.frame.has_day() => {
            at_hour(&plan.schedule, &only.frame, &resolver.minutes(&only.frame), resolver)
        }
        [only] => on_day(&plan.schedule, &only.frame, resolver),
        _ => None,
    };
    let is_new = schedule.is_none();
    let mut schedule = schedule.or_else(|| Some(said.chosen.as_ref()?.schedule.clone()))?;
    if is_once {
        let next = edited(schedule.clone())
            .events(resolver.now.into(), resolver.now.time_zone(), resolver.calendar)
            .next()?;
        schedule = Schedule {
            default_hour: schedule.default_hour,
            ..Schedule::at(next.in_zone(resolver.now.time_zone()).datetime())
        };
    }
    if is_all_day {
        let event =
            at_minute(local_event(&schedule, resolver).date(), i32::from(resolver.default_hour) * 60)?;
        schedule = Schedule { repeat: schedule.repeat, default_hour: true, ..Schedule::at(event) };
    }

    let mut all: Vec<Alert> =
        alerts::of_leads(&rest, &leads, &schedule, resolver).into_iter().map(|it| it.1).collect();
    // "3pm, remind me at 9" names an alert that is no lead.
    all.extend(said.chosen.iter().flat_map(Plan::alerts).filter(|alert| *alert != Alert::AtEvent));
    all.extend(is_on_time.then_some(Alert::AtEvent));
    if !all.is_empty() && folded::mentions(&text, BESIDES) {
        all.extend(plan.alerts());
    }
    let mut amended = edited(schedule).with_alerts(if all.is_empty() { plan.alerts() } else { all });
    if let Some(said) = &said.chosen {
        amended.span = said
            .span
            .filter(|span| *span != Span::Days(1) || amended.span.is_none() && is_new)
            .or(amended.span);
        if is_new && said.until.is_some() {
            (amended.until, amended.count) = (said.until, said.count);
        }
    }
    if is_all_day && !matches!(amended.span, Some(Span::Days(_))) {
        amended.span = Some(Span::Days(1));
    }
    if is_endless {
        (amended.until, amended.count) = (None, None);
    }
    match ending.filter(|_| !is_new) {
        Some(ending) => comes(ending.applied(amended, resolver)?),
        None => comes(amended),
    }
}

fn local_event(schedule: &Schedule, resolver: &Resolver) -> DateTime {
    schedule.instant.map_or(schedule.event, |at| at.in_zone(resolver.now.time_zone()).datetime())
}

/// "+2d", "-1d" and 推迟一小时 count from the event. A repeat moves only within its day.
fn postponed(schedule: &Schedule, text: &str, resolver: &Resolver) -> Option<Schedule> {
    let is_sooner = text.starts_with('-')
        || folded::mentions(text, SOONER)
        || folded::mentions(text, "move|shift") && folded::mentions(text, "earlier");
    (is_sooner || folded::mentions(text, LATER)).then_some(())?;
    let text = text.replace("later", "").replace("earlier", "");
    let [(_, Extent::For(length), _)] = grammar::extents(&text)[..] else { return None };
    let length = if is_sooner { length.reversed() } else { length };
    let was = local_event(schedule, resolver);
    let event = resolver.shifted(was.date(), length)?.to_datetime(was.time());
    let event = event.checked_add(SignedDuration::from_secs(length.seconds)).ok()?;
    (schedule.repeat.is_none() || (event.date() == was.date() && schedule.also_at.is_empty()))
        .then_some(())?;
    Some(Schedule {
        event,
        instant: None,
        default_hour: schedule.default_hour && length.seconds == 0,
        ..schedule.clone()
    })
}

/// `plan` after its memo's time words went from `old` to `new`. None if they now name another day or repeat.
pub(crate) fn by_text(plan: &Plan, old: &Timing, new: &Timing, resolver: &Resolver) -> Option<Plan> {
    let said = new.chosen.as_ref()?;
    let also_at =
        |timing: &Timing| timing.chosen.as_ref().map(|plan| plan.schedule.also_at.len()).unwrap_or(0);
    if old.frame.day_only() != new.frame.day_only() || also_at(old) + also_at(new) > 0 {
        return None;
    }
    let schedule = match new.frame {
        frame if frame == old.frame => plan.schedule.clone(),
        frame if frame.has_time() && frame.zone.is_none() => {
            at_hour(&plan.schedule, &frame, &new.minutes, resolver)?
        }
        _ => return None,
    };
    let old_alerts = old.chosen.as_ref().map_or(vec![Alert::AtEvent], Plan::alerts);
    let mut amended = plan
        .edited(schedule, resolver.now, resolver.calendar)
        .with_alerts(if old_alerts == said.alerts() { plan.alerts() } else { said.alerts() });
    if old.extent != new.extent {
        (amended.until, amended.count) = (said.until, said.count);
    }
    if old.chosen.as_ref().and_then(|plan| plan.span) != said.span {
        amended.span = said.span;
    }
    Some(in_time(amended, resolver)).filter(|amended| resolver.next_firing(amended).is_some())
}

/// The same day or repeat at one of `minutes`, if that is still to come.
pub(crate) fn at_hour(
    schedule: &Schedule,
    frame: &Frame,
    minutes: &[i32],
    resolver: &Resolver,
) -> Option<Schedule> {
    let was = local_event(schedule, resolver);
    // "8" for a dinner at 19:00 is in the evening too.
    let in_evening = minutes
        .iter()
        .find(|minute| i32::from(was.hour()) * 60 >= EVENING && (EVENING..1440).contains(*minute));
    let minute = *in_evening.or(minutes.first())?;
    let event =
        at_minute(was.date(), if schedule.repeat.is_some() { minute.rem_euclid(1440) } else { minute })?;
    let moved = Schedule {
        repeat: schedule.repeat.clone(),
        default_hour: frame.clock.is_none(),
        ..Schedule::at(event)
    };
    resolver.firing(&moved).map(|_| moved)
}

/// Another day or repeat, with the hours and the kind of repeat that the words do not name.
fn on_day(schedule: &Schedule, frame: &Frame, resolver: &Resolver) -> Option<Schedule> {
    (!frame.is_elapsed() && !matches!(frame.every, Some((_, Unit::Minute)))).then_some(())?;
    let is_weekday = frame.weekdays.is_some() && !frame.has_date();
    let every = match schedule.repeat {
        _ if frame.every.is_some() => frame.every,
        Some(Repeat::Weekly { every, .. }) if is_weekday || !frame.has_time() => Some((every, Unit::Week)),
        _ if frame.has_time() => None,
        Some(Repeat::Daily { every }) => Some((every, Unit::Day)),
        Some(Repeat::Workdays) => Some((1, Unit::Workday)),
        Some(Repeat::Monthly { every, .. } | Repeat::MonthlyWeekday { every, .. }) => {
            Some((every, Unit::Month))
        }
        Some(Repeat::Yearly { .. }) => Some((1, Unit::Year)),
        _ => None,
    };
    let was = local_event(schedule, resolver);
    // "The 12th" is in the event's own month, while that day is to come.
    if every.is_none()
        && frame.day.is_some()
        && frame.day_only() == (Frame { day: frame.day, ..Frame::default() })
    {
        let (year, month) = (Some(Count::Is(was.year())), Some(Count::Is(was.month().into())));
        let clock =
            (!frame.has_time()).then(|| ClockTime::at(i32::from(was.hour()) * 60 + i32::from(was.minute())));
        let in_month = resolver.schedules(&Frame { year, month, clock: frame.clock.or(clock), ..*frame });
        if let Some(moved) = in_month.into_iter().next() {
            return Some(Schedule { default_hour: schedule.default_hour && !frame.has_time(), ..moved });
        }
    }
    if frame.has_time() {
        return resolver.schedules(&Frame { every: Some(every?), ..*frame }).into_iter().next();
    }
    let clock = ClockTime::at(i32::from(was.hour()) * 60 + i32::from(was.minute()));
    let moved = resolver.schedules(&Frame { clock: Some(clock), every, ..*frame }).into_iter().next()?;
    let also_at = if moved.repeat.is_some() { schedule.also_at.clone() } else { Vec::new() };
    Some(Schedule { default_hour: schedule.default_hour, also_at, ..moved })
}
