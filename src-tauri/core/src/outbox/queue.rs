//! The sender's side of the table: what is due, and what an attempt makes of it.

use std::time::Duration;

use jiff::SignedDuration;
use rusqlite::Connection;

use super::Channel;
use crate::{
    Error, Moment, Result, Route,
    services::{
        feishu::{Outcome, Refusal},
        http,
    },
    store::{Topic, Tx},
};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// About a day of trying. Attempts are counted and not hours, so that sleep uses none up.
const MOST_ATTEMPTS: u32 = 150;
/// A rare double beats a loss, but a server that never confirms must not fill the chat.
const MOST_DOUBTS: u32 = 5;
/// How long a Feishu message waits for Feishu to be set up, or set right.
const WAIT_FOR_SETUP: SignedDuration = SignedDuration::from_hours(24);
const HISTORY: SignedDuration = SignedDuration::from_hours(90 * 24);
const LARGEST_BATCH: i64 = 500;

#[derive(Debug, Clone)]
pub(super) struct Queued {
    pub id: i64,
    pub key: String,
    pub due: Moment,
    pub title: String,
    pub body: String,
    pub route: Route,
    pub actionable: bool,
    pub only_in_background: bool,
    attempts: u32,
    doubts: u32,
}

/// When `channel` next has something to send.
pub(super) fn next_try(db: &Connection, channel: Channel) -> Result<Option<Moment>> {
    let sql = "SELECT min(next_try) FROM deliveries WHERE channel = ?1 AND next_try IS NOT NULL";
    Ok(db.prepare_cached(sql)?.query_row([channel.name()], |row| row.get(0))?)
}

/// What is to be sent now, oldest first.
pub(super) fn due(db: &Connection, channel: Channel, now: Moment) -> Result<Vec<Queued>> {
    let sql = "SELECT id, key, due, title, body, route, actionable, only_in_background, attempts, doubts
        FROM deliveries WHERE channel = ?1 AND next_try <= ?2 ORDER BY next_try, id LIMIT ?3";
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_and_then((channel.name(), now, LARGEST_BATCH), |row| {
        Ok(Queued {
            id: row.get(0)?,
            key: row.get(1)?,
            due: row.get(2)?,
            title: row.get(3)?,
            body: row.get(4)?,
            route: serde_json::from_value(row.get(5)?)?,
            actionable: row.get(6)?,
            only_in_background: row.get(7)?,
            attempts: row.get(8)?,
            doubts: row.get(9)?,
        })
    })?;
    rows.collect()
}

pub(super) enum Attempt {
    Sent { late: bool },
    Skipped,
    Refused { refusal: Refusal, setup: Option<u32> },
}

/// Records one attempt for all the `rows` that it carried. A row that was cancelled meanwhile stays gone.
pub(super) fn record(tx: &Tx, rows: &[Queued], attempt: &Attempt, now: Moment) -> Result<()> {
    let sql = "UPDATE deliveries SET state = ?2, next_try = ?3, last_try = ?4, attempts = attempts + 1,
        doubts = ?5, late = ?6, error = ?7, setup = ?8 WHERE id = ?1";
    let mut update = tx.prepare_cached(sql)?;
    // One pause for all, so that a digest is retried as a digest.
    let fewest_attempts = rows.iter().map(|row| row.attempts).min().unwrap_or(0);
    let pause = http::back_off(FIRST_PAUSE, fewest_attempts);
    for row in rows {
        let (state, next_try, doubts, late, error, setup) = match attempt {
            Attempt::Sent { late } => ("sent", None, row.doubts, *late, None, None),
            Attempt::Skipped => ("skipped", None, row.doubts, false, None, None),
            Attempt::Refused { refusal, setup } => {
                let doubts = row.doubts + u32::from(refusal.outcome == Outcome::Unknown);
                let pause = pause.max(refusal.wait.unwrap_or_default()).min(LONGEST_PAUSE);
                let again = refusal.outcome != Outcome::Lasting
                    && row.attempts + 1 < MOST_ATTEMPTS
                    && doubts < MOST_DOUBTS;
                let next_try = again.then(|| now.plus(SignedDuration::from_millis(pause.as_millis() as i64)));
                (
                    if again { "retrying" } else { "failed" },
                    next_try,
                    doubts,
                    false,
                    Some(&refusal.error),
                    *setup,
                )
            }
        };
        update.execute((row.id, state, next_try, now, doubts, late, error, setup))?;
    }
    tx.execute("DELETE FROM deliveries WHERE next_try IS NULL AND last_try < ?1", [now.plus(-HISTORY)])?;
    tx.changed(Topic::Delivery, None)
}

/// Whether a recent Feishu message has failed, so that a corrected set-up could still send it.
pub(super) fn has_failures(db: &Connection, now: Moment) -> Result<bool> {
    let sql = "SELECT 1 FROM deliveries WHERE state = 'failed' AND channel = 'feishu' AND last_try > ?1";
    Ok(db.prepare_cached(sql)?.exists([now.plus(-WAIT_FOR_SETUP)])?)
}

/// Queues again what recently failed under another set-up than `setup`.
pub(super) fn revive(tx: &Tx, setup: u32, now: Moment) -> Result<()> {
    let sql = "UPDATE deliveries SET state = 'retrying', next_try = ?1, attempts = 0, doubts = 0
        WHERE state = 'failed' AND channel = 'feishu' AND last_try > ?2 AND setup IS NOT ?3";
    if tx.execute(sql, (now, now.plus(-WAIT_FOR_SETUP), setup))? > 0 {
        tx.changed(Topic::Delivery, None)?;
    }
    Ok(())
}

/// Drops the Feishu messages that no process has taken up in time.
pub(super) fn expire(tx: &Tx, now: Moment) -> Result<()> {
    // The wait starts when a message is first found with nowhere to go, however old it is by then.
    let start = "UPDATE deliveries SET last_try = ?1
        WHERE channel = 'feishu' AND next_try <= ?1 AND last_try IS NULL";
    tx.execute(start, [now])?;
    let end = "UPDATE deliveries SET state = 'skipped', next_try = NULL
        WHERE channel = 'feishu' AND next_try <= ?1 AND last_try < ?2";
    tx.execute(end, (now, now.plus(-WAIT_FOR_SETUP)))?;
    Ok(())
}

/// What became of Feishu messages during a stretch of time.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Tally {
    pub sent: u32,
    /// Due and not sent: failed in that stretch, or still to be tried.
    pub undelivered: u32,
    /// The distinct reasons for that.
    pub errors: Vec<Error>,
}

pub(super) fn tally(db: &Connection, since: Moment, now: Moment) -> Result<Tally> {
    let sql = "SELECT state = 'sent', error, count(*) FROM deliveries
        WHERE channel = 'feishu' AND state != 'skipped' AND due <= ?2 AND (next_try IS NOT NULL OR last_try >= ?1)
        GROUP BY 1, 2";
    let mut tally = Tally::default();
    for row in db.prepare(sql)?.query_map((since, now), |row| <(bool, Option<Error>, u32)>::try_from(row))? {
        let (sent, error, count) = row?;
        *(if sent { &mut tally.sent } else { &mut tally.undelivered }) += count;
        tally.errors.extend(error);
    }
    Ok(tally)
}
