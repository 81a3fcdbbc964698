//! Starts the jobs that nobody is waiting for: queued, interrupted and recurring ones. It sleeps until a row is due
//! or has changed, and looks for dead owners only while another process is running a job.

mod queue;

use std::{sync::Arc, time::Duration};

use futures::{FutureExt, future::BoxFuture};
use serde::de::DeserializeOwned;

use super::{
    Alarm, Claim, Failures, Job, Kind,
    rows::{self, Origin, Row},
};
use crate::{Error, Moment, Result, context::Context, store::Tx};

/// How often to look whether another process still owns its job.
const OWNER_CHECK: Duration = Duration::from_millis(500);
/// The pause after the store has failed.
const STORE_PAUSE: Duration = Duration::from_secs(5);

type Work<A, T> = Box<dyn Fn(A) -> BoxFuture<'static, Result<T>> + Send + Sync>;

struct Handler {
    kind: &'static Kind,
    /// Takes the request as JSON.
    work: Work<(Job, String), ()>,
}

struct Recurring {
    kind: &'static Kind,
    is_due: Work<Option<Moment>, bool>,
    work: Work<(), ()>,
}

pub(crate) struct Runner {
    context: Context,
    failures: Failures,
    handlers: Vec<Handler>,
    recurring: Vec<Recurring>,
}

impl Runner {
    pub fn new(context: Context, failures: Failures) -> Self {
        Self { context, failures, handlers: Vec::new(), recurring: Vec::new() }
    }

    /// Has `work` run each queued or interrupted job of `kind`. It may find that the work is already done.
    pub fn handle<F, R, W>(&mut self, kind: &'static Kind, feature: &F, work: fn(F, Job, R) -> W)
    where
        F: Clone + Send + Sync + 'static,
        R: DeserializeOwned + Send + 'static,
        W: Future<Output = Result<()>> + Send + 'static,
    {
        let feature = feature.clone();
        let work = move |(job, request): (Job, String)| {
            let feature = feature.clone();
            async move { work(feature, job, serde_json::from_str(&request)?).await }.boxed()
        };
        self.handlers.push(Handler { kind, work: Box::new(work) });
    }

    /// Has `work` run whenever `is_due` says so, given when the last run that succeeded began.
    pub fn repeat<F, D, W>(
        &mut self,
        kind: &'static Kind,
        feature: &F,
        is_due: fn(F, Option<Moment>) -> D,
        work: fn(F) -> W,
    ) where
        F: Clone + Send + Sync + 'static,
        D: Future<Output = Result<bool>> + Send + 'static,
        W: Future<Output = Result<()>> + Send + 'static,
    {
        let (asked, feature) = (feature.clone(), feature.clone());
        self.recurring.push(Recurring {
            kind,
            is_due: Box::new(move |last| is_due(asked.clone(), last).boxed()),
            work: Box::new(move |()| work(feature.clone()).boxed()),
        });
    }

    /// Queues what was interrupted. Only the app does this, once, as it starts.
    pub async fn resume(&self) -> Result<()> {
        let store = self.context.store.clone();
        let queue = move |tx: &Tx| {
            rows::interrupt_orphans(tx, store.leases())?;
            rows::queue_interrupted(tx)
        };
        self.context.store.write(queue).await
    }

    /// Works until the runtime ends. Each kind has its own task, so that none waits for another's server.
    pub fn start(self, alarm: &Alarm) {
        let runner = Arc::new(self);
        for at in 0..runner.handlers.len() {
            let (runner, alarm) = (runner.clone(), alarm.clone());
            tokio::spawn(async move { runner.keep_serving(&runner.handlers[at], &alarm).await });
        }
        for at in 0..runner.recurring.len() {
            let (runner, alarm) = (runner.clone(), alarm.clone());
            tokio::spawn(async move {
                loop {
                    // Sleeping first keeps a backup out of the launch.
                    alarm.sleep_until(None).await;
                    runner.run_if_due(&runner.recurring[at]).await;
                }
            });
        }
        tokio::spawn(async move {
            loop {
                runner.failures.note("watching jobs", runner.watch_owners().await);
                tokio::time::sleep(STORE_PAUSE).await;
            }
        });
    }

    /// Runs the recurring work that is due, one kind after another.
    #[cfg(test)]
    pub async fn run_due(&self) {
        for recurring in &self.recurring {
            self.run_if_due(recurring).await;
        }
    }

    /// Takes up interrupted work and goes on in the background, as the app does.
    #[cfg(test)]
    pub async fn start_as_app(self) {
        self.resume().await.unwrap();
        let alarm = Alarm::new(self.context.clock.clone());
        self.start(&alarm);
    }

    /// A process that dies writes no row, so nothing else would tell the window.
    async fn watch_owners(&self) -> Result<()> {
        let mut feed = self.context.store.follow().await?;
        loop {
            let store = self.context.store.clone();
            let running = self.context.store.read(move |db| rows::running(db, store.leases())).await?;
            if !running.orphans.is_empty() {
                let store = self.context.store.clone();
                self.context.store.write(move |tx| rows::interrupt_orphans(tx, store.leases())).await?;
            }
            tokio::time::sleep(OWNER_CHECK).await;
            if !running.any_elsewhere {
                feed.next().await?;
            }
        }
    }

    async fn run_if_due(&self, recurring: &Recurring) {
        let (Context { store, clock, .. }, kind) = (&self.context, recurring.kind);
        let run = async {
            let (row, now) = (store.read(move |db| Row::load(db, kind, "")).await?, clock.now());
            // A time in the future comes from a clock that was ahead.
            let last = row.done_at.filter(|last| *last <= now);
            if row.due(kind, now).is_some_and(|retry| retry > now) || !(recurring.is_due)(last).await? {
                return Ok(None);
            }
            let nobody_ran_it = move |again: &Row| (again.done_at, again.run_at) == (row.done_at, row.run_at);
            match self.take(kind, "", Origin::Schedule { began: now }, nobody_ran_it).await? {
                Some((claim, _)) => claim.run((recurring.work)(())).await.map(Some),
                None => Ok::<_, Error>(None),
            }
        };
        if let Some(outcome) = run.await.transpose() {
            self.failures.note(kind.name, outcome);
        }
    }

    /// Claims a job and marks it running, if its row still says `is_wanted` and nobody owns it.
    async fn take(
        &self,
        kind: &'static Kind,
        key: &str,
        origin: Origin,
        is_wanted: impl FnOnce(&Row) -> bool + Send + 'static,
    ) -> Result<Option<(Claim, Row)>> {
        let (context, key) = (self.context.clone(), key.to_owned());
        let take = move |tx: &Tx| {
            let row = Row::load(tx, kind, &key)?;
            if !is_wanted(&row) {
                return Ok(None);
            }
            let Some(lease) = context.store.claim_in(tx, kind.lease(&key))? else { return Ok(None) };
            let mut claim = Claim::new(&context, kind, &key, origin, lease);
            claim.job.item = row.item;
            if row.stop {
                claim.job.stop.cancel();
            }
            rows::take(tx, &claim.job)?;
            Ok(Some((claim, row)))
        };
        self.context.store.write(take).await
    }
}
