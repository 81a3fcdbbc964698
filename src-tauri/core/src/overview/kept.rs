//! How the interface was left, as small values under keys of its own choice. Nothing here is the user's work, so
//! the least recent values make room for new ones.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::{
    Desk, Result,
    error::{ErrorKind, Fault},
};

const MOST_KEYS: u32 = 300;
/// Of a key and its value together.
const MOST_BYTES: usize = 2000;

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum KeptFault {
    TooLong { limit: usize },
}

impl Fault for KeptFault {
    const AREA: &'static str = "kept";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}

impl Desk {
    pub(crate) async fn kept(&self) -> Result<BTreeMap<String, String>> {
        let read = |db: &rusqlite::Connection| {
            let mut query = db.prepare_cached("SELECT key, value FROM kept")?;
            let rows = query.query_map([], |row| <(String, String)>::try_from(row))?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        };
        self.context.store.read(read).await
    }

    /// No value forgets the key. It is no change for the feed: one window must not move another.
    pub(crate) async fn keep(&self, key: String, value: Option<String>) -> Result<()> {
        if key.len() + value.as_ref().map_or(0, String::len) > MOST_BYTES {
            return Err(KeptFault::TooLong { limit: MOST_BYTES }.into());
        }
        let trim = "DELETE FROM kept WHERE id <= (SELECT id FROM kept ORDER BY id DESC LIMIT 1 OFFSET ?1)";
        self.context
            .store
            .write(move |tx| {
                match value {
                    Some(value) => {
                        tx.execute("REPLACE INTO kept (key, value) VALUES (?1, ?2)", [key, value])?
                    }
                    None => tx.execute("DELETE FROM kept WHERE key = ?1", [key])?,
                };
                tx.execute(trim, [MOST_KEYS])?;
                Ok(())
            })
            .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    #[tokio::test]
    async fn the_least_recent_keys_make_room_and_a_long_value_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let desk =
            Desk::open(Options { data_dir: Some(folder.path().into()), ..Options::default() }).await.unwrap();
        for key in (0..MOST_KEYS).chain([0, MOST_KEYS]) {
            desk.keep(key.to_string(), Some("true".into())).await.unwrap();
        }
        desk.keep("2".into(), None).await.unwrap();
        let refusal = desk.keep("3".into(), Some("x".repeat(MOST_BYTES))).await.unwrap_err();
        assert_eq!(refusal.code, "kept.too_long");

        let kept = desk.kept().await.unwrap();
        assert_eq!(kept.len(), MOST_KEYS as usize - 1);
        assert_eq!(
            ["0", "1", "2", "3"].map(|key| kept.get(key).is_some_and(|it| it == "true")),
            [true, false, false, true]
        );
    }

    #[test]
    fn faults_are_worded() {
        crate::error::assert_worded::<KeptFault>();
    }
}
