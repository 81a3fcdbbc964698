//! The sender's side of the table: what is due, and what an attempt makes of it.

use std::time::Duration;

use jiff::SignedDuration;
use rusqlite::{Connection, OptionalExtension};

use super::{
    Channel,
    outgoing::{LATE_AFTER, LONGEST_LINE},
};
use crate::{
    Error, Moment, Result, Route,
    services::{
        feishu::{self, Outcome, Refusal},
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
const LARGEST_BATCH: usize = 500;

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

/// What one send can carry of what is due: a message that is still on time, else the oldest late ones.
/// No more is read, or a long backlog would be read again for each send.
pub(super) fn due(db: &Connection, channel: Channel, now: Moment) -> Result<Vec<Queued>> {
    let punctual = select(db, channel, (now.plus(-LATE_AFTER), now), |_| false)?;
    if !punctual.is_empty() {
        return Ok(punctual);
    }
    let (mut count, mut size) = (0, 0);
    select(db, channel, (Moment(i64::MIN), now), |row| {
        count += 1;
        size += row.body.chars().take(LONGEST_LINE).map(char::len_utf8).sum::<usize>();
        count < LARGEST_BATCH && (channel == Channel::Native || size <= feishu::LONGEST_TEXT)
    })
}

/// The rows to try now that fell due from `since` on, up to the first after which there is no `room`.
fn select(
    db: &Connection,
    channel: Channel,
    (since, now): (Moment, Moment),
    mut room: impl FnMut(&Queued) -> bool,
) -> Result<Vec<Queued>> {
    let sql = "SELECT id, key, due, title, body, route, actionable, only_in_background, attempts, doubts
        FROM deliveries WHERE channel = ?1 AND next_try BETWEEN ?2 AND ?3 AND due >= ?2 ORDER BY next_try, id";
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_and_then((channel.name(), since, now), |row| -> Result<Queued> {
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
    let mut selected = Vec::new();
    for row in rows {
        selected.push(row?);
        if !selected.last().is_some_and(&mut room) {
            break;
        }
    }
    Ok(selected)
}

#[derive(Clone)]
pub(super) enum Attempt {
    /// `card` is the id of a Feishu message with buttons.
    Sent {
        late: bool,
        card: Option<String>,
    },
    Skipped,
    Refused {
        refusal: Refusal,
        setup: Option<u32>,
    },
}

/// Records one attempt for all the `rows` that it carried. A row that was cancelled meanwhile stays gone.
pub(super) fn record(tx: &Tx, rows: &[Queued], attempt: &Attempt, now: Moment) -> Result<()> {
    let sql = "UPDATE deliveries SET state = ?2, next_try = ?3, last_try = ?4, attempts = attempts + 1,
        doubts = ?5, late = ?6, error = ?7, setup = ?8 WHERE id = ?1 AND next_try IS NOT NULL";
    let mut update = tx.prepare_cached(sql)?;
    // One pause for all, so that a digest is retried as a digest.
    let fewest_attempts = rows.iter().map(|row| row.attempts).min().unwrap_or(0);
    let pause = http::back_off(FIRST_PAUSE, fewest_attempts);
    for row in rows {
        let (state, next_try, doubts, late, error, setup) = match attempt {
            Attempt::Sent { late, .. } => ("sent", None, row.doubts, *late, None, None),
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
        if let Attempt::Sent { card: Some(card), .. } = attempt {
            super::card::keep(tx, card, row)?;
        }
    }
    tx.execute("DELETE FROM deliveries WHERE next_try IS NULL AND last_try < ?1", [now.plus(-HISTORY)])?;
    tx.changed(Topic::Delivery, None)
}

/// Rows that were queued, put off or refused by a clock that was ahead. Feishu refuses such a clock's signature.
const AHEAD: &str = "channel = ?1 AND next_try > ?2";
const FAILED_AHEAD: &str = "channel = ?1 AND state = 'failed' AND last_try > ?2";

/// No pause lasts until then.
fn horizon(now: Moment) -> Moment {
    now.plus(SignedDuration::from_secs(LONGEST_PAUSE.as_secs() as i64 + 60))
}

pub(super) fn is_any_ahead(db: &Connection, channel: Channel, now: Moment) -> Result<bool> {
    let sql = format!(
        "SELECT 1 FROM deliveries WHERE {AHEAD} UNION ALL SELECT 1 FROM deliveries WHERE {FAILED_AHEAD}"
    );
    Ok(db.prepare_cached(&sql)?.exists((channel.name(), horizon(now)))?)
}

/// Makes those rows due now, since the clock has been set back.
pub(super) fn bring_forward(tx: &Tx, channel: Channel, now: Moment) -> Result<()> {
    for rows in [AHEAD, FAILED_AHEAD] {
        let sql = format!(
            "UPDATE deliveries SET state = iif(state = 'failed', 'retrying', state), next_try = ?3,
                last_try = min(last_try, ?3), due = min(due, ?3), attempts = 0 WHERE {rows}"
        );
        tx.execute(&sql, (channel.name(), horizon(now), now))?;
    }
    tx.changed(Topic::Delivery, None)
}

/// Records as sent a row that a receipt names, if `is_meant` by its key.
pub(super) fn confirm(tx: &Tx, id: i64, is_meant: impl Fn(&str) -> bool, now: Moment) -> Result<()> {
    let key: Option<String> =
        tx.query_row("SELECT key FROM deliveries WHERE id = ?1", [id], |row| row.get(0)).optional()?;
    if key.is_some_and(|key| is_meant(&key)) {
        let sql = "UPDATE deliveries SET state = 'sent', next_try = NULL, last_try = ?2, error = NULL
            WHERE id = ?1 AND next_try IS NOT NULL";
        tx.execute(sql, (id, now))?;
    }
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
        WHERE channel = 'feishu' AND state != 'skipped' AND due <= ?2 AND (next_try IS NOT NULL 
            OR last_try BETWEEN ?1 AND ?2)
        GROUP BY 1, 2";
    let mut tally = Tally::default();
    for row in db.prepare(sql)?.query_map((since, now), |row| <(bool, Option<Error>, u32)>::try_from(row))? {
        let (sent, error, count) = row?;
        *(if sent { &mut tally.sent } else { &mut tally.undelivered }) += count;
        tally.errors.extend(error);
    }
    Ok(tally)
}
