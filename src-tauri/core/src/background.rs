//! The work that goes on while the app runs: reminders, and the features' jobs. It sleeps between due times.

use std::{sync::Arc, time::Duration};

use crate::{
    Desk, Error, Moment, Result,
    jobs::{Alarm, Failures, Kind, Runner},
    outbox::{Notifier, Tally},
    store::{ChangeFeed, Topic},
};

const BACKUP: Kind = Kind::named("backup");
/// How soon to look again at a reminder that is due and still unsent, or after a failure.
const RECHECK: Duration = Duration::from_secs(1);

impl Desk {
    /// Takes up interrupted work, then delivers reminders, sweeps and backs up until the runtime ends.
    pub async fn start_background(&self, notifier: Arc<dyn Notifier>) -> Result<()> {
        self.start_all(Some(notifier), Failures::new(|_| {})).await
    }

    /// The same, but native notifications are left to the app. Calls `on_failure` once for each failure.
    pub async fn start_without_display(
        &self,
        on_failure: impl Fn(&Error) + Send + Sync + 'static,
    ) -> Result<()> {
        self.start_all(None, Failures::new(on_failure)).await
    }

    async fn start_all(&self, notifier: Option<Arc<dyn Notifier>>, failures: Failures) -> Result<()> {
        let mut runner = Runner::new(self.context.clone(), failures.clone());
        self.research().add_jobs(&mut runner);
        self.reviews().add_jobs(&mut runner);
        runner.repeat(
            &BACKUP,
            self,
            Self::backup_is_due,
            |desk: Self| async move { desk.back_up_if_due().await },
        );
        // A store that cannot be written now must not keep later reminders from going out.
        let resumed = runner.resume().await;
        self.start(runner, notifier, failures).await.and(resumed)
    }

    /// Delivers reminders to Feishu until the runtime ends. Native notifications are left to the app.
    pub async fn start_reminding(&self) -> Result<()> {
        self.start_reminding_with(|_| {}).await
    }

    /// The same, and calls `on_failure` once for each failure, however long it lasts.
    pub async fn start_reminding_with(
        &self,
        on_failure: impl Fn(&Error) + Send + Sync + 'static,
    ) -> Result<()> {
        let failures = Failures::new(on_failure);
        self.start(Runner::new(self.context.clone(), failures.clone()), None, failures).await
    }

    /// Sends what is due to Feishu, with its first retries, and tells what became of it.
    pub async fn remind_once(&self) -> Result<Tally> {
        self.memos().tick().await?;
        self.outbox().pass().await
    }

    /// The background work whose last try failed, such as the daily backup, each with its cause.
    pub async fn background_failures(&self) -> Result<Vec<Error>> {
        let now = self.clock().now();
        self.context.store.read(move |db| crate::jobs::failing(db, now)).await
    }

    async fn backup_is_due(self, last: Option<Moment>) -> Result<bool> {
        let now = self.clock().zoned();
        Ok(last.is_none_or(|last| last.in_zone(now.time_zone()).date() != now.date()))
    }

    async fn start(
        &self,
        mut runner: Runner,
        notifier: Option<Arc<dyn Notifier>>,
        failures: Failures,
    ) -> Result<()> {
        let (alarm, mut feed) = (Alarm::start(self.clock().clone()).await?, self.follow().await?);
        self.memos().add_jobs(&mut runner);
        self.add_scheduled_reports(&mut runner);
        runner.start(&alarm);
        tokio::spawn(self.memos().clone().keep_feishu(alarm.clone(), failures.clone()));
        let desk = self.clone();
        tokio::spawn(async move {
            loop {
                // Each goes on whether or not the other has failed.
                let fired = failures.note("reminders", desk.memos().tick().await);
                let sent = failures.note("delivery", desk.outbox().tick(notifier.clone()).await);
                let slept =
                    desk.until_a_reminder(&alarm, &mut feed, notifier.is_some(), fired.and(sent).is_none());
                if failures.note("waiting for reminders", slept.await).is_none() {
                    tokio::time::sleep(RECHECK).await;
                }
            }
        });
        Ok(())
    }

    /// Waits until something is due, or a change may have made it so.
    async fn until_a_reminder(
        &self,
        alarm: &Alarm,
        feed: &mut ChangeFeed,
        native: bool,
        has_failed: bool,
    ) -> Result<()> {
        let due =
            self.memos().next_due().await?.into_iter().chain(self.outbox().next_due(native).await?).min();
        let is_overdue = has_failed || due.is_some_and(|due| due <= self.clock().now());
        let matters = |topic| matches!(topic, Topic::Memo | Topic::Delivery | Topic::Settings);
        let changed = async {
            while !feed.next().await?.iter().any(|change| matters(change.topic)) {}
            Ok(())
        };
        tokio::select! {
            changed = changed => changed,
            () = alarm.sleep_until(due), if !is_overdue => Ok(()),
            () = tokio::time::sleep(RECHECK), if is_overdue => Ok(()),
        }
    }
}
