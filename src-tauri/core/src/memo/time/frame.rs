//! What one time expression says, as slots that the grammar's rules fill in any order.

use super::festival::Festival;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Frame {
    pub year: Option<Count>,
    pub month: Option<Count>,
    pub weeks_ahead: Option<i8>,
    pub days_ahead: Option<i8>,
    /// The day after that one too, as in 明天和后天.
    pub and_the_next: bool,
    /// Of the month; negative from its end.
    pub day: Option<i8>,
    /// A second day of the month, as in 每月1号和15号.
    pub other_day: Option<i8>,
    /// Any days of that list after the second, as a set with bit 1 for the 1st.
    pub further_days: u32,
    /// The month, if it is named, and the day on which a range of days ends.
    pub last: Option<(Option<i8>, i8)>,
    pub weekdays: Option<Weekdays>,
    /// The weekdays that a repeat leaves out.
    pub except: Option<Weekdays>,
    pub which: Option<Which>,
    /// Counted within the month, or from the day that the other slots name.
    pub nth: Option<(i8, Counted)>,
    pub festival: Option<Festival>,
    pub lunar: bool,
    pub shift: Option<Shift>,
    pub clock: Option<ClockTime>,
    /// Where a range of hours ends.
    pub end: Option<ClockTime>,
    pub part: Option<DayPart>,
    pub every: Option<(u16, Unit)>,
    pub zone: Option<&'static str>,
    pub doubt: Option<Doubt>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Count {
    Is(i16),
    Ahead(i16),
}

/// A set, with bit 1 for Monday.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Weekdays(pub u8);

impl Weekdays {
    pub const WORKING: Self = Self(0b0011_1110);
    pub const WEEKEND: Self = Self(0b1100_0000);
    /// Saturday and Sunday by their names, which means both where "the weekend" means either. Bit 0 is no day.
    pub const SATURDAY_AND_SUNDAY: Self = Self(0b1100_0001);
    pub const ALL: Self = Self(0b1111_1110);

    pub fn iter(self) -> impl Iterator<Item = i8> {
        (1..=7).filter(move |day| self.0 & (1 << day) != 0)
    }
}

/// The word before a weekday, month or festival.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Which {
    This,
    Coming,
    Next,
    Last,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Counted {
    Weekday,
    Workday,
    Week,
    /// "The closest Monday to".
    Nearest,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    Workday,
    Week,
    Month,
    Year,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Length {
    pub months: i64,
    pub days: i64,
    pub workdays: i64,
    pub seconds: i64,
}

impl Length {
    pub fn days(days: i64) -> Self {
        Self { days, ..Self::default() }
    }

    pub fn plus(mut self, amount: f64, unit: Unit) -> Self {
        let (whole, fraction) = (amount.trunc() as i64, amount.fract());
        match unit {
            Unit::Second => self.seconds += whole,
            Unit::Minute => self.seconds += (amount * 60.0).round() as i64,
            Unit::Hour => self.seconds += (amount * 3600.0).round() as i64,
            Unit::Day => {
                (self.days, self.seconds) = (self.days + whole, self.seconds + (fraction * 86_400.0) as i64)
            }
            Unit::Workday => self.workdays += whole,
            Unit::Week => self.days += (amount * 7.0) as i64,
            Unit::Month => {
                (self.months, self.days) = (self.months + whole, self.days + (fraction * 30.0) as i64)
            }
            Unit::Year => self.months += (amount * 12.0) as i64,
        }
        self
    }

    pub fn reversed(self) -> Self {
        Self { months: -self.months, days: -self.days, workdays: -self.workdays, seconds: -self.seconds }
    }

    pub fn is_negative(self) -> bool {
        self.months + self.days + self.workdays + self.seconds < 0
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Shift {
    pub length: Length,
    /// Counted from the day or time that the other slots name ("2 days before Easter"), and not from now.
    pub anchored: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ClockTime {
    pub hour: i32,
    /// Negative in "ten to five".
    pub minute: i32,
    /// The hour is on the 24-hour clock. Otherwise it may be in either half of the day.
    pub settled: bool,
}

impl ClockTime {
    /// At a minute of the day.
    pub fn at(minute: i32) -> Self {
        Self { hour: minute.div_euclid(60), minute: minute.rem_euclid(60), settled: true }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct DayPart {
    pub kind: PartKind,
    /// Used when no hour is named.
    pub hour: i32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PartKind {
    SmallHours,
    Morning,
    Noon,
    Afternoon,
    /// Runs on past midnight: 今晚1点 is tomorrow by the calendar.
    Night,
}

/// Another way to read the same month and day.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Doubt {
    Order,
    Calendar,
}

impl Frame {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Names a day or a longer period, leaving aside weekdays and shifts.
    pub fn has_date(&self) -> bool {
        self.year.is_some() || self.month.is_some() || self.weeks_ahead.is_some() || self.has_exact_day()
    }

    pub fn has_exact_day(&self) -> bool {
        self.has_anchor() || self.nth.is_some()
    }

    /// Names a day that others can be counted from.
    pub fn has_anchor(&self) -> bool {
        self.days_ahead.is_some() || self.day.is_some() || self.festival.is_some()
    }

    /// Names a day, and not only its month or a distance from today.
    pub fn names_one_day(&self) -> bool {
        self.days_ahead.is_some() || self.day.is_some() || self.weekdays.is_some()
    }

    pub fn has_day(&self) -> bool {
        self.has_date() || self.weekdays.is_some() || self.every.is_some() || self.shift.is_some()
    }

    pub fn has_time(&self) -> bool {
        self.clock.is_some() || self.part.is_some()
    }

    /// Without the time of day.
    pub fn day_only(self) -> Self {
        Self { clock: None, end: None, part: None, zone: None, ..self }
    }

    /// With the time of day that `time` names, in its own part of the day if that names none.
    pub fn at_time_of(self, time: &Self) -> Self {
        Self {
            clock: time.clock,
            end: time.end,
            part: time.part.or(self.part),
            zone: time.zone.or(self.zone),
            ..self
        }
    }

    /// How long its range of hours is, if that begins at this minute of the day.
    pub fn minutes_from(&self, start: i32) -> Option<i32> {
        let end = self.end?;
        let round = if end.settled { 24 * 60 } else { 12 * 60 };
        Some((end.hour * 60 + end.minute - start - 1).rem_euclid(round) + 1)
    }

    /// Counts hours or minutes from now.
    pub fn is_elapsed(&self) -> bool {
        self.shift.is_some_and(|shift| shift.length.seconds != 0)
    }

    /// Names a day, apart from how often it comes.
    pub fn is_dated(&self) -> bool {
        Self { every: None, ..*self }.has_day()
    }

    /// How long before some other event this is, for 提前半小时 and "the day before at 8".
    pub fn lead(&self) -> Option<Length> {
        let shift = self.shift.filter(|shift| shift.anchored && shift.length.is_negative())?;
        let is_placed =
            Self { shift: None, ..*self }.has_day() || (shift.length.seconds != 0 && self.has_time());
        (!is_placed).then(|| shift.length.reversed())
    }

    /// The words themselves look ahead, whatever the tense of the sentence.
    pub fn looks_ahead(&self) -> bool {
        let ahead = |count: Option<Count>| matches!(count, Some(Count::Ahead(1..)));
        self.days_ahead > Some(0)
            || self.weeks_ahead > Some(0)
            || ahead(self.month)
            || ahead(self.year)
            || matches!(self.which, Some(Which::Next | Which::Coming))
    }
}

/// Fills an empty slot. A full one means that the words belong to the next expression.
pub(crate) fn fill<T>(slot: &mut Option<T>, value: T) -> Option<()> {
    slot.is_none().then(|| *slot = Some(value))
}
