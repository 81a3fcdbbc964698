//! Posts a review to GitHub, once. Only GitHub knows what was posted, so it is asked before every attempt and
//! again after any attempt whose answer was lost.

mod catch_up;
mod compose;
mod deliver;
mod extras;
mod history;
pub(super) mod markdown;
mod own;
mod preview;
mod record;
mod trust;

use catch_up::Reading;
pub use compose::LineComment;
use compose::{Aside, Draft};
use deliver::Outgoing;
pub use extras::CommitState;
use extras::Extras;
pub(super) use history::{Grade, History, is_automatic, marked_finding, without_markers};
use own::Author;
pub use own::{FindingsPosted, PlacedComment, Submission, Verdict};
pub use preview::{Preview, SubmissionPreview};
use serde::Serialize;
use ts_rs::TS;

use super::{
    Finding, Outcome, PullRef, Review, ReviewId, Reviews, Triage, config::Config, fault::ReviewFault,
    finding::digest, finish::fault::FinishFault, record::read,
};
use crate::{
    Error, Language, Result,
    services::github::{Session, shapes::Pull},
    store::Topic,
};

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

#[derive(Clone, Copy, PartialEq)]
enum Poster {
    /// Sends findings alone, and never a word of the user's.
    Machine,
    User(FindingsPosted),
}

struct Posting {
    /// Its findings are those that were chosen.
    review: Review,
    aside: Aside,
    undecided: Vec<Finding>,
    name: PullRef,
    pull: Pull,
    history: History,
    writer: Session,
    author: Author,
    language: Language,
    draft: Option<Draft>,
    extras: Extras,
}

impl Posting {
    fn draft_of(&self, inline: bool) -> Draft {
        Draft::new(&self.review, &self.aside, &self.history, self.language, inline)
    }

    fn token(&self) -> String {
        let request = self.draft.as_ref().map(|draft| draft.request(&self.pull.head.sha).to_string());
        let Extras { status, labels, reviewers } = &self.extras;
        let besides = format!("{status:?} {labels:?} {reviewers:?} {:?}", self.author.comments);
        digest(&[&request.unwrap_or_default(), &besides])
    }
}

fn has_result(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Lgtm | Outcome::RulesPassed | Outcome::Findings | Outcome::Partial)
}

impl Reviews {
    /// Posts every finding that stands and is not on the pull request yet, as one review. Safe to repeat.
    pub async fn post(&self, id: ReviewId, preview_token: Option<&str>) -> Result<Posted> {
        Ok(self.post_with_warnings(id, preview_token).await?.posted)
    }

    /// The same, with the warnings. They are also added to the review's own.
    pub async fn post_with_warnings(&self, id: ReviewId, preview_token: Option<&str>) -> Result<PostReport> {
        self.send_review(id, Poster::Machine, &Submission::default(), preview_token).await
    }

    /// Posts the user's verdict, message and comments with the chosen findings, as one review. Where a bot posts
    /// the findings, they are two. Safe to repeat. The token is that of `preview_submission`.
    pub async fn submit(
        &self,
        id: ReviewId,
        submission: &Submission,
        preview_token: Option<&str>,
    ) -> Result<PostReport> {
        self.send_review(id, Poster::User(submission.findings), submission, preview_token).await
    }

    async fn send_review(
        &self,
        id: ReviewId,
        poster: Poster,
        submission: &Submission,
        preview_token: Option<&str>,
    ) -> Result<PostReport> {
        let subject = self.read(move |db, leases| read::summary(db, leases, id)).await?.subject;
        let lease = self.wait_for_lease(&format!("review-post:{}", subject.to_lowercase())).await?;
        let posting = self.prepare(id, poster).await?;
        if preview_token.is_some_and(|token| token != posting.token()) {
            return Err(ReviewFault::PreviewStale.into());
        }
        let Posting { review, name, pull, history, writer, author, language, draft, extras, .. } = &posting;
        let own = author.review(submission, pull)?;
        if !has_result(review.summary.outcome) && *submission == Submission::default() && own.is_none() {
            return Err(ReviewFault::NotPostable.into());
        }
        if review.findings.is_empty() && own.as_ref().is_some_and(|own| own.lacks_a_reason()) {
            return Err(FinishFault::ReasonNeeded.into());
        }
        let outgoing = match (&own, draft) {
            (Some(own), Some(draft)) if writer.login().await?.as_deref() == Some(own.login) => {
                vec![Outgoing::Both(own, draft)]
            }
            (own, draft) => {
                draft.iter().map(Outgoing::Findings).chain(own.iter().map(Outgoing::Own)).collect()
            }
        };
        let (mut warnings, mut url) =
            (Vec::new(), Ok(history.reviews.last().and_then(|review| review.url.clone())));
        for one in &outgoing {
            if url.is_ok() {
                url = self.deliver(&posting, *one, &mut warnings).await;
            }
        }
        // The gate must close on errors even if the findings could not be delivered.
        let problem = extras.set_status(writer, name, &review.summary, *language).await.err();
        let posted = Posted { created: !outgoing.is_empty(), url: url?, problem };
        warnings.extend(extras.add_labels_and_reviewers(writer, name).await);
        let report = PostReport { posted, warnings };
        if poster != Poster::User(FindingsPosted::None) || own.is_some() {
            self.record_posting(review.clone(), report.clone()).await?;
        }
        if poster != Poster::Machine && report.posted.created {
            self.record_signoff(&posting, own.is_some()).await?;
        }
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

    pub(super) async fn post_status(&self, id: ReviewId) -> Result<()> {
        let (review, notes) =
            self.read(move |db, leases| Ok((read::summary(db, leases, id)?, read::notes(db, id)?))).await?;
        let name = review.pull.clone().ok_or(ReviewFault::NotAPull)?;
        let (config, settings) = (Config::parse(&notes.config)?, self.repo_settings(&name.repo).await?);
        let writer = self.services.github.writer(name.repo.owner()).await?;
        Extras::status_only(&review, &config, &settings)
            .set_status(&writer, &name, &review, self.language_of(&config).await?)
            .await
    }

    async fn prepare(&self, id: ReviewId, poster: Poster) -> Result<Posting> {
        let (summary, notes) =
            self.read(move |db, leases| Ok((read::summary(db, leases, id)?, read::notes(db, id)?))).await?;
        let name = summary.pull.ok_or(ReviewFault::NotAPull)?;
        let has_result = has_result(summary.outcome);
        let chosen = match poster {
            Poster::Machine if has_result => FindingsPosted::All,
            Poster::User(chosen) if has_result => chosen,
            // A person may still judge a change that had nothing for the reviewer to read.
            Poster::User(_) if matches!(summary.outcome, Outcome::Empty | Outcome::Disabled) => {
                FindingsPosted::None
            }
            Poster::User(FindingsPosted::None) if summary.head.is_some() => FindingsPosted::None,
            _ => return Err(ReviewFault::NotPostable.into()),
        };
        let writer = self.services.github.writer(name.repo.owner()).await?;
        let (history, _) = self.read_history(&name, &self.last_pull(&name).await?, Reading::Whole).await?;
        // Read after the history, whose replies may have dismissed findings.
        let detail = self.detail(id).await?;
        let (mut review, mut fixed) = (detail.review, detail.fixed);
        let author = match poster {
            Poster::Machine => Author::default(),
            Poster::User(_) => self.author_of(&review.summary, &name).await?,
        };
        // Read last, so that little time is left for a push.
        let pull = self.fetch_pull(&name).await?;
        if summary.head.as_ref() != Some(&pull.head.sha) {
            return Err(ReviewFault::HeadMoved.into());
        }

        let is_open = |finding: &Finding| finding.triage == Triage::Open;
        let undecided: Vec<Finding> = review.findings.iter().filter(|it| is_open(it)).cloned().collect();
        let standing = review.findings.len();
        review.findings.retain(|finding| match chosen {
            FindingsPosted::All => true,
            FindingsPosted::Accepted => {
                !is_open(finding) || history.reported.contains(&finding.problem.fingerprint)
            }
            FindingsPosted::None => false,
        });
        fixed.retain(|problem| history.reported.contains(&problem.fingerprint));
        let aside = Aside { withheld: standing - review.findings.len(), fixed, untouched: detail.untouched };

        let (config, settings) = (Config::parse(&notes.config)?, self.repo_settings(&name.repo).await?);
        let language = self.language_of(&config).await?;
        let has_news = !compose::fresh(&review, &history).is_empty()
            || !history.covers(&pull.head.sha, compose::grade(&review));
        let draft = (has_news && chosen != FindingsPosted::None)
            .then(|| Draft::new(&review, &aside, &history, language, true));
        let mut extras = Extras::status_only(&review.summary, &config, &settings);
        if history.reviews.is_empty() && pull.is_open() && draft.is_some() {
            extras.introduce(&pull, &notes.paths, &config, &settings);
        }
        Ok(Posting { review, aside, undecided, name, pull, history, writer, author, language, draft, extras })
    }
}
