//! Commands with which a person finishes a review: the conversation, files, comments, questions and suggestions.
//! A `path` here is a file that the review has named, and never one of the caller's choosing.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Local, Publish, Read, Write},
    Table,
};
use crate::{
    Desk,
    review::{CommentId, FindingId, Place, ReviewId},
};

#[derive(Deserialize, TS, JsonSchema)]
struct OneReview {
    id: ReviewId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OnePull {
    pull: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Reply {
    pull: String,
    thread: i64,
    body: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Resolve {
    pull: String,
    thread: i64,
    resolved: bool,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OnePath {
    id: ReviewId,
    path: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct MarkViewed {
    id: ReviewId,
    path: String,
    viewed: bool,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OnLines {
    id: ReviewId,
    place: Place,
    text: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct EditComment {
    id: CommentId,
    text: String,
    /// The text that the edit began from.
    was: Option<String>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct DiscardComment {
    id: CommentId,
    discarded: bool,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OnFinding {
    id: FindingId,
    text: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneFinding {
    id: FindingId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct AgentPrompt {
    id: ReviewId,
    finding: Option<FindingId>,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add(
        "review_conversation",
        Read,
        "A pull request's description, checks and threads",
        async |desk, it: OnePull| desk.reviews().conversation(&it.pull).await,
    );
    table.add("review_reply", Publish, "Answers a thread on GitHub", async |desk, it: Reply| {
        desk.reviews().reply(&it.pull, it.thread, &it.body).await
    });
    table.add(
        "review_resolve",
        Publish,
        "Resolves or reopens a thread on GitHub",
        async |desk, it: Resolve| desk.reviews().resolve(&it.pull, it.thread, it.resolved).await,
    );
    table.add(
        "review_worksheet",
        Read,
        "The user's comments, marks and questions",
        async |desk, it: OneReview| desk.reviews().worksheet(it.id).await,
    );
    table.add("review_file_text", Read, "One of a review's files, whole", async |desk, it: OnePath| {
        desk.reviews().file_text(it.id, &it.path).await
    });
    table.add(
        "review_skipped_diff",
        Read,
        "The diff of the files that were left out",
        async |desk, it: OneReview| desk.reviews().skipped_diff(it.id).await,
    );
    table.add(
        "review_changes_since",
        Read,
        "What changed since the user's last review",
        async |desk, it: OneReview| desk.reviews().changes_since(it.id).await,
    );
    table.add("review_mark_viewed", Write, "Marks a file as viewed, or not", async |desk, it: MarkViewed| {
        desk.reviews().mark_viewed(it.id, &it.path, it.viewed).await
    });
    table.add(
        "review_add_comment",
        Write,
        "Keeps a comment until the review is posted",
        async |desk, it: OnLines| desk.reviews().add_comment(it.id, it.place, &it.text).await,
    );
    table.add(
        "review_edit_comment",
        Write,
        "Rewords a comment that is not posted",
        async |desk, it: EditComment| desk.reviews().edit_comment(it.id, &it.text, it.was).await,
    );
    table.add(
        "review_discard_comment",
        Write,
        "Deletes such a comment, or restores it",
        async |desk, it: DiscardComment| desk.reviews().discard_comment(it.id, it.discarded).await,
    );
    table.add(
        "review_ask_about_lines",
        Write,
        "Asks the model about some lines",
        async |desk, it: OnLines| desk.reviews().ask_about_lines(it.id, it.place, &it.text).await,
    );
    table.add(
        "review_ask_about_finding",
        Write,
        "Asks the model about a finding",
        async |desk, it: OnFinding| desk.reviews().ask_about_finding(it.id, &it.text).await,
    );
    table.add(
        "review_agent_prompt",
        Read,
        "Findings as a prompt for a coding agent",
        async |desk, it: AgentPrompt| desk.reviews().agent_prompt(it.id, it.finding).await,
    );
    table.add(
        "review_apply",
        Local,
        "Writes a suggestion into the checkout",
        async |desk, it: OneFinding| desk.reviews().apply_suggestion(it.id).await,
    );
    table.add(
        "review_revert",
        Local,
        "Takes a suggestion out of the checkout",
        async |desk, it: OneFinding| desk.reviews().revert_suggestion(it.id).await,
    );
}
