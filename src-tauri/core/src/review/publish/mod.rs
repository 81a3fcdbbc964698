//! Posts a review to GitHub, once. Only GitHub knows what was posted, so it is asked before every attempt and
//! again after any attempt whose answer was lost.

mod catch_up;
mod compose;
mod extras;
mod history;
pub(super) mod markdown;
mod trust;

use std::time::Duration;

use catch_up::Reading;
use compose::Draft;
pub use compose::LineComment;
pub use extras::CommitState;
use extras::Extras;
pub(super) use history::{Grade, History};
use serde::Serialize;
use ts_rs::TS;

use super::{
    Outcome, Problem, PullRef, Review, ReviewId, Reviews, Section,
    config::Config,
    fault::ReviewFault,
    finding::digest,
    record::{Json, read},
    triage::VerdictRow,
};
use crate::{
    Error, Language, Result,
    services::{
        github::{GithubFault, Session, shapes::Pull},
        http::back_off,
    },
    store::Topic,
};

/// How often to look for a review whose answer was lost, before taking it that there is none.
const LOOKS: u32 = 3;
const FIRST_LOOK: Duration = Duration::from_millis(400);

/// Exactly what `post` would send, but for the hidden markers.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/", rename = "PostPreview")]
pub struct Preview {
    /// Pass it to `post`, which refuses if anything has changed since.
    pub token: String,
    /// The summary in Markdown; `None` if this head has its review and no finding is new.
    pub body: Option<String>,
    pub comments: Vec<LineComment>,
    /// Findings that are on the pull request already, and are left out.
    pub already_posted: usize,
    pub status: Option<CommitState>,
    pub labels: Vec<String>,
    pub reviewers: Vec<String>,
    /// The account that would post; `None` for an app or an Actions job.
    pub author: Option<String>,
    /// Whether GitHub will take this as the user's answer to a review request. The inbox keeps the row.
    pub clears_request: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/", rename = "PostedReview")]
pub struct Posted {
    /// False if there was nothing new to say.
    pub created: bool,
    pub url: Option<String>,
    /// Why the commit status could not be set.
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct PostReport {
    #[serde(flatten)]
    pub posted: Posted,
    /// What GitHub refused without stopping the review: line comments, a label or a reviewer.
    pub warnings: Vec<Error>,
}

struct Posting {
    review: Review,
    name: PullRef,
    pull: Pull,
    history: History,
    writer: Session,
    language: Language,
    draft: Option<Draft>,
    extras: Extras,
}

impl Posting {
    fn token(&self) -> String {
        let request = self.draft.as_ref().map(|draft| draft.request(&self.pull.head.sha).to_string());
        let Extras { status, labels, reviewers } = &self.extras;
        digest(&[&request.unwrap_or_default(), &format!("{status:?} {labels:?} {reviewers:?}")])
    }
}

impl Reviews {
    /// Asks GitHub what is there already. Fails with `review.head_moved` if the review is out of date.
    pub async fn preview(&self, id: ReviewId) -> Result<Preview> {
        let posting = self.prepare(id).await?;
        let token = posting.token();
        let Posting { review, name, history, writer, draft, extras, .. } = posting;
        let requested = self
            .pull(&name.to_string())
            .await?
            .is_some_and(|pull| pull.sections.contains(&Section::Requested));
        Ok(Preview {
            token,
            clears_request: draft.is_some() && requested && !self.services.github.has_bot().await?,
            already_posted: review.findings.len() - compose::fresh(&review, &history).len(),
            body: draft.as_ref().map(|draft| draft.body.clone()),
            comments: draft.map(|draft| draft.comments).unwrap_or_default(),
            status: extras.status,
            labels: extras.labels,
            reviewers: extras.reviewers,
            author: writer.login().await?,
        })
    }

    /// Posts every finding that stands and is not on the pull request yet, as one review. Safe to repeat.
    pub async fn post(&self, id: ReviewId, preview_token: Option<&str>) -> Result<Posted> {
        Ok(self.post_with_warnings(id, preview_token).await?.posted)
    }

    /// The same, with the warnings. They are also added to the review's own.
    pub async fn post_with_warnings(&self, id: ReviewId, preview_token: Option<&str>) -> Result<PostReport> {
        let subject = self.read(move |db, leases| read::summary(db, leases, id)).await?.subject;
        let lease = self.wait_for_lease(&format!("review-post:{}", subject.to_lowercase())).await?;
        let posting = self.prepare(id).await?;
        if preview_token.is_some_and(|token| token != posting.token()) {
            return Err(ReviewFault::PreviewStale.into());
        }
        let mut warnings = Vec::new();
        let url = match &posting.draft {
            Some(draft) => self.deliver(&posting, draft, &mut warnings).await,
            None => Ok(posting.history.reviews.last().and_then(|review| review.url.clone())),
        };
        let Posting { review, name, writer, language, draft, extras, .. } = posting;
        // The gate must close on errors even if the findings could not be delivered.
        let problem = extras.set_status(&writer, &name, &review.summary, language).await.err();
        let posted = Posted { created: draft.is_some(), url: url?, problem };
        warnings.extend(extras.add_labels_and_reviewers(&writer, &name).await);
        let report = PostReport { posted, warnings };
        self.record_posting(review, report.clone()).await?;
        lease.release().await?;
        Ok(report)
    }

    /// Posts with nobody watching, so a failure is kept with the review.
    pub(super) async fn post_unattended(&self, id: ReviewId, even_if_partial: bool) -> Result<()> {
        let outcome = match self.review(id).await?.summary.outcome {
            Outcome::Lgtm | Outcome::RulesPassed | Outcome::Findings => self.post(id, None).await.map(drop),
            Outcome::Partial if even_if_partial => self.post(id, None).await.map(drop),
            Outcome::Partial | Outcome::Failed | Outcome::Empty => self.post_status(id).await,
            Outcome::Running | Outcome::Stopped | Outcome::Interrupted | Outcome::Disabled => Ok(()),
        };
        let Err(error) = outcome else { return Ok(()) };
        self.context
            .store
            .write(move |tx| {
                tx.execute("UPDATE reviews SET post_error = ?2 WHERE id = ?1", (id.0, error))?;
                tx.changed(Topic::Review, Some(id.0))
            })
            .await
    }

    pub(super) async fn post_if_automatic(&self, id: ReviewId) -> Result<()> {
        match self.review(id).await?.summary.pull {
            Some(name) if self.repo_settings(&name.repo).await?.auto_post => {
                self.post_unattended(id, false).await
            }
            _ => Ok(()),
        }
    }

    async fn post_status(&self, id: ReviewId) -> Result<()> {
        let (review, notes) =
            self.read(move |db, leases| Ok((read::summary(db, leases, id)?, read::notes(db, id)?))).await?;
        let name = review.pull.clone().ok_or(ReviewFault::NotAPull)?;
        let (config, settings) = (Config::parse(&notes.config)?, self.repo_settings(&name.repo).await?);
        let writer = self.services.github.writer(name.repo.owner()).await?;
        Extras::status_only(&review, &config, &settings)
            .set_status(&writer, &name, &review, self.language_of(&config).await?)
            .await
    }

    async fn prepare(&self, id: ReviewId) -> Result<Posting> {
        let (summary, notes) =
            self.read(move |db, leases| Ok((read::summary(db, leases, id)?, read::notes(db, id)?))).await?;
        let name = summary.pull.ok_or(ReviewFault::NotAPull)?;
        if !matches!(
            summary.outcome,
            Outcome::Lgtm | Outcome::RulesPassed | Outcome::Findings | Outcome::Partial
        ) {
            return Err(ReviewFault::NotPostable.into());
        }
        let writer = self.services.github.writer(name.repo.owner()).await?;
        let (history, _) = self.read_history(&name, &self.last_pull(&name).await?, Reading::Whole).await?;
        // Read last, so that little time is left for a push.
        let pull = self.fetch_pull(&name).await?;
        if summary.head.as_ref() != Some(&pull.head.sha) {
            return Err(ReviewFault::HeadMoved.into());
        }
        // Read after the history, whose replies may have dismissed findings.
        let review = self.review(id).await?;

        let (config, settings) = (Config::parse(&notes.config)?, self.repo_settings(&name.repo).await?);
        let language = self.language_of(&config).await?;
        let has_news = !compose::fresh(&review, &history).is_empty()
            || !history.covers(&pull.head.sha, compose::grade(&review));
        let draft = has_news.then(|| Draft::new(&review, &history, language, true));
        let mut extras = Extras::status_only(&review.summary, &config, &settings);
        if history.reviews.is_empty() && pull.is_open() {
            extras.introduce(&pull, &notes.paths, &config, &settings);
        }
        Ok(Posting { review, name, pull, history, writer, language, draft, extras })
    }

    /// Sends at most three times: once more after a failure that created nothing, and once without line comments.
    async fn deliver(
        &self,
        posting: &Posting,
        draft: &Draft,
        warnings: &mut Vec<Error>,
    ) -> Result<Option<String>> {
        let Posting { review, name, pull, history, writer, language, .. } = posting;
        let summary_only = Draft::new(review, history, *language, false);
        let (mut draft, mut resent) = (draft, false);
        loop {
            let failure = match writer.create_review(name, &draft.request(&pull.head.sha)).await {
                Ok(url) => return Ok(url),
                Err(failure) => failure,
            };
            let refused_lines = failure.status == Some(422)
                && !matches!(failure.error.fault(), Some(GithubFault::PendingReview));
            if !refused_lines && !failure.may_have_arrived {
                return Err(failure.error);
            }
            for look in 0..if refused_lines { 1 } else { LOOKS } {
                tokio::time::sleep(back_off(FIRST_LOOK, look)).await;
                let (now, _) = self
                    .read_history(name, pull, Reading::Whole)
                    .await
                    .map_err(|cause| ReviewFault::PostUnconfirmed { cause })?;
                if let Some(created) = now.reviews.into_iter().find(|review| review.key == draft.key) {
                    return Ok(created.url);
                }
            }
            if refused_lines && !draft.comments.is_empty() {
                draft = &summary_only;
                warnings.push(GithubFault::LinesRefused { cause: failure.error }.into());
            } else if failure.status.is_none() {
                // With no answer at all, GitHub may still be at work on it.
                return Err(ReviewFault::PostUnconfirmed { cause: failure.error }.into());
            } else if refused_lines || std::mem::replace(&mut resent, true) {
                return Err(failure.error);
            }
        }
    }

    async fn record_posting(&self, review: Review, report: PostReport) -> Result<()> {
        let (PostReport { posted, warnings }, now) = (report, self.context.clock.now());
        self.context
            .store
            .write(move |tx| {
                let (id, scope, subject) =
                    (review.summary.id, &review.summary.scope, &review.summary.subject);
                let sql = "UPDATE reviews SET posted_at = ?2, posted_url = ?3, post_error = ?4 WHERE id = ?1";
                tx.execute(sql, (id.0, now, posted.url, posted.problem))?;
                if !warnings.is_empty() {
                    let mut notes = read::notes(tx, id)?;
                    notes.warnings.extend(warnings);
                    tx.execute("UPDATE reviews SET notes = ?2 WHERE id = ?1", (id.0, Json(notes)))?;
                }
                if posted.created {
                    catch_up::forget_outline(tx, subject)?;
                }
                for finding in &review.findings {
                    let Problem { fingerprint, path, rule, level, message, .. } = &finding.problem;
                    tx.execute(
                        "INSERT OR IGNORE INTO review_posted VALUES (?1, ?2)",
                        (subject, fingerprint),
                    )?;
                    VerdictRow { scope, subject, fingerprint, path, rule, level: *level, message }
                        .posted(tx, now)?;
                }
                tx.changed(Topic::Review, Some(id.0))
            })
            .await
    }
}
