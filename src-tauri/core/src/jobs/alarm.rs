//! Sleeping until a time on the wall clock.
//!
//! A timer stands still while the computer sleeps, and knows nothing of a clock that is set. Cron follows the wall
//! clock, so its tick comes within a second of either, and makes each sleeper look at the time. It reads no row.

use std::time::Duration;

use jiff::SignedDuration;
use tokio::{sync::watch, time::Instant};
use tokio_cron_scheduler::{Job, JobScheduler, JobSchedulerError};

use crate::{Clock, Error, Moment, Result};

const TICK: &str = "*/5 * * * * *";
const TICKS_MISSED: Duration = Duration::from_secs(20);
/// Bounds the wait for what no change announces, such as another time zone or a key put in the keyring.
const LONGEST_SLEEP: SignedDuration = SignedDuration::from_secs(30);

#[derive(Clone)]
pub(crate) struct Alarm {
    clock: Clock,
    ticks: watch::Sender<()>,
}

impl Alarm {
    /// An alarm that ticks until the runtime ends.
    pub async fn start(clock: Clock) -> Result<Self> {
        let (alarm, scheduler) = (Self::new(clock), JobScheduler::new().await.map_err(Error::internal)?);
        scheduler.start().await.map_err(Error::internal)?;
        let ticking = alarm.clone();
        tokio::spawn(async move {
            let Err(error) = ticking.keep_ticking(scheduler).await;
            tracing::error!("the clock's tick ended, so work may be late after sleep: {error}");
        });
        Ok(alarm)
    }

    pub(super) fn new(clock: Clock) -> Self {
        Self { clock, ticks: watch::Sender::new(()) }
    }

    pub(super) fn tick(&self) {
        self.ticks.send_replace(());
    }

    async fn keep_ticking(
        &self,
        scheduler: JobScheduler,
    ) -> Result<std::convert::Infallible, JobSchedulerError> {
        let mut ticks = self.ticks.subscribe();
        loop {
            let alarm = self.clone();
            let id = scheduler.add(Job::new(TICK, move |_, _| alarm.tick())?).await?;
            while tokio::time::timeout(TICKS_MISSED, ticks.changed()).await.is_ok() {}
            // After the clock was set back, cron would wait for it to reach the old time.
            scheduler.remove(&id).await?;
        }
    }

    /// Returns at `due`, after half a minute at the latest, or once the clock has been set back.
    pub async fn sleep_until(&self, due: Option<Moment>) {
        let (mut ticks, start) = (self.ticks.subscribe(), self.clock.now());
        let end = due.unwrap_or(Moment(i64::MAX)).min(start.plus(LONGEST_SLEEP));
        let latest = Instant::now() + LONGEST_SLEEP.unsigned_abs();
        loop {
            let now = self.clock.now();
            if !(start..end).contains(&now) || Instant::now() >= latest {
                return;
            }
            let timer = Instant::now() + Duration::from_millis(end.0.abs_diff(now.0));
            let _ticked_or_not = tokio::time::timeout_at(timer.min(latest), ticks.changed()).await;
        }
    }
}
