//! Commands of the Review screen.

use std::path::PathBuf;

use hermes_core::{
    Desk, Error, Result,
    review::{
        Batch, BatchScope, Decision, Estimate, Figures, FindingId, Inbox, InboxPull, Posted, Preview,
        RepoName, RepoSettings, Repository, RepositoryList, Review, ReviewId, ReviewSummary, RunOptions,
        Target, WeeklyReport, config::ConfigOffer, diff::FileDiff,
    },
};
use tauri::{State, ipc::Invoke};

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![
    review_inbox,
    review_refresh,
    review_pull,
    review_sign_in_with_gh,
    review_list,
    review_latest,
    review_get,
    review_diff,
    review_start,
    review_stop,
    review_delete,
    review_estimate,
    review_batch,
    review_start_batch,
    review_stop_batch,
    review_triage,
    review_config_offer,
    review_preview,
    review_post,
    review_repositories,
    review_configured_repositories,
    review_repo_settings,
    review_set_repo_settings,
    review_figures,
    review_weekly_report,
    review_push_weekly_report,
    review_save_weekly_report,
];

#[tauri::command]
async fn review_inbox(desk: State<'_, Desk>) -> Result<Inbox> {
    desk.reviews().inbox().await
}

#[tauri::command]
async fn review_refresh(desk: State<'_, Desk>) -> Result<Inbox> {
    desk.reviews().refresh().await
}

#[tauri::command]
async fn review_pull(desk: State<'_, Desk>, subject: String) -> Result<Option<InboxPull>> {
    desk.reviews().pull(&subject).await
}

#[tauri::command]
async fn review_sign_in_with_gh(desk: State<'_, Desk>) -> Result<String> {
    desk.reviews().sign_in_with_gh().await
}

#[tauri::command]
async fn review_list(
    desk: State<'_, Desk>,
    before: Option<ReviewId>,
    limit: u32,
) -> Result<Vec<ReviewSummary>> {
    desk.reviews().list(before, limit).await
}

#[tauri::command]
async fn review_latest(desk: State<'_, Desk>, subject: String) -> Result<Option<ReviewSummary>> {
    desk.reviews().latest(&subject).await
}

#[tauri::command]
async fn review_get(desk: State<'_, Desk>, id: ReviewId) -> Result<Review> {
    desk.reviews().review(id).await
}

#[tauri::command]
async fn review_diff(desk: State<'_, Desk>, id: ReviewId) -> Result<Vec<FileDiff>> {
    desk.reviews().diff(id).await
}

#[tauri::command]
async fn review_start(desk: State<'_, Desk>, target: Target) -> Result<ReviewId> {
    desk.reviews().start(target).await
}

#[tauri::command]
async fn review_stop(desk: State<'_, Desk>, id: ReviewId) -> Result<()> {
    desk.reviews().stop(id).await
}

#[tauri::command]
async fn review_delete(desk: State<'_, Desk>, id: ReviewId) -> Result<()> {
    desk.reviews().delete(id).await
}

#[tauri::command]
async fn review_estimate(desk: State<'_, Desk>, scope: BatchScope) -> Result<Estimate> {
    desk.reviews().estimate(&scope, &RunOptions::default()).await
}

#[tauri::command]
async fn review_batch(desk: State<'_, Desk>) -> Result<Option<Batch>> {
    desk.reviews().batch().await
}

#[tauri::command]
async fn review_start_batch(desk: State<'_, Desk>, scope: BatchScope) -> Result<()> {
    desk.reviews().start_batch(scope).await
}

#[tauri::command]
async fn review_stop_batch(desk: State<'_, Desk>) -> Result<()> {
    desk.reviews().stop_batch().await
}

#[tauri::command]
async fn review_triage(
    desk: State<'_, Desk>,
    id: FindingId,
    decision: Decision,
) -> Result<Option<ConfigOffer>> {
    desk.reviews().triage(id, decision).await
}

#[tauri::command]
async fn review_config_offer(desk: State<'_, Desk>, id: FindingId) -> Result<Option<ConfigOffer>> {
    desk.reviews().config_offer(id).await
}

#[tauri::command]
async fn review_preview(desk: State<'_, Desk>, id: ReviewId) -> Result<Preview> {
    desk.reviews().preview(id).await
}

#[tauri::command]
async fn review_post(desk: State<'_, Desk>, id: ReviewId, token: String) -> Result<Posted> {
    desk.reviews().post(id, Some(&token)).await
}

#[tauri::command]
async fn review_repositories(desk: State<'_, Desk>) -> Result<RepositoryList> {
    desk.reviews().repositories().await
}

#[tauri::command]
async fn review_configured_repositories(desk: State<'_, Desk>) -> Result<Vec<Repository>> {
    desk.reviews().configured_repositories().await
}

#[tauri::command]
async fn review_repo_settings(desk: State<'_, Desk>, repo: RepoName) -> Result<RepoSettings> {
    desk.reviews().repo_settings(&repo).await
}

#[tauri::command]
async fn review_set_repo_settings(
    desk: State<'_, Desk>,
    repo: RepoName,
    settings: RepoSettings,
) -> Result<Vec<Error>> {
    desk.reviews().set_repo_settings(&repo, settings).await
}

#[tauri::command]
async fn review_figures(desk: State<'_, Desk>, weeks: u32) -> Result<Figures> {
    desk.reviews().figures(weeks).await
}

#[tauri::command]
async fn review_weekly_report(desk: State<'_, Desk>, weeks_ago: u16) -> Result<WeeklyReport> {
    desk.reviews().weekly_report(weeks_ago).await
}

#[tauri::command]
async fn review_push_weekly_report(desk: State<'_, Desk>, weeks_ago: u16) -> Result<()> {
    desk.reviews().push_weekly_report(weeks_ago).await
}

#[tauri::command]
async fn review_save_weekly_report(desk: State<'_, Desk>, weeks_ago: u16, file: PathBuf) -> Result<()> {
    let report = desk.reviews().weekly_report(weeks_ago).await?;
    tokio::fs::write(&file, report.markdown).await.map_err(|cause| Error::writing(&file, &cause))
}
