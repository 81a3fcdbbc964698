//! The jobs behind the webhook: reviewing a pull request, taking up replies, and sweeping for missed deliveries.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::{
    Moment, Result,
    jobs::{self, Job, Kind, Runner},
    review::{
        ModelUse, Outcome, PullRef, RepoName, ReviewSummary, Reviews, RunOptions, Section, Target,
        publish::Grade,
        record::Json,
        run::{Caller, job_key},
    },
    services::{Services, github::shapes::Pull},
    store::{Topic, Tx},
};

/// One job for each pull request, so that a newer push replaces one that waits.
const WEBHOOK: Kind =
    Kind { topic: Some(Topic::Review), at_once: 2, attempts: 6, ..Kind::named("review-webhook") };
/// Apart from the reviews, so that it waits for none.
const COMMENT: Kind =
    Kind { topic: Some(Topic::Review), at_once: 2, attempts: 6, ..Kind::named("review-comment") };
const SWEEP: Kind =
    Kind { longest_pause: SignedDuration::from_mins(15), ..Kind::named("review-webhook-sweep") };

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Task {
    /// Unless this head has had its review.
    Review,
    /// Even if it has.
    Again,
    /// The same on a collaborator's word, which also covers a draft and lets the model read a stranger's fork.
    Invited,
    /// Becomes `Invited` if this login can push.
    AskedBy(String),
    Replies,
}

#[derive(Serialize, Deserialize)]
struct Request {
    pull: PullRef,
    task: Task,
}

pub(super) fn queue(tx: &Tx, pull: PullRef, task: Task) -> Result<()> {
    let subject = job_key(&pull.to_string());
    // A collaborator's word does not cover a later push, but a review that was asked for is still made.
    let task = match (waiting(tx, &pull)?, task) {
        (Some(Task::Invited), Task::Again) => Task::Invited,
        (Some(Task::Invited | Task::Again), Task::Review) => Task::Again,
        (_, task) => task,
    };
    let (kind, key) = match &task {
        Task::Review | Task::Again | Task::Invited => (&WEBHOOK, subject),
        Task::AskedBy(login) => (&COMMENT, format!("{subject} {login}")),
        Task::Replies => (&COMMENT, subject),
    };
    jobs::enqueue(tx, kind, &key, &Request { pull, task }, None)
}

/// A request is followed once. Its redelivery only finishes what was left undone.
pub(super) fn queue_unfinished(tx: &Tx, pull: PullRef) -> Result<()> {
    let task = waiting(tx, &pull)?.unwrap_or(Task::Review);
    queue(tx, pull, task)
}

fn waiting(tx: &Tx, pull: &PullRef) -> Result<Option<Task>> {
    Ok(jobs::waiting_request::<Request>(tx, &WEBHOOK, &job_key(&pull.to_string()))?
        .map(|request| request.task))
}

impl Reviews {
    pub(in crate::review) fn add_webhook_jobs(&self, runner: &mut Runner) {
        runner.handle(&WEBHOOK, self, Self::follow_delivery);
        runner.handle(&COMMENT, self, Self::follow_delivery);
        runner.repeat(&SWEEP, self, Self::webhook_sweep_is_due, Self::sweep_for_missed);
    }

    async fn as_app(&self, repo: &RepoName) -> Result<Self> {
        let github = self.services.github.as_app(repo).await?;
        Ok(Self { services: Services { github, ..self.services.clone() }, ..self.clone() })
    }

    async fn follow_delivery(self, job: Job, Request { pull, task }: Request) -> Result<()> {
        if !self.takes_webhooks(&pull.repo).await? {
            return Ok(());
        }
        let app = self.as_app(&pull.repo).await?;
        let outcome = match task {
            Task::Replies => Box::pin(app.take_up_replies(&pull)).await,
            Task::AskedBy(login) => app.invite(pull, &login).await,
            task => Box::pin(app.review_and_post(&job, &pull, task)).await,
        };
        outcome.inspect_err(|_| self.services.github.forget_installations())
    }

    async fn invite(&self, pull: PullRef, login: &str) -> Result<()> {
        if !self.services.github.reader(pull.repo.owner()).await?.can_push(&pull.repo, login).await? {
            return Ok(());
        }
        self.context.store.write(move |tx| queue(tx, pull, Task::Invited)).await
    }

    async fn review_and_post(&self, job: &Job, name: &PullRef, task: Task) -> Result<()> {
        let pull = self.fetch_pull(name).await?;
        self.list_in_inbox(name).await?;
        if !pull.is_open() || (pull.draft && task != Task::Invited) {
            return self.cancel_check(name).await;
        }
        let held_back = self.reason_for_rules_only(name, &pull, task == Task::Invited).await?;
        let model = if held_back.is_some() { ModelUse::Never } else { ModelUse::IfSet };
        let options = RunOptions { config: None, model, post: true };
        let last = self.latest(&name.to_string()).await?;
        if let Some(last) = last.as_ref().filter(|_| task == Task::Review)
            && self.stands(last, name, &pull, &options).await?
        {
            // A crash may have come between the review and its check.
            return self.end_check(name, last, held_back, false).await;
        }
        // A refused check must not keep the review from being posted. `end_check` tries again, and reports it.
        let _begun = self.begin_check(name, &pull.head.sha).await;
        let target = Target::Pull { pull: name.to_string() };
        let review = self.run_for(Caller::Command, target, &options, &job.stop).await;
        self.count_tokens(name, last.map(|last| last.id)).await?;
        let review = match review {
            Ok(review) => review.summary,
            Err(error) => return self.cancel_check(name).await.and(Err(error)),
        };
        self.end_check(name, &review, held_back, true).await?;
        // An error has the job tried again.
        review.error.filter(|_| review.outcome == Outcome::Failed).or(review.post_error).map_or(Ok(()), Err)
    }

    /// Whether `last` is of this head, as thorough as a new review would be, and on GitHub.
    async fn stands(
        &self,
        last: &ReviewSummary,
        name: &PullRef,
        pull: &Pull,
        options: &RunOptions,
    ) -> Result<bool> {
        if last.head.as_ref() != Some(&pull.head.sha) || !last.complete || last.post_error.is_some() {
            return Ok(false);
        }
        let grade = if self.model_for(options).await?.is_some() { Grade::Full } else { Grade::Rules };
        Ok(matches!(last.outcome, Outcome::Disabled | Outcome::Empty)
            || self.history(name, pull).await?.covers(&pull.head.sha, grade))
    }

    /// A dismissed error opens the gate again.
    async fn take_up_replies(&self, name: &PullRef) -> Result<()> {
        let pull = self.fetch_pull(name).await?;
        self.history(name, &pull).await?;
        let is_current = |review: &ReviewSummary| {
            review.head.as_ref() == Some(&pull.head.sha) && review.posted_at.is_some()
        };
        let Some(review) = self.latest(&name.to_string()).await?.filter(is_current) else { return Ok(()) };
        self.post_status(review.id).await?;
        let held_back = self.reason_for_rules_only(name, &pull, false).await?;
        self.end_check(name, &review, held_back, false).await
    }

    async fn list_in_inbox(&self, name: &PullRef) -> Result<()> {
        let row = (name.to_string(), Json(Section::Repositories));
        let list =
            move |tx: &Tx| match tx.execute("INSERT OR IGNORE INTO review_inbox VALUES (?1, ?2)", row)? {
                0 => Ok(()),
                _ => tx.changed(Topic::Review, None),
            };
        self.context.store.write(list).await
    }

    async fn webhook_sweep_is_due(self, last: Option<Moment>) -> Result<bool> {
        let settings = self.context.settings().await?.review;
        let pause = SignedDuration::from_mins(settings.sweep_minutes.into());
        Ok(settings.sweep
            && !settings.webhook_repositories.is_empty()
            && last.is_none_or(|last| last.plus(pause) <= self.context.clock.now()))
    }

    /// GitHub never retries a delivery. `OWNER/*` stands here for the repositories that are in the inbox.
    async fn sweep_for_missed(self) -> Result<()> {
        let listed = self.context.settings().await?.review.webhook_repositories;
        let mut repos: Vec<RepoName> = listed.iter().filter_map(|entry| entry.parse().ok()).collect();
        for pull in self.inbox().await?.pulls {
            if !repos.contains(&pull.facts.repo) && self.takes_webhooks(&pull.facts.repo).await? {
                repos.push(pull.facts.repo);
            }
        }
        let mut failure = None;
        for repo in repos {
            let (open, problems) = self.as_app(&repo).await?.open_in(&repo).await?;
            failure = failure.or(problems.into_iter().next());
            let queue_idle = move |tx: &Tx| {
                for name in open.iter().filter(|pull| !pull.facts.draft).map(|pull| pull.facts.name()) {
                    if !jobs::is_pending(tx, &WEBHOOK, &job_key(&name.to_string()))? {
                        queue(tx, name, Task::Review)?;
                    }
                }
                Ok(())
            };
            self.context.store.write(queue_idle).await?;
        }
        failure.map_or(Ok(()), Err)
    }
}
