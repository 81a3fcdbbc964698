//! One review from start to end: its lease and row, its progress, Stop, and posting if that was asked for.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use super::{
    Activity, PULSE, PullRef, Review, ReviewId, ReviewKind, Reviews,
    config::Config,
    fault::ReviewFault,
    in_background, inbox,
    record::{
        Json, State, read,
        write::{self, Findings, Heading},
    },
    reviewer::ReviewContext,
    source::{self, Change},
};
use crate::{
    Result,
    services::openai::Model,
    store::{Lease, Topic},
};

/// How often a review is made again because its head moved before it could be posted.
const CHASES: usize = 2;

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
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

enum Subject {
    Pull(PullRef),
    Loaded(Box<Change>),
}

struct Run {
    id: ReviewId,
    heading: Heading,
    subject: Subject,
    model: Option<Model>,
    lease: Lease,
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
        let run = self.begin(Caller::Window, target, &options).await?;
        let (id, reviews) = (run.id, self.clone());
        in_background(async move {
            reviews.complete(Caller::Window, run, &options, &CancellationToken::new()).await
        });
        Ok(id)
    }

    /// Asks whichever process runs it to stop. What was found so far is kept.
    pub async fn stop(&self, id: ReviewId) -> Result<()> {
        self.context
            .store
            .write(move |tx| {
                tx.execute("UPDATE reviews SET stop = 1, resume = NULL WHERE id = ?1", [id.0])?;
                tx.changed(Topic::Review, Some(id.0))
            })
            .await
    }

    pub(super) async fn run_for(
        &self,
        caller: Caller,
        target: Target,
        options: &RunOptions,
        stop: &CancellationToken,
    ) -> Result<Review> {
        let again = matches!(target, Target::Pull { .. }).then(|| target.clone());
        let mut review =
            self.complete(caller, self.begin(caller, target, options).await?, options, stop).await?;
        for target in std::iter::repeat_n(again, CHASES).flatten() {
            if review.summary.post_error != Some(ReviewFault::HeadMoved.into()) {
                break;
            }
            review = self.complete(caller, self.begin(caller, target, options).await?, options, stop).await?;
        }
        Ok(review)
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

    async fn begin(&self, caller: Caller, target: Target, options: &RunOptions) -> Result<Run> {
        let model = self.model_for(options).await?;
        // A pasted diff may hold secrets, so it is never stored as it came.
        let resumable = caller == Caller::Window && !matches!(target, Target::Diff { .. });
        let resume = resumable.then(|| serde_json::to_string(&target)).transpose()?;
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
                let given = options.config.clone();
                let loading =
                    tokio::task::spawn_blocking(move || source::load_diff(&text, folder.as_deref(), given));
                let (heading, change) = loading.await??;
                (heading, Subject::Loaded(Box::new(change)))
            }
        };
        let lease = self.wait_for_lease(&read::lease_name(&heading.subject)).await?;
        let (row, now) = (heading.clone(), self.context.clock.now());
        let name = model.as_ref().map(|model| model.name().to_owned());
        let id =
            self.context.store.write(move |tx| write::begin(tx, &row, name.as_deref(), resume, now)).await?;
        Ok(Run { id, heading, subject, model, lease })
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
        run: Run,
        options: &RunOptions,
        stop: &CancellationToken,
    ) -> Result<Review> {
        let Run { id, mut heading, subject, model, lease } = run;
        let (stop, (activity, reported)) = (stop.child_token(), watch::channel(Activity::default()));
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
                ReviewContext { model: model.as_ref(), activity: &activity, stop: &stop },
            )
            .await
        };
        let found = tokio::select! {
            found = Box::pin(work) => found,
            never = self.keep_watch(id, reported, &stop) => match never {},
        };
        let found = found.unwrap_or_else(|error| Findings::none(State::Failed, Some(error)));
        let (is_pull, month) =
            (heading.kind == ReviewKind::Pull, self.context.clock.zoned().strftime("%Y-%m").to_string());
        self.context.store.write(move |tx| write::finish(tx, id, &heading, &found, &month)).await?;

        if is_pull && options.post {
            self.post_unattended(id, true).await?;
        } else if is_pull && caller != Caller::Command {
            self.post_if_automatic(id).await?;
        }
        lease.release().await?;
        self.review(id).await
    }

    /// Saves progress and looks for a Stop, for as long as it is polled.
    async fn keep_watch(
        &self,
        id: ReviewId,
        mut reported: watch::Receiver<Activity>,
        stop: &CancellationToken,
    ) -> std::convert::Infallible {
        loop {
            tokio::time::sleep(PULSE).await;
            if reported.has_changed().unwrap_or(false) {
                let activity = *reported.borrow_and_update();
                let save = self.context.store.write(move |tx| {
                    tx.execute("UPDATE reviews SET activity = ?2 WHERE id = ?1", (id.0, Json(activity)))?;
                    tx.changed(Topic::Review, Some(id.0))
                });
                // A store that fails here fails again when the review is saved, and is reported then.
                let _ = save.await;
            }
            let sql = "SELECT stop FROM reviews WHERE id = ?1";
            if self.read(move |db, _| Ok(db.query_row(sql, [id.0], |row| row.get(0))?)).await == Ok(true) {
                stop.cancel();
            }
        }
    }
}
