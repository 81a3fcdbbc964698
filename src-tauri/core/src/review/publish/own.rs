//! The user's own part of a posting: their verdict, message and comments. It always goes under their own name.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{
    history::{own_marker, read_own_marker},
    markdown::{code_block, code_span},
};
use crate::{
    Error, Result,
    review::{
        CommentId, OwnComment, PullRef, ReviewSummary, Reviews, Side,
        finding::digest,
        finish::{comments, fault::FinishFault, own_words},
        record::{diffs, name_of},
        rules::MASK,
    },
    services::github::{
        Session,
        shapes::{Pull, Remark},
    },
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/", rename = "ReviewVerdict")]
#[non_exhaustive]
pub enum Verdict {
    #[default]
    Comment,
    Approve,
    RequestChanges,
}

/// Which of the findings that stand are posted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/", rename = "FindingsPosted")]
#[non_exhaustive]
pub enum FindingsPosted {
    #[default]
    All,
    Accepted,
    /// Nor the automatic summary.
    None,
}

/// What the user decides as they post.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS, JsonSchema)]
#[serde(default)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct Submission {
    pub verdict: Verdict,
    /// Markdown, above all else.
    pub message: String,
    pub findings: FindingsPosted,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct PlacedComment {
    #[serde(flatten)]
    pub comment: OwnComment,
    /// False if GitHub's diff does not show its lines, so that it goes in the summary with its code.
    pub inline: bool,
}

/// The person who posts, and their comments that GitHub does not have.
#[derive(Default)]
pub(super) struct Author {
    /// `None` if there is only the token of a bot, an app or an Actions job.
    pub person: Option<(Session, String)>,
    pub comments: Vec<PlacedComment>,
    /// Their earlier reviews, oldest first.
    reviews: Vec<Remark>,
}

/// A part that is worth sending.
pub(super) struct OwnReview<'a> {
    pub session: &'a Session,
    pub login: &'a str,
    author: &'a Author,
    verdict: Verdict,
    message: String,
    marker: String,
}

impl Verdict {
    pub(super) fn event(self) -> &'static str {
        match self {
            Self::Comment => "COMMENT",
            Self::Approve => "APPROVE",
            Self::RequestChanges => "REQUEST_CHANGES",
        }
    }
}

/// Names a comment in the marker, so that it is never posted twice.
fn tag(comment: &OwnComment) -> String {
    digest(&[&comment.id.0.to_string(), &comment.created_at.0.to_string(), &comment.body])
}

impl Reviews {
    pub(super) async fn author_of(&self, review: &ReviewSummary, name: &PullRef) -> Result<Author> {
        let person = self.services.github.person(name.repo.owner()).await?;
        let about = review.clone();
        let mut written =
            self.read(move |db, _| comments::placed(db, &about, &diffs::load(db, about.id)?)).await?;
        let mut reviews = Vec::new();
        if let Some((session, login)) = &person {
            reviews = session.reviews(name).await?;
            reviews
                .retain(|review| review.user.login == *login && review.state.as_deref() != Some("PENDING"));
        }
        // These went out in a review whose answer was lost.
        let is_posted = |comment: &mut OwnComment| {
            let tag = tag(comment);
            reviews
                .iter()
                .filter_map(|review| read_own_marker(&review.body))
                .any(|marked| marked.contains(&tag.as_str()))
        };
        let posted: Vec<CommentId> = written.extract_if(.., is_posted).map(|comment| comment.id).collect();
        if !posted.is_empty() {
            let subject = review.subject.clone();
            self.context.store.write(move |tx| comments::forget(tx, &subject, &posted)).await?;
        }
        // GitHub refuses a whole review for one line that its diff does not show.
        let shown = if written.is_empty() { Vec::new() } else { self.diff_on_github(name).await? };
        let place = |comment: OwnComment| {
            let is_there = |code: String| code == comment.code || comment.code.contains(MASK);
            PlacedComment {
                inline: !comment.outdated && comment.place.code_in(&shown).is_some_and(is_there),
                comment,
            }
        };
        Ok(Author { person, comments: written.into_iter().map(place).collect(), reviews })
    }
}

impl Author {
    /// Why the user can neither approve nor ask for changes.
    pub fn cannot_judge(&self, pull: &Pull) -> Option<Error> {
        match &self.person {
            None => Some(FinishFault::NeedsUser.into()),
            Some((_, login)) if login.eq_ignore_ascii_case(&pull.user.login) => {
                Some(FinishFault::OwnPull.into())
            }
            Some(_) if !pull.is_open() => Some(FinishFault::Closed.into()),
            Some(_) => None,
        }
    }

    /// `None` if the user adds nothing, or nothing that their latest review has not said.
    pub fn review(&self, submission: &Submission, pull: &Pull) -> Result<Option<OwnReview<'_>>> {
        let (verdict, message) = (submission.verdict, own_words(&submission.message)?);
        if verdict == Verdict::Comment && message.is_empty() && self.comments.is_empty() {
            return Ok(None);
        }
        if let Some(refusal) = self.cannot_judge(pull).filter(|_| verdict != Verdict::Comment) {
            return Err(refusal);
        }
        let (session, login) = self.person.as_ref().ok_or(FinishFault::NeedsUser)?;
        let key = digest(&[&pull.head.sha, &name_of(&verdict), &message]);
        // A reply makes an empty review, which takes nothing back.
        let is_reply =
            |review: &Remark| review.state.as_deref() == Some("COMMENTED") && review.body.trim().is_empty();
        let latest =
            self.reviews.iter().rfind(|review| !is_reply(review) && !super::is_automatic(&review.body));
        let is_said = latest.is_some_and(|latest| {
            latest.state.as_deref() != Some("DISMISSED")
                && read_own_marker(&latest.body).is_some_and(|marked| marked.first() == Some(&key.as_str()))
        });
        if is_said && self.comments.is_empty() {
            return Ok(None);
        }
        let tags: Vec<String> = self.comments.iter().map(|placed| tag(&placed.comment)).collect();
        Ok(Some(OwnReview {
            session,
            login,
            author: self,
            verdict,
            message,
            marker: own_marker(&key, &tags),
        }))
    }
}

impl OwnReview<'_> {
    /// Whether it asks for changes without naming any.
    pub fn lacks_a_reason(&self) -> bool {
        self.verdict == Verdict::RequestChanges && self.message.is_empty() && self.author.comments.is_empty()
    }

    /// The request that sends it, with `automatic` under it if that is given. Without `inline`, it has no line comment.
    pub fn request(&self, head: &str, inline: bool, automatic: Option<Value>) -> Value {
        let (mut parts, mut comments) =
            (Vec::from_iter((!self.message.is_empty()).then(|| self.message.clone())), Vec::new());
        for placed in &self.author.comments {
            let OwnComment { place, code, body, .. } = &placed.comment;
            if inline && placed.inline {
                let side = if place.side == Side::Old { "LEFT" } else { "RIGHT" };
                comments.push(super::compose::line_comment(
                    &place.path,
                    side,
                    place.line,
                    place.end_line,
                    body,
                ));
            } else {
                parts.push(format!(
                    "{}\n\n{}\n\n{body}",
                    code_span(&place.to_string()),
                    code_block("", code)
                ));
            }
        }
        let has_words = !parts.is_empty();
        parts.push(self.marker.clone());
        if let Some(automatic) = automatic {
            parts.extend(has_words.then(|| "---".to_owned()));
            parts.extend(automatic["body"].as_str().map(str::to_owned));
            comments.extend(automatic["comments"].as_array().into_iter().flatten().cloned());
        }
        json!({ "commit_id": head, "event": self.verdict.event(), "body": parts.join("\n\n"), "comments": comments })
    }

    /// The address of the review that this became, if GitHub has it.
    pub async fn find(&self, name: &PullRef) -> Result<Option<Option<String>>> {
        let is_it = |review: &Remark| {
            review.user.login == self.login
                && review.body.contains(&self.marker)
                && self.author.reviews.iter().all(|earlier| earlier.id != review.id)
        };
        Ok(self.session.reviews(name).await?.into_iter().find(is_it).map(|review| review.html_url))
    }
}
