//! Saves an import and takes it back, both in turns short enough that other saves go on.

use std::{
    time::{Duration, Instant},
    vec,
};

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{FileFault, Imported, twins::already_here};
use crate::{
    Moment, Result,
    memo::{MemoId, Memos, record::Record},
    outbox,
    store::{Topic, Tx},
};

/// One import or undo at a time, or two of the same file would each find its memos missing.
const LEASE: &str = "memo-import";
const TURN: Duration = Duration::from_millis(100);
/// Long enough for a waiting writer to try twice.
const PAUSE: Duration = Duration::from_millis(8);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct ImportId(pub i64);

impl From<i64> for ImportId {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

/// An import that can be undone.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct PastImport {
    pub id: ImportId,
    pub file: String,
    pub at: Moment,
    pub imported: u32,
    /// More than `imported` if it was stopped part-way, or is still running.
    pub planned: u32,
    /// Those that the user has not changed since, which an undo removes.
    pub untouched: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct UndoneImport {
    pub removed: u32,
    /// Changed since the import, and left as they are.
    pub kept: u32,
}

impl Memos {
    /// The latest first.
    pub async fn imports(&self) -> Result<Vec<PastImport>> {
        self.context.store.read(past_imports).await
    }

    /// Deletes the memos of that import, or of the latest, which have not been changed since.
    pub async fn undo_import(&self, id: Option<ImportId>) -> Result<UndoneImport> {
        let store = &self.context.store;
        let lease = store.wait_for_lease(LEASE).await?;
        let import = self.imports().await?.into_iter().find(|import| id.is_none_or(|id| id == import.id));
        let PastImport { id, imported, untouched, .. } = import.ok_or(FileFault::NoImport)?;
        while store.write(move |tx| remove_some(tx, id)).await? {
            tokio::time::sleep(PAUSE).await;
        }
        lease.release().await?;
        Ok(UndoneImport { removed: untouched, kept: imported.saturating_sub(untouched) })
    }

    pub(super) async fn save_new(
        &self,
        file: String,
        records: Vec<Record>,
    ) -> Result<(Imported, Option<ImportId>)> {
        let (store, now, total) = (&self.context.store, self.context.clock.now(), records.len());
        let _turn = store.wait_for_lease(LEASE).await?;
        let missing = move |db: &Connection| {
            let here = already_here(db, &Vec::from_iter(&records))?;
            Ok(Vec::from_iter(
                records.into_iter().zip(here).filter(|(_, is_here)| !is_here).map(|(record, _)| record),
            ))
        };
        let (mut rest, mut id) = (store.read(missing).await?.into_iter(), None);
        let planned = rest.len();
        while rest.len() > 0 {
            let (imported, file) = (planned - rest.len(), file.clone());
            if imported > 0 {
                tokio::time::sleep(PAUSE).await;
            }
            let turn = move |tx: &Tx| {
                let sql = "INSERT INTO memo_imports (file, at, planned) VALUES (?1, ?2, ?3) RETURNING id";
                let id = match id {
                    Some(id) => id,
                    None => ImportId(tx.query_row(sql, (file, now, planned as i64), |row| row.get(0))?),
                };
                Ok((insert_some(tx, id, rest)?, Some(id)))
            };
            (rest, id) = store.write(turn).await.map_err(|cause| match imported {
                0 => cause,
                _ => FileFault::StoppedPartWay { imported, cause }.into(),
            })?;
        }
        Ok((Imported { imported: planned, skipped: total - planned, notes: Vec::new() }, id))
    }
}

fn past_imports(db: &Connection) -> Result<Vec<PastImport>> {
    let sql = "SELECT id, file, at, imported, planned, (SELECT count(*) FROM memo_imported WHERE import = memo_imports.id)
        FROM memo_imports ORDER BY id DESC";
    let mut query = db.prepare(sql)?;
    let imports = query.query_map([], |row| {
        let (id, file, at, imported, planned, untouched) = row.try_into()?;
        Ok(PastImport { id: ImportId(id), file, at, imported, planned, untouched })
    })?;
    Ok(imports.collect::<Result<_, _>>()?)
}

/// Gives the memos that are left.
fn insert_some(tx: &Tx, id: ImportId, mut records: vec::IntoIter<Record>) -> Result<vec::IntoIter<Record>> {
    let (start, mut saved) = (Instant::now(), Vec::new());
    let mut list = tx.prepare_cached("INSERT INTO memo_imported VALUES (?1, ?2)")?;
    for mut record in records.by_ref() {
        record.insert_row(tx)?;
        list.execute((record.id, id.0))?;
        saved.push(record);
        if start.elapsed() >= TURN * 3 / 4 {
            break;
        }
    }
    // Together, since each row of `memos` makes the search index write out what it has gathered.
    saved.iter().try_for_each(|record| record.index(tx))?;
    let saved = saved.len() as i64;
    tx.execute("UPDATE memo_imports SET imported = imported + ?2 WHERE id = ?1", (id.0, saved))?;
    tx.changed(Topic::Memo, None)?;
    Ok(records)
}

/// Says whether any are left.
fn remove_some(tx: &Tx, id: ImportId) -> Result<bool> {
    let start = Instant::now();
    tx.changed(Topic::Memo, None)?;
    while start.elapsed() < TURN {
        let mut query = tx.prepare_cached("SELECT memo FROM memo_imported WHERE import = ?1 LIMIT 100")?;
        let memos: Vec<MemoId> = query.query_map([id.0], |row| row.get(0))?.collect::<Result<_, _>>()?;
        if memos.is_empty() {
            tx.execute("DELETE FROM memo_imports WHERE id = ?1", [id.0])?;
            return Ok(false);
        }
        // So that an undo which is stopped still counts what is left rightly.
        let sql = "UPDATE memo_imports SET imported = imported - ?2, planned = planned - ?2 WHERE id = ?1";
        tx.execute(sql, (id.0, memos.len() as i64))?;
        for memo in memos {
            outbox::forget(tx, &memo.subject())?;
            tx.prepare_cached("DELETE FROM memo_search WHERE rowid = ?1")?.execute([memo])?;
            tx.prepare_cached("DELETE FROM memos WHERE id = ?1")?.execute([memo])?;
        }
    }
    Ok(true)
}
