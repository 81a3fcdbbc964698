//! When a saved memo's event is, apart from when it rings.

use serde::Serialize;
use ts_rs::TS;

use super::{
    Memo, MemoId, Memos, Past,
    full_reading::MOST_FIRINGS,
    record::Record,
    time::{Alert, Event},
};
use crate::{Moment, Result};

/// Empty for a memo with no reminder.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemoTimeline")]
#[non_exhaustive]
pub struct Timeline {
    /// When `event` begins.
    pub event_at: Option<Moment>,
    /// Of a repeat, the occurrence that is due or next.
    pub event: Option<Event>,
    /// Earliest first.
    pub alerts: Vec<Alert>,
    /// The next 50 at most.
    pub firings: Vec<Moment>,
    /// Of a repeat, the latest 100 occurrences that were handled or missed, latest first.
    pub history: Vec<Past>,
}

/// A memo in a list, with the event under which it is listed.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemoEntry")]
#[non_exhaustive]
pub struct Entry {
    #[serde(flatten)]
    pub memo: Memo,
    pub event: Option<Event>,
}

impl Memos {
    pub async fn timeline(&self, id: MemoId) -> Result<Timeline> {
        self.query(move |db, context| {
            let (record, zone, calendar) =
                (Record::load(db, id)?, context.now.time_zone(), context.calendar());
            let history = record.history.iter().rev().copied().collect();
            let Some(reminder) = &record.reminder else {
                return Ok(Timeline { history, ..Timeline::default() });
            };
            let event = reminder.present_event(zone, calendar);
            Ok(Timeline {
                event_at: event.map(|event| event.start),
                event,
                alerts: reminder.plan.alerts(),
                firings: if record.is_pending() {
                    reminder.firings(MOST_FIRINGS, zone, calendar)
                } else {
                    Vec::new()
                },
                history,
            })
        })
        .await
    }

    /// Each of `memos` with the event of the occurrence under which it is listed.
    pub async fn entries(&self, memos: Vec<Memo>) -> Result<Vec<Entry>> {
        self.query(move |db, context| {
            let zone = context.now.time_zone();
            let entry = |memo: Memo| -> Result<Entry> {
                let Some(listed_at) = memo.reminder.as_ref().map(|it| it.listed_at) else {
                    return Ok(Entry { memo, event: None });
                };
                let reminder =
                    Record::select(db, "WHERE id = ?1", [memo.id])?.pop().and_then(|it| it.reminder);
                let event = reminder.and_then(|it| {
                    Some(it.plan.event(it.event_at(listed_at, zone, context.calendar())?, zone))
                });
                Ok(Entry { memo, event })
            };
            memos.into_iter().map(entry).collect()
        })
        .await
    }
}
