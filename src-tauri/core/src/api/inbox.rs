//! Commands for the inbox of pull requests, its batches and its repositories.

use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    Access::{Local, Publish, Read, Write},
    Nothing, Table,
};
use crate::{
    Desk,
    review::{BatchScope, RepoName, RepoSettingsChange, RunOptions},
};

#[derive(Deserialize, TS, JsonSchema)]
struct Subject {
    subject: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Scope {
    scope: BatchScope,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OneRepo {
    repo: RepoName,
}

#[derive(Deserialize, TS, JsonSchema)]
struct ChangeRepoSettings {
    repo: RepoName,
    change: RepoSettingsChange,
}

pub(super) fn add_to(table: &mut Table<Desk>) {
    table.add("review_inbox", Read, "The inbox as it was last fetched", async |desk, _: Nothing| {
        desk.reviews().inbox().await
    });
    table.add("review_refresh", Write, "Fetches the inbox from GitHub", async |desk, _: Nothing| {
        desk.reviews().refresh().await
    });
    table.add("review_pull", Read, "One pull request of the inbox", async |desk, it: Subject| {
        desk.reviews().pull(&it.subject).await
    });
    table.add(
        "review_sign_in_with_gh",
        Local,
        "Takes the GitHub CLI's token, and names the account",
        async |desk, _: Nothing| desk.reviews().sign_in_with_gh().await,
    );
    table.add("review_estimate", Read, "What a batch would review and cost", async |desk, it: Scope| {
        desk.reviews().estimate(&it.scope, &RunOptions::default()).await
    });
    table.add("review_batch", Read, "The running batch, or else the last one", async |desk, _: Nothing| {
        desk.reviews().batch().await
    });
    table.add(
        "review_start_batch",
        Publish,
        "Starts a batch, which posts where that is automatic",
        async |desk, it: Scope| desk.reviews().start_batch(it.scope).await,
    );
    table.add("review_stop_batch", Write, "Stops the batch", async |desk, _: Nothing| {
        desk.reviews().stop_batch().await
    });
    table.add("review_repositories", Read, "The repositories that GitHub lists", async |desk, _: Nothing| {
        desk.reviews().repositories().await
    });
    table.add(
        "review_configured_repositories",
        Read,
        "The repositories with settings of their own",
        async |desk, _: Nothing| desk.reviews().configured_repositories().await,
    );
    table.add("review_repo_settings", Read, "A repository's settings", async |desk, it: OneRepo| {
        desk.reviews().repo_settings(&it.repo).await
    });
    table.add(
        "review_change_repo_settings",
        Publish,
        "Changes some of a repository's settings",
        async |desk, it: ChangeRepoSettings| desk.reviews().change_repo_settings(&it.repo, it.change).await,
    );
}
