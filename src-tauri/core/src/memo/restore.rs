//! Keeps a restored backup from sending again what was delivered after it was made.

use std::collections::HashSet;

use rusqlite::Connection;

use super::MemoId;
use crate::{Moment, Result, outbox};

/// Copies what `replaced` has sent into `restored`. Either may have the schema of any release.
pub(crate) fn keep_delivered(replaced: &Connection, restored: &Connection) -> Result<()> {
    // An id alone may name another memo there: the backup may be from another computer.
    let mut same_memo = replaced.prepare("SELECT 1 FROM memos WHERE id = ?1 AND created_at = ?2")?;
    let mut subjects = HashSet::new();
    let mut timed = restored.prepare("SELECT id, created_at FROM memos WHERE reminder IS NOT NULL")?;
    for row in timed.query_map([], |row| <(MemoId, Moment)>::try_from(row))? {
        let (id, created_at) = row?;
        if same_memo.exists((id, created_at))? {
            subjects.insert(id.subject());
        }
    }
    outbox::carry_over(replaced, restored, &subjects)
}
