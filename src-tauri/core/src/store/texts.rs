//! Long texts, each stored once by the hash of its content.
//!
//! A table that refers to `texts` counts its references in `texts.uses`, with a trigger on each insert, update and
//! delete. A text is deleted with its last use.

use rusqlite::{Connection, functions::FunctionFlags};
use sha2::{Digest, Sha256};

use super::Tx;
use crate::Result;

impl Tx<'_> {
    /// The id of `text` in `texts`. Refer to it in this transaction.
    pub(crate) fn keep_text(&self, text: &str) -> Result<i64> {
        let hash = Sha256::digest(text).to_vec();
        self.prepare_cached("INSERT INTO texts (hash, text) VALUES (?1, ?2) ON CONFLICT DO NOTHING")?
            .execute((&hash, text))?;
        Ok(self
            .prepare_cached("SELECT id FROM texts WHERE hash = ?1")?
            .query_row([hash], |row| row.get(0))?)
    }
}

/// Gives migrations `content_hash(text)`, the value of `texts.hash`, and `hashtags(text)`, a JSON array.
pub(super) fn add_functions(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_scalar_function("hashtags", 1, flags, |call| {
        Ok(serde_json::Value::from(crate::text::hashtags(&call.get::<String>(0)?)).to_string())
    })?;
    Ok(connection.create_scalar_function("content_hash", 1, flags, |call| {
        Ok(Sha256::digest(call.get::<String>(0)?).to_vec())
    })?)
}
