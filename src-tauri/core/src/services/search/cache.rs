//! Keeps each provider's hits for a few hours.

use jiff::SignedDuration;
use rusqlite::OptionalExtension;
use sha2::{Digest, Sha256};

use super::{Hit, Provider, Query};
use crate::{Result, context::Context};

const LIFE: SignedDuration = SignedDuration::from_hours(6);

pub(super) fn key(provider: &Provider, query: &Query) -> Result<Vec<u8>> {
    Ok(Sha256::digest(serde_json::to_vec(&(provider.kind, provider.endpoint.url.as_str(), query))?).to_vec())
}

pub(super) async fn get(context: &Context, key: Vec<u8>) -> Result<Option<Vec<Hit>>> {
    let oldest = context.clock.now().plus(-LIFE);
    let sql = "SELECT hits FROM search_cache WHERE key = ?1 AND saved_at > ?2";
    context
        .store
        .read(move |db| {
            let hits: Option<String> = db.query_row(sql, (key, oldest), |row| row.get(0)).optional()?;
            Ok(hits.and_then(|hits| serde_json::from_str(&hits).ok()))
        })
        .await
}

pub(super) async fn put(context: &Context, key: Vec<u8>, hits: &[Hit]) -> Result<()> {
    let (now, hits) = (context.clock.now(), serde_json::to_string(hits)?);
    context
        .store
        .write(move |tx| {
            tx.execute("DELETE FROM search_cache WHERE saved_at <= ?1", [now.plus(-LIFE)])?;
            tx.execute("REPLACE INTO search_cache VALUES (?1, ?2, ?3)", (key, hits, now))?;
            Ok(())
        })
        .await
}
