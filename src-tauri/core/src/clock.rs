//! The wall clock and time zone, passed in so that tests can move them.

use std::sync::{Arc, Mutex, PoisonError};

use jiff::{SignedDuration, Timestamp, ZonedDateTime, tz::TimeZone};
use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An instant, as milliseconds since the Unix epoch. Times are stored and sent to the window in this form.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, JsonSchema,
)]
#[ts(export)]
pub struct Moment(pub i64);

impl Moment {
    pub fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(if self.0 < 0 {
            Timestamp::MIN
        } else {
            Timestamp::MAX
        })
    }

    pub fn in_zone(self, zone: &TimeZone) -> ZonedDateTime {
        self.timestamp().to_zoned_datetime(zone.clone())
    }

    pub(crate) fn plus(self, duration: SignedDuration) -> Self {
        Self(self.0.saturating_add(duration.as_millis() as i64))
    }
}

impl From<Timestamp> for Moment {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }
}

impl From<&ZonedDateTime> for Moment {
    fn from(zoned: &ZonedDateTime) -> Self {
        zoned.timestamp().into()
    }
}

impl ToSql for Moment {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        to.assign_int(self.0)
    }
}

impl FromSql for Moment {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        i64::column_result(value).map(Self)
    }
}

/// The system clock by default. Clones of a manual clock share its time.
#[derive(Debug, Clone, Default)]
pub struct Clock(Option<Arc<Mutex<ZonedDateTime>>>);

impl Clock {
    /// A clock that stands still until [`Clock::set`] moves it.
    pub fn manual(now: ZonedDateTime) -> Self {
        Self(Some(Arc::new(Mutex::new(now))))
    }

    /// Moves a manual clock in time or to another zone. The system clock ignores this.
    pub fn set(&self, now: ZonedDateTime) {
        if let Some(manual) = &self.0 {
            *manual.lock().unwrap_or_else(PoisonError::into_inner) = now;
        }
    }

    pub fn zoned(&self) -> ZonedDateTime {
        match &self.0 {
            Some(manual) => manual.lock().unwrap_or_else(PoisonError::into_inner).clone(),
            None => ZonedDateTime::now(),
        }
    }

    pub fn now(&self) -> Moment {
        (&self.zoned()).into()
    }

    pub fn zone(&self) -> TimeZone {
        self.zoned().time_zone().clone()
    }
}
