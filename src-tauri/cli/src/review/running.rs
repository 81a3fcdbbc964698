//! Runs reviews behind a progress line, prints them, and turns how they ended into an exit code.

use std::time::Duration;

use hermes_core::{
    Error, Result,
    review::{BatchScope, BatchState, ItemState, Outcome, Review, Reviews, RunOptions, Target},
};
use serde_json::json;

use super::{annotations, arguments::How, findings, lists::name_of};
use crate::output::{Exit, Output, plain};

pub async fn one(reviews: &Reviews, target: Target, how: &How, post: bool, out: &Output) -> Result<Exit> {
    let (reviews, options) = (&reviews.with_encoding(how.encoding), how.options(post, out)?);
    let review = with_progress(reviews, out, reviews.run(target, &options)).await?;
    let detail = reviews.detail(review.summary.id).await?;
    out.result(&detail, || annotations::defused(findings::review(&detail, out)));
    let exit = conclude(&review, out);
    // A mistake in the repository's settings is found only once the review has begun.
    let failure = review.summary.error.as_ref().filter(|_| review.summary.outcome == Outcome::Failed);
    Ok(failure.map_or(exit, Exit::of))
}

pub async fn batch(
    reviews: &Reviews,
    scope: &BatchScope,
    options: &RunOptions,
    out: &Output,
) -> Result<Exit> {
    let batch = with_progress(reviews, out, reviews.run_batch(scope, options)).await?;
    let (mut done, mut skipped, mut problems) = (Vec::new(), Vec::new(), batch.problems);
    for item in batch.items {
        match item.state {
            ItemState::Reviewed { review, .. } => done.push(reviews.detail(review).await?),
            ItemState::Skipped { reason } => skipped.push((item.pull, reason)),
            ItemState::Failed { error } => problems.push(error),
            ItemState::Waiting | ItemState::Running => {}
        }
    }
    let passed_over: Vec<_> = skipped
        .iter()
        .map(|(pull, reason)| json!({ "repo": pull.repo, "number": pull.number, "reason": reason }))
        .collect();
    let result =
        json!({ "reviews": done, "skipped": passed_over, "problems": problems, "state": batch.state });
    out.result(&result, || {
        let skip = |(pull, reason): &(_, _)| {
            format!("{pull}  {}", out.text(&format!("reviewer.unneeded.{}", name_of(reason)), &[]))
        };
        let mut parts: Vec<String> = done.iter().map(|review| findings::review(review, out)).collect();
        parts.extend((!skipped.is_empty()).then(|| skipped.iter().map(skip).collect::<Vec<_>>().join("\n")));
        if parts.is_empty() && problems.is_empty() {
            parts.push(out.text("reviewer.notice.nothing", &[]));
        }
        annotations::defused(parts.join("\n\n"))
    });
    let stopped = if batch.state == BatchState::Done { Exit::Done } else { Exit::Unfinished };
    let worst = done.iter().map(|detail| conclude(&detail.review, out)).fold(stopped, Exit::max);
    Ok(worst.max(report(&problems, out)))
}

/// Words each different problem once. Any of them leaves the work unfinished.
pub fn report<'a>(problems: impl IntoIterator<Item = &'a Error>, out: &Output) -> Exit {
    let mut said: Vec<&Error> = Vec::new();
    for error in problems {
        if !said.contains(&error) {
            out.failure(error);
            said.push(error);
        }
    }
    if said.is_empty() { Exit::Done } else { Exit::Unfinished }
}

fn conclude(review: &Review, out: &Output) -> Exit {
    let summary = &review.summary;
    for warning in &review.warnings {
        out.note(&out.text("reviewer.cli.warning", &[("message", &warning.message(out.language))]));
    }
    annotations::print(review, out);
    let causes = review.skipped.iter().flat_map(|file| &file.error).take(3);
    let failures = report(summary.error.iter().chain(causes).chain(&summary.post_error), out);
    failures.max(match summary.counts.error {
        _ if !summary.complete => Exit::Unfinished,
        0 => Exit::Done,
        _ => Exit::Findings,
    })
}

async fn with_progress<T>(reviews: &Reviews, out: &Output, work: impl Future<Output = T>) -> T {
    let spinner = out.progress();
    let follow = async {
        while !spinner.is_hidden() {
            tokio::time::sleep(Duration::from_millis(200)).await;
            // The line only shows progress; a store that fails is reported by the work itself.
            let running = reviews.running().await.unwrap_or_default();
            let Some((review, activity)) = running.last().and_then(|review| Some((review, review.activity?)))
            else {
                continue;
            };
            let stage = out.text(&format!("reviewer.stage.{}", name_of(&activity.stage)), &[]);
            let count = if activity.total > 0 {
                format!(" {}/{}", activity.done, activity.total)
            } else {
                String::new()
            };
            spinner.set_message(format!("{}  {stage}{count}", plain(&review.title)));
        }
        std::future::pending().await
    };
    let outcome = tokio::select! {
        outcome = Box::pin(work) => outcome,
        never = follow => never,
    };
    spinner.finish_and_clear();
    outcome
}
