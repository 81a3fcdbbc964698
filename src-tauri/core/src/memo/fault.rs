//! What can be wrong with a request about a memo.

use serde::Serialize;
use ts_rs::TS;

use crate::{ErrorKind, error::Fault};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(super) enum MemoFault {
    Empty,
    TooLong { limit: usize },
    NotFound { id: i64 },
    NotPending { id: i64 },
    NotRepeating { id: i64 },
    NoTimeIn { words: String },
    NoOccurrence { id: i64, day: String },
    OccurrenceThere,
    TooMany { limit: usize },
    TooManyAlerts { limit: usize },
    OneTextForMany,
    NoStartingText,
    BadTag { name: String },
    NeverFires,
    BadSnooze { most: u32 },
    NothingToUndo,
    ChangedSince,
    NoHolidays { year: i16 },
}

impl Fault for MemoFault {
    const AREA: &'static str = "memo";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn memo_faults_are_worded() {
        crate::error::assert_worded::<super::MemoFault>();
    }
}
