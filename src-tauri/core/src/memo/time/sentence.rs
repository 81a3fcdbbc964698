//! Decides what the time expressions of a sentence mean together: which is the event, which is the reminder,
//! and what else they could mean.

use std::ops::Range;

use super::{
    Alert, Plan, Schedule,
    cues::{self, Surroundings},
    days,
    ending::Ending,
    folded,
    frame::{Count, Counted, Doubt, Frame, Length, Unit, Which},
    grammar::{self, Expression, Extent},
    resolve::{Resolver, at_minute},
    tasks,
};

const MOST_EXPRESSIONS: usize = 12;

#[derive(Default)]
pub(crate) struct Timing {
    pub chosen: Option<Plan>,
    pub others: Vec<Schedule>,
    /// Byte ranges of the words behind `chosen`.
    pub ranges: Vec<Range<usize>>,
    /// Of the other words that name a time to act on.
    pub unread: Vec<Range<usize>>,
    /// Of the words between several tasks.
    pub cuts: Vec<Range<usize>>,
    /// What the words say of the event and of its end, and the times of day that they allow.
    pub frame: Frame,
    pub extent: Option<Extent>,
    pub minutes: Vec<i32>,
    pub counts_workdays: bool,
}

/// `text` is folded, with its links and titles hidden.
pub(crate) fn timing(text: &str, is_note: bool, day_first: bool, resolver: Resolver) -> Timing {
    let found = grammar::expressions(text, day_first);
    let may_repeat = text.contains('连') || found.iter().any(|it| it.frame.every.is_some());
    let ending = may_repeat.then(|| Ending::find(text, &found)).flatten();
    // Words are the end of a repeat only if one is left without them.
    let ended = ending.and_then(|ending| {
        let rest = ending.removed_from(text);
        let mut found = grammar::expressions(&rest, day_first);
        if ending.means_daily(text) && found.iter().all(|it| it.frame.every.is_none()) {
            found.first_mut()?.frame.every = Some((1, Unit::Day));
        }
        let mut timing = choose(&rest, found, is_note, resolver);
        let plan = timing.chosen.as_mut()?;
        plan.until = Some(ending.until(&plan.schedule, &resolver)?);
        *plan = in_time(plan.clone(), &resolver);
        timing.extent = Some(ending.extent);
        if timing
            .ranges
            .iter()
            .all(|range| range.end <= ending.range.start || ending.range.end <= range.start)
        {
            timing.ranges.push(ending.range);
            timing.ranges.sort_by_key(|range| range.start);
        }
        Some(timing)
    });
    ended.unwrap_or_else(|| choose(text, found, is_note, resolver))
}

/// Alerts that are all too late leave the reminder at the event.
pub(super) fn in_time(plan: Plan, resolver: &Resolver) -> Plan {
    if resolver.next_firing(&plan).is_some() { plan } else { plan.with_alerts(Vec::new()) }
}

/// The alerts of `event` that `leads` name, each with its words.
pub(super) fn lead_alerts(
    text: &str,
    leads: &[Expression],
    event: &Schedule,
    resolver: &Resolver,
) -> Vec<(Range<usize>, Alert)> {
    let meant = leads.iter().filter(|lead| !lead.weak || Surroundings::of(text, lead).is_requested());
    let all =
        meant.flat_map(|lead| [vec![lead.clone()], grammar::further_leads(text, lead.range.end)].concat());
    all.filter_map(|lead| Some((lead.range, lead_alert(event, &lead.frame, resolver)?))).collect()
}

fn choose(text: &str, mut found: Vec<Expression>, is_note: bool, resolver: Resolver) -> Timing {
    found.retain(|expression| expression.frame.has_day() || expression.frame.has_time());
    found.truncate(MOST_EXPRESSIONS);
    if found.is_empty() {
        return Timing::default();
    }
    let resolver = Resolver { leaning: cues::leaning(text), ..resolver };
    let (leads, times): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|expression| expression.frame.lead().is_some());
    let candidates = joined(text, times, &resolver);
    let (mut events, doubtful): (Vec<_>, Vec<_>) = candidates.iter().partition(|candidate| {
        candidate.around(text).is_appointment(is_note) && !candidate.around(text).is_log_entry(&resolver)
    });
    events.retain(|candidate| !candidate.schedules.is_empty());
    events.sort_by_key(|event| (!event.around(text).is_replacement(), event.around(text).sets_the_scene()));

    let by = |cue: fn(&Surroundings) -> bool| events.iter().rposition(|event| cue(&event.around(text)));
    let first_after_request = events.iter().position(|event| event.around(text).follows_request());
    let requested =
        by(|around| around.precedes_request()).or(first_after_request).filter(|_| events.len() > 1);
    let reminder = requested.map(|index| events.remove(index));

    let mut timing = Timing::default();
    if let Some(event) = events.first() {
        let mut schedule = event.schedules[0].clone();
        timing.ranges.clone_from(&event.ranges);
        timing.counts_workdays = counts_workdays(&event.expression.frame);
        (timing.frame, timing.minutes) = (event.expression.frame, resolver.minutes(&event.expression.frame));
        let mut alerts = Vec::new();
        if let Some(reminder) = reminder {
            timing.ranges.extend(reminder.ranges.iter().cloned());
            alerts.extend(explicit_alert(&schedule, reminder, &resolver));
            if alerts.is_empty() {
                timing.others.push(std::mem::replace(&mut schedule, reminder.schedules[0].clone()));
            }
        }
        if reminder.is_none() || !alerts.is_empty() {
            for (range, alert) in lead_alerts(text, &leads, &schedule, &resolver) {
                if timing.ranges.iter().all(|used| used.end <= range.start || range.end <= used.start) {
                    timing.ranges.push(range);
                    alerts.push(alert);
                }
            }
        }
        for next in events
            .iter()
            .skip(1)
            .take_while(|next| schedule.repeat.is_some() && !next.expression.frame.has_day())
            .collect::<Vec<_>>()
        {
            timing.ranges.extend(next.ranges.iter().cloned());
            schedule = also_at(schedule, event, next, &resolver);
        }
        let alerted = |schedule: &Schedule| {
            in_time(Plan::from(schedule.clone()).with_alerts(alerts.clone()), &resolver)
        };
        let variants = variants(&event.expression.frame)
            .into_iter()
            .filter_map(|frame| resolver.schedules(&frame).into_iter().next());
        timing.others.extend(
            variants.chain(event.schedules.iter().skip(1).cloned()).map(|other| alerted(&other).schedule),
        );
        timing.chosen = Some(alerted(&schedule));
        timing.others.push(schedule);
        // A time that another replaces, or that only sets the scene, is not left out.
        if !event.around(text).is_replacement() {
            let is_unread = |other: &&&Candidate| {
                !timing.ranges.contains(&other.ranges[0]) && !other.around(text).sets_the_scene()
            };
            let unread: Vec<_> =
                events.iter().filter(is_unread).map(|other| other.expression.range.clone()).collect();
            let mut times = [unread.as_slice(), std::slice::from_ref(&event.expression.range)].concat();
            times.sort_by_key(|range| range.start);
            (timing.unread, timing.cuts) = (unread, tasks::cuts(text, &times));
        }
    }
    let rest = events
        .iter()
        .skip(1)
        .chain(&reminder)
        .chain(doubtful.iter().filter(|candidate| !candidate.expression.weak));
    timing.others.extend(rest.filter_map(|candidate| candidate.schedules.first().cloned()));
    timing.ranges.sort_by_key(|range| range.start);
    timing.unread.sort_by_key(|range| range.start);
    timing
}

struct Candidate {
    expression: Expression,
    ranges: Vec<Range<usize>>,
    schedules: Vec<Schedule>,
}

impl Candidate {
    fn around<'a>(&'a self, text: &'a str) -> Surroundings<'a> {
        Surroundings::of(text, &self.expression)
    }
}

/// Joins a day and a time that other words separate: 明天去医院，下午三点.
fn joined(text: &str, expressions: Vec<Expression>, resolver: &Resolver) -> Vec<Candidate> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for mut expression in expressions {
        let mut ranges = vec![expression.range.clone()];
        if let Some(last) = candidates.last() {
            let (earlier, later) = (last.expression.frame, expression.frame);
            let same_clause = folded::clause(text, &last.expression.range).end >= expression.range.start;
            let around = Surroundings::of(text, &expression);
            let is_past = last.schedules.is_empty();
            // "Daily standup at 9:30" repeats, though "daily" alone would not.
            let is_sound = !last.expression.weak || earlier.every == Some((1, Unit::Day));
            let may_join = is_sound
                && !expression.weak
                && (same_clause || !is_past)
                && !(is_past && around.is_requested());
            if let Some(frame) = combined(&earlier, &later, same_clause).filter(|_| may_join) {
                ranges.splice(..0, last.ranges.iter().cloned());
                expression = Expression {
                    frame,
                    range: last.expression.range.start..expression.range.end,
                    weak: false,
                };
                candidates.pop();
            } else if around.is_replacement() && !later.has_day() {
                expression.frame = Frame { clock: later.clock, part: later.part.or(earlier.part), ..earlier };
            } else if around.is_replacement() && !later.has_time() {
                expression.frame = Frame { clock: earlier.clock, part: earlier.part, ..later };
            }
        }
        candidates.push(Candidate { schedules: resolver.schedules(&expression.frame), expression, ranges });
    }
    candidates
}

fn combined(earlier: &Frame, later: &Frame, same_clause: bool) -> Option<Frame> {
    let is_elapsed = |frame: &Frame| frame.shift.is_some_and(|shift| shift.length.seconds != 0);
    let with_time = |day: &Frame, time: &Frame| {
        let fits = day.clock.is_none()
            && !time.has_day()
            && !is_elapsed(day)
            && (day.part.is_none() || time.part.is_none() || day.part == time.part);
        fits.then_some(Frame {
            clock: time.clock,
            part: time.part.or(day.part),
            zone: time.zone.or(day.zone),
            ..*day
        })
    };
    let only_week = |frame: &Frame| *frame == Frame { weeks_ahead: frame.weeks_ahead, ..Frame::default() };
    if only_week(earlier) && later.weekdays.is_some() && !later.has_date() {
        return Some(Frame { weeks_ahead: earlier.weeks_ahead, ..*later });
    }
    with_time(earlier, later)
        .or_else(|| with_time(later, earlier).filter(|_| same_clause && earlier.clock.is_some()))
}

/// The reminder as an alert of the event, if it comes before it.
fn explicit_alert(event: &Schedule, reminder: &Candidate, resolver: &Resolver) -> Option<Alert> {
    let (frame, own) = (&reminder.expression.frame, &reminder.schedules[0]);
    let at = if frame.has_day() {
        (own.instant.is_none() && own.repeat.is_none() && event.repeat.is_none()).then_some(own.event)?
    } else {
        // A time with no day is the last such time before the event.
        let days = [Some(event.event.date()), event.event.date().yesterday().ok()];
        let minutes = resolver.minutes(frame);
        let times = days
            .into_iter()
            .flatten()
            .flat_map(|day| minutes.iter().filter_map(move |minute| at_minute(day, *minute)));
        times.filter(|at| *at <= event.event).max()?
    };
    let days_before = u16::try_from(days::days_between(at.date(), event.event.date())).ok()?;
    (at <= event.event).then_some(Alert::At { days_before, time: at.time() })
}

fn lead_alert(event: &Schedule, frame: &Frame, resolver: &Resolver) -> Option<Alert> {
    let (lead, day) = (frame.lead()?, event.event.date());
    let days = days::days_between(resolver.shifted(day, Length { seconds: 0, ..lead }.reversed())?, day);
    if !frame.has_time() {
        return Some(Alert::Before { minutes: u32::try_from(days * 1440 + lead.seconds / 60).ok()? });
    }
    let time = at_minute(day, *resolver.minutes(frame).first()?)?.time();
    Some(Alert::At { days_before: u16::try_from(days).ok()?, time })
}

/// Adds the 晚上8点 of 每天早上8点和晚上8点, keeping the earliest event as the first.
fn also_at(schedule: Schedule, event: &Candidate, next: &Candidate, resolver: &Resolver) -> Schedule {
    let time = &next.expression.frame;
    let frame = Frame { clock: time.clock, part: time.part, ..event.expression.frame };
    let differs = |other: &Schedule| other.event.time() != schedule.event.time();
    let Some(other) = resolver.schedules(&frame).into_iter().find(differs) else { return schedule };
    let (first, second) = (schedule.event.min(other.event), schedule.event.max(other.event));
    Schedule { event: first, also_at: [schedule.also_at.as_slice(), &[second.time()]].concat(), ..schedule }
}

/// The other ways in which people mean the same words.
fn variants(frame: &Frame) -> Vec<Frame> {
    let mut variants = Vec::new();
    match (frame.doubt, frame.month, frame.day) {
        (Some(Doubt::Order), Some(Count::Is(month)), Some(day)) => {
            variants.push(Frame { month: Some(Count::Is(day.into())), day: Some(month as i8), ..*frame });
        }
        (Some(Doubt::Calendar), ..) => variants.push(Frame { lunar: !frame.lunar, ..*frame }),
        _ => {}
    }
    if frame.weekdays.is_some() && !frame.has_date() && frame.every.is_none() {
        variants.extend([Which::This, Which::Next].map(|which| Frame { which: Some(which), ..*frame }));
    }
    variants
}

fn counts_workdays(frame: &Frame) -> bool {
    matches!(frame.every, Some((_, Unit::Workday)))
        || matches!(frame.nth, Some((_, Counted::Workday)))
        || frame.shift.is_some_and(|shift| shift.length.workdays != 0)
}
