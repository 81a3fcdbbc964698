//! The wall clock and time zone, passed in so that tests can move them.

use std::sync::{Arc, Mutex, PoisonError};

use jiff::{SignedDuration, Timestamp, Zoned, tz::TimeZone};
use rusqlite::types::{FromSql, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An instant, as milliseconds since the Unix epoch. Times are stored and sent to the window in this form.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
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

    pub fn in_zone(self, zone: &TimeZone) -> Zoned {
        self.timestamp().to_zoned(zone.clone())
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

impl From<&Zoned> for Moment {
    fn from(zoned: &Zoned) -> Self {
        zoned.timestamp().into()
    }
}

impl ToSql for Moment {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.into())
    }
}

impl FromSql for Moment {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        i64::column_result(value).map(Self)
    }
}

/// The system clock by default. Clones of a manual clock share its time.
#[derive(Debug, Clone, Default)]
pub struct Clock(Option<Arc<Mutex<Zoned>>>);

impl Clock {
    /// A clock that stands still until [`Clock::set`] moves it.
    pub fn manual(now: Zoned) -> Self {
        Self(Some(Arc::new(Mutex::new(now))))
    }

    /// Moves a manual clock in time or to another zone. The system clock ignores this.
    pub fn set(&self, now: Zoned) {
        if let Some(manual) = &self.0 {
            *manual.lock().unwrap_or_else(PoisonError::into_inner) = now;
        }
    }

    pub fn zoned(&self) -> Zoned {
        match &self.0 {
            Some(manual) => manual.lock().unwrap_or_else(PoisonError::into_inner).clone(),
            None => Zoned::now(),
        }
    }

    pub fn now(&self) -> Moment {
        (&self.zoned()).into()
    }

    pub fn zone(&self) -> TimeZone {
        self.zoned().time_zone().clone()
    }
}
