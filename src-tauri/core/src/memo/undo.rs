//! Takes one change back, and leaves what was changed since, by the user or by the clock.

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Memo, Memos, change::save, fault::MemoFault, record::Record};
use crate::{
    Result,
    store::{Json, Tx},
};

/// More than one action can change.
const UNDOS_KEPT: i64 = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "memos/")]
pub struct UndoId(i64);

struct Step {
    id: i64,
    before: Record,
    after: Record,
}

impl Memos {
    /// Puts back what that change, or the latest one, changed. Of several memos, it gives one.
    pub async fn undo(&self, change: Option<UndoId>) -> Result<Memo> {
        let context = self.memo_context().await?;
        self.context
            .store
            .write(move |tx| {
                let sql = "SELECT step.id FROM memo_undo AS asked
                    JOIN memo_undo AS step ON step.id = asked.id OR step.batch = asked.batch
                    WHERE asked.id = coalesce(?1, (SELECT max(id) FROM memo_undo)) ORDER BY step.id DESC";
                let batch: Vec<i64> = tx
                    .prepare(sql)?
                    .query_map([change.map(|id| id.0)], |row| row.get(0))?
                    .collect::<Result<_, _>>()?;
                let mut taken_back = None;
                for id in &batch {
                    let steps = steps_from(tx, *id)?;
                    let (step, later) = steps.split_first().ok_or(MemoFault::NothingToUndo)?;
                    let present = Record::load(tx, step.before.id)?;
                    let Some(record) = step.taken_back(&present, later) else { continue };
                    tx.execute("DELETE FROM memo_undo WHERE id = ?1", [step.id])?;
                    save(tx, &present, &record, &context)?;
                    taken_back = Some(record);
                }
                let refusal =
                    if batch.is_empty() { MemoFault::NothingToUndo } else { MemoFault::ChangedSince };
                taken_back.ok_or(refusal)?.show(tx, &context)
            })
            .await
    }
}

/// `batch` is the first step of the same action, unless this is.
pub(super) fn keep(tx: &Tx, before: &Record, after: &Record, batch: Option<UndoId>) -> Result<UndoId> {
    let sql = "INSERT INTO memo_undo (memo, record, changed) VALUES (?1, ?2, ?3) RETURNING id";
    let id: i64 = tx.query_row(sql, (before.id, Json(before), Json(after)), |row| row.get(0))?;
    let batch = batch.unwrap_or(UndoId(id));
    tx.execute("UPDATE memo_undo SET batch = ?2 WHERE id = ?1", [id, batch.0])?;
    tx.execute("DELETE FROM memo_undo WHERE id <= ?1", [id - UNDOS_KEPT])?;
    Ok(batch)
}

/// That change and the later ones to the same memo, in order.
fn steps_from(db: &Connection, step: i64) -> Result<Vec<Step>> {
    let sql =
        "SELECT later.id, later.record, coalesce(later.changed, lead(later.record) OVER (ORDER BY later.id))
        FROM memo_undo AS asked JOIN memo_undo AS later ON later.memo = asked.memo AND later.id >= asked.id
        WHERE asked.id = ?1 ORDER BY later.id";
    let mut query = db.prepare(sql)?;
    let steps = query.query_and_then([step], |row| {
        let (id, Json(before), after): (i64, Json<Record>, Option<Json<Record>>) = row.try_into()?;
        let after = after.map_or_else(|| Record::load(db, before.id), |after| Ok(after.0))?;
        Ok(Step { id, before, after })
    })?;
    steps.collect()
}

impl Step {
    /// None if the `later` changes have set again all that this one did.
    fn taken_back(&self, present: &Record, later: &[Step]) -> Option<Record> {
        let goes_back = |differ: fn(&Record, &Record) -> bool| {
            differ(&self.before, &self.after) && !later.iter().any(|step| differ(&step.before, &step.after))
        };
        let (before, mut record) = (self.before.clone(), present.clone());
        let content = goes_back(|a, b| a.content != b.content);
        // Choosing the category that a memo already has is a change too: it teaches the classifier.
        let category = goes_back(|a, b| {
            a.category != b.category || (a.corrected_at != b.corrected_at && a.content == b.content)
        });
        let reminder = goes_back(|a, b| (&a.reminder, a.timed_by_user) != (&b.reminder, b.timed_by_user));
        let (done, trashed) =
            (goes_back(|a, b| a.done_at != b.done_at), goes_back(|a, b| a.trashed_at != b.trashed_at));
        if content {
            record.content = before.content;
        }
        if category {
            (record.category, record.corrected_at) = (before.category, before.corrected_at);
        }
        if reminder {
            (record.reminder, record.timed_by_user) = (before.reminder, before.timed_by_user);
        }
        if goes_back(|a, b| a.history != b.history) {
            record.history = before.history;
        }
        if done {
            record.done_at = before.done_at;
        }
        if trashed {
            record.trashed_at = before.trashed_at;
        }
        if goes_back(|a, b| a.refinement != b.refinement) {
            record.refinement = before.refinement;
        }
        (later.is_empty() || content || category || reminder || done || trashed).then_some(record)
    }
}
