//! Between a [`Repeat`] and an RRULE (RFC 5545). The crate works out a rule's dates, and a repeat is taken for the
//! rule only if it falls on the same ones.

use icalendar::{Frequency, NWeekday, RRule, RRuleSet, UnvalidatedRRule, Weekday};
use jiff::{
    SignedDuration, Timestamp,
    civil::{DateTime, Time},
    tz::TimeZone,
};

use crate::{
    Moment,
    memo::time::{Calendar, Plan, Repeat, Schedule},
};

pub(super) const FLOATING: &str = "%Y%m%dT%H%M%S";
/// How many of a rule's first dates a repeat must match.
const COMPARED: usize = 40;
/// How far a rule is followed in search of its next date.
const MOST_DATES: usize = 20_000;
const MOST_TIMES_A_DAY: usize = 24;
const LONGEST_RULE: usize = 1000;

pub(super) struct Rule {
    /// Without its end.
    endless: UnvalidatedRRule,
    text: String,
    pub count: Option<u32>,
    /// As written, since its zone is the reader's to settle.
    pub until: Option<String>,
    is_lunar: bool,
    /// TickTick's own parts, such as `TT_SKIP=HOLIDAY,WEEKEND`.
    extensions: Vec<String>,
}

/// A repeat that stands for a rule.
pub(super) struct Fit {
    pub schedule: Schedule,
    /// Some of its dates may differ.
    pub is_loose: bool,
}

impl Rule {
    pub fn parse(text: &str) -> Option<Self> {
        let text = Some(text).filter(|text| text.len() <= LONGEST_RULE)?.trim().to_uppercase();
        let (kind, parts) = text.split_once(':').unwrap_or(("RRULE", &text));
        let (mut kept, mut extensions, mut count, mut until) = (Vec::new(), Vec::new(), None, None);
        for part in parts.split(';').map(|part| part.replace(' ', "")).filter(|part| !part.is_empty()) {
            match part.split_once('=')? {
                ("COUNT", value) => count = value.parse().ok().filter(|count| *count > 0),
                ("UNTIL", value) => until = Some(value.to_owned()),
                (name, _) if name.starts_with("TT_") => extensions.push(part.clone()),
                _ => kept.push(part.clone()),
            }
        }
        let (is_lunar, text) = (kind == "LUNAR", kept.join(";"));
        let endless: UnvalidatedRRule = text.parse().ok().filter(|_| is_lunar || kind == "RRULE")?;
        (endless.get_interval() > 0).then_some(Self { endless, text, count, until, is_lunar, extensions })
    }

    /// Its dates from `start` on, without its end. The crate is told that they are UTC, so that no zone comes into it.
    pub fn dates(&self, start: DateTime, until: impl Fn(usize, DateTime) -> bool) -> Vec<DateTime> {
        let text = format!("DTSTART:{}Z\nRRULE:{}", start.strftime(FLOATING), self.text);
        // A rule that the crate refuses has no dates, and is then named as one that could not be kept.
        let Some(set) = text.parse::<RRuleSet>().ok().filter(|_| !self.is_lunar) else { return Vec::new() };
        let (set, mut dates) = (set.limit(), Vec::new());
        for date in (&set).into_iter().take(MOST_DATES) {
            let Ok(date) = Timestamp::from_second(date.timestamp()) else { break };
            dates.push(TimeZone::UTC.to_datetime(date));
            if until(dates.len(), TimeZone::UTC.to_datetime(date)) {
                break;
            }
        }
        dates
    }

    /// The repeat whose events are this rule's from `start`, each moved by `shift`.
    pub fn fit(&self, start: DateTime, shift: SignedDuration, calendar: &Calendar) -> Option<Fit> {
        let (rule, first) = (&self.endless, start.checked_add(shift).ok()?);
        let (every, frequency) = (rule.get_interval(), rule.get_freq());
        let loose = |repeat: Repeat, is_loose: bool| {
            let schedule = Schedule { repeat: Some(repeat).filter(Repeat::is_valid), ..Schedule::at(first) };
            schedule.repeat.is_some().then_some(Fit { schedule, is_loose })
        };
        if self.is_lunar {
            let month = rule.get_by_month().first().map(|month| *month as i8);
            let repeat = Repeat::Lunar { month, day: *rule.get_by_month_day().first()? };
            let is_plain = every == 1 && month.is_some() == (frequency == Frequency::Yearly);
            return loose(repeat, false).filter(|_| is_plain);
        }
        if let Some(repeat) = self.on_workdays() {
            return loose(repeat, false);
        }
        if let Frequency::Minutely | Frequency::Hourly = frequency {
            let minutes = every.checked_mul(if frequency == Frequency::Hourly { 60 } else { 1 })?;
            return loose(Repeat::Minutes { every: minutes }, false).filter(|_| !self.text.contains("BY"));
        }
        // Such a rule can match for months, and then stop.
        let is_seasonal = frequency != Frequency::Yearly && !rule.get_by_month().is_empty();
        let dates = self.dates(start, |count, _| count >= COMPARED);
        let dates: Vec<DateTime> =
            dates.into_iter().filter_map(|date| date.checked_add(shift).ok()).collect();
        let event = *dates.first().filter(|_| !is_seasonal)?;
        let mut also_at = distinct(dates.iter().map(|date| date.time()));
        also_at.retain(|time| *time != event.time());
        let schedules = candidates(frequency, every, &dates)
            .into_iter()
            .filter(|repeat| repeat.is_valid() && also_at.len() < MOST_TIMES_A_DAY)
            .map(|repeat| Schedule { repeat: Some(repeat), also_at: also_at.clone(), ..Schedule::at(event) });
        let utc = TimeZone::UTC;
        let agrees = |schedule: &Schedule| {
            let events = Plan::from(schedule.clone()).events(Moment(i64::MIN), &utc, calendar);
            events.take(dates.len()).map(|event| event.in_zone(&utc).datetime()).eq(dates.iter().copied())
        };
        match Vec::from_iter(schedules).into_iter().find(agrees) {
            Some(schedule) => Some(Fit { schedule, is_loose: !self.extensions.is_empty() }),
            None => loose(self.nearest(first).filter(|_| first.date() == start.date())?, true),
        }
    }

    fn on_workdays(&self) -> Option<Repeat> {
        let [part] = self.extensions.as_slice() else { return None };
        match (part.split_once('=')?, self.endless.get_freq(), self.endless.get_interval()) {
            (("TT_SKIP", "HOLIDAY,WEEKEND" | "WEEKEND,HOLIDAY"), Frequency::Daily, 1) => {
                Some(Repeat::Workdays)
            }
            (("TT_SKIP", "WEEKEND"), Frequency::Daily, 1) => {
                Some(Repeat::Weekly { every: 1, days: vec![1, 2, 3, 4, 5] })
            }
            (("TT_WORKDAY", nth), Frequency::Monthly, 1) => {
                Some(Repeat::MonthlyWorkday { nth: nth.parse().ok()? })
            }
            _ => None,
        }
    }

    /// A rule skips a month that lacks its day, and knows no holidays.
    fn nearest(&self, first: DateTime) -> Option<Repeat> {
        let rule = &self.endless;
        let days = Some(rule.get_by_month_day().to_vec())
            .filter(|days| !days.is_empty())
            .unwrap_or(vec![first.day()]);
        let is_weekdays = rule.get_by_weekday().len() == 5
            && [Weekday::Sat, Weekday::Sun]
                .iter()
                .all(|day| !rule.get_by_weekday().contains(&NWeekday::Every(*day)));
        let is_by_day = rule.get_by_weekday().is_empty() && days.iter().any(|day| day.abs() > 28);
        match (rule.get_freq(), rule.get_interval(), rule.get_by_set_pos()) {
            (Frequency::Monthly, 1, [nth]) if is_weekdays => {
                Some(Repeat::MonthlyWorkday { nth: (*nth).try_into().ok()? })
            }
            (Frequency::Monthly, every, []) if is_by_day => Some(Repeat::Monthly { every, days }),
            (Frequency::Yearly, 1, [])
                if is_by_day && rule.get_by_month().len() <= 1 && first.month() == 2 =>
            {
                Some(Repeat::Yearly { month: 2, day: 29 })
            }
            _ => None,
        }
    }
}

fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(values))
}

/// The repeats that `dates` suggest, the plainest first.
fn candidates(frequency: Frequency, every: u16, dates: &[DateTime]) -> Vec<Repeat> {
    let Some(first) = dates.first().map(|first| first.date()) else { return Vec::new() };
    let days = distinct(dates.iter().map(|date| date.day()));
    let weekdays = distinct(dates.iter().map(|date| date.weekday().to_monday_one_offset()));
    let months = match frequency {
        Frequency::Daily => return vec![Repeat::Daily { every }, Repeat::Weekly { every, days: weekdays }],
        Frequency::Weekly => return vec![Repeat::Weekly { every, days: weekdays }],
        Frequency::Monthly => vec![every],
        Frequency::Yearly => vec![every.saturating_mul(12), 6, 4, 3, 2, 1],
        _ => return Vec::new(),
    };
    let (latest, weekday) = (days.last().copied().unwrap_or(1), first.weekday().to_monday_one_offset());
    let from_end = |date: &DateTime| date.day() - date.days_in_month() - 1;
    let mixed = distinct(dates.iter().map(|date| if from_end(date) == -1 { -1 } else { date.day() }));
    let mut all = vec![Repeat::Yearly { month: first.month(), day: latest }];
    for every in months {
        for days in [days.clone(), distinct(dates.iter().map(from_end)), mixed.clone(), vec![latest]] {
            all.push(Repeat::Monthly { every, days });
        }
        for nth in [(first.day() + 6) / 7, (first.day() - first.days_in_month() - 7) / 7] {
            all.push(Repeat::MonthlyWeekday { every, nth, weekday });
        }
    }
    all.push(Repeat::Weekly { every: 1, days: weekdays });
    all
}

/// The rule for a schedule, without its end, if a rule can state it. It counts from a DTSTART that is an event.
pub(super) fn of(schedule: &Schedule) -> Option<UnvalidatedRRule> {
    let weekday = |day: &i8| Weekday::try_from(u8::try_from(day - 1).ok()?).ok();
    let monthly = |every: u16| RRule::new(Frequency::Monthly).interval(every);
    let rule = match schedule.repeat.as_ref()? {
        Repeat::Minutes { every } => return Some(RRule::new(Frequency::Minutely).interval(*every)),
        Repeat::Daily { every } => RRule::new(Frequency::Daily).interval(*every),
        Repeat::Weekly { every, days } => RRule::new(Frequency::Weekly)
            .interval(*every)
            .by_weekday(days.iter().filter_map(weekday).map(NWeekday::Every).collect()),
        Repeat::Monthly { every, days } => match days.as_slice() {
            // The last of these that the month has.
            [day @ (29 | 30)] => monthly(*every).by_month_day((28..=*day).collect()).by_set_pos(vec![-1]),
            _ if days.iter().any(|day| matches!(*day, 29 | 30 | ..=-29)) => return None,
            _ => monthly(*every)
                .by_month_day(days.iter().map(|day| if *day == 31 { -1 } else { *day }).collect()),
        },
        // The crate would write 1MO as MO.
        Repeat::MonthlyWeekday { every, nth: 1, weekday: day } => {
            monthly(*every).by_weekday(vec![NWeekday::Every(weekday(day)?)]).by_set_pos(vec![1])
        }
        Repeat::MonthlyWeekday { every, nth, weekday: day } => {
            monthly(*every).by_weekday(vec![NWeekday::Nth((*nth).into(), weekday(day)?)])
        }
        Repeat::Yearly { month: 2, day: 29 } => monthly(12).by_month_day(vec![-1]),
        Repeat::Yearly { .. } => RRule::new(Frequency::Yearly),
        _ => return None,
    };
    let first = schedule.event.time();
    if schedule.also_at.is_empty() {
        return Some(rule);
    }
    let hours = distinct(schedule.also_at.iter().chain([&first]).map(|time: &Time| time.hour() as u8));
    let is_plain = rule.get_by_set_pos().is_empty()
        && schedule.also_at.iter().all(|time| time.minute() == first.minute());
    is_plain.then(|| rule.by_hour(hours))
}
