//! What GitHub shows around a pull request's diff. It is read when asked for, and never stored.

use serde::Serialize;
use ts_rs::TS;

use super::{Thread, fault::FinishFault, since};
use crate::{
    Error, Moment, Result,
    review::{Reviews, Verdict, publish::without_markers, source::mask_text},
    services::github::{CheckRow, shapes::Remark},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub enum CheckState {
    Failed,
    Running,
    /// A result that this release does not know.
    Unknown,
    Passed,
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct CheckResult {
    pub name: String,
    pub state: CheckState,
    pub detail: Option<String>,
    pub url: Option<String>,
}

/// A comment, or a review's own words.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/", rename = "ReviewMessage")]
#[non_exhaustive]
pub struct Message {
    /// Empty for a deleted account.
    pub author: String,
    /// Markdown.
    pub body: String,
    /// Of a review that approves or asks for changes.
    pub verdict: Option<Verdict>,
    pub at: Option<Moment>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
#[non_exhaustive]
pub struct Conversation {
    /// The commit that the checks and the threads' lines are of.
    pub head: String,
    /// Markdown.
    pub description: String,
    /// Worst first.
    pub checks: Vec<CheckResult>,
    /// False if a list of checks could not be read, so that none of the rest vouches for the commit.
    pub checks_complete: bool,
    /// Reviews and comments that are on no line, oldest first.
    pub messages: Vec<Message>,
    pub threads: Vec<Thread>,
    /// The commit at which the user last reviewed it.
    pub last_reviewed: Option<String>,
    /// What could not be read.
    pub problems: Vec<Error>,
}

impl Message {
    pub(super) fn new(author: &str, body: &str, at: Option<Moment>) -> Self {
        Self { author: author.to_owned(), body: mask_text(&without_markers(body)), verdict: None, at }
    }

    fn of(remark: &Remark) -> Option<Self> {
        let verdict = match remark.state.as_deref() {
            Some("PENDING") => return None,
            Some("APPROVED") => Some(Verdict::Approve),
            Some("CHANGES_REQUESTED") => Some(Verdict::RequestChanges),
            _ => None,
        };
        let message = Self { verdict, ..Self::new(&remark.user.login, &remark.body, remark.time()) };
        (verdict.is_some() || !message.body.is_empty()).then_some(message)
    }
}

impl CheckResult {
    fn of(row: CheckRow) -> Self {
        let state = match row.conclusion.as_deref() {
            None | Some("pending") => CheckState::Running,
            Some("success") => CheckState::Passed,
            Some("neutral" | "skipped") => CheckState::Skipped,
            Some("failure" | "error" | "cancelled" | "timed_out" | "action_required" | "startup_failure") => {
                CheckState::Failed
            }
            Some(_) => CheckState::Unknown,
        };
        Self { name: row.name, state, detail: row.description.as_deref().map(mask_text), url: row.html_url }
    }
}

impl Reviews {
    /// For `OWNER/REPO#N` or its URL. A part that cannot be read is named in `problems`, and leaves the others.
    pub async fn conversation(&self, pull: &str) -> Result<Conversation> {
        let name = self.services.github.locate(pull).await?;
        let (reader, pull) =
            (self.services.github.reader(name.repo.owner()).await?, self.fetch_pull(&name).await?);
        let (runs, statuses, reviews, discussion, threads) = tokio::join!(
            reader.check_runs_at(&name.repo, &pull.head.sha),
            reader.statuses_at(&name.repo, &pull.head.sha),
            reader.reviews(&name),
            reader.discussion(&name),
            self.threads(&name),
        );
        let mut problems: Vec<Error> = Vec::new();
        let checks_complete = runs.is_ok() && statuses.is_ok();
        let rows = gather([runs, statuses], |cause| FinishFault::ChecksUnread { cause }, &mut problems);
        let mut checks: Vec<CheckResult> = rows.into_iter().map(CheckResult::of).collect();
        checks.sort_by(|one, other| (one.state, &one.name).cmp(&(other.state, &other.name)));

        let unread = |cause| FinishFault::DiscussionUnread { cause };
        let last_reviewed = match &reviews {
            Ok(reviews) => since::last_reviewed(self, &name, reviews).await,
            Err(_) => Ok(None),
        };
        let last_reviewed = gather([last_reviewed.map(Vec::from_iter)], unread, &mut problems).pop();
        let remarks = gather([reviews, discussion], unread, &mut problems);
        let mut messages: Vec<Message> = remarks.iter().filter_map(Message::of).collect();
        messages.sort_by_key(|message| message.at);
        let threads = threads.unwrap_or_else(|problem| {
            // Without line comments, nothing is missing.
            problems.extend((pull.review_comments != Some(0)).then_some(problem));
            Vec::new()
        });
        Ok(Conversation {
            description: mask_text(pull.body.as_deref().unwrap_or_default()),
            head: pull.head.sha,
            checks,
            checks_complete,
            messages,
            threads,
            last_reviewed,
            problems,
        })
    }
}

/// The rows of the lists that were read. The first failure goes to `problems`.
fn gather<T, const N: usize>(
    lists: [Result<Vec<T>>; N],
    fault: impl Fn(Error) -> FinishFault,
    problems: &mut Vec<Error>,
) -> Vec<T> {
    problems.extend(
        lists.iter().find_map(|list| list.as_ref().err()).map(|cause| Error::from(fault(cause.clone()))),
    );
    lists.into_iter().flatten().flatten().collect()
}
