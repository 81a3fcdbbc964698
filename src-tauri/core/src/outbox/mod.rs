//! Durable delivery to native notifications and Feishu. It knows no feature.
//!
//! Each channel has one sender at a time, across processes. A row stays due until its outcome is recorded,
//! so a sender that dies in mid-send leaves it to the next one.

mod message;
mod notice;
mod outgoing;
mod queue;
#[cfg(test)]
pub(crate) mod tests;

use std::{sync::Arc, time::Duration};

use jiff::SignedDuration;
pub use message::{Channel, Delivery, DeliveryState};
pub(crate) use message::{Message, cancel, deliveries, enqueue, forget, resend};
pub use notice::{Notice, Notifier};
use outgoing::Outgoing;
use queue::Attempt;
pub use queue::Tally;
use tokio::sync::Mutex;

use crate::{
    Moment, Result,
    context::Context,
    services::{
        Services,
        feishu::{Bot, Outcome, Refusal},
    },
};

/// A bot takes five messages a second.
const FEISHU_PACE: Duration = Duration::from_millis(220);
/// How soon to look at Feishu's set-up again while it is missing or has been refused.
const SETUP_RECHECK: SignedDuration = SignedDuration::from_secs(10);
/// A single pass stays for the retries that fall within this time: three, after a throttled first attempt.
const PASS_PATIENCE: SignedDuration = SignedDuration::from_secs(12);

#[derive(Clone)]
pub struct Outbox {
    context: Context,
    services: Services,
    setup: Arc<Mutex<SeenSetup>>,
}

/// What this process last learned of Feishu's set-up, which spares the keyring a question every second.
#[derive(Default)]
struct SeenSetup {
    at: Option<Moment>,
    /// `None` if Feishu was not set up.
    mark: Option<u32>,
}

enum Sender {
    Native(Arc<dyn Notifier>),
    Feishu(Box<Bot>),
}

impl Outbox {
    pub(crate) fn new(context: Context, services: Services) -> Self {
        Self { context, services, setup: Arc::default() }
    }

    /// Runs every second: starts sending what is due, and returns. Without a notifier, native deliveries are
    /// left to the app.
    pub(crate) async fn tick(&self, notifier: Option<Arc<dyn Notifier>>) -> Result<()> {
        let now = self.context.clock.now();
        let (native, feishu, failures) = (self.context.store)
            .read(move |db| {
                let is_due = |channel| queue::next_try(db, channel).map(|at| at.is_some_and(|at| at <= now));
                Ok((is_due(Channel::Native)?, is_due(Channel::Feishu)?, queue::has_failures(db, now)?))
            })
            .await?;
        let report = |outcome: Result<()>| {
            if let Err(error) = outcome {
                tracing::warn!(%error, "delivery stopped, to go on at the next tick");
            }
        };
        if native && let Some(notifier) = notifier {
            let outbox = self.clone();
            tokio::spawn(async move { report(outbox.send_native(notifier).await) });
        }
        if feishu || failures {
            let outbox = self.clone();
            tokio::spawn(async move { report(outbox.send_feishu(feishu).await) });
        }
        Ok(())
    }

    /// The earliest time at which [`Outbox::tick`] has work, counting notifications only if `native`.
    /// Messages that wait for Feishu to be set up do not count: any tick looks at the set-up again.
    pub(crate) async fn next_due(&self, native: bool) -> Result<Option<Moment>> {
        let now = self.context.clock.now();
        let is_unset = self.setup.try_lock().is_ok_and(|seen| seen.at.is_some() && seen.mark.is_none());
        (self.context.store)
            .read(move |db| {
                let native = queue::next_try(db, Channel::Native)?.filter(|_| native);
                let feishu = queue::next_try(db, Channel::Feishu)?.filter(|at| !is_unset || *at > now);
                Ok(native.into_iter().chain(feishu).min())
            })
            .await
    }

    /// Sends what is due to Feishu, waits for the first retries or for another sender, and tells the result.
    pub(crate) async fn pass(&self) -> Result<Tally> {
        let (clock, store) = (&self.context.clock, &self.context.store);
        let start = clock.now();
        let set_up = self.is_feishu_set_up().await?;
        loop {
            self.send_feishu(true).await?;
            match store.read(|db| queue::next_try(db, Channel::Feishu)).await? {
                Some(next) if set_up && next <= start.plus(PASS_PATIENCE) => {
                    tokio::time::sleep(FEISHU_PACE).await
                }
                _ => break,
            }
            // Another sender may hang, as a stopped process does.
            if clock.now() > start.plus(PASS_PATIENCE * 5) {
                break;
            }
        }
        self.tally(start).await
    }

    /// What has become of Feishu messages from `since` on.
    pub async fn tally(&self, since: Moment) -> Result<Tally> {
        let now = self.context.clock.now();
        self.context.store.read(move |db| queue::tally(db, since, now)).await
    }

    pub async fn is_feishu_set_up(&self) -> Result<bool> {
        Ok(self.services.feishu.bot().await?.is_some())
    }

    pub(crate) async fn send_native(&self, notifier: Arc<dyn Notifier>) -> Result<()> {
        self.send_due(Channel::Native, Sender::Native(notifier)).await
    }

    /// With nothing due, this only looks whether a changed set-up gives failed messages another chance.
    pub(crate) async fn send_feishu(&self, anything_due: bool) -> Result<()> {
        let (store, now) = (&self.context.store, self.context.clock.now());
        // Held throughout, so that ticks do not pile up behind a slow server or a locked keyring.
        let Ok(mut seen) = self.setup.try_lock() else { return Ok(()) };
        let just_looked = seen.at.is_some_and(|at| (at..at.plus(SETUP_RECHECK)).contains(&now));
        if just_looked && (seen.mark.is_none() || !anything_due) {
            return Ok(());
        }
        seen.at = Some(now);
        let previous = seen.mark.take();
        let Some(bot) = self.services.feishu.bot().await? else {
            return store.write(move |tx| queue::expire(tx, now)).await;
        };
        let mark = *seen.mark.insert(bot.mark());
        if previous != Some(mark) {
            store.write(move |tx| queue::revive(tx, mark, now)).await?;
        } else if !anything_due {
            return Ok(());
        }
        self.send_due(Channel::Feishu, Sender::Feishu(Box::new(bot))).await
    }

    async fn send_due(&self, channel: Channel, sender: Sender) -> Result<()> {
        let Context { store, clock, .. } = &self.context;
        let next = store.read(move |db| queue::next_try(db, channel)).await?;
        if next.is_none_or(|next| next > clock.now()) {
            return Ok(());
        }
        let Some(lease) = store.claim(format!("outbox:{}", channel.name())).await? else { return Ok(()) };
        let language = self.context.settings().await?.general.language();
        loop {
            // Read afresh for each send, so that what was cancelled meanwhile does not go out.
            let now = clock.now();
            let due = store.read(move |db| queue::due(db, channel, now)).await?;
            let count = due.len();
            let Some(outgoing) = Outgoing::pack(due, channel, &clock.zoned(), language) else { break };
            let attempt = sender.send(&outgoing).await?;
            let (more, now) = (outgoing.rows.len() < count, clock.now());
            store.write(move |tx| queue::record(tx, &outgoing.rows, &attempt, now)).await?;
            if more && channel == Channel::Feishu {
                tokio::time::sleep(FEISHU_PACE).await;
            }
        }
        lease.release().await
    }
}

impl Sender {
    async fn send(&self, outgoing: &Outgoing) -> Result<Attempt> {
        let (outcome, setup) = match self {
            Self::Feishu(bot) => (bot.send(&outgoing.text(), &outgoing.identity()).await, Some(bot.mark())),
            Self::Native(notifier) => {
                let (notifier, notice) = (notifier.clone(), outgoing.notice.clone());
                let optional = outgoing.rows.iter().all(|row| row.only_in_background);
                let reminds = outgoing.rows.iter().any(|row| row.actionable);
                let show = move || {
                    (!(optional && notifier.window_in_front())).then(|| {
                        if reminds { notifier.show_reminder(&notice) } else { notifier.show(&notice) }
                    })
                };
                let Some(shown) = tokio::task::spawn_blocking(show).await? else {
                    return Ok(Attempt::Skipped);
                };
                (shown.map_err(|error| Refusal::new(error, Outcome::Unknown)), None)
            }
        };
        Ok(match outcome {
            Ok(()) => Attempt::Sent { late: outgoing.late },
            Err(refusal) => {
                tracing::warn!(error = %refusal.error, "a delivery failed");
                Attempt::Refused { refusal, setup }
            }
        })
    }
}
