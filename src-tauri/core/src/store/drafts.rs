//! Text that the user has typed and not yet sent.

use rusqlite::OptionalExtension;

use super::Store;
use crate::{Result, error::BaseFault};

const LIMIT_MB: usize = 2;

impl Store {
    pub(crate) async fn draft(&self, key: String) -> Result<String> {
        let sql = "SELECT text FROM drafts WHERE key = ?1";
        self.read(move |db| Ok(db.query_row(sql, [key], |row| row.get(0)).optional()?.unwrap_or_default()))
            .await
    }

    pub(crate) async fn keep_draft(&self, key: String, text: String) -> Result<()> {
        if text.len() > LIMIT_MB << 20 {
            return Err(BaseFault::DraftTooLong { limit_mb: LIMIT_MB }.into());
        }
        self.write(move |tx| {
            match text.is_empty() {
                true => tx.execute("DELETE FROM drafts WHERE key = ?1", [key])?,
                false => tx.execute("REPLACE INTO drafts (key, text) VALUES (?1, ?2)", [key, text])?,
            };
            Ok(())
        })
        .await
    }
}
