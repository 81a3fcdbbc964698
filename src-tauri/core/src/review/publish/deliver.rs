//! Sends one review, and after a lost answer looks for it before anything is sent again.

use std::time::Duration;

use serde_json::Value;

use super::{Posting, catch_up::Reading, compose::Draft, own::OwnReview};
use crate::{
    Error, Result,
    review::{Reviews, fault::ReviewFault, finish::fault::FinishFault},
    services::{github::GithubFault, http::back_off},
};

/// How often to look for a review whose answer was lost, before taking it that there is none.
const LOOKS: u32 = 3;
const FIRST_LOOK: Duration = Duration::from_millis(400);
/// In characters, as GitHub counts.
const LONGEST_BODY: usize = 65_536;

/// One review on GitHub: the findings, the user's own part, or both.
#[derive(Clone, Copy)]
pub(super) enum Outgoing<'a> {
    Findings(&'a Draft),
    Own(&'a OwnReview<'a>),
    Both(&'a OwnReview<'a>, &'a Draft),
}

impl Outgoing<'_> {
    /// Without `inline`, every comment goes in the summary.
    fn request(self, posting: &Posting, inline: bool) -> Result<Value> {
        let head = &posting.pull.head.sha;
        let findings =
            |draft: &Draft| if inline { draft.request(head) } else { posting.draft_of(false).request(head) };
        let request = match self {
            Self::Findings(draft) => findings(draft),
            Self::Own(own) => own.request(head, inline, None),
            Self::Both(own, draft) => own.request(head, inline, Some(findings(draft))),
        };
        match request["body"].as_str().is_some_and(|body| body.chars().count() > LONGEST_BODY) {
            true => Err(FinishFault::BodyTooLong { limit: LONGEST_BODY }.into()),
            false => Ok(request),
        }
    }
}

impl Reviews {
    /// Sends at most three times: once more after a failure that created nothing, and once without line comments.
    pub(super) async fn deliver(
        &self,
        posting: &Posting,
        outgoing: Outgoing<'_>,
        warnings: &mut Vec<Error>,
    ) -> Result<Option<String>> {
        let session = match outgoing {
            Outgoing::Findings(_) => &posting.writer,
            Outgoing::Own(own) | Outgoing::Both(own, _) => own.session,
        };
        let (mut request, mut resent) = (outgoing.request(posting, true)?, false);
        loop {
            let failure = match session.create_review(&posting.name, &request).await {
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
                let found = self.look_for(posting, outgoing).await;
                if let Some(url) = found.map_err(|cause| ReviewFault::PostUnconfirmed { cause })? {
                    return Ok(url);
                }
            }
            if refused_lines && request["comments"].as_array().is_some_and(|comments| !comments.is_empty()) {
                request = outgoing.request(posting, false)?;
                warnings.push(GithubFault::LinesRefused { cause: failure.error }.into());
            } else if failure.status.is_none() {
                // With no answer at all, GitHub may still be at work on it.
                return Err(ReviewFault::PostUnconfirmed { cause: failure.error }.into());
            } else if refused_lines || std::mem::replace(&mut resent, true) {
                return Err(failure.error);
            }
        }
    }

    /// The address of the review that `outgoing` became, if GitHub has it.
    async fn look_for(&self, posting: &Posting, outgoing: Outgoing<'_>) -> Result<Option<Option<String>>> {
        match outgoing {
            Outgoing::Own(own) | Outgoing::Both(own, _) => own.find(&posting.name).await,
            Outgoing::Findings(draft) => {
                let (now, _) = self.read_history(&posting.name, &posting.pull, Reading::Whole).await?;
                Ok(now.reviews.into_iter().find(|review| review.key == draft.key).map(|review| review.url))
            }
        }
    }
}
