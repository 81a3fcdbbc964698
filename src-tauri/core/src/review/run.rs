//! One review from start to end: its job and row, and posting if that was asked for.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::{
    Activity, PullRef, Review, ReviewId, ReviewKind, Reviews,
    config::Config,
    fault::ReviewFault,
    in_background, inbox,
    record::{
        State,
        write::{self, Findings, Heading},
    },
    reviewer::ReviewContext,
    source::Change,
};
use crate::{
    Encoding, Result,
    jobs::{self, Job, Kind},
    services::openai::Model,
    store::{Topic, Tx},
};

/// Its item is the review's id.
pub(super) const REVIEW: Kind = Kind { topic: Some(Topic::Review), at_once: 4, ..Kind::named("review") };

/// One review of a subject runs at a time.
pub(super) fn job_key(subject: &str) -> String {
    subject.to_lowercase()
}

/// How often a review is made again because its head moved before it could be posted.
const CHASES: usize = 2;

#[derive(Debug, Clone, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export, export_to = "review/", rename = "ReviewTarget")]
pub enum Target {
    /// `OWNER/REPO#N` or a URL.
    Pull { pull: String },
    /// A git checkout with its uncommitted work, against `base` or else the branch that it left.
    Checkout { folder: PathBuf, base: Option<String> },
    /// A unified diff. A `.hermes.yml` in `folder` applies to it.
    Diff { text: String, folder: Option<PathBuf> },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelUse {
    #[default]
    IfSet,
    Never,
    Required,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RunOptions {
    /// Text to use in place of the repository's `.hermes.yml`.
    pub config: Option<String>,
    pub model: ModelUse,
    pub post: bool,
}

/// Who asked. Only the app posts by itself, where a repository allows it, and takes its work up again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Caller {
    Command,
    Window,
    AppBatch,
}

/// What the app needs to run a review again after it was closed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    #[serde(flatten)]
    target: Target,
    encoding: Option<Encoding>,
}

enum Subject {
    Pull(PullRef),
    Loaded(Box<Change>),
}

struct Run {
    heading: Heading,
    subject: Subject,
    model: Option<Model>,
    request: Option<Request>,
}

impl Reviews {
    /// Reviews `target` to the end. Wrong input is an error; any other failure is part of the review.
    pub async fn run(&self, target: Target, options: &RunOptions) -> Result<Review> {
        self.run_for(Caller::Command, target, options, &CancellationToken::new()).await
    }

    /// Starts a review and answers at once. Follow it with `review(id)` as the change feed reports it.
    pub async fn start(&self, target: Target) -> Result<ReviewId> {
        if let Target::Pull { pull } = &target {
            let subject = self.services.github.locate(pull).await?.to_string();
            if let Some(review) = self.latest(&subject).await?.filter(|review| review.activity.is_some()) {
                return Ok(review.id);
            }
        }
        let options = RunOptions::default();
        let run = self.new_run(Caller::Window, target, &options).await?;
        let claim = REVIEW.claim(&self.context, &job_key(&run.heading.subject)).await?;
        let (id, job, reviews) = (self.begin(&claim.job, &run).await?, claim.job.clone(), self.clone());
        in_background(
            async move { claim.run(reviews.complete(Caller::Window, &job, id, run, &options)).await },
        );
        Ok(id)
    }

    /// Asks whichever process runs it to stop. What was found so far is kept.
    pub async fn stop(&self, id: ReviewId) -> Result<()> {
        self.context.store.write(move |tx| jobs::stop(tx, &REVIEW, Some(id.0))).await
    }

    /// Makes a review again that the app was closed on, unless it has since ended, or been stopped or deleted.
    pub(super) async fn resume_review(self, job: Job, request: Request) -> Result<()> {
        let (sql, id) = ("SELECT 1 FROM reviews WHERE id = ?1 AND state = 'running'", job.item);
        if job.stop.is_cancelled() || !self.read(move |db, _| Ok(db.prepare(sql)?.exists([id])?)).await? {
            return Ok(());
        }
        let (reviews, options) = (self.with_encoding(request.encoding), RunOptions::default());
        let run = reviews.new_run(Caller::Window, request.target.clone(), &options).await?;
        if job_key(&run.heading.subject) != job.key {
            // The target has another name by now, which makes it another job.
            return reviews.start(request.target).await.map(drop);
        }
        let id = reviews.begin(&job, &run).await?;
        reviews.complete(Caller::Window, &job, id, run, &options).await
    }

    pub(super) async fn run_for(
        &self,
        caller: Caller,
        target: Target,
        options: &RunOptions,
        stop: &CancellationToken,
    ) -> Result<Review> {
        let again = matches!(target, Target::Pull { .. }).then(|| target.clone());
        let mut review = self.run_once(caller, target, options, stop).await?;
        for target in std::iter::repeat_n(again, CHASES).flatten() {
            if review.summary.post_error != Some(ReviewFault::HeadMoved.into()) {
                break;
            }
            review = self.run_once(caller, target, options, stop).await?;
        }
        Ok(review)
    }

    async fn run_once(
        &self,
        caller: Caller,
        target: Target,
        options: &RunOptions,
        stop: &CancellationToken,
    ) -> Result<Review> {
        let run = self.new_run(caller, target, options).await?;
        let mut claim = REVIEW.claim(&self.context, &job_key(&run.heading.subject)).await?;
        claim.job.stop = stop.child_token();
        let (id, job) = (self.begin(&claim.job, &run).await?, claim.job.clone());
        claim.run(self.complete(caller, &job, id, run, options)).await?;
        self.review(id).await
    }

    /// The model that `options` call for, after refusing options that no review could follow.
    pub(super) async fn model_for(&self, options: &RunOptions) -> Result<Option<Model>> {
        options.config.as_deref().map(Config::parse).transpose()?;
        if options.model == ModelUse::Never {
            return Ok(None);
        }
        let name = self.context.settings().await?.review.model;
        match self.services.models.chat(Some(name.trim()).filter(|name| !name.is_empty())).await? {
            None if options.model == ModelUse::Required => Err(ReviewFault::NoModel.into()),
            model => Ok(model),
        }
    }

    async fn new_run(&self, caller: Caller, target: Target, options: &RunOptions) -> Result<Run> {
        let model = self.model_for(options).await?;
        // A pasted diff may hold secrets, so it is never stored as it came.
        let resumable = caller == Caller::Window && !matches!(target, Target::Diff { .. });
        let request = resumable.then(|| Request { target: target.clone(), encoding: self.encoding });
        let (heading, subject) = match target {
            Target::Pull { pull } => {
                let pull = self.services.github.locate(&pull).await?;
                if options.post {
                    self.services.github.writer(pull.repo.owner()).await?;
                }
                (self.heading_of(&pull).await?, Subject::Pull(pull))
            }
            Target::Checkout { folder, base } => {
                let (heading, change) = self.load_checkout(folder, base, options.config.clone()).await?;
                (heading, Subject::Loaded(Box::new(change)))
            }
            Target::Diff { text, folder } => {
                let (heading, change) = self.load_diff(text, folder, options.config.clone()).await?;
                (heading, Subject::Loaded(Box::new(change)))
            }
        };
        Ok(Run { heading, subject, model, request })
    }

    async fn begin(&self, job: &Job, run: &Run) -> Result<ReviewId> {
        let (job, heading, request) = (job.clone(), run.heading.clone(), run.request.clone());
        let (model, now) =
            (run.model.as_ref().map(|model| model.name().to_owned()), self.context.clock.now());
        let begin = move |tx: &Tx| {
            let id = write::begin(tx, &heading, model.as_deref(), now)?;
            job.begin(tx, Some(id.0), request).map(|()| id)
        };
        self.context.store.write(begin).await
    }

    async fn heading_of(&self, pull: &PullRef) -> Result<Heading> {
        let subject = pull.to_string();
        let key = subject.clone();
        let known = self.read(move |db, _| inbox::stored(db, &key)).await?;
        let title = known.map_or_else(|| subject.clone(), |facts| facts.title);
        Ok(Heading { kind: ReviewKind::Pull, subject, scope: pull.repo.to_string(), title, head: None })
    }

    async fn complete(
        &self,
        caller: Caller,
        job: &Job,
        id: ReviewId,
        run: Run,
        options: &RunOptions,
    ) -> Result<()> {
        let Run { mut heading, subject, model, .. } = run;
        let (stop, (activity, reported)) = (&job.stop, watch::channel(Activity::default()));
        let work = async {
            let change = match subject {
                Subject::Loaded(change) => *change,
                Subject::Pull(pull) => {
                    let loading = self.load_pull(&pull, options.config.clone(), &mut heading);
                    match stop.run_until_cancelled(loading).await {
                        Some(change) => change?,
                        None => return Ok(Findings::none(State::Stopped, None)),
                    }
                }
            };
            self.examine(
                change,
                &mut heading,
                ReviewContext { model: model.as_ref(), activity: &activity, stop },
            )
            .await
        };
        let found = job.with_progress(reported, jobs::catch_panic(work)).await;
        let found = found.unwrap_or_else(|error| Findings::none(State::Failed, Some(error)));
        let (is_pull, month) =
            (heading.kind == ReviewKind::Pull, self.context.clock.zoned().strftime("%Y-%m").to_string());
        let now = self.context.clock.now();
        self.context.store.write(move |tx| write::finish(tx, id, &heading, &found, &month, now)).await?;

        if is_pull && options.post {
            self.post_unattended(id, true).await?;
        } else if is_pull && caller != Caller::Command {
            self.post_if_automatic(id).await?;
        }
        Ok(())
    }
}
