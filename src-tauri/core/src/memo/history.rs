//! How a repeat's occurrences went.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::record::Record;
use crate::Moment;

const MOST_KEPT: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "memos/", rename = "PastOccurrence")]
#[non_exhaustive]
pub struct Past {
    pub event: Moment,
    pub outcome: Outcome,
    /// When that happened.
    pub at: Moment,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export, export_to = "memos/", rename = "OccurrenceOutcome")]
#[non_exhaustive]
pub enum Outcome {
    Done,
    Skipped,
    /// The next one rang before it was handled.
    Missed,
    Moved {
        to: Moment,
    },
}

impl Record {
    /// An occurrence has one outcome, the latest.
    pub(super) fn remember(&mut self, event: Moment, outcome: Outcome, at: Moment) {
        self.history.retain(|past| past.event != event);
        self.history.push(Past { event, outcome, at });
        self.history.drain(..self.history.len().saturating_sub(MOST_KEPT));
    }
}
