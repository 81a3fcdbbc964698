//! Which files the user has read. A mark holds for as long as the file's added and removed lines stay the same.

use std::collections::HashMap;

use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use super::fault::FinishFault;
use crate::{
    Result,
    review::{
        ReviewId, Reviews,
        diff::{FileDiff, LineKind},
        finding::digest,
        record::{diffs, read},
    },
    store::{Topic, Tx},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub enum ViewedState {
    Unviewed,
    Viewed,
    /// Viewed, and changed since.
    Changed,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct FileMark {
    pub path: String,
    pub additions: usize,
    pub deletions: usize,
    pub state: ViewedState,
}

impl Reviews {
    pub async fn mark_viewed(&self, id: ReviewId, path: &str, viewed: bool) -> Result<()> {
        let (path, wanted) = (path.to_owned(), path.to_owned());
        let (subject, edits) = self
            .read(move |db, leases| {
                let (subject, diff) = (read::summary(db, leases, id)?.subject, diffs::load(db, id)?);
                let file = diff.iter().find(|file| file.path == wanted);
                Ok((subject, edits_of(file.ok_or(FinishFault::NoSuchFile { path: wanted.clone() })?)))
            })
            .await?;
        let mark = move |tx: &Tx| {
            match viewed {
                true => {
                    tx.execute("REPLACE INTO review_viewed VALUES (?1, ?2, ?3)", (subject, path, edits))?
                }
                false => {
                    tx.execute("DELETE FROM review_viewed WHERE subject = ?1 AND path = ?2", (subject, path))?
                }
            };
            tx.changed(Topic::Review, Some(id.0))
        };
        self.context.store.write(mark).await
    }
}

/// A hash of what a diff adds and removes, which a rebase does not change.
pub(super) fn edits_of(file: &FileDiff) -> String {
    let edits = file.lines().filter(|line| line.kind != LineKind::Context);
    digest(&edits.flat_map(|line| [line.kind.marker(), line.text.as_str()]).collect::<Vec<_>>())
}

pub(super) fn marks(db: &Connection, subject: &str, diff: &[FileDiff]) -> Result<Vec<FileMark>> {
    let mut query = db.prepare_cached("SELECT path, edits FROM review_viewed WHERE subject = ?1")?;
    let rows = query.query_map([subject], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let viewed: HashMap<String, String> = rows.collect::<Result<_, _>>()?;
    let mut marks: Vec<FileMark> = Vec::new();
    let mut positions: HashMap<&str, usize> = HashMap::new();
    for file in diff {
        // A series of commits can change one file twice.
        let at = *positions.entry(&file.path).or_insert(marks.len());
        if at == marks.len() {
            let state = match viewed.get(&file.path) {
                None => ViewedState::Unviewed,
                Some(edits) if *edits == edits_of(file) => ViewedState::Viewed,
                Some(_) => ViewedState::Changed,
            };
            marks.push(FileMark { path: file.path.clone(), additions: 0, deletions: 0, state });
        }
        marks[at].additions += file.additions();
        marks[at].deletions += file.deletions();
    }
    Ok(marks)
}
