//! Decides what the time expressions of a sentence mean together: which is the event, which is the reminder,
//! and what else they could mean.

use std::ops::Range;

use super::{
    Plan, Schedule, alerts,
    candidate::{Candidate, joined},
    cues::{self, Surroundings},
    ending::Ending,
    folded,
    frame::{Count, Counted, Doubt, Frame, Unit, Which},
    grammar::{Expression, Extent},
    guessing,
    leftovers::{leftovers, tidied},
    resolve::Resolver,
    shape, tasks, tense,
};

const MOST_EXPRESSIONS: usize = 12;
const MOST_ENDINGS_TRIED: usize = 2;
/// In characters. A longer text is a pasted notice, whose first time is its subject.
const LONGEST_TYPED: usize = 80;

#[derive(Default)]
pub(crate) struct Timing {
    pub chosen: Option<Plan>,
    pub others: Vec<Schedule>,
    /// Byte ranges of the words behind `chosen`.
    pub ranges: Vec<Range<usize>>,
    /// Of the other words that look like a time or a repeat.
    pub unread: Vec<Range<usize>>,
    /// Of the words between several tasks.
    pub cuts: Vec<Range<usize>>,
    /// What the words say of the time of each task between the cuts.
    pub tasks: Vec<Frame>,
    /// What the words say of the event and of its end, and the times of day that they allow.
    pub frame: Frame,
    pub extent: Option<Extent>,
    pub minutes: Vec<i32>,
    pub counts_workdays: bool,
}

/// `text` is folded, with its links and titles hidden.
pub(crate) fn timing(text: &str, is_note: bool, day_first: bool, resolver: Resolver) -> Timing {
    let found = guessing::expressions(text, day_first);
    // What is said at a second hour tells nothing of the first.
    let second_hour = found.iter().filter(|it| it.frame.clock.is_some_and(|clock| !clock.settled)).nth(1);
    let own = second_hour.map_or(text, |second| &text[..second.range.start]);
    let resolver = Resolver { leaning: cues::leaning(own), ..resolver };
    let endings = if found.is_empty() { Vec::new() } else { Ending::find_all(text, &found) };
    // Words are the end of something only if that is left without them.
    let ended = endings.iter().take(MOST_ENDINGS_TRIED).find_map(|ending| {
        let rest = ending.removed_from(text);
        let timing = choose(&rest, guessing::expressions(&rest, day_first), is_note, Some(ending), &resolver);
        timing.chosen.is_some().then_some(timing)
    });
    ended.unwrap_or_else(|| choose(text, found, is_note, None, &resolver))
}

/// Alerts that are all too late leave the reminder at the event.
pub(super) fn in_time(plan: Plan, resolver: &Resolver) -> Plan {
    if resolver.next_firing(&plan).is_some() { plan } else { plan.with_alerts(Vec::new()) }
}

fn choose(
    text: &str,
    mut found: Vec<Expression>,
    is_note: bool,
    ending: Option<&Ending>,
    resolver: &Resolver,
) -> Timing {
    // Words that were understood, whether or not they give a reminder.
    let mut understood: Vec<Range<usize>> = ending.iter().map(|it| it.range.clone()).collect();
    let except =
        found.iter().find(|it| it.frame.except.is_some()).map(|it| (it.range.clone(), it.frame.except));
    found.retain(|it| {
        let is_denied = Surroundings::of(text, it).is_denied();
        understood.extend(is_denied.then(|| it.range.clone()));
        !is_denied && (it.frame.has_day() || it.frame.has_time())
    });
    found.truncate(MOST_EXPRESSIONS);
    let (leads, times): (Vec<_>, Vec<_>) = found.into_iter().partition(|it| it.frame.lead().is_some());
    let mut candidates = joined(text, times, resolver);
    if let Some(((range, days), repeat)) =
        except.zip(candidates.iter_mut().find(|it| it.expression.frame.every.is_some()))
    {
        repeat.expression.frame.except = days;
        repeat.ranges.push(range);
    }
    let (mut events, doubtful): (Vec<_>, Vec<_>) = candidates.iter().partition(|it| {
        !it.schedules.is_empty()
            && it.around(text).is_appointment(is_note)
            && !it.around(text).is_log_entry(resolver)
    });
    // What was said last stands, and takes the place of the time before it.
    while let Some(index) = events.iter().skip(1).position(|it| it.around(text).is_replacement()) {
        understood.extend(events.remove(index).ranges.iter().cloned());
    }
    let requested = alerts::take_requested(text, &mut events);
    let is_typed = text.chars().count() <= LONGEST_TYPED && !text.contains(['【', '\n']);
    events.sort_by_key(|it| it.around(text).distance(is_typed));
    let nearest = events.first().map(|it| it.around(text).distance(is_typed));
    let (tasks, asides): (Vec<_>, Vec<_>) =
        events.iter().copied().partition(|it| Some(it.around(text).distance(is_typed)) == nearest);
    // Of several tasks, the memo rings for the earliest. One with no day of its own follows the one before.
    let dated = tasks
        .iter()
        .copied()
        .enumerate()
        .filter(|(index, it)| *index == 0 || (is_typed && it.expression.frame.has_day()));
    let event = dated
        .map(|(_, it)| it)
        .min_by_key(|it| (tasks[0].expression.frame.every.is_none()).then(|| it.schedules[0].event));

    let mut timing = Timing::default();
    if let Some(event) = event {
        let Some(plan) = shape::plan(text, event, ending, resolver) else { return timing };
        timing = described(text, event, plan, &requested, &leads, resolver);
        timing.extent = ending.map(|it| it.extent);
        timing.ranges.extend(ending.map(|it| it.range.clone()));
        add_later_times(&mut timing, event, &tasks, resolver);
        let apart: Vec<_> = tasks
            .iter()
            .filter(|it| it.ranges == event.ranges || !timing.ranges.contains(&it.ranges[0]))
            .collect();
        let ranges: Vec<_> = apart.iter().map(|it| it.expression.range.clone()).collect();
        timing.cuts = tasks::cuts(text, &ranges, is_typed);
        if timing.cuts.len() + 1 == apart.len() {
            timing.tasks = apart.iter().map(|it| it.expression.frame).collect();
        }
    }
    timing.ranges = tidied(timing.ranges);

    let is_used = |range: &Range<usize>| timing.ranges.iter().any(|used| folded::overlap(used, range));
    let mut unread: Vec<_> = tasks
        .iter()
        .chain(&requested)
        .flat_map(|it| it.ranges.iter().cloned())
        .filter(|it| !is_used(it))
        .collect();
    let is_about_the_past =
        tense::tells_the_past(text) || doubtful.iter().any(|it| it.around(text).is_settled(resolver));
    if event.is_some() || !(is_note || is_about_the_past) {
        let (settled, unsure): (Vec<_>, Vec<_>) =
            doubtful.iter().copied().partition(|it| it.around(text).is_settled(resolver));
        understood
            .extend(settled.iter().chain(&asides).chain(&tasks).flat_map(|it| it.ranges.iter().cloned()));
        understood.extend(timing.ranges.iter().cloned());
        let unsure: Vec<_> =
            unsure.into_iter().filter(|it| it.around(text).looks_like_a_time(event.is_some())).collect();
        unread.extend(leads.iter().filter(|it| !it.weak && !is_used(&it.range)).map(|it| it.range.clone()));
        unread.extend(leftovers(
            text,
            &understood,
            &unsure,
            timing.frame.clock.is_some() || timing.frame.is_elapsed(),
        ));
    }
    timing.unread = tidied(unread);
    let is_other = |it: &&&Candidate| event.is_none_or(|event| event.ranges != it.ranges);
    let rest = events
        .iter()
        .filter(is_other)
        .chain(&requested)
        .chain(doubtful.iter().filter(|it| !it.expression.weak));
    timing.others.extend(rest.filter_map(|candidate| candidate.schedules.first().cloned()));
    timing
}

/// The reading with `plan` as its event, and the alerts that the other words ask for.
fn described(
    text: &str,
    event: &Candidate,
    mut plan: Plan,
    requested: &[&Candidate],
    leads: &[Expression],
    resolver: &Resolver,
) -> Timing {
    let frame = event.expression.frame;
    let mut timing = Timing {
        ranges: event.ranges.clone(),
        frame,
        minutes: resolver.minutes(&frame),
        counts_workdays: counts_workdays(&frame),
        ..Timing::default()
    };
    let mut all = Vec::new();
    for reminder in requested {
        let own = alerts::explicit(&plan.schedule, reminder, resolver);
        if !own.is_empty() {
            timing.ranges.extend(reminder.ranges.iter().cloned());
            all.extend(own);
        }
    }
    if let Some(reminder) = requested.first().filter(|_| all.is_empty()) {
        // It is no alert of the event, so it is the reminder itself.
        timing.ranges.clone_from(&reminder.ranges);
        timing.others.push(std::mem::replace(&mut plan, reminder.schedules[0].clone().into()).schedule);
    } else {
        let mut named = alerts::of_leads(text, leads, &plan.schedule, resolver);
        named.retain(|(range, _)| !requested.iter().any(|it| folded::overlap(&it.expression.range, range)));
        let on_the_day =
            alerts::on_the_day(text, &plan.schedule, !named.is_empty() || !all.is_empty(), resolver);
        // In "at 4pm on the day" these words only date that alert.
        let dates_an_alert = |range: &Range<usize>| {
            requested.iter().any(|it| {
                text.get(it.expression.range.end..range.start).is_some_and(|gap| gap.trim().is_empty())
            })
        };
        for (range, alert) in named.into_iter().chain(on_the_day.filter(|(range, _)| !dates_an_alert(range)))
        {
            timing.ranges.push(range);
            all.push(alert);
        }
    }
    let alerted = |plan: Plan| in_time(plan.with_alerts(all.clone()), resolver);
    let variants =
        variants(&frame).into_iter().filter_map(|frame| resolver.schedules(&frame).into_iter().next());
    let others = variants.chain(event.schedules.iter().skip(1).cloned());
    timing.others.extend(others.map(|other| alerted(other.into()).schedule));
    timing.others.push(plan.schedule.clone());
    timing.chosen = Some(alerted(plan));
    timing
}

/// Adds the 晚上8点 of 每天早上8点吃一片，晚上8点吃两片, keeping the earliest event as the first.
fn add_later_times(timing: &mut Timing, event: &Candidate, tasks: &[&Candidate], resolver: &Resolver) {
    let Some(plan) = timing.chosen.as_mut() else { return };
    let Some(every) =
        timing.frame.every.or(plan.schedule.repeat.as_ref().and(timing.extent).map(|_| (1, Unit::Day)))
    else {
        return;
    };
    let later = tasks.iter().skip_while(|it| it.ranges != event.ranges).skip(1);
    for next in later.take_while(|next| every.1 != Unit::Minute && !next.expression.frame.has_day()) {
        let (time, schedule) = (&next.expression.frame, &mut plan.schedule);
        let frame = Frame { clock: time.clock, part: time.part, every: Some(every), ..timing.frame };
        let Some(other) =
            resolver.schedules(&frame).into_iter().find(|it| it.event.time() != schedule.event.time())
        else {
            continue;
        };
        schedule.also_at.push(schedule.event.max(other.event).time());
        schedule.event = schedule.event.min(other.event);
        timing.ranges.extend(next.ranges.iter().cloned());
    }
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
