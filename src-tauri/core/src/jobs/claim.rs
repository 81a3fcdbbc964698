//! Owning one job: its lease, Stop, progress, a panic, and the record of its end.

use std::{convert::Infallible, panic::AssertUnwindSafe, time::Duration};

use futures::FutureExt;
use serde::Serialize;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::{
    Kind,
    rows::{self, Origin},
};
use crate::{
    Error, Result,
    context::Context,
    store::{Lease, Tx},
};

/// How often progress is saved at most, and a store that failed is asked again.
const PULSE: Duration = Duration::from_millis(300);

/// What the work is handed.
#[derive(Clone)]
pub(crate) struct Job {
    pub key: String,
    /// For a job that is taken up again: the feature's row that it was working on.
    pub item: Option<i64>,
    /// Cancelled when the user asks it to stop. The work ends itself, so that it can keep what it has.
    pub stop: CancellationToken,
    pub(super) kind: &'static Kind,
    pub(super) origin: Origin,
    context: Context,
}

/// The right to run a job. Dropped after [`Job::begin`], it leaves the job interrupted.
pub(crate) struct Claim {
    pub job: Job,
    lease: Lease,
}

impl Kind {
    /// Claims the job `key`, unless a living process (this one included) has.
    pub async fn try_claim(&'static self, context: &Context, key: &str) -> Result<Option<Claim>> {
        let lease = context.store.claim(self.lease(key)).await?;
        Ok(lease.map(|lease| Claim::new(context, self, key, Origin::Caller, lease)))
    }

    /// Claims the job `key`, after waiting for its owner to end.
    pub async fn claim(&'static self, context: &Context, key: &str) -> Result<Claim> {
        let lease = context.store.wait_for_lease(&self.lease(key)).await?;
        Ok(Claim::new(context, self, key, Origin::Caller, lease))
    }
}

impl Claim {
    pub(super) fn new(
        context: &Context,
        kind: &'static Kind,
        key: &str,
        origin: Origin,
        lease: Lease,
    ) -> Self {
        let (key, stop, context) = (key.to_owned(), CancellationToken::new(), context.clone());
        Self { job: Job { key, item: None, stop, kind, origin, context }, lease }
    }

    /// Runs `work` while watching for a Stop, then records its end and lets go.
    pub async fn run<T>(self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let Self { job, lease } = self;
        let outcome = tokio::select! {
            outcome = catch_panic(work) => outcome,
            never = job.watch_for_stop() => match never {},
        };
        let (error, now) = (outcome.as_ref().err().cloned(), job.context.clock.now());
        let store = job.context.store.clone();
        let end = move |tx: &Tx| {
            rows::end(tx, &job, error.as_ref(), now)?;
            lease.release_in(tx)
        };
        let recorded = store.write(end).await;
        outcome.and_then(|value| recorded.map(|()| value))
    }

    /// Lets go of a job that was claimed only to keep others from running it.
    pub async fn release(self) -> Result<()> {
        self.lease.release().await
    }
}

impl Job {
    /// Records the start, in the transaction that makes the feature's row `item`. With a `request`, the app takes
    /// the job up again after an interruption, by handing that to the kind's handler.
    pub fn begin(&self, tx: &Tx, item: Option<i64>, request: Option<impl Serialize>) -> Result<()> {
        match self.origin {
            Origin::Caller => {
                rows::begin(tx, self, item, request.map(|it| serde_json::to_string(&it)).transpose()?)
            }
            Origin::Queue | Origin::Schedule { .. } => rows::set_item(tx, self, item),
        }
    }

    /// [`Job::begin`] for a job that makes no row of its own, and is not taken up again.
    pub async fn begin_alone(&self, item: Option<i64>) -> Result<()> {
        let job = self.clone();
        self.context.store.write(move |tx| job.begin(tx, item, None::<()>)).await
    }

    /// Runs `work`, and meanwhile saves what it sends to `progress`.
    pub async fn with_progress<T>(
        &self,
        mut progress: watch::Receiver<impl Serialize>,
        work: impl Future<Output = T>,
    ) -> T {
        let keep_saving = async {
            while progress.changed().await.is_ok() {
                tokio::time::sleep(PULSE).await;
                let (job, latest) = (self.clone(), serde_json::to_string(&*progress.borrow_and_update()));
                // A store that fails here fails again at the job's end, and is reported then.
                let _ = self.context.store.write(move |tx| rows::save_progress(tx, &job, &latest?)).await;
            }
            std::future::pending::<Infallible>().await
        };
        tokio::select! {
            value = work => value,
            never = keep_saving => match never {},
        }
    }

    async fn watch_for_stop(&self) -> Infallible {
        // The work does not depend on this watch, so a read that failed is only tried again.
        while self.until_told_to_stop().await.is_err() {
            tokio::time::sleep(PULSE).await;
        }
        self.stop.cancel();
        std::future::pending().await
    }

    async fn until_told_to_stop(&self) -> Result<()> {
        let (store, kind) = (&self.context.store, self.kind);
        let mut feed = store.follow().await?;
        loop {
            let key = self.key.clone();
            if store.read(move |db| rows::is_stopping(db, kind, &key)).await? {
                return Ok(());
            }
            kind.next_change(&mut feed).await?;
        }
    }
}

/// What `work` gives, with a panic as an error. For work that records its own failure beside its results.
pub(crate) fn catch_panic<T>(work: impl Future<Output = Result<T>>) -> impl Future<Output = Result<T>> {
    // Boxed, because the futures of whole pipelines would otherwise outgrow a thread's stack.
    AssertUnwindSafe(Box::pin(work)).catch_unwind().map(|outcome| {
        outcome.unwrap_or_else(|panic| {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let text = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(Error::internal(format!("a job panicked: {text}")))
        })
    })
}
