//! One reader of the change feed, whose news every open connection gets.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use hermes_core::{
    Desk, Moment, Result,
    outbox::Relayed,
    store::{Change, ChangeFeed, Topic},
};
use tokio::sync::broadcast;

/// A burst of writes becomes one refresh.
const PAUSE: Duration = Duration::from_millis(100);
const RETRY_PAUSE: Duration = Duration::from_secs(2);

pub(super) struct News {
    pub mark: i64,
    pub changes: Vec<Change>,
    pub notices: Vec<Relayed>,
}

pub(super) struct Hub {
    /// Counts the news. It starts from the clock, so that no mark of an earlier server is taken for a current one.
    mark: AtomicI64,
    news: broadcast::Sender<Arc<News>>,
}

pub(super) struct Source {
    desk: Desk,
    feed: ChangeFeed,
    last_notice: i64,
}

impl Source {
    pub(super) async fn open(desk: &Desk) -> Result<Self> {
        let feed = desk.follow().await?;
        let last_notice = desk.outbox().notices_after(0).await?.first().map_or(0, |notice| notice.id);
        Ok(Self { desk: desk.clone(), feed, last_notice })
    }

    /// After a failure they come with the next delivery, and the changes go out meanwhile.
    async fn notices(&mut self) -> Vec<Relayed> {
        let found = self.desk.outbox().notices_after(self.last_notice).await;
        let notices =
            found.inspect_err(|error| tracing::warn!("notices for browsers: {error}")).unwrap_or_default();
        self.last_notice = notices.first().map_or(self.last_notice, |notice| notice.id);
        notices
    }
}

impl Hub {
    pub(super) fn new(now: Moment) -> Self {
        Self { mark: AtomicI64::new(now.0), news: broadcast::Sender::new(64) }
    }

    pub(super) fn subscribe(&self) -> broadcast::Receiver<Arc<News>> {
        self.news.subscribe()
    }

    pub(super) fn mark(&self) -> i64 {
        self.mark.load(Ordering::SeqCst)
    }

    pub(super) async fn relay(&self, mut source: Source) {
        loop {
            match source.feed.next().await {
                Ok(changes) => {
                    let is_delivering = changes.iter().any(|change| change.topic == Topic::Delivery);
                    let notices = if is_delivering { source.notices().await } else { Vec::new() };
                    let mark = self.mark.fetch_add(1, Ordering::SeqCst) + 1;
                    let _no_listener_is_fine = self.news.send(Arc::new(News { mark, changes, notices }));
                    tokio::time::sleep(PAUSE).await;
                }
                Err(error) => {
                    tracing::warn!("the change feed: {error}");
                    tokio::time::sleep(RETRY_PAUSE).await;
                }
            }
        }
    }
}
