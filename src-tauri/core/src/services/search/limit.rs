//! Spaces out the requests to each provider, within what it allows.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::Instant,
};

use super::Provider;
use crate::{Error, Result, services::http::NetworkRoute, settings::SearchProvider as Kind};

#[derive(Default)]
pub(super) struct Limiter(Mutex<HashMap<Kind, Lane>>);

struct Lane {
    open: Arc<Semaphore>,
    /// When the next request would go if all kept the steady interval. A burst may run ahead of it.
    steady: Instant,
    paused_until: Instant,
}

struct Rate {
    interval: Duration,
    /// How many may go at once, both without the interval and at all.
    burst: u32,
}

fn rate(provider: &Provider) -> Rate {
    let (millis, burst) = match provider.kind {
        Kind::Searxng if provider.endpoint.route == NetworkRoute::Loopback => (20, 16),
        Kind::Tavily if provider.key.is_none() => (1500, 3),
        Kind::Searxng | Kind::Tavily | Kind::Bocha | Kind::Zhipu => (700, 5),
        Kind::Wikipedia if provider.contact.is_empty() => (8000, 3),
        Kind::Wikipedia => (350, 3),
        Kind::Arxiv => (3000, 1),
    };
    Rate { interval: Duration::from_millis(millis), burst }
}

impl Limiter {
    /// Waits until `provider` may be asked. The permit is to be held until it has answered.
    pub(super) async fn turn(&self, provider: &Provider) -> Result<OwnedSemaphorePermit> {
        let Rate { interval, burst } = rate(provider);
        let permit =
            self.lane(provider, |lane| lane.open.clone()).acquire_owned().await.map_err(Error::internal)?;
        let wait = self.lane(provider, |lane| {
            let now = Instant::now();
            let ahead = lane.steady.saturating_duration_since(now).saturating_sub(interval * (burst - 1));
            let wait = ahead.max(lane.paused_until.saturating_duration_since(now));
            lane.steady = lane.steady.max(now + wait) + interval;
            wait
        });
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        Ok(permit)
    }

    /// Holds back every request to `provider`.
    pub(super) fn pause(&self, provider: &Provider, wait: Duration) {
        self.lane(provider, |lane| lane.paused_until = lane.paused_until.max(Instant::now() + wait));
    }

    fn lane<T>(&self, provider: &Provider, with: impl FnOnce(&mut Lane) -> T) -> T {
        let mut lanes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        with(lanes.entry(provider.kind).or_insert_with(|| Lane {
            open: Arc::new(Semaphore::new(rate(provider).burst as usize)),
            steady: Instant::now(),
            paused_until: Instant::now(),
        }))
    }
}
