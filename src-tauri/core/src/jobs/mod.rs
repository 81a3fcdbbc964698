//! Long and recurring work, as rows of one table. It knows no feature, and keeps no results.
//!
//! Any process may claim a job and run it (`claim`). The app also has a [`Runner`], which starts what is queued,
//! interrupted or due again, and announces the jobs whose owner has died.

mod alarm;
mod claim;
mod failures;
mod rows;
mod runner;
#[cfg(test)]
mod tests;

pub(crate) use alarm::Alarm;
pub(crate) use claim::{Claim, Job, catch_panic};
pub(crate) use failures::Failures;
use jiff::SignedDuration;
pub(crate) use rows::{enqueue, failing, is_pending, is_stopping, progress, stop, waiting_request};
pub(crate) use runner::Runner;

use crate::{
    Result,
    store::{ChangeFeed, Topic},
};

/// One sort of job. A job is named by its kind and a key, and has one owner at a time.
pub(crate) struct Kind {
    /// Stored in the rows, so it never changes.
    pub name: &'static str,
    /// What its start, progress and end are reported under. Only a recurring kind can do without.
    pub topic: Option<Topic>,
    /// How many a runner has going at once. A job that the user starts is never held back.
    pub at_once: usize,
    /// How often a runner tries a queued job that fails. Recurring work is tried until it succeeds.
    pub attempts: u32,
    /// The pause after a failure doubles from a minute up to this.
    pub longest_pause: SignedDuration,
}

impl Kind {
    pub const fn named(name: &'static str) -> Self {
        Self { name, topic: None, at_once: 1, attempts: 1, longest_pause: SignedDuration::from_hours(1) }
    }

    /// The lease that the owner of the job `key` holds.
    pub fn lease(&self, key: &str) -> String {
        lease_name(self.name, key)
    }

    async fn next_change(&self, feed: &mut ChangeFeed) -> Result<()> {
        while !feed.next().await?.iter().any(|change| Some(change.topic) == self.topic) {}
        Ok(())
    }

    fn pause_after(&self, attempts: u32) -> SignedDuration {
        SignedDuration::from_mins(1 << attempts.saturating_sub(1).min(16)).min(self.longest_pause)
    }
}

fn lease_name(kind: &str, key: &str) -> String {
    format!("{kind}:{key}")
}
