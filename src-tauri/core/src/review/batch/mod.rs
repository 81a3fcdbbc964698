//! "Review my open PRs" and the sweep: pull requests side by side, with progress, Stop and one notification.

mod notice;
mod plan;
mod work;

pub use plan::{BatchScope, Estimate, PlannedPull, Unneeded};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::{PullRef, ReviewId, Reviews, RunOptions, fault::ReviewFault, in_background, record::Json};
use crate::{
    Error, Moment, Result,
    jobs::{self, Claim, Job, Kind},
    services::github::GithubFault,
    store::Topic,
};

/// There is one at a time, so its key is empty. Its request is the [`BatchScope`].
pub(super) const BATCH: Kind = Kind { topic: Some(Topic::Review), ..Kind::named("review-batch") };

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/", rename = "BatchStarter")]
pub enum Starter {
    Window,
    Sweep,
    Command,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum BatchState {
    Running,
    Done,
    Stopped,
    Interrupted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
#[ts(export, export_to = "review/", rename = "BatchItemState")]
pub enum ItemState {
    Waiting,
    Running,
    /// The review itself may be partial or failed. `news` is false if the last one ended the same way.
    Reviewed {
        review: ReviewId,
        news: bool,
    },
    Skipped {
        reason: Unneeded,
    },
    Failed {
        error: Error,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
pub struct BatchItem {
    pub pull: PullRef,
    pub title: String,
    #[serde(flatten)]
    pub state: ItemState,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Batch {
    #[serde(skip)]
    id: i64,
    pub starter: Starter,
    pub state: BatchState,
    pub created_at: Moment,
    /// Empty until the pull requests have been listed.
    pub items: Vec<BatchItem>,
    /// What could not be listed, and so was not reviewed.
    pub problems: Vec<Error>,
}

impl Reviews {
    /// The running batch, or else the last one.
    pub async fn batch(&self) -> Result<Option<Batch>> {
        self.read(|db, leases| {
            let sql = "SELECT id, starter, state, created_at, progress FROM review_batches ORDER BY id DESC LIMIT 1";
            let Some((id, Json(starter), Json(state), created_at, Json((items, problems)))) =
                db.query_row(sql, [], |row| row.try_into()).optional()?
            else {
                return Ok(None);
            };
            let abandoned = state == BatchState::Running && !leases.is_held(db, &BATCH.lease(""))?;
            let state = if abandoned { BatchState::Interrupted } else { state };
            Ok(Some(Batch { id, starter, state, created_at, items, problems }))
        })
        .await
    }

    /// Fetches the inbox and reviews what needs it, to the end. Waits for a batch that is running.
    pub async fn run_batch(&self, scope: &BatchScope, options: &RunOptions) -> Result<Batch> {
        self.check_batch(scope, options).await?;
        let claim = BATCH.claim(&self.context, "").await?;
        let batch = self.new_batch(&claim.job, Starter::Command, scope).await?;
        self.run_claimed(claim, batch, scope, options).await
    }

    /// The same in the background, ending with a notification. Follow it with `batch()`.
    pub async fn start_batch(&self, scope: BatchScope) -> Result<()> {
        let ((claim, batch), reviews) = (self.begin_batch(Starter::Window, &scope).await?, self.clone());
        in_background(async move { reviews.run_claimed(claim, batch, &scope, &RunOptions::default()).await });
        Ok(())
    }

    pub async fn stop_batch(&self) -> Result<()> {
        self.context.store.write(|tx| jobs::stop(tx, &BATCH, None)).await
    }

    /// A sweep that got nowhere, as when the computer is offline, has failed, and so is tried again soon.
    pub(super) async fn sweep(self) -> Result<()> {
        let scope = BatchScope::default();
        let (claim, batch) = self.begin_batch(Starter::Sweep, &scope).await?;
        let batch = self.run_claimed(claim, batch, &scope, &RunOptions::default()).await?;
        let mut failure = batch.problems.into_iter().next();
        for item in batch.items {
            let ItemState::Failed { error } = item.state else { return Ok(()) };
            failure.get_or_insert(error);
        }
        failure.map_or(Ok(()), Err)
    }

    /// Goes on with a batch that the app was closed on.
    pub(super) async fn resume_batch(self, job: Job, scope: BatchScope) -> Result<()> {
        match self.batch().await?.filter(|batch| batch.state == BatchState::Running) {
            Some(batch) => {
                self.work_through(batch, &scope, &RunOptions::default(), &job.stop).await.map(drop)
            }
            None => Ok(()),
        }
    }

    /// A batch of the app's, unless one is running.
    async fn begin_batch(&self, starter: Starter, scope: &BatchScope) -> Result<(Claim, Batch)> {
        self.check_batch(scope, &RunOptions::default()).await?;
        let claim = BATCH.try_claim(&self.context, "").await?.ok_or(ReviewFault::AlreadyRunning)?;
        let batch = self.new_batch(&claim.job, starter, scope).await?;
        Ok((claim, batch))
    }

    async fn check_batch(&self, scope: &BatchScope, options: &RunOptions) -> Result<()> {
        self.model_for(options).await?;
        match &scope.repo {
            Some(repo) if options.post => self.services.github.writer(repo.owner()).await.map(drop),
            None if !self.services.github.is_signed_in().await? => Err(GithubFault::NoToken.into()),
            _ => Ok(()),
        }
    }

    async fn new_batch(&self, job: &Job, starter: Starter, scope: &BatchScope) -> Result<Batch> {
        let (job, created_at) = (job.clone(), self.context.clock.now());
        let request = (starter != Starter::Command).then(|| scope.clone());
        let id = self.context.store.write(move |tx| {
            tx.execute("DELETE FROM review_batches", [])?;
            job.begin(tx, None, request)?;
            let sql = "INSERT INTO review_batches (starter, state, progress, created_at)
                VALUES (?1, 'running', '[[], []]', ?2) RETURNING id";
            Ok(tx.query_row(sql, (Json(starter), created_at), |row| row.get(0))?)
        });
        let (items, problems) = Default::default();
        Ok(Batch { id: id.await?, starter, state: BatchState::Running, created_at, items, problems })
    }

    async fn run_claimed(
        &self,
        claim: Claim,
        batch: Batch,
        scope: &BatchScope,
        options: &RunOptions,
    ) -> Result<Batch> {
        let stop = claim.job.stop.clone();
        claim.run(self.work_through(batch, scope, options, &stop)).await
    }

    async fn work_through(
        &self,
        mut batch: Batch,
        scope: &BatchScope,
        options: &RunOptions,
        stop: &CancellationToken,
    ) -> Result<Batch> {
        let outcome = jobs::catch_panic(self.review_each(&mut batch, scope, options, stop)).await;
        batch.problems.extend(outcome.err());
        batch.state = if stop.is_cancelled() { BatchState::Stopped } else { BatchState::Done };
        self.save_batch(&batch).await?;
        Ok(batch)
    }

    async fn save_batch(&self, batch: &Batch) -> Result<()> {
        let notice = self.notice_of(batch).await?;
        let batch = batch.clone();
        self.context
            .store
            .write(move |tx| {
                let row = (batch.id, Json(batch.state), Json((&batch.items, &batch.problems)));
                tx.execute("UPDATE review_batches SET state = ?2, progress = ?3 WHERE id = ?1", row)?;
                notice.iter().try_for_each(|message| crate::outbox::enqueue(tx, message))?;
                tx.changed(Topic::Review, None)
            })
            .await
    }
}
