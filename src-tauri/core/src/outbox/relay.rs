//! Notifications for browsers. They are copies: whether a browser shows one changes nothing about its delivery.

use serde::Serialize;

use super::Outbox;
use crate::{Result, Route};

/// After a long sleep many are due at once, and Today lists them all.
const MOST_AT_ONCE: u32 = 5;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Relayed {
    pub id: i64,
    pub title: String,
    pub body: String,
    pub route: Route,
    pub only_in_background: bool,
}

impl Outbox {
    /// The latest notifications that were queued after the one with this id, newest first.
    pub async fn notices_after(&self, id: i64) -> Result<Vec<Relayed>> {
        let sql = "SELECT id, title, body, route, only_in_background FROM deliveries
            WHERE id > ?1 AND +channel = 'native' ORDER BY id DESC LIMIT ?2";
        (self.context.store)
            .read(move |db| {
                let mut query = db.prepare_cached(sql)?;
                let rows = query.query_and_then((id, MOST_AT_ONCE), |row| -> Result<Relayed> {
                    let (id, title, body, route, only_in_background) = row.try_into()?;
                    Ok(Relayed { id, title, body, route: serde_json::from_value(route)?, only_in_background })
                })?;
                rows.collect()
            })
            .await
    }
}
