//! Saves the memos of an import that are not here yet, in turns short enough that other saves go on.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
    vec,
};

use rusqlite::Connection;

use super::{FileFault, Imported};
use crate::{
    Result,
    memo::{
        Memos,
        record::{COLUMNS, Record},
    },
    store::{Topic, Tx},
};

const TURN: Duration = Duration::from_millis(100);
/// Longer than SQLite sleeps between its tries while it has waited no longer than a turn.
const PAUSE: Duration = Duration::from_millis(30);

impl Memos {
    pub(super) async fn save_new(&self, records: Vec<Record>, dry_run: bool) -> Result<Imported> {
        let store = &self.context.store;
        // One import at a time, or two of the same file would each find its memos missing.
        let _turn = loop {
            let lease = if dry_run { None } else { store.claim("memo-import").await? };
            if dry_run || lease.is_some() {
                break lease;
            }
            tokio::time::sleep(TURN).await;
        };
        let total = records.len();
        let mut rest = store.read(move |db| missing(db, records)).await?.into_iter();
        let outcome = Imported { imported: rest.len(), skipped: total - rest.len(), notes: Vec::new() };
        while !dry_run && rest.len() > 0 {
            let imported = outcome.imported - rest.len();
            if imported > 0 {
                tokio::time::sleep(PAUSE).await;
            }
            rest = store.write(move |tx| insert_some(tx, rest)).await.map_err(|cause| match imported {
                0 => cause,
                _ => FileFault::StoppedPartWay { imported, cause }.into(),
            })?;
        }
        Ok(outcome)
    }
}

/// Gives the memos that are left.
fn insert_some(tx: &Tx, mut records: vec::IntoIter<Record>) -> Result<vec::IntoIter<Record>> {
    let start = Instant::now();
    for mut record in records.by_ref() {
        record.insert(tx)?;
        if start.elapsed() >= TURN {
            break;
        }
    }
    tx.changed(Topic::Memo, None)?;
    Ok(records)
}

/// The memos here that have one text. Each stands in for one memo of the file.
#[derive(Default)]
struct Twins {
    left: usize,
    by_minute: HashMap<Option<i64>, usize>,
    /// Those whose time may have moved since an earlier import: repeats, and reminders that the user changed.
    moved: usize,
}

impl Twins {
    fn take(&mut self, record: &Record) -> bool {
        let take_one = |count: &mut usize| count.checked_sub(1).map(|rest| *count = rest).is_some();
        let minute = minute(record);
        let matched = self.by_minute.get_mut(&minute).is_some_and(take_one)
            || take_one(&mut self.moved)
            || minute.is_none();
        matched && take_one(&mut self.left)
    }
}

fn minute(record: &Record) -> Option<i64> {
    record.reminder.as_ref().map(|reminder| reminder.remind_at().0 / 60_000)
}

fn missing(db: &Connection, mut records: Vec<Record>) -> Result<Vec<Record>> {
    let mut present: HashMap<String, Twins> = HashMap::new();
    for record in db.prepare(&format!("SELECT {COLUMNS} FROM memos"))?.query_and_then([], Record::from_row)? {
        let record = record?;
        let twins = present.entry(record.content.trim().to_owned()).or_default();
        twins.left += 1;
        if record.timed_by_user || record.reminder.as_ref().is_some_and(|reminder| reminder.plan.is_series())
        {
            twins.moved += 1;
        } else {
            *twins.by_minute.entry(minute(&record)).or_default() += 1;
        }
    }
    records.retain(|record| !present.get_mut(record.content.trim()).is_some_and(|twins| twins.take(record)));
    Ok(records)
}
