//! Lists a batch's pull requests and reviews them, as many at once as the model's endpoint takes.

use futures::future::join_all;
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::{Batch, BatchItem, BatchScope, ItemState, Starter, Unneeded, plan};
use crate::{
    Error, Result,
    review::{
        InboxPull, ModelUse, Outcome, PullRef, Reviews, RunOptions, Target, publish::Grade, run::Caller,
    },
};

/// Each holds its repository in memory.
const MOST_AT_ONCE: usize = 10;

impl Reviews {
    pub(super) async fn review_each(
        &self,
        batch: &mut Batch,
        scope: &BatchScope,
        options: &RunOptions,
        stop: &CancellationToken,
    ) -> Result<()> {
        if batch.items.is_empty() {
            let Some(listed) = stop.run_until_cancelled(self.list_for(scope)).await else { return Ok(()) };
            let (mut pulls, problems) = listed?;
            if batch.starter == Starter::Sweep {
                pulls = self.without_webhooks(pulls).await?;
            }
            let item = |InboxPull { facts, .. }| BatchItem {
                pull: facts.name(),
                title: facts.title,
                state: ItemState::Waiting,
            };
            (batch.items, batch.problems) = (pulls.into_iter().map(item).collect(), problems);
        }
        // A batch that was interrupted does again what it had begun.
        for item in batch.items.iter_mut().filter(|item| item.state == ItemState::Running) {
            item.state = ItemState::Waiting;
        }
        // More would only wait for the model. The rules alone are so quick that GitHub's limits come first.
        let at_once = match self.model_for(options).await? {
            Some(model) => stop.run_until_cancelled(model.parallel_calls()).await.unwrap_or(1),
            None => 1,
        };
        let batch = Mutex::new(batch);
        let workers: Vec<_> =
            (0..at_once.clamp(1, MOST_AT_ONCE)).map(|_| self.work(&batch, scope, options, stop)).collect();
        join_all(workers).await.into_iter().collect()
    }

    /// The others have a sweep of their own, which keeps to the day's tokens and keeps strangers from the model.
    async fn without_webhooks(&self, pulls: Vec<InboxPull>) -> Result<Vec<InboxPull>> {
        let mut kept = Vec::new();
        for pull in pulls {
            if !self.takes_webhooks(&pull.facts.repo).await? {
                kept.push(pull);
            }
        }
        Ok(kept)
    }

    /// Takes the next pull request that waits, until none does.
    async fn work(
        &self,
        shared: &Mutex<&mut Batch>,
        scope: &BatchScope,
        options: &RunOptions,
        stop: &CancellationToken,
    ) -> Result<()> {
        loop {
            let mut batch = shared.lock().await;
            let next = batch.items.iter().position(|item| item.state == ItemState::Waiting);
            let Some(at) = next.filter(|_| !stop.is_cancelled()) else {
                return self.save_batch(&batch).await;
            };
            batch.items[at].state = ItemState::Running;
            self.save_batch(&batch).await?;
            let caller = if batch.starter == Starter::Command { Caller::Command } else { Caller::AppBatch };
            let pull = batch.items[at].pull.clone();
            drop(batch);
            let state = self.review_item(caller, &pull, scope, options, stop).await;
            shared.lock().await.items[at].state = state.unwrap_or_else(|error| ItemState::Failed { error });
        }
    }

    async fn list_for(&self, scope: &BatchScope) -> Result<(Vec<InboxPull>, Vec<Error>)> {
        if let Some(repo) = &scope.repo {
            return self.open_in(repo).await;
        }
        let (inbox, sections) = (self.refresh().await?, self.sections_of(scope).await?);
        let mut problems = Vec::new();
        for state in inbox.sections.into_iter().filter(|state| sections.contains(&state.section)) {
            let fresh: Vec<Error> =
                state.problems.into_iter().filter(|error| !problems.contains(error)).collect();
            problems.extend(fresh);
        }
        Ok((plan::covered(inbox.pulls, &sections), problems))
    }

    async fn review_item(
        &self,
        caller: Caller,
        name: &PullRef,
        scope: &BatchScope,
        options: &RunOptions,
        stop: &CancellationToken,
    ) -> Result<ItemState> {
        // Lists lag behind, and the batch may have been running for a while.
        let Some(looked) = stop.run_until_cancelled(self.catch_up(name)).await else {
            return Ok(ItemState::Waiting);
        };
        let (pull, history) = looked?;
        let mut options = options.clone();
        if scope.forks_by_rules && pull.facts.fork {
            options.model = ModelUse::Never;
        }
        let with_model = self.model_for(&options).await?.is_some();
        let posts =
            options.post || (caller != Caller::Command && self.repo_settings(&name.repo).await?.auto_post);
        let has_nothing_to_post = pull
            .review
            .as_ref()
            .is_some_and(|review| matches!(review.outcome, Outcome::Disabled | Outcome::Empty));
        let skip = match plan::unneeded(&pull, with_model) {
            // GitHub, not our database, knows what was posted; a CI job has no database to ask.
            None | Some(Unneeded::Unchanged) if posts && !has_nothing_to_post => {
                let grade = if with_model { Grade::Full } else { Grade::Rules };
                history?.covers(&pull.facts.head, grade).then_some(Unneeded::Unchanged)
            }
            skip => skip,
        };
        if let Some(reason) = skip {
            return Ok(ItemState::Skipped { reason });
        }
        let review =
            self.run_for(caller, Target::Pull { pull: name.to_string() }, &options, stop).await?.summary;
        let same = pull.review.is_some_and(|last| (last.head, last.outcome) == (review.head, review.outcome));
        Ok(ItemState::Reviewed { review: review.id, news: !same })
    }
}
