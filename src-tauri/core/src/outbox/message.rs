//! What features put in the outbox, take out of it and read from it, inside their own transactions.

use std::collections::HashSet;

use rusqlite::{Connection, params_from_iter, types::Value};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Error, Moment, Result, Route, Screen,
    store::{Topic, Tx},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "outbox/")]
pub enum Channel {
    Native,
    Feishu,
}

impl Channel {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Feishu => "feishu",
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Message {
    /// Names the occasion. A second message with the same key on the same channel is ignored.
    pub key: String,
    /// What it is about, such as `memo:12`.
    pub subject: String,
    pub channel: Channel,
    pub due: Moment,
    /// Plain text. Feishu gets the title and the body as two lines, and either may be empty.
    pub title: String,
    pub body: String,
    pub route: Route,
    /// Whether the notification offers Done and Snooze.
    pub actionable: bool,
    /// Drops the notification if the user is looking at the window.
    pub only_in_background: bool,
}

impl Default for Message {
    fn default() -> Self {
        Self {
            key: String::new(),
            subject: String::new(),
            channel: Channel::Native,
            due: Moment(0),
            title: String::new(),
            body: String::new(),
            route: Route::screen(Screen::Today),
            actionable: false,
            only_in_background: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "outbox/")]
pub enum DeliveryState {
    Retrying,
    Sent,
    Failed,
}

/// How the latest message on one channel has fared.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "outbox/")]
pub struct Delivery {
    pub channel: Channel,
    pub state: DeliveryState,
    pub tried_at: Moment,
    pub next_try: Option<Moment>,
    pub late: bool,
    pub error: Option<Error>,
}

/// A Feishu message waits a day for a process in which Feishu is set up, and is then dropped.
pub(crate) fn enqueue(tx: &Tx, message: &Message) -> Result<()> {
    let sql = "INSERT INTO deliveries
            (key, channel, subject, due, next_try, title, body, route, actionable, only_in_background)
        VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO NOTHING";
    let Message { key, subject, channel, due, title, body, route, actionable, only_in_background } = message;
    let route = serde_json::to_value(route)?;
    let row = (key, channel.name(), subject, due, title, body, route, actionable, only_in_background);
    if tx.prepare_cached(sql)?.execute(row)? > 0 {
        tx.changed(Topic::Delivery, None)?;
    }
    Ok(())
}

/// Withdraws everything about `subject` that has not been sent.
pub(crate) fn cancel(tx: &Tx, subject: &str) -> Result<()> {
    let sql = "DELETE FROM deliveries WHERE subject = ?1 AND state IN ('waiting', 'retrying', 'failed')";
    if tx.prepare_cached(sql)?.execute([subject])? > 0 {
        tx.changed(Topic::Delivery, None)?;
    }
    Ok(())
}

/// Removes every trace of `subject`, the text of what was sent too.
pub(crate) fn forget(tx: &Tx, subject: &str) -> Result<()> {
    tx.prepare_cached("DELETE FROM deliveries WHERE subject = ?1")?.execute([subject])?;
    Ok(())
}

/// Forgets what was sent about `subject` at `time` or later, so that it can be sent again.
pub(crate) fn forget_since(tx: &Tx, subject: &str, time: Moment) -> Result<()> {
    tx.prepare_cached("DELETE FROM deliveries WHERE subject = ?1 AND last_try >= ?2")?
        .execute((subject, time))?;
    Ok(())
}

/// Marks as sent in `restored` what `replaced` has sent: the messages that both hold, and all about `subjects`.
pub(crate) fn carry_over(
    replaced: &Connection,
    restored: &Connection,
    subjects: &HashSet<String>,
) -> Result<()> {
    const COLUMNS: &str = "subject, key, channel, due, title, body, route, actionable, only_in_background, state, last_try, late";
    let tx = restored.unchecked_transaction()?;
    {
        let mut is_held = tx
            .prepare("SELECT 1 FROM deliveries WHERE key = ?1 AND channel = ?2 AND due = ?3 AND body = ?4")?;
        let mut put = tx.prepare(&format!(
            "INSERT INTO deliveries ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET state = 'sent', next_try = NULL, error = NULL, last_try = excluded.last_try, late = excluded.late"
        ))?;
        let mut sent = replaced
            .prepare(&format!("SELECT {COLUMNS} FROM deliveries WHERE state = 'sent' ORDER BY id"))?;
        let mut rows = sent.query([])?;
        while let Some(row) = rows.next()? {
            let values: Vec<Value> = (0..12).map(|column| row.get(column)).collect::<Result<_, _>>()?;
            if subjects.contains(&row.get::<_, String>(0)?)
                || is_held.exists((&values[1], &values[2], &values[3], &values[5]))?
            {
                put.execute(params_from_iter(values))?;
            }
        }
    }
    Ok(tx.commit()?)
}

/// Tries again at once what has failed or is backing off.
pub(crate) fn resend(tx: &Tx, subject: &str, now: Moment) -> Result<()> {
    let sql = "UPDATE deliveries SET state = 'retrying', next_try = ?2, attempts = 0, doubts = 0
        WHERE subject = ?1 AND state IN ('retrying', 'failed')";
    tx.execute(sql, (subject, now))?;
    tx.changed(Topic::Delivery, None)
}

/// The latest attempted message about `subject` on each channel.
pub(crate) fn deliveries(db: &Connection, subject: &str) -> Result<Vec<Delivery>> {
    let sql = "SELECT json_quote(channel), json_quote(state), last_try, next_try, late, error, max(id)
        FROM deliveries WHERE subject = ?1 AND state IN ('retrying', 'sent', 'failed')
        GROUP BY channel ORDER BY channel DESC";
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_and_then([subject], |row| {
        Ok(Delivery {
            channel: serde_json::from_value(row.get(0)?)?,
            state: serde_json::from_value(row.get(1)?)?,
            tried_at: row.get(2)?,
            next_try: row.get(3)?,
            late: row.get(4)?,
            error: row.get(5)?,
        })
    })?;
    rows.collect()
}
