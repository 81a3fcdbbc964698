//! Text that the user has typed and not yet sent.

use rusqlite::{Connection, OptionalExtension};

use super::Store;
use crate::{Result, error::BaseFault};

const LIMIT_MB: usize = 2;

fn current(db: &Connection, key: &str) -> Result<String> {
    let sql = "SELECT text FROM drafts WHERE key = ?1";
    Ok(db.query_row(sql, [key], |row| row.get(0)).optional()?.unwrap_or_default())
}

impl Store {
    pub(crate) async fn draft(&self, key: String) -> Result<String> {
        self.read(move |db| current(db, &key)).await
    }

    /// `base` is the text that the writer last read or kept. Any other is another device's, and is only covered:
    /// it becomes the draft again once this one is emptied.
    pub(crate) async fn keep_draft(&self, key: String, text: String, base: Option<String>) -> Result<()> {
        if text.len() > LIMIT_MB << 20 {
            return Err(BaseFault::DraftTooLong { limit_mb: LIMIT_MB }.into());
        }
        self.write(move |tx| {
            let stored = current(tx, &key)?;
            if base.is_some() && !stored.is_empty() {
                tx.execute("INSERT INTO covered_drafts (key, text) VALUES (?1, ?2)", [&key, &stored])?;
            }
            tx.execute(
                "DELETE FROM covered_drafts WHERE key = ?1 AND text IN (?2, ?3)",
                (&key, &base, &text),
            )?;
            let uncover = "DELETE FROM covered_drafts
                WHERE id = (SELECT max(id) FROM covered_drafts WHERE key = ?1) RETURNING text";
            let next: Option<String> = match text.is_empty() {
                true => tx.query_row(uncover, [&key], |row| row.get(0)).optional()?,
                false => Some(text),
            };
            match next {
                None => tx.execute("DELETE FROM drafts WHERE key = ?1", [key])?,
                Some(text) => tx.execute("REPLACE INTO drafts (key, text) VALUES (?1, ?2)", [key, text])?,
            };
            Ok(())
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn two_devices_that_type_under_one_key_lose_neither_text() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        // What a device had, what it keeps, and what a window would then open with.
        for (base, text, draft) in [
            ("", "desk", "desk"),
            ("", "phone", "phone"),
            ("desk", "desk 2", "desk 2"),
            ("phone", "phone 2", "phone 2"),
            ("", "", "phone 2"),
            ("phone 2", "", "desk 2"),
            ("desk 2", "taken over", "taken over"),
            ("taken over", "", ""),
        ] {
            store.keep_draft("key".into(), text.into(), Some(base.into())).await.unwrap();
            assert_eq!(store.draft("key".into()).await.unwrap(), draft, "{base} to {text}");
        }
    }
}
