//! What posting would send, for the user to see first.

use serde::Serialize;
use ts_rs::TS;

use super::{CommitState, FindingsPosted, LineComment, PlacedComment, Poster, Posting, compose};
use crate::{
    Error, Result,
    review::{Finding, ReviewId, Reviews, Section},
};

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

/// What `submit` would send under the user's verdict and message.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct SubmissionPreview {
    #[serde(flatten)]
    pub preview: Preview,
    pub own_comments: Vec<PlacedComment>,
    /// The findings that stand, and that nobody has accepted.
    pub undecided: Vec<Finding>,
    /// The account of the verdict, the message and those comments. A bot's findings are a review of their own.
    pub user: Option<String>,
    /// Why the user can neither approve nor ask for changes.
    pub cannot_judge: Option<Error>,
}

impl Reviews {
    /// Asks GitHub what is there already. Fails with `review.head_moved` if the review is out of date.
    pub async fn preview(&self, id: ReviewId) -> Result<Preview> {
        Ok(self.preview_of(self.prepare(id, Poster::Machine).await?).await?.preview)
    }

    /// The same for `submit`, with the user's own comments.
    pub async fn preview_submission(
        &self,
        id: ReviewId,
        findings: FindingsPosted,
    ) -> Result<SubmissionPreview> {
        self.preview_of(self.prepare(id, Poster::User(findings)).await?).await
    }

    async fn preview_of(&self, posting: Posting) -> Result<SubmissionPreview> {
        let token = posting.token();
        let Posting { review, name, pull, history, writer, draft, extras, author, undecided, .. } = posting;
        let listed = self.pull(&name.to_string()).await?;
        let requested = listed.is_some_and(|pull| pull.sections.contains(&Section::Requested));
        let preview = Preview {
            token,
            clears_request: draft.is_some() && requested && !self.services.github.has_bot().await?,
            already_posted: review.findings.len() - compose::fresh(&review, &history).len(),
            body: draft.as_ref().map(|draft| draft.body.clone()),
            comments: draft.map(|draft| draft.comments).unwrap_or_default(),
            status: extras.status,
            labels: extras.labels,
            reviewers: extras.reviewers,
            author: writer.login().await?,
        };
        Ok(SubmissionPreview {
            preview,
            undecided,
            cannot_judge: author.cannot_judge(&pull),
            user: author.person.map(|(_, login)| login),
            own_comments: author.comments,
        })
    }
}
