//! Changes the part of a plan that the words name, and no other: its hour, its day, its alerts or its end.

use super::{
    Alert, Plan, Schedule,
    ending::Ending,
    folded,
    frame::{ClockTime, Frame, Unit},
    grammar,
    resolve::{Resolver, at_minute},
    sentence::{self, Timing, in_time},
};

const ON_TIME: &str = "on time|at the time|at that time|准时|不提前|不用提前";
const EVENING: i32 = 17 * 60;

/// `plan` after words such as "4pm", 提前一天 or "until Friday". None if they leave nothing to come.
pub(crate) fn by_words(plan: &Plan, words: &str, day_first: bool, resolver: &Resolver) -> Option<Plan> {
    let text = folded::fold(words);
    let said = sentence::timing(&text, false, day_first, *resolver);
    let ending = plan
        .schedule
        .repeat
        .as_ref()
        .and_then(|_| Ending::find(&text, &grammar::expressions(&text, day_first)));
    let rest = ending.as_ref().map_or(text.clone(), |ending| ending.removed_from(&text));
    let (leads, times): (Vec<_>, Vec<_>) =
        grammar::expressions(&rest, day_first).into_iter().partition(|it| it.frame.lead().is_some());
    let is_on_time = folded::mentions(&text, ON_TIME);
    let schedule = match times.as_slice() {
        [] if is_on_time || !leads.is_empty() || ending.is_some() => Some(plan.schedule.clone()),
        [only] if !only.frame.has_day() && only.frame.zone.is_none() => {
            at_hour(&plan.schedule, &only.frame, &resolver.minutes(&only.frame), resolver)
        }
        [only] if !only.frame.has_time() => on_day(&plan.schedule, &only.frame, resolver),
        _ => None,
    };
    let schedule = schedule.or_else(|| Some(said.chosen.as_ref()?.schedule.clone()))?;

    let mut alerts: Vec<Alert> =
        sentence::lead_alerts(&rest, &leads, &schedule, resolver).into_iter().map(|it| it.1).collect();
    // "3pm, remind me at 9" names an alert that is no lead.
    alerts.extend(said.chosen.iter().flat_map(Plan::alerts).filter(|alert| *alert != Alert::AtEvent));
    alerts.extend(is_on_time.then_some(Alert::AtEvent));
    let mut amended = plan
        .edited(schedule, resolver.now, resolver.calendar)
        .with_alerts(if alerts.is_empty() { plan.alerts() } else { alerts });
    if let Some(ending) = ending.filter(|_| amended.schedule.repeat.is_some()) {
        amended.until = Some(ending.until(&amended.schedule, resolver)?);
    }
    amended.until = amended.until.or(said.chosen.and_then(|said| said.until));
    Some(in_time(amended, resolver)).filter(|amended| resolver.next_firing(amended).is_some())
}

/// `plan` after its memo's time words went from `old` to `new`. None if they now name another day or repeat.
pub(crate) fn by_text(plan: &Plan, old: &Timing, new: &Timing, resolver: &Resolver) -> Option<Plan> {
    let said = new.chosen.as_ref()?;
    let day = |frame: Frame| Frame { clock: None, part: None, ..frame };
    let also_at =
        |timing: &Timing| timing.chosen.as_ref().map(|plan| plan.schedule.also_at.len()).unwrap_or(0);
    if day(old.frame) != day(new.frame) || also_at(old) + also_at(new) > 0 {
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
        amended.until = said.until;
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
    let was = schedule.instant.map_or(schedule.event, |at| at.in_zone(resolver.now.time_zone()).datetime());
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

/// Another day or repeat at the same hour, if somebody chose that hour.
fn on_day(schedule: &Schedule, frame: &Frame, resolver: &Resolver) -> Option<Schedule> {
    let counts_from_now = frame.shift.is_some_and(|shift| shift.length.seconds != 0)
        || matches!(frame.every, Some((_, Unit::Minute)));
    (!schedule.default_hour && !counts_from_now).then_some(())?;
    let was = schedule.instant.map_or(schedule.event, |at| at.in_zone(resolver.now.time_zone()).datetime());
    let clock = ClockTime { hour: was.hour().into(), minute: was.minute().into(), settled: true };
    resolver.schedules(&Frame { clock: Some(clock), ..*frame }).into_iter().next()
}
