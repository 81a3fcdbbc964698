//! Commands for reviews, their findings, posting and figures.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Local, Publish, Read, Write},
    Table,
};
use crate::{
    Desk, Encoding,
    review::{Decision, FindingId, FindingsPosted, ReviewId, Submission, Target},
};

#[derive(Deserialize, TS, JsonSchema)]
struct List {
    before: Option<ReviewId>,
    limit: u32,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Subject {
    subject: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneReview {
    id: ReviewId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Start {
    target: Target,
    /// Of a repository's files. Without it, each is guessed.
    #[ts(optional = nullable)]
    encoding: Option<Encoding>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneFinding {
    id: FindingId,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Restore {
    id: FindingId,
    restored: bool,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Triage {
    id: FindingId,
    decision: Decision,
    /// For an edit, the message that it began from.
    #[ts(optional = nullable)]
    was: Option<String>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Post {
    id: ReviewId,
    token: String,
    #[serde(default)]
    submission: Submission,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Preview {
    id: ReviewId,
    #[serde(default)]
    findings: FindingsPosted,
}

#[derive(Deserialize, TS, JsonSchema)]
struct StartPull {
    /// `OWNER/REPO#N` or its URL.
    pull: String,
    /// Of the repository's files. Without it, each is guessed.
    #[ts(optional = nullable)]
    encoding: Option<Encoding>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct StartDiff {
    text: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Weeks {
    weeks: u32,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneWeek {
    weeks_ago: u16,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("review_list", Read, "One page of reviews, newest first", async |desk, it: List| {
        desk.reviews().list(it.before, it.limit).await
    });
    table.add(
        "review_latest",
        Read,
        "The newest review of a pull request or checkout",
        async |desk, it: Subject| desk.reviews().latest(&it.subject).await,
    );
    table.add("review_get", Read, "A review with its findings", async |desk, it: OneReview| {
        desk.reviews().detail(it.id).await
    });
    table.add(
        "review_restore",
        Write,
        "Shows a filtered finding, or hides it again",
        async |desk, it: Restore| desk.reviews().restore(it.id, it.restored).await,
    );
    table.add("review_diff", Read, "The diff that a review read", async |desk, it: OneReview| {
        desk.reviews().diff(it.id).await
    });
    // Its target may name a folder on this computer.
    table.add("review_start", Local, "Starts a review, and gives its id at once", async |desk, it: Start| {
        desk.reviews().with_encoding(it.encoding).start(it.target).await
    });
    // It posts where that is automatic.
    table.add(
        "review_start_pull",
        Publish,
        "Starts the review of a pull request",
        async |desk, it: StartPull| {
            desk.reviews().with_encoding(it.encoding).start(Target::Pull { pull: it.pull }).await
        },
    );
    table.add(
        "review_start_diff",
        Write,
        "Starts the review of a unified diff",
        async |desk, it: StartDiff| desk.reviews().start(Target::Diff { text: it.text, folder: None }).await,
    );
    table.add("review_stop", Write, "Stops a review, keeping what it found", async |desk, it: OneReview| {
        desk.reviews().stop(it.id).await
    });
    table.add("review_delete", Write, "Deletes a review", async |desk, it: OneReview| {
        desk.reviews().delete(it.id).await
    });
    table.add("review_triage", Write, "Accepts, edits or dismisses a finding", async |desk, it: Triage| {
        desk.reviews().triage_if_unchanged(it.id, it.decision, it.was).await
    });
    table.add(
        "review_config_offer",
        Read,
        "The .hermes.yml that would silence a finding",
        async |desk, it: OneFinding| desk.reviews().config_offer(it.id).await,
    );
    table.add(
        "review_preview",
        Read,
        "What posting would send, with a token for it",
        async |desk, it: Preview| desk.reviews().preview_submission(it.id, it.findings).await,
    );
    table.add("review_post", Publish, "Posts exactly the preview with this token", async |desk, it: Post| {
        desk.reviews().submit(it.id, &it.submission, Some(&it.token)).await
    });
    table.add("review_figures", Read, "Acceptance and cost over the last weeks", async |desk, it: Weeks| {
        desk.reviews().figures_detail(it.weeks).await
    });
    table.add("review_weekly_report", Read, "A week's report", async |desk, it: OneWeek| {
        desk.reviews().weekly_report(it.weeks_ago).await
    });
    table.add(
        "review_push_weekly_report",
        Write,
        "Sends a week's report to Feishu",
        async |desk, it: OneWeek| desk.reviews().push_weekly_report(it.weeks_ago).await,
    );
}
