//! The `jobs` table: one row for each kind and key. A row waits for a runner while it has a `run_at`.

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{Job, Kind, lease_name};
use crate::{
    Error, Moment, Result,
    error::BaseFault,
    store::{Json, Leases, Topic, Tx},
};

/// Earlier than any clock, however wrong.
const AT_ONCE: Moment = Moment(0);

/// Queues a job for the app's runner, at once or for `due`. It replaces a job of that key that is still waiting,
/// and follows one that is running.
pub(crate) fn enqueue(
    tx: &Tx,
    kind: &Kind,
    key: &str,
    request: &impl Serialize,
    due: Option<Moment>,
) -> Result<()> {
    let sql =
        "INSERT INTO jobs (kind, key, state, topic, request, run_at) VALUES (?1, ?2, 'queued', ?3, ?4, ?5)
        ON CONFLICT DO UPDATE SET request = ?4, run_at = ?5, attempts = 0, error = NULL,
            state = iif(state = 'running', state, 'queued'), stop = stop AND state = 'running',
            item = iif(state = 'running', item, NULL)";
    let request = serde_json::to_string(request)?;
    tx.execute(sql, params![kind.name, key, kind.topic.map(Json), request, due.unwrap_or(AT_ONCE)])?;
    announce(tx, kind.topic, None)
}

/// Asks the job about `item` to stop, in whichever process. An interrupted one is told when it is taken up.
pub(crate) fn stop(tx: &Tx, kind: &Kind, item: Option<i64>) -> Result<()> {
    let sql =
        "UPDATE jobs SET stop = 1 WHERE kind = ?1 AND item IS ?2 AND state IN ('running', 'interrupted')";
    tx.execute(sql, (kind.name, item))?;
    announce(tx, kind.topic, item)
}

/// Whether the job waits for a runner, or has not yet been seen to end.
pub(crate) fn is_pending(db: &Connection, kind: &Kind, key: &str) -> Result<bool> {
    let sql = "SELECT 1 FROM jobs WHERE kind = ?1 AND key = ?2 AND (state = 'running' OR run_at IS NOT NULL)";
    Ok(db.prepare_cached(sql)?.exists([kind.name, key])?)
}

/// The request of the job, if it waits for a runner.
pub(crate) fn waiting_request<R: DeserializeOwned>(
    db: &Connection,
    kind: &Kind,
    key: &str,
) -> Result<Option<R>> {
    let sql = "SELECT request FROM jobs WHERE kind = ?1 AND key = ?2 AND run_at IS NOT NULL";
    let saved = db.prepare_cached(sql)?.query_row([kind.name, key], |row| row.get::<_, Value>(0));
    Ok(saved.optional()?.map(serde_json::from_value).transpose()?)
}

/// Whether the job has been asked to stop, and has not yet.
pub(crate) fn is_stopping(db: &Connection, kind: &Kind, key: &str) -> Result<bool> {
    Ok(Row::load(db, kind, key)?.stop)
}

/// What the job last reported through [`Job::with_progress`].
pub(crate) fn progress<P: DeserializeOwned>(db: &Connection, kind: &Kind, key: &str) -> Result<Option<P>> {
    let sql = "SELECT progress FROM jobs WHERE kind = ?1 AND key = ?2 AND progress IS NOT NULL";
    let saved = db.prepare_cached(sql)?.query_row([kind.name, key], |row| row.get::<_, Value>(0));
    Ok(saved.optional()?.map(serde_json::from_value).transpose()?)
}

fn announce(tx: &Tx, topic: Option<Topic>, item: Option<i64>) -> Result<()> {
    topic.map_or(Ok(()), |topic| tx.changed(topic, item))
}

/// Runs `sql`, which returns the `item` of the job's row if there is one, and reports the change.
fn update(tx: &Tx, job: &Job, sql: &str, params: impl rusqlite::Params) -> Result<()> {
    let item = tx.prepare_cached(sql)?.query_row(params, |row| row.get(0)).optional()?;
    item.map_or(Ok(()), |item| announce(tx, job.kind.topic, item))
}

/// A job that its caller starts. It does the work of any that was waiting under its key.
pub(super) fn begin(tx: &Tx, job: &Job, item: Option<i64>, request: Option<String>) -> Result<()> {
    let sql = "REPLACE INTO jobs (kind, key, state, topic, item, request, attempts)
        VALUES (?1, ?2, 'running', ?3, ?4, ?5, 1) RETURNING item";
    update(tx, job, sql, params![job.kind.name, job.key, job.kind.topic.map(Json), item, request])
}

/// A job that a runner starts.
pub(super) fn take(tx: &Tx, job: &Job) -> Result<()> {
    let sql = "INSERT INTO jobs (kind, key, state, topic, attempts) VALUES (?1, ?2, 'running', ?3, 1)
        ON CONFLICT DO UPDATE SET state = 'running', run_at = NULL, progress = NULL, attempts = attempts + 1
        RETURNING item";
    update(tx, job, sql, params![job.kind.name, job.key, job.kind.topic.map(Json)])
}

pub(super) fn set_item(tx: &Tx, job: &Job, item: Option<i64>) -> Result<()> {
    let sql = "UPDATE jobs SET item = ?3 WHERE kind = ?1 AND key = ?2 RETURNING item";
    update(tx, job, sql, params![job.kind.name, job.key, item])
}

pub(super) fn save_progress(tx: &Tx, job: &Job, progress: &str) -> Result<()> {
    let sql =
        "UPDATE jobs SET progress = ?3 WHERE kind = ?1 AND key = ?2 AND state = 'running' RETURNING item";
    update(tx, job, sql, params![job.kind.name, job.key, progress])
}

#[derive(Default)]
pub(super) struct Row {
    pub item: Option<i64>,
    pub request: Option<String>,
    pub stop: bool,
    pub attempts: u32,
    pub run_at: Option<Moment>,
    pub done_at: Option<Moment>,
}

impl Row {
    /// A job with no row reads as one that has never run.
    pub fn load(db: &Connection, kind: &Kind, key: &str) -> Result<Self> {
        let sql =
            "SELECT item, request, stop, attempts, run_at, done_at FROM jobs WHERE kind = ?1 AND key = ?2";
        let row = db.prepare_cached(sql)?.query_row([kind.name, key], |row| row.try_into()).optional()?;
        Ok(row.map_or_else(Self::default, |(item, request, stop, attempts, run_at, done_at)| Self {
            item,
            request,
            stop,
            attempts,
            run_at,
            done_at,
        }))
    }

    /// When a waiting job may start. A pause longer than the longest comes from a clock that was ahead.
    pub fn due(&self, kind: &Kind, now: Moment) -> Option<Moment> {
        self.run_at.map(|at| if self.attempts > 0 && at > now.plus(kind.longest_pause) { now } else { at })
    }
}

/// The keys of the jobs that wait for a runner, the first due first.
pub(super) fn waiting(db: &Connection, kind: &Kind) -> Result<Vec<String>> {
    let sql = "SELECT key FROM jobs WHERE kind = ?1 AND run_at IS NOT NULL ORDER BY run_at, rowid";
    Ok(db.prepare_cached(sql)?.query_map([kind.name], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// Who started a job, which decides what its end leaves behind.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Caller,
    Queue,
    Schedule { began: Moment },
}

pub(super) fn end(tx: &Tx, job: &Job, error: Option<&Error>, now: Moment) -> Result<()> {
    let (kind, row) = (job.kind, Row::load(tx, job.kind, &job.key)?);
    let retry_at = now.plus(kind.pause_after(row.attempts));
    let (state, run_at, attempts, done_at) = match (error, job.origin) {
        // Another request came while it ran.
        _ if row.run_at.is_some() => ("queued", row.run_at, 0, row.done_at),
        (None, Origin::Schedule { began }) => ("done", None, 0, Some(began)),
        (Some(_), Origin::Schedule { .. }) => ("failed", Some(retry_at), row.attempts, row.done_at),
        (Some(_), Origin::Queue) if row.attempts < kind.attempts && !row.stop => {
            ("failed", Some(retry_at), row.attempts, None)
        }
        (Some(_), _) => ("failed", None, row.attempts, None),
        (None, _) => {
            let sql = "DELETE FROM jobs WHERE kind = ?1 AND key = ?2 RETURNING item";
            return update(tx, job, sql, [kind.name, &job.key]);
        }
    };
    announce(tx, kind.topic, row.item)?;
    let sql = "UPDATE jobs SET state = ?3, run_at = ?4, attempts = ?5, done_at = ?6, error = ?7,
        stop = 0, progress = NULL, item = NULL WHERE kind = ?1 AND key = ?2";
    tx.execute(sql, params![kind.name, job.key, state, run_at, attempts, done_at, error])?;
    Ok(())
}

/// A warning for each kind of job whose last try failed and that is to be tried again. One that has not been
/// tried for a day is no longer wanted, as when the sweep was turned off.
pub(crate) fn failing(db: &Connection, now: Moment) -> Result<Vec<Error>> {
    let sql = "SELECT kind, error FROM jobs WHERE state = 'failed' AND run_at > ?1 AND error IS NOT NULL GROUP BY kind";
    let warning =
        |row: &rusqlite::Row| Ok(BaseFault::JobFailing { job: row.get(0)?, cause: row.get(1)? }.into());
    let since = now.plus(jiff::SignedDuration::from_hours(-24));
    Ok(db.prepare_cached(sql)?.query_map([since], warning)?.collect::<Result<_, _>>()?)
}

/// The jobs that are stored as running.
#[derive(Default)]
pub(super) struct Running {
    /// The row ids of those that no living process owns.
    pub orphans: Vec<i64>,
    pub any_elsewhere: bool,
}

pub(super) fn running(db: &Connection, leases: &Leases) -> Result<Running> {
    let mut running = Running::default();
    let mut query = db.prepare_cached("SELECT rowid, kind, key FROM jobs WHERE state = 'running'")?;
    for row in query.query_map([], |row| <(i64, String, String)>::try_from(row))? {
        let (id, kind, key) = row?;
        let lease = lease_name(&kind, &key);
        match leases.is_held(db, &lease)? {
            true => running.any_elsewhere |= !leases.is_ours(&lease),
            false => running.orphans.push(id),
        }
    }
    Ok(running)
}

pub(super) fn interrupt_orphans(tx: &Tx, leases: &Leases) -> Result<()> {
    for id in running(tx, leases)?.orphans {
        let sql =
            "UPDATE jobs SET state = 'interrupted', progress = NULL WHERE rowid = ?1 RETURNING topic, item";
        let (topic, item): (Option<Json<Topic>>, _) = tx.query_row(sql, [id], |row| row.try_into())?;
        announce(tx, topic.map(|Json(topic)| topic), item)?;
    }
    Ok(())
}

/// Queues the interrupted jobs that can be taken up again, and forgets those that nothing will come of.
pub(super) fn queue_interrupted(tx: &Tx) -> Result<()> {
    let sql =
        "UPDATE jobs SET run_at = ?1 WHERE state = 'interrupted' AND request IS NOT NULL AND run_at IS NULL";
    tx.execute(sql, [AT_ONCE])?;
    tx.execute("DELETE FROM jobs WHERE state != 'running' AND run_at IS NULL AND done_at IS NULL", [])?;
    Ok(())
}
