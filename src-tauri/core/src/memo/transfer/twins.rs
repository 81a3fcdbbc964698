//! Finds the memos of a file that are here already. Each memo here stands in for one of the file.

use std::collections::HashMap;

use rusqlite::Connection;

use crate::{
    Result,
    memo::record::{COLUMNS, Record},
};

/// The memos here that have one text.
#[derive(Default)]
struct Twins {
    left: usize,
    /// By their minute, and by whether that may have moved since an earlier import: a repeat, or the user's change.
    by_time: HashMap<(Option<i64>, bool), usize>,
    movable: usize,
}

fn take_one(count: &mut usize) -> bool {
    count.checked_sub(1).map(|rest| *count = rest).is_some()
}

fn minute(record: &Record) -> Option<i64> {
    record.reminder.as_ref().map(|reminder| reminder.remind_at().0 / 60_000)
}

impl Twins {
    fn take_at_its_time(&mut self, record: &Record) -> bool {
        let mut take = |is_movable| self.by_time.get_mut(&(minute(record), is_movable)).is_some_and(take_one);
        (take(false) || (take(true) && take_one(&mut self.movable))) && take_one(&mut self.left)
    }

    fn take_at_any_time(&mut self, record: &Record) -> bool {
        (take_one(&mut self.movable) || minute(record).is_none()) && take_one(&mut self.left)
    }
}

pub(super) fn already_here(db: &Connection, records: &[&Record]) -> Result<Vec<bool>> {
    let mut present: HashMap<String, Twins> = HashMap::new();
    for record in db.prepare(&format!("SELECT {COLUMNS} FROM memos"))?.query_and_then([], Record::from_row)? {
        let record = record?;
        let is_movable =
            record.timed_by_user || record.reminder.as_ref().is_some_and(|it| it.plan.is_series());
        let twins = present.entry(record.content.trim().to_owned()).or_default();
        twins.left += 1;
        twins.movable += usize::from(is_movable);
        *twins.by_time.entry((minute(&record), is_movable)).or_default() += 1;
    }
    let mut here = vec![false; records.len()];
    // All the exact ones first, or one of them could be taken for a memo that is new.
    for take in [Twins::take_at_its_time, Twins::take_at_any_time] {
        for (record, is_here) in records.iter().zip(&mut here).filter(|(_, is_here)| !**is_here) {
            *is_here = present.get_mut(record.content.trim()).is_some_and(|twins| take(twins, record));
        }
    }
    Ok(here)
}
