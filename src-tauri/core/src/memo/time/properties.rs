//! What holds for every plan: an edit changes one part, and a counted repeat fires its count.

use jiff::{
    SignedDuration, ZonedDateTime,
    civil::{Date, DateTime, Time, date},
    tz::TimeZone,
};
use proptest::{prelude::*, sample::select};

use super::{
    Alert, Plan, Repeat, Schedule, Span, amend, days, instant,
    tests::{preferences, wednesday},
};
use crate::{Moment, memo::reminder::Reminder};

/// Each part of a plan as the user sees it.
#[derive(Debug, Clone, PartialEq)]
struct Parts {
    day: Date,
    hour: Time,
    repeat: Option<Repeat>,
    alerts: Vec<Alert>,
    span: Option<Span>,
    count: Option<u16>,
    /// Unless it follows from the count.
    until: Option<Date>,
    skipped: Vec<Date>,
}

fn parts(plan: &Plan) -> Parts {
    Parts {
        day: plan.schedule.event.date(),
        hour: plan.schedule.event.time(),
        repeat: plan.schedule.repeat.clone(),
        alerts: plan.alerts(),
        span: plan.span,
        count: plan.count,
        until: plan.until.filter(|_| plan.count.is_none()).map(|until| until.date()),
        skipped: plan.exceptions.iter().map(|it| it.from.date()).collect(),
    }
}

fn time_of_day() -> impl Strategy<Value = Time> {
    (0..24_i8, select(vec![0_i8, 15, 30, 59]))
        .prop_map(|(hour, minute)| Time::new(hour, minute, 0, 0).unwrap())
}

fn before(minutes: &[u32]) -> Vec<Alert> {
    minutes
        .iter()
        .map(|&minutes| if minutes == 0 { Alert::AtEvent } else { Alert::Before { minutes } })
        .collect()
}

/// One whose first event is on `day`.
fn repeat(kind: usize, every: u16, day: Date) -> Option<Repeat> {
    let all = [
        Repeat::Daily { every },
        Repeat::Weekly { every, days: vec![days::weekday(day)] },
        Repeat::Monthly { every, days: vec![day.day()] },
        Repeat::Minutes { every: every * 60 },
    ];
    all.get(kind).cloned()
}

fn plans() -> impl Strategy<Value = Plan> {
    let alerts = select(vec![vec![0_u32], vec![30], vec![1440, 120], vec![10, 0]]);
    let span = select(vec![None, Some(Span::Minutes(90)), Some(Span::Days(3))]);
    let ending = select(vec![(None, None), (Some(date(2033, 1, 1)), None), (None, Some(7_u16))]);
    (0..365_i64, time_of_day(), select(vec![0_usize, 1, 2, 9]), 1..3_u16, alerts, span, ending, any::<bool>())
        .prop_map(|(ahead, time, kind, every, alerts, span, (until, count), skips)| {
            let (day, now, calendar) =
                (days::add_days(date(2030, 1, 1), ahead).unwrap(), wednesday(), preferences().calendar);
            let schedule =
                Schedule { repeat: repeat(kind, every, day), ..Schedule::at(day.to_datetime(time)) };
            let mut plan = Plan::from(schedule).with_alerts(before(&alerts));
            plan.span = span;
            if plan.schedule.repeat.is_none() {
                return plan;
            }
            plan.until = until.map(|day| day.at(23, 59, 59, 0));
            let third = plan.events(Moment::from(&now), now.time_zone(), &calendar).nth(2).unwrap();
            if skips {
                plan.except(third, None, now.time_zone());
            }
            match count {
                Some(count) => plan.ending_after(count, now.time_zone(), &calendar).unwrap(),
                None => plan,
            }
        })
}

fn edited(plan: &Plan, words: &str) -> Parts {
    let (preferences, now) = (preferences(), wednesday());
    parts(
        &amend::by_words(plan, words, false, &preferences.resolver(&now))
            .unwrap_or_else(|| panic!("{words}")),
    )
}

/// Runs a reminder as the app does, waking at each time that it asks for.
fn firings(plan: Plan, start: &ZonedDateTime) -> Vec<Moment> {
    let calendar = preferences().calendar;
    let mut reminder = Reminder::new(plan, start, &calendar).unwrap();
    let fire = || {
        let now = reminder.wake_at()?.in_zone(start.time_zone());
        reminder.fire(&now, &calendar, None)
    };
    std::iter::from_fn(fire).take(200).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn editing_one_part_changes_no_other(plan in plans(), hour in time_of_day(), lead in 1..6_u32) {
        let was = parts(&plan);
        for words in [hour.strftime("%H:%M").to_string(), hour.strftime("%-I:%M%P").to_string()] {
            // 10:00 to 12:59 could be in either half of the day.
            if words.ends_with('m') || !(10..=12).contains(&hour.hour()) {
                prop_assert_eq!(edited(&plan, &words), Parts { hour, ..was.clone() }, "{}", words);
            }
        }
        for words in [format!("{lead} hours before"), format!("提前{lead}小时")] {
            prop_assert_eq!(edited(&plan, &words), Parts { alerts: before(&[lead * 60]), ..was.clone() }, "{}", words);
        }
        prop_assert_eq!(edited(&plan, "for 45 minutes"), Parts { span: Some(Span::Minutes(45)), ..was.clone() });
        let day = date(2031, 6, 4);
        if was.repeat.is_none() {
            prop_assert_eq!(edited(&plan, "2031-06-04"), Parts { day, ..was.clone() });
            prop_assert_eq!(edited(&plan, "+1d"), Parts { day: was.day.tomorrow().unwrap(), ..was });
        } else {
            prop_assert_eq!(edited(&plan, "until 2034-02-03"), Parts { until: Some(date(2034, 2, 3)), count: None, ..was.clone() });
            prop_assert_eq!(edited(&plan, "共4次"), Parts { until: None, count: Some(4), ..was.clone() });
            prop_assert_eq!(edited(&plan, "forever"), Parts { until: None, count: None, ..was.clone() });
            // A weekly or monthly repeat goes to the new day's weekday or date, where nothing is skipped.
            let moved = edited(&plan, "2031-06-04");
            let kind = |repeat: &Option<Repeat>| repeat.as_ref().map(std::mem::discriminant);
            prop_assert_eq!(kind(&moved.repeat), kind(&was.repeat));
            prop_assert_eq!(moved.clone(), Parts { day, repeat: moved.repeat, skipped: moved.skipped, ..was });
        }
    }

    #[test]
    fn a_counted_repeat_fires_exactly_its_count_across_daylight_saving(
        (zone, change) in select(vec![
            ("America/New_York", date(2027, 3, 14)),
            ("America/New_York", date(2027, 11, 7)),
            ("Europe/London", date(2027, 10, 31)),
            ("America/Santiago", date(2027, 9, 5)),
            ("Australia/Lord_Howe", date(2027, 4, 4)),
        ]),
        days_before in select(vec![0_i64, 1, 2, 7]),
        time in prop_oneof![time_of_day(), (0..4_i8).prop_map(|hour| Time::new(hour, 30, 0, 0).unwrap())],
        (kind, every, count) in (0..4_usize, 1..4_u16, 1..30_u16),
        leads in select(vec![vec![0_u32], vec![45], vec![20, 0]]),
    ) {
        let (zone, day) = (TimeZone::get(zone).unwrap(), days::add_days(change, -days_before).unwrap());
        let event: DateTime = day.to_datetime(time);
        let start = instant(event, &zone).unwrap().plus(SignedDuration::from_hours(-2)).in_zone(&zone);
        let schedule = Schedule { repeat: repeat(kind, every, day), ..Schedule::at(event) };
        let plan = Plan::from(schedule).with_alerts(before(&leads)).ending_after(count, &zone, &preferences().calendar);
        let fired = firings(plan.unwrap(), &start);
        prop_assert_eq!(fired.len(), usize::from(count) * leads.len());
        prop_assert!(fired.is_sorted_by(|earlier, later| earlier < later));
    }
}
