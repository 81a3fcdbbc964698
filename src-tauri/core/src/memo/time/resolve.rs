//! Turns what an expression says into a schedule, given the present moment.

use jiff::{
    SignedDuration, ZonedDateTime,
    civil::{Date, DateTime, Time},
    tz::TimeZone,
};

use super::{
    Calendar, Plan, Repeat, Schedule, days,
    festival::Festival,
    frame::{Count, Counted, Frame, Length, PartKind, Unit, Weekdays, Which},
};
use crate::Moment;

const DAY: i32 = 24 * 60;

/// The half of the day that the rest of the sentence suggests: "dinner at 7", 六点起床.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leaning {
    Neither,
    Morning,
    Evening,
}

#[derive(Clone, Copy)]
pub(crate) struct Resolver<'a> {
    pub now: &'a ZonedDateTime,
    pub calendar: &'a Calendar,
    pub default_hour: i8,
    pub leaning: Leaning,
}

impl Resolver<'_> {
    /// The readings of `frame` that are still to come, likeliest first.
    pub fn schedules(&self, frame: &Frame) -> Vec<Schedule> {
        if let Some(zone) =
            frame.zone.and_then(|name| TimeZone::get(name).ok()).filter(|_| frame.clock.is_some())
        {
            return self.in_zone(frame, &zone);
        }
        let elapsed = frame.shift.filter(|shift| shift.length.seconds != 0 && frame.clock.is_none());
        let mut found: Vec<Schedule> = match (elapsed, frame.every) {
            (Some(shift), _) => self.after(shift.length).filter(|_| !shift.anchored).into_iter().collect(),
            (_, Some(_)) => {
                self.minutes(frame).into_iter().filter_map(|minute| self.repeating(frame, minute)).collect()
            }
            _ => self.minutes(frame).into_iter().filter_map(|minute| self.once(frame, minute)).collect(),
        };
        found.retain(|schedule| self.firing(schedule).is_some());
        // With no day named, 8点 is the next eight o'clock at which people are awake.
        if !frame.has_day() && self.leaning == Leaning::Neither {
            found.sort_by_key(|schedule| (schedule.event.hour() < 7, schedule.event));
        }
        found
    }

    pub fn firing(&self, schedule: &Schedule) -> Option<Moment> {
        schedule.next_after(self.now.into(), self.now.time_zone(), self.calendar)
    }

    pub fn next_firing(&self, plan: &Plan) -> Option<Moment> {
        plan.next_after(self.now.into(), None, self.now.time_zone(), self.calendar)
    }

    fn in_zone(&self, frame: &Frame, zone: &TimeZone) -> Vec<Schedule> {
        let there = Moment::from(self.now).in_zone(zone);
        // "Tomorrow" is the writer's tomorrow, whatever the date is there.
        let days_ahead =
            frame.days_ahead.map(|ahead| ahead + days::days_between(there.date(), self.now.date()) as i8);
        let schedules =
            Resolver { now: &there, ..*self }.schedules(&Frame { zone: None, days_ahead, ..*frame });
        let here = |schedule: Schedule| {
            let event = super::instant(schedule.event, zone)?.in_zone(self.now.time_zone());
            let repeat = schedule.repeat.map(|repeat| match repeat {
                Repeat::Weekly { every, days } => {
                    let moved = days::days_between(schedule.event.date(), event.date()) as i8;
                    Repeat::Weekly { every, days: days.iter().map(|day| (day + moved + 6) % 7 + 1).collect() }
                }
                other => other,
            });
            Some(if repeat.is_some() {
                Schedule { repeat, ..Schedule::at(event.datetime()) }
            } else {
                Schedule::fixed(&event)
            })
        };
        schedules.into_iter().filter_map(here).collect()
    }

    fn after(&self, length: Length) -> Option<Schedule> {
        let days = days::days_between(self.now.date(), self.shifted(self.now.date(), length)?);
        let instant = Moment::from(self.now).plus(SignedDuration::from_secs(days * 86_400 + length.seconds));
        Some(Schedule::fixed(&Moment(instant.0 - instant.0 % 1000).in_zone(self.now.time_zone())))
    }

    /// The times of day that the words allow, likeliest first, in minutes. Past midnight they exceed a day.
    pub fn minutes(&self, frame: &Frame) -> Vec<i32> {
        let Some(clock) = frame.clock else {
            let usual =
                if self.leaning == Leaning::Evening { self.default_hour.max(17) } else { self.default_hour };
            return vec![frame.part.map_or(usual.into(), |part| part.hour) * 60];
        };
        let hour = clock.hour;
        let hours = match frame.part.map(|part| part.kind) {
            Some(PartKind::Night) if hour < 5 || (hour < 7 && clock.settled) => vec![hour + 24],
            _ if clock.settled && (hour == 0 || hour > 12 || frame.part.is_none()) => vec![hour],
            Some(PartKind::SmallHours) => vec![hour % 12],
            Some(PartKind::Morning) => vec![hour],
            Some(PartKind::Noon) if hour >= 10 => vec![hour],
            Some(PartKind::Night) => vec![hour + 12],
            Some(PartKind::Noon | PartKind::Afternoon) => vec![hour % 12 + 12],
            None if hour == 12 => vec![12, 24],
            None => match self.leaning {
                Leaning::Morning if hour >= 4 => vec![hour, hour + 12],
                Leaning::Evening => vec![hour + 12, hour],
                _ if hour < 7 => vec![hour + 12, hour],
                _ => vec![hour, hour + 12],
            },
        };
        let shift = frame.shift.filter(|shift| shift.anchored).map_or(0, |shift| shift.length.seconds / 60);
        hours.into_iter().map(|hour| hour * 60 + clock.minute + shift.clamp(-99_999, 99_999) as i32).collect()
    }

    fn once(&self, frame: &Frame, minute: i32) -> Option<Schedule> {
        let (today, now) = (self.now.date(), self.now.datetime());
        let minute = if frame.has_day() { minute } else { minute.rem_euclid(DAY) };
        let schedule = |event| Schedule { default_hour: frame.clock.is_none(), ..Schedule::at(event) };
        // Someone who writes "Friday" on a Friday means the next one.
        let only_weekday = frame.weekdays.is_some_and(|days| days != Weekdays::WEEKEND)
            && !frame.has_date()
            && !frame.has_time();
        let skip_today = only_weekday && frame.which != Some(Which::This);
        let day = self.day(frame, if skip_today { today.tomorrow().ok()? } else { today })?;
        let event = at_minute(day, minute)?;
        if event > now {
            return Some(schedule(event));
        }
        let closing_hour = frame.part.map_or(24, |part| match part.kind {
            PartKind::SmallHours => 6,
            PartKind::Morning => 11,
            PartKind::Noon => 13,
            PartKind::Afternoon => 18,
            PartKind::Night => 24,
        });
        if day == today && frame.clock.is_none() && now.hour() < closing_hour {
            // The default hour has passed but the day has not: take a whole hour that leaves some time.
            let soon = (i32::from(now.hour()) * 60 + i32::from(now.minute()) + 90) / 60 * 60;
            return at_minute(today, soon.min(DAY - 1)).map(schedule);
        }
        // A date that is today does not mean next year because its hour has passed.
        let is_dated = frame.month.is_some() || frame.festival.is_some();
        at_minute(self.day(frame, today.tomorrow().ok().filter(|_| !is_dated)?)?, minute).map(schedule)
    }

    fn repeating(&self, frame: &Frame, minute: i32) -> Option<Schedule> {
        let (count, unit) = frame.every?;
        let today = self.now.date();
        let plain = Frame { every: None, ..*frame };
        let weekdays = frame.weekdays.map(|days| days.iter().collect::<Vec<_>>());
        let rolls_over = minute.div_euclid(DAY) as i8;
        let month = if let Some(Count::Is(month)) = frame.month { Some(month as i8) } else { None };
        // The day that "starting next Monday" names, or else the first that fits.
        let is_this_week = frame.weeks_ahead == Some(0) && frame.weekdays.is_none();
        let start = if is_this_week { today } else { self.day(&plain, today)?.max(today) };
        let repeat = |every: u16| match (unit, frame.nth) {
            (Unit::Minute, _) => Some(Repeat::Minutes { every: count }),
            (Unit::Workday, _) => Some(Repeat::Workdays),
            (Unit::Day, _) if frame.has_date() || weekdays.as_ref().is_none_or(|days| days.len() == 1) => {
                Some(Repeat::Daily { every })
            }
            (Unit::Day | Unit::Week, _) => {
                let days = weekdays.clone().unwrap_or(vec![days::weekday(start)]);
                let days = if frame.weekdays == Some(Weekdays::WEEKEND) && !frame.has_time() {
                    vec![6]
                } else {
                    days
                };
                Some(Repeat::Weekly {
                    every,
                    days: days.iter().map(|day| (day + rolls_over + 6) % 7 + 1).collect(),
                })
            }
            _ if frame.festival.is_some() => frame.festival.filter(|_| frame.shift.is_none())?.yearly(),
            _ if frame.lunar => Some(Repeat::Lunar { month: month.map(i8::abs), day: frame.day? }),
            (_, Some((nth, Counted::Workday))) => Some(Repeat::MonthlyWorkday { nth }),
            (_, Some((nth, _))) => {
                let every = if unit == Unit::Year { 12 } else { every };
                Some(Repeat::MonthlyWeekday {
                    every,
                    nth,
                    weekday: weekdays.as_ref().map_or(1, |days| days[0]),
                })
            }
            (Unit::Year, _) => Some(Repeat::Yearly { month: start.month(), day: start.day() }),
            _ => Some(Repeat::Monthly {
                every,
                days: ([frame.day.unwrap_or(start.day())].into_iter().chain(frame.other_day))
                    .chain((1..=31).filter(|day| frame.further_days & (1 << day) != 0))
                    .collect(),
            }),
        };
        if unit == Unit::Minute && !frame.has_time() && !plain.has_day() {
            let first = self.after(Length::default().plus(count.into(), Unit::Minute))?;
            return Some(Schedule { repeat: repeat(count), ..first });
        }
        let Some(each) = repeat(1) else { return self.once(&plain, minute) };
        // An interval counts from the first day that fits, so that day is found with an interval of one.
        let is_yearly = matches!(each, Repeat::MonthlyWeekday { every: 12, .. });
        let from = if is_yearly || frame.month.is_some() || frame.days_ahead.is_some() || unit != Unit::Month
        {
            start
        } else {
            today
        };
        let trial = Schedule { repeat: Some(each), ..Schedule::at(at_minute(from, minute.rem_euclid(DAY))?) };
        let mut event =
            self.firing(&trial)?.in_zone(self.now.time_zone()).date().to_datetime(trial.event.time());
        // 每个季度末 ends a quarter of the year, wherever in it today is.
        if (count, unit) == (3, Unit::Month) && frame.day == Some(-1) {
            let month = days::add_months(event.date(), i64::from((12 - event.month()) % 3))?;
            event = month.last_of_month().to_datetime(event.time());
        }
        if (count, unit, frame.day, frame.month) == (3, Unit::Month, Some(1), None) {
            event = days::add_months(event.date(), i64::from((13 - event.month()) % 3))?
                .to_datetime(event.time());
        }
        // "Every 3 months" with no day counts from today, also once today's hour has passed.
        if unit == Unit::Month && count > 1 && !plain.has_day() && event.date() > today {
            event = days::add_months(today, count.into())?.to_datetime(event.time());
        }
        let event = if unit == Unit::Minute { trial.event } else { event };
        Some(Schedule { repeat: repeat(count), default_hour: frame.clock.is_none(), ..Schedule::at(event) })
    }

    /// The day that the frame names. Where it leaves the week, month or year open, the first from `earliest`.
    pub fn day(&self, frame: &Frame, earliest: Date) -> Option<Date> {
        let today = self.now.date();
        let weekday = frame.weekdays.and_then(|days| days.iter().next());
        let shift = frame.shift.map_or(Length::default(), |shift| shift.length);
        if frame.which == Some(Which::Last) {
            return self
                .shifted(
                    days::on_or_after(days::add_days(today, -7)?, weekday.unwrap_or(days::weekday(today)))?,
                    shift,
                )
                .filter(|day| weekday.is_some() || *day < today);
        }
        if let Some(ahead) = frame.days_ahead {
            let years = match frame.year {
                Some(Count::Ahead(years)) => years,
                Some(Count::Is(year)) => year - today.year(),
                None => 0,
            };
            return self.shifted(
                days::add_months(days::add_days(today, ahead.into())?, i64::from(years) * 12)?,
                shift,
            );
        }
        if frame.year.is_some() || frame.month.is_some() || frame.has_exact_day() {
            return self.dated(frame, earliest, weekday);
        }
        let Some(weekdays) = frame.weekdays else {
            return match frame.weeks_ahead {
                Some(0) => days::in_week_of(today, 5).map(|friday| friday.max(today)),
                Some(ahead) => days::in_week_of(days::add_days(today, i64::from(ahead) * 7)?, 1),
                None if shift == (Length { seconds: shift.seconds, ..Length::default() }) => Some(earliest),
                None => self.shifted(today, shift),
            };
        };
        if frame.shift.is_some_and(|shift| !shift.anchored) {
            return days::in_week_of(self.shifted(today, shift)?, weekday?);
        }
        let day = match frame.weeks_ahead.or((frame.which == Some(Which::Next)).then_some(1)) {
            Some(ahead) => {
                let week = days::add_days(today, i64::from(ahead) * 7)?;
                let days: Vec<Date> = weekdays.iter().filter_map(|day| days::in_week_of(week, day)).collect();
                days.iter().find(|day| **day >= earliest).or(days.first()).copied()?
            }
            None => weekdays.iter().filter_map(|day| days::on_or_after(earliest, day)).min()?,
        };
        self.shifted(day, shift)
    }

    fn dated(&self, frame: &Frame, earliest: Date, weekday: Option<i8>) -> Option<Date> {
        let today = self.now.date();
        let ends_lunar_year = matches!(frame.festival, Some(Festival::Lunar { month: 12, .. }))
            || (frame.lunar && matches!(frame.month, Some(Count::Is(11 | 12))));
        let years = match frame.year {
            Some(Count::Is(year)) => year..=year,
            // 今年除夕 is the coming one, in whichever civil year it falls.
            Some(Count::Ahead(0)) if ends_lunar_year => today.year() - 1..=today.year(),
            Some(Count::Ahead(ahead)) => today.year() + ahead..=today.year() + ahead,
            None => today.year() - 1..=today.year() + 8,
        };
        let in_month = |month: Date| match (frame.day, frame.nth) {
            (Some(day), _) => days::day_of_month(month, day),
            (_, Some((nth, Counted::Workday))) => self.calendar.nth_workday(month, nth),
            (_, Some((nth, Counted::Weekday))) => days::nth_weekday(month, nth, weekday?),
            (_, Some((nth, Counted::Week))) => days::nth_weekday(month, nth, 1),
            _ => Some(month),
        };
        let this_month = today.first_of_month();
        let anchors: Box<dyn Iterator<Item = Date>> = match (frame.festival, frame.month) {
            (Some(festival), _) => Box::new(years.filter_map(move |year| festival.in_year(year))),
            (_, Some(Count::Is(month))) if frame.lunar => {
                Box::new(years.filter_map(move |year| days::lunar(year, month as i8, frame.day.unwrap_or(1))))
            }
            (_, Some(Count::Is(month))) => {
                Box::new(years.filter_map(move |year| in_month(Date::new(year, month as i8, 1).ok()?)))
            }
            _ if frame.lunar => Box::new(days::lunar_monthly(today, frame.day?)),
            (_, Some(Count::Ahead(ahead))) => {
                Box::new(in_month(days::add_months(this_month, ahead.into())?).into_iter())
            }
            _ if frame.year.is_some() => {
                let from_end = frame.day.or(frame.nth.map(|(nth, _)| nth)).is_some_and(|count| count < 0);
                Box::new(
                    in_month(Date::new(*years.start(), if from_end { 12 } else { 1 }, 1).ok()?).into_iter(),
                )
            }
            _ => {
                // "Friday the 13th" waits for a month that has one, but 下周五(13号) trusts the number.
                let fits = move |day: &Date| {
                    frame.nth.is_some()
                        || frame.weeks_ahead.is_some()
                        || weekday.is_none_or(|weekday| days::weekday(*day) == weekday)
                };
                Box::new(
                    (0..30)
                        .filter_map(move |ahead| in_month(days::add_months(this_month, ahead)?))
                        .filter(fits),
                )
            }
        };
        let mut passed = None;
        for day in anchors.filter_map(|anchor| self.counted_from(frame, anchor, weekday)) {
            if day >= earliest {
                // "Sunday, Feb 10", two days after that Sunday, does not mean next year.
                let names_passed = |passed: &Date| {
                    frame.month.is_some()
                        && frame.day.is_some()
                        && days::days_between(*passed, today) < 90
                        && (weekday == Some(days::weekday(*passed)) || frame.which.is_some())
                };
                return passed.filter(names_passed).or(Some(day));
            }
            passed = Some(day);
        }
        passed
    }

    /// Applies what is counted from a day: "3 weeks after", 后第一个工作日.
    fn counted_from(&self, frame: &Frame, anchor: Date, weekday: Option<i8>) -> Option<Date> {
        let day = self.shifted(anchor, frame.shift.map_or(Length::default(), |shift| shift.length))?;
        let from_a_day = frame.festival.is_some() || frame.day.is_some();
        match (frame.nth, weekday) {
            (Some((nth, Counted::Workday)), _) if from_a_day => {
                self.shifted(day, Length { workdays: nth.into(), ..Length::default() })
            }
            (Some((nth, Counted::Nearest)), _) => {
                let outwards = (0..120)
                    .flat_map(|distance| [-distance, distance + 1])
                    .filter_map(|step| days::add_days(day, step));
                outwards
                    .filter(|day| Some(days::weekday(*day)) == weekday)
                    .nth(usize::try_from(nth - 1).ok()?)
            }
            (Some((nth, _)), _) if from_a_day => days::add_days(
                days::on_or_after(day.tomorrow().ok()?, weekday.unwrap_or(1))?,
                (i64::from(nth) - 1) * 7,
            ),
            (Some((_, Counted::Week)), Some(weekday)) => days::in_week_of(day, weekday),
            (None, Some(weekday)) if frame.shift.is_some() => days::in_week_of(day, weekday),
            (None, Some(weekday)) if !from_a_day => days::on_or_after(day, weekday),
            _ => Some(day),
        }
    }

    pub fn shifted(&self, day: Date, length: Length) -> Option<Date> {
        let day = days::add_days(days::add_months(day, length.months)?, length.days)?;
        let Some(skipped) = (length.workdays.unsigned_abs() as usize).checked_sub(1) else {
            return Some(day);
        };
        let steps = (1..2000).filter_map(|step| days::add_days(day, step * length.workdays.signum()));
        steps.filter(|day| self.calendar.is_workday(*day)).nth(skipped)
    }
}

pub(crate) fn at_minute(day: Date, minute: i32) -> Option<DateTime> {
    day.to_datetime(Time::midnight()).checked_add(SignedDuration::from_mins(minute.into())).ok()
}
