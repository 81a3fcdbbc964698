//! An agent has its change reviewed.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::Agent;
use crate::{
    Result,
    api::{
        Access::{Read, Write},
        Table,
    },
    review::{Outcome, ReviewId, Target},
};

#[derive(Deserialize, TS, JsonSchema)]
struct Diff {
    /// A unified diff, as `git diff` prints it.
    diff: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Checkout {
    /// A branch or commit to compare with. If absent, the branch that this one left.
    base: Option<String>,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneReview {
    id: ReviewId,
}

pub(super) fn add_to(table: &mut Table<Agent>) {
    let about = "Reviews a diff by rules and the user's model. If the outcome is running, call review_result";
    table.add("review_diff", Write, about, async |agent, it: Diff| {
        let id = agent.desk.reviews().start(Target::Diff { text: it.diff, folder: None }).await?;
        result(agent, OneReview { id }).await
    });
    let about = "Like review_diff, for the git checkout that this server was started in, uncommitted work included. \
                 The model also sees the code around the change, so prefer this";
    table.add("review_checkout", Write, about, async |agent, it: Checkout| {
        let id = agent
            .desk
            .reviews()
            .start(Target::Checkout { folder: agent.folder.clone(), base: it.base })
            .await?;
        result(agent, OneReview { id }).await
    });
    table.add("review_result", Read, "Waits up to 45 s for a review to end, and gives its findings", result);
}

async fn result(agent: Agent, it: OneReview) -> Result<Value> {
    let reviews = agent.desk.reviews();
    let review =
        agent.wait_for(|| reviews.review(it.id), |now| now.summary.outcome != Outcome::Running).await?;
    let findings = Vec::from_iter(review.findings.iter().map(|finding| &finding.problem).map(|found| {
        json!({
            "path": found.path,
            "line": found.line,
            "end_line": found.end_line,
            "level": found.level,
            "rule": found.rule,
            "message": found.message,
            "fix": found.fix,
            "suggestion": found.suggestion,
        })
    }));
    let unread = Vec::from_iter(review.skipped.iter().filter(|file| file.gap));
    let causes = unread.iter().flat_map(|file| &file.error);
    let problems = Vec::from_iter(review.summary.error.iter().chain(&review.warnings).chain(causes).cloned());
    let problems = agent.worded(problems).await?;
    Ok(json!({
        "id": review.summary.id,
        "outcome": review.summary.outcome,
        "complete": review.summary.complete,
        "rules_only": review.summary.rules_only,
        "findings": findings,
        "held_back": review.held_back,
        "not_read": Vec::from_iter(unread.iter().map(|file| json!({ "path": file.path, "reason": file.reason }))),
        "problems": problems,
    }))
}
