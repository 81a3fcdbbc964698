//! Spaces out the requests to each provider, within what it allows.

use std::{
    collections::HashMap,
    num::NonZeroU32,
    sync::{Arc, Mutex},
    time::Duration,
};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::Instant,
};

use super::Provider;
use crate::{Error, Result, services::http::NetworkRoute, settings::SearchProvider as Kind, sync::lock};

/// By provider and rate, since a key or a contact address changes the rate.
#[derive(Default)]
pub(super) struct Limiter(Mutex<HashMap<(Kind, Rate), Arc<Limit>>>);

struct Limit {
    open: Arc<Semaphore>,
    pace: DefaultDirectRateLimiter,
    paused_until: Mutex<Instant>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

impl Limit {
    fn new(Rate { interval, burst }: Rate) -> Self {
        let quota = Quota::with_period(interval).zip(NonZeroU32::new(burst));
        let (quota, most) = quota.expect("no rate in the table is zero");
        Self {
            open: Arc::new(Semaphore::new(burst as usize)),
            pace: RateLimiter::direct(quota.allow_burst(most)),
            paused_until: Mutex::new(Instant::now()),
        }
    }
}

impl Limiter {
    /// Waits until `provider` may be asked. The permit is to be held until it has answered.
    pub(super) async fn turn(&self, provider: &Provider) -> Result<OwnedSemaphorePermit> {
        let limit = self.of(provider);
        let permit = limit.open.clone().acquire_owned().await.map_err(Error::internal)?;
        let paused_until = *lock(&limit.paused_until);
        tokio::time::sleep_until(paused_until).await;
        limit.pace.until_ready().await;
        Ok(permit)
    }

    /// Holds back every request to `provider`.
    pub(super) fn pause(&self, provider: &Provider, wait: Duration) {
        let limit = self.of(provider);
        let mut until = lock(&limit.paused_until);
        *until = (*until).max(Instant::now() + wait);
    }

    fn of(&self, provider: &Provider) -> Arc<Limit> {
        let rate = rate(provider);
        lock(&self.0).entry((provider.kind, rate)).or_insert_with(|| Arc::new(Limit::new(rate))).clone()
    }
}
