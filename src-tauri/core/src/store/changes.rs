//! The change feed: how a window, or the owner of a run, learns what any process has written.

use std::time::Duration;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use ts_rs::TS;

use super::{Store, Tx, Watch};
use crate::Result;

const ROWS_KEPT: i64 = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Topic {
    Settings,
    Memo,
    Delivery,
    Research,
    Review,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[ts(export)]
pub struct Change {
    pub topic: Topic,
    /// The row that changed; absent when many did.
    pub item: Option<i64>,
}

impl Tx<'_> {
    pub(crate) fn changed(&self, topic: Topic, item: Option<i64>) -> Result<()> {
        let topic = serde_json::to_value(topic)?;
        let id: i64 = self
            .prepare_cached("INSERT INTO changes (topic, item) VALUES (?1, ?2) RETURNING id")?
            .query_row((topic.as_str(), item), |row| row.get(0))?;
        if id % 1000 == 0 {
            self.execute("DELETE FROM changes WHERE id <= ?1", [id - ROWS_KEPT])?;
        }
        Ok(())
    }
}

/// Grows whenever any process reports a change.
pub(crate) fn latest_change(db: &Connection) -> Result<i64> {
    Ok(db.prepare_cached("SELECT coalesce(max(id), 0) FROM changes")?.query_row([], |row| row.get(0))?)
}

pub struct ChangeFeed {
    store: Store,
    announced: watch::Receiver<()>,
    seen: i64,
    poll: Duration,
}

impl Store {
    /// A feed of everything committed from now on.
    pub(crate) async fn follow(&self) -> Result<ChangeFeed> {
        let announced = self.0.announce.subscribe();
        let store = self.clone();
        let watching = move || {
            store.0.watch.get_or_init(|| Watch::start(store.folder(), store.0.announce.clone())).poll()
        };
        let poll = tokio::task::spawn_blocking(watching).await?;
        let seen = self.read(latest_change).await?;
        Ok(ChangeFeed { store: self.clone(), announced, seen, poll })
    }
}

impl ChangeFeed {
    /// Waits for at least one change, and gives each distinct one once. Safe to cancel.
    pub async fn next(&mut self) -> Result<Vec<Change>> {
        loop {
            self.announced.mark_unchanged();
            let seen = self.seen;
            let rows: Vec<(i64, String, Option<i64>)> = self
                .store
                .read(move |db| {
                    let sql = "SELECT max(id), topic, item FROM changes NOT INDEXED WHERE id > ?1 GROUP BY topic, item";
                    let mut query = db.prepare_cached(sql)?;
                    Ok(query.query_map([seen], |row| row.try_into())?.collect::<Result<_, _>>()?)
                })
                .await?;
            if let Some(latest) = rows.iter().map(|row| row.0).max() {
                self.seen = latest;
                // A topic of a later release means nothing to this one.
                let change = |(_, topic, item): (i64, String, Option<i64>)| {
                    Some(Change { topic: serde_json::from_value(topic.into()).ok()?, item })
                };
                return Ok(rows.into_iter().filter_map(change).collect());
            }
            let _poll_is_due = tokio::time::timeout(self.poll, self.announced.changed()).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[tokio::test]
    async fn a_waiting_feed_is_woken_by_another_writer_and_not_by_its_poll() {
        let folder = tempfile::tempdir().unwrap();
        let (window, command) = (Store::open(folder.path()).unwrap(), Store::open(folder.path()).unwrap());
        let mut feed = ChangeFeed { poll: Duration::from_secs(3600), ..window.follow().await.unwrap() };
        let write = async {
            tokio::time::sleep(Duration::from_millis(300)).await;
            command.write(|tx| tx.changed(Topic::Memo, None)).await.unwrap();
        };
        let (woken, ()) = tokio::join!(tokio::time::timeout(Duration::from_secs(20), feed.next()), write);
        assert_eq!(woken.unwrap().unwrap().len(), 1);
    }

    #[tokio::test]
    async fn a_feed_sees_what_another_connection_commits_and_nothing_rolled_back() {
        let folder = tempfile::tempdir().unwrap();
        let (window, command) = (Store::open(folder.path()).unwrap(), Store::open(folder.path()).unwrap());
        let mut feed = window.follow().await.unwrap();
        let undone =
            command.write(|tx| tx.changed(Topic::Review, None).and(Err::<(), _>(Error::internal("no"))));
        assert!(undone.await.is_err());
        command
            .write(|tx| tx.changed(Topic::Memo, Some(7)).and(tx.changed(Topic::Memo, Some(7))))
            .await
            .unwrap();
        assert_eq!(feed.next().await.unwrap(), [Change { topic: Topic::Memo, item: Some(7) }]);
    }
}
