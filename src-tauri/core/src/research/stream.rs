//! The text that a run is writing: live to readers in this process, and saved in batches for all others.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use rusqlite::{Connection, OptionalExtension, params};
use tokio::sync::watch;

use super::{
    Research, Status, TaskId, TextUpdate,
    rows::{
        self,
        versions::{self, VersionId},
    },
};
use crate::{Result, store::Tx};

/// How often the text is saved, and how often a reader in another process looks for more.
pub(super) const BATCH: Duration = Duration::from_millis(250);

/// Within one epoch the text only grows, so a reader needs to know no more than its [`Position`].
#[derive(Debug, Clone, Default)]
pub(super) struct Text {
    epoch: i64,
    text: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Position {
    epoch: i64,
    length: usize,
}

impl Text {
    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn after(&self, start: usize) -> &str {
        self.text.get(start..).unwrap_or_default()
    }

    pub fn append(&mut self, more: &str) {
        self.text.push_str(more);
    }

    /// Takes back what follows the first `length` bytes.
    pub fn truncate(&mut self, length: usize) {
        if length < self.text.len() {
            self.text.truncate(self.text.floor_char_boundary(length));
            self.epoch = fastrand::i64(1..);
        }
    }

    /// Readers are sent all of `text` only if it does not continue what they have.
    pub fn replace(&mut self, text: &str) {
        if !text.starts_with(&self.text) {
            self.truncate(0);
        }
        self.append(&text[self.text.len()..]);
    }

    pub fn end(&self) -> Position {
        Position { epoch: self.epoch, length: self.text.len() }
    }

    /// What a reader at `seen` lacks, if anything.
    pub fn since(&self, seen: Option<Position>) -> Option<TextUpdate> {
        match seen.filter(|seen| seen.epoch == self.epoch).and_then(|seen| self.text.get(seen.length..)) {
            Some("") => None,
            Some(more) => Some(TextUpdate::Append { text: more.to_owned() }),
            None => Some(TextUpdate::Replace { text: self.text.clone() }),
        }
    }

    pub fn load(db: &Connection, version: VersionId) -> Result<Self> {
        Ok(saved_from(db, version, 0)?.unwrap_or_default())
    }
}

/// Saves an update that brings the text up to `end`.
pub(super) fn save(tx: &Tx, version: VersionId, update: &TextUpdate, end: Position) -> Result<()> {
    let (TextUpdate::Replace { text } | TextUpdate::Append { text }) = update;
    let start = (end.length - text.len()) as i64;
    tx.execute("DELETE FROM research_text WHERE version_id = ?1 AND start >= ?2", [version.0, start])?;
    tx.execute(
        "INSERT INTO research_text VALUES (?1, ?2, ?3, ?4)",
        params![version.0, start, end.epoch, text],
    )?;
    Ok(())
}

/// The saved text from byte `from` on; `None` if there is none.
fn saved_from(db: &Connection, version: VersionId, from: usize) -> Result<Option<Text>> {
    let sql = "SELECT start, epoch, text FROM research_text WHERE version_id = ?1 AND start >= coalesce(
                   (SELECT max(start) FROM research_text WHERE version_id = ?1 AND start <= ?2), 0) ORDER BY start";
    let batches: Vec<(i64, i64, String)> =
        rows::all(db, sql, [version.0, from as i64], |row| row.try_into())?;
    let Some((start, epoch, _)) = batches.first() else { return Ok(None) };
    let text: String = batches.iter().map(|batch| batch.2.as_str()).collect();
    Ok(Some(Text { epoch: *epoch, text: text.get(from - *start as usize..).unwrap_or_default().to_owned() }))
}

/// The runs that this process owns.
#[derive(Clone, Default)]
pub(super) struct LiveRuns(Arc<Mutex<HashMap<VersionId, watch::Receiver<Text>>>>);

impl LiveRuns {
    pub fn lock(&self) -> MutexGuard<'_, HashMap<VersionId, watch::Receiver<Text>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct TextFeed {
    research: Research,
    task: TaskId,
    version: VersionId,
    seen: Option<Position>,
}

impl Research {
    /// The text of Draft and Revise as it is written, by this process or another.
    pub async fn follow_text(&self, id: TaskId, version: u32) -> Result<TextFeed> {
        let version = self.context.store.read(move |db| versions::find(db, id, Some(version))).await?.id;
        Ok(TextFeed { research: self.clone(), task: id, version, seen: None })
    }
}

impl TextFeed {
    /// First all the text so far, then each change. `None` once the version is not running. Safe to cancel.
    pub async fn next(&mut self) -> Result<Option<TextUpdate>> {
        let live = self.research.live.lock().get(&self.version).cloned();
        if let Some(mut live) = live {
            let seen = self.seen;
            if let Ok(text) = live.wait_for(|text| Some(text.end()) != seen).await {
                self.seen = Some(text.end());
                return Ok(text.since(seen));
            }
        }
        loop {
            let (store, task, version, seen) =
                (self.research.context.store.clone(), self.task, self.version, self.seen);
            let look = move |db: &Connection| {
                let sql = "SELECT status FROM research_versions WHERE id = ?1";
                let stored = db.query_row(sql, [version.0], |row| rows::json(row, "status")).optional()?;
                let status = versions::status_now(&store, db, task, stored.unwrap_or(Status::Done))?;
                Ok((saved_since(db, version, seen)?, status))
            };
            match self.research.context.store.read(look).await? {
                (Some((update, end)), _) => {
                    self.seen = Some(end);
                    return Ok(Some(update));
                }
                (None, Status::Running) => tokio::time::sleep(BATCH).await,
                (None, _) => return Ok(None),
            }
        }
    }
}

fn saved_since(
    db: &Connection,
    version: VersionId,
    seen: Option<Position>,
) -> Result<Option<(TextUpdate, Position)>> {
    if let Some(seen) = seen {
        let Some(Text { epoch, text }) = saved_from(db, version, seen.length)? else { return Ok(None) };
        if epoch == seen.epoch {
            let end = Position { epoch, length: seen.length + text.len() };
            return Ok((!text.is_empty()).then_some((TextUpdate::Append { text }, end)));
        }
    }
    let all = Text::load(db, version)?;
    Ok(all.since(None).map(|update| (update, all.end())))
}
