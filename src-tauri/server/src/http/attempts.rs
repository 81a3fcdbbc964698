//! Counts each address's failed attempts within a minute. The headers of a proxy can be forged, so they count for nothing.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

const WINDOW: Duration = Duration::from_secs(60);
/// Past this many addresses in one minute, a new one has no attempts.
const MOST_ADDRESSES: usize = 1000;

pub(super) struct Attempts {
    most: u32,
    counts: Mutex<HashMap<IpAddr, (Instant, u32)>>,
}

impl Attempts {
    pub(super) fn new(most: u32) -> Self {
        Self { most, counts: Mutex::default() }
    }

    /// Counts one, and says whether it was within the limit.
    pub(super) fn take(&self, from: IpAddr) -> bool {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts.retain(|_, (since, _)| since.elapsed() < WINDOW);
        if counts.len() >= MOST_ADDRESSES && !counts.contains_key(&from) {
            return false;
        }
        let (_, count) = counts.entry(from).or_insert((Instant::now(), 0));
        *count = count.saturating_add(1);
        *count <= self.most
    }

    /// For one that was counted beforehand, and succeeded.
    pub(super) fn give_back(&self, from: IpAddr) {
        if let Some((_, count)) = self.counts.lock().unwrap_or_else(PoisonError::into_inner).get_mut(&from) {
            *count = count.saturating_sub(1);
        }
    }
}
