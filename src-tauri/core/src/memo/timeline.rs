//! When a saved memo's event is, apart from when it rings.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use super::{
    Memo, MemoId, MemoReminder, Memos, Timing, full_reading::MOST_FIRINGS, record::Record, time::Alert,
};
use crate::{Moment, Result};

/// Empty for a memo with no reminder.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[ts(export, export_to = "memos/", rename = "MemoTimeline")]
#[non_exhaustive]
pub struct Timeline {
    /// Of a repeat, the occurrence that is due or next.
    pub event_at: Option<Moment>,
    /// Earliest first.
    pub alerts: Vec<Alert>,
    /// The next 50 at most.
    pub firings: Vec<Moment>,
}

impl Memos {
    pub async fn timeline(&self, id: MemoId) -> Result<Timeline> {
        self.query(move |db, context| {
            let (record, zone, calendar) =
                (Record::load(db, id)?, context.now.time_zone(), context.calendar());
            let Some(reminder) = &record.reminder else { return Ok(Timeline::default()) };
            Ok(Timeline {
                event_at: reminder.event_at(reminder.listed_at(), zone, calendar),
                alerts: reminder.plan.alerts(),
                firings: if record.is_pending() {
                    reminder.firings(MOST_FIRINGS, zone, calendar)
                } else {
                    Vec::new()
                },
            })
        })
        .await
    }

    /// The reminder that an edit with these words would give. Nothing is changed.
    pub(crate) async fn try_words(&self, id: MemoId, words: String) -> Result<Option<MemoReminder>> {
        self.query(move |db, context| {
            let mut record = Record::load(db, id)?;
            record.reminder =
                Timing::Words(words).applied_to(record.reminder.take().map(|it| it.plan), context)?;
            Ok(record.show(db, context)?.reminder)
        })
        .await
    }

    /// The event of the occurrence under which each of `memos` is listed.
    pub async fn event_times(&self, memos: &[Memo]) -> Result<HashMap<MemoId, Moment>> {
        let listed: Vec<_> =
            memos.iter().filter_map(|memo| Some((memo.id, memo.reminder.as_ref()?.listed_at))).collect();
        self.query(move |db, context| {
            let mut events = HashMap::new();
            for (id, at) in listed {
                let reminder =
                    Record::select(db, "WHERE id = ?1", [id])?.pop().and_then(|record| record.reminder);
                let event =
                    reminder.and_then(|it| it.event_at(at, context.now.time_zone(), context.calendar()));
                events.extend(event.map(|event| (id, event)));
            }
            Ok(events)
        })
        .await
    }
}
