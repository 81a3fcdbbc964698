//! The work that goes on while the app runs. Cron only ticks; each job compares the wall clock with stored times.

use std::{pin::Pin, sync::Arc};

use tokio::sync::Mutex;
use tokio_cron_scheduler::{Job, JobScheduler};

use crate::{
    Desk, Error, Result,
    outbox::{Notifier, Tally},
};

const EVERY_SECOND: &str = "* * * * * *";
const EVERY_MINUTE: &str = "20 * * * * *";

type Work = Pin<Box<dyn Future<Output = Result<()>> + Send>>;

impl Desk {
    /// Takes up interrupted work, then delivers reminders, sweeps and backs up until the runtime ends.
    pub async fn start_background(&self, notifier: Arc<dyn Notifier>) -> Result<()> {
        start([
            self.reminder_job(Some(notifier)),
            self.job("review sweep", EVERY_MINUTE, |desk| {
                Box::pin(async move { desk.reviews().tick().await })
            }),
            self.job("backup", EVERY_MINUTE, |desk| Box::pin(async move { desk.back_up_if_due().await })),
        ])
        .await?;

        let (research, reviews) = tokio::join!(self.research().resume(), self.reviews().resume());
        research.and(reviews)
    }

    /// Delivers reminders to Feishu until the runtime ends. Native notifications are left to the app.
    pub async fn start_reminding(&self) -> Result<()> {
        start([self.reminder_job(None)]).await
    }

    /// Sends what is due to Feishu, with its first retries, and tells what became of it.
    pub async fn remind_once(&self) -> Result<Tally> {
        self.memos().tick().await?;
        self.outbox().pass().await
    }

    fn reminder_job(&self, notifier: Option<Arc<dyn Notifier>>) -> Result<Job> {
        self.job("reminders", EVERY_SECOND, move |desk| {
            let notifier = notifier.clone();
            Box::pin(async move {
                let scheduled = desk.memos().tick().await;
                desk.outbox().tick(notifier).await.and(scheduled)
            })
        })
    }

    /// A job that skips a tick while its last one is running, and logs a lasting failure once.
    fn job(
        &self,
        name: &'static str,
        cron: &str,
        work: impl Fn(Desk) -> Work + Send + Sync + 'static,
    ) -> Result<Job> {
        let (desk, last_failure) = (self.clone(), Arc::new(Mutex::new(None)));
        Job::new_async(cron, move |_, _| {
            let (work, last_failure) = (work(desk.clone()), last_failure.clone());
            Box::pin(async move {
                let Ok(mut last_failure) = last_failure.try_lock() else { return };
                let failure = work.await.err();
                if let Some(error) = failure.as_ref().filter(|_| failure != *last_failure) {
                    tracing::warn!("{name}: {error}");
                }
                *last_failure = failure;
            })
        })
        .map_err(Error::internal)
    }
}

async fn start<const N: usize>(jobs: [Result<Job>; N]) -> Result<()> {
    let scheduler = JobScheduler::new().await.map_err(Error::internal)?;
    for job in jobs {
        scheduler.add(job?).await.map_err(Error::internal)?;
    }
    scheduler.start().await.map_err(Error::internal)
}
