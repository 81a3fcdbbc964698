//! Durable delivery to native notifications and Feishu. It knows no feature.
//!
//! Each channel has one sender at a time, across processes. A row stays due until its outcome is recorded,
//! so a sender that dies in mid-send leaves it to the next one. A sender that cannot record an outcome, as on a full
//! disk, sends nothing more until it can.

mod card;
mod message;
mod notice;
mod outgoing;
mod queue;
mod receipt;
mod relay;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

pub(crate) use card::{DONE, SNOOZE, has_new_cards, reminder_card, take_cards};
use jiff::SignedDuration;
pub use message::{Channel, Delivery, DeliveryState};
pub(crate) use message::{Message, cancel, carry_over, deliveries, enqueue, forget, forget_since, resend};
pub use notice::{Notice, Notifier};
use outgoing::Outgoing;
pub use queue::Tally;
use queue::{Attempt, Queued};
pub use relay::Relayed;
use tokio::sync::Mutex;

use crate::{
    Error, Language, Moment, Result,
    context::Context,
    services::{
        Services,
        feishu::{Bot, Outcome, PACE as FEISHU_PACE, Refusal},
    },
    sync::lock,
};

/// How soon to look at Feishu's set-up again while it is missing or has been refused.
const SETUP_RECHECK: SignedDuration = SignedDuration::from_secs(10);
/// A single pass stays for the retries that fall within this time: three, after a throttled first attempt.
const PASS_PATIENCE: SignedDuration = SignedDuration::from_secs(12);

#[derive(Clone)]
pub struct Outbox {
    context: Context,
    services: Services,
    setup: Arc<Mutex<SeenSetup>>,
    /// For each channel.
    troubles: Arc<[std::sync::Mutex<Trouble>; 2]>,
}

#[derive(Default)]
struct Trouble {
    /// An attempt that was made and could not be recorded.
    unrecorded: Option<(Vec<Queued>, Attempt)>,
    /// Why the latest sender that a tick started had to stop.
    failure: Option<Error>,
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
        Self { context, services, setup: Arc::default(), troubles: Arc::default() }
    }

    /// Starts sending what is due, and returns. Without a notifier, native deliveries are left to the app.
    /// The error may be that of a sender which an earlier tick started.
    pub(crate) async fn tick(&self, notifier: Option<Arc<dyn Notifier>>) -> Result<()> {
        self.notice_clock().await?;
        let now = self.context.clock.now();
        let (native, feishu, failures) = (self.context.store)
            .read(move |db| {
                let is_due = |channel| queue::next_try(db, channel).map(|at| at.is_some_and(|at| at <= now));
                Ok((is_due(Channel::Native)?, is_due(Channel::Feishu)?, queue::has_failures(db, now)?))
            })
            .await?;
        let mut failure = None;
        for (channel, has_work) in [(Channel::Native, native), (Channel::Feishu, feishu || failures)] {
            if !has_work {
                self.trouble(channel).failure = None;
                continue;
            }
            failure = failure.or(self.trouble(channel).failure.clone());
            let (outbox, notifier) = (self.clone(), notifier.clone());
            tokio::spawn(async move {
                let outcome = match (channel, notifier) {
                    (Channel::Native, Some(notifier)) => outbox.send_native(notifier).await,
                    (Channel::Native, None) => Ok(()),
                    (Channel::Feishu, _) => outbox.send_feishu(feishu).await,
                };
                outbox.trouble(channel).failure = outcome.err();
            });
        }
        failure.map_or(Ok(()), Err)
    }

    fn trouble(&self, channel: Channel) -> std::sync::MutexGuard<'_, Trouble> {
        lock(&self.troubles[channel as usize])
    }

    /// Keeps messages from waiting for a time that a wrong clock gave them.
    pub(crate) async fn notice_clock(&self) -> Result<()> {
        let (store, now) = (&self.context.store, self.context.clock.now());
        for channel in [Channel::Native, Channel::Feishu] {
            if store.read(move |db| queue::is_any_ahead(db, channel, now)).await? {
                store.write(move |tx| queue::bring_forward(tx, channel, now)).await?;
            }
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
        self.notice_clock().await?;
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
        let unrecorded = self.trouble(channel).unrecorded.take();
        if let Some((rows, attempt)) = unrecorded {
            self.record(channel, rows, attempt).await?;
        }
        receipt::redeem(store, clock.now()).await?;
        loop {
            // Read afresh for each send, so that what was cancelled meanwhile does not go out.
            let now = clock.now();
            let due = store.read(move |db| queue::due(db, channel, now)).await?;
            let Some(outgoing) = Outgoing::pack(due, channel, &clock.zoned(), language) else { break };
            let attempt = sender.send(&outgoing, language).await?;
            self.record(channel, outgoing.rows, attempt).await?;
            let next = store.read(move |db| queue::next_try(db, channel)).await?;
            if channel == Channel::Feishu && next.is_some_and(|next| next <= clock.now()) {
                tokio::time::sleep(FEISHU_PACE).await;
            }
        }
        lease.release().await
    }

    async fn record(&self, channel: Channel, rows: Vec<Queued>, attempt: Attempt) -> Result<()> {
        let (store, now) = (&self.context.store, self.context.clock.now());
        let kept = (rows.clone(), attempt.clone());
        let recorded = store.write(move |tx| queue::record(tx, &kept.0, &kept.1, now)).await;
        if recorded.is_err() {
            if matches!(attempt, Attempt::Sent { .. })
                && let Err(error) = receipt::leave(store, &rows)
            {
                tracing::warn!(%error, "only this process knows that a message was sent");
            }
            self.trouble(channel).unrecorded = Some((rows, attempt));
        }
        recorded
    }
}

impl Sender {
    async fn send(&self, outgoing: &Outgoing, interface: Language) -> Result<Attempt> {
        let (outcome, setup) = match self {
            Self::Feishu(bot) => (card::send(bot, outgoing, interface).await, Some(bot.mark())),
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
                (shown.map(|()| None).map_err(|error| Refusal::new(error, Outcome::Unknown)), None)
            }
        };
        Ok(match outcome {
            Ok(card) => Attempt::Sent { late: outgoing.late, card },
            Err(refusal) => {
                tracing::warn!(error = %refusal.error, "a delivery failed");
                Attempt::Refused { refusal, setup }
            }
        })
    }
}
