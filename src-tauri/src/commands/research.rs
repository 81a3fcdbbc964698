//! Commands of the Research screen.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
};

use hermes_core::{
    Desk, Error, Result,
    research::{
        ApprovalChoice, ApprovalId, Comparison, Event, ExportFormat, Plan, Readiness, Report, ReportAnswer,
        RunProgress, StoredPage, Task, TaskFilter, TaskId, TaskOptions, TaskPage, TextUpdate,
    },
};
use tauri::{
    State,
    ipc::{Channel, Invoke},
};

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![
    research_readiness,
    research_list,
    research_tags,
    research_task,
    research_report,
    research_progress,
    research_events,
    research_stored_page,
    research_compare,
    research_answers,
    research_start,
    research_follow_up,
    research_edit,
    research_stop,
    research_resume,
    research_accept_plan,
    research_answer_approval,
    research_judge,
    research_ask,
    research_set_discarded,
    research_set_deleted,
    research_set_pinned,
    research_set_tags,
    research_export,
    research_markdown,
    research_follow_text,
];

#[tauri::command]
async fn research_readiness(desk: State<'_, Desk>) -> Result<Readiness> {
    desk.research().readiness().await
}

#[tauri::command]
async fn research_list(desk: State<'_, Desk>, filter: TaskFilter) -> Result<TaskPage> {
    desk.research().list(filter).await
}

#[tauri::command]
async fn research_tags(desk: State<'_, Desk>) -> Result<Vec<String>> {
    desk.research().tags().await
}

#[tauri::command]
async fn research_task(desk: State<'_, Desk>, id: TaskId) -> Result<Task> {
    desk.research().task(id).await
}

#[tauri::command]
async fn research_report(desk: State<'_, Desk>, id: TaskId, version: u32) -> Result<Report> {
    desk.research().report(id, Some(version)).await
}

#[tauri::command]
async fn research_progress(desk: State<'_, Desk>, id: TaskId, version: u32) -> Result<RunProgress> {
    desk.research().progress(id, Some(version)).await
}

#[tauri::command]
async fn research_events(desk: State<'_, Desk>, id: TaskId, version: u32, after: i64) -> Result<Vec<Event>> {
    desk.research().events(id, version, after).await
}

#[tauri::command]
async fn research_stored_page(
    desk: State<'_, Desk>,
    id: TaskId,
    version: u32,
    evidence: u32,
) -> Result<StoredPage> {
    desk.research().stored_page(id, version, evidence).await
}

#[tauri::command]
async fn research_compare(desk: State<'_, Desk>, id: TaskId, from: u32, to: u32) -> Result<Comparison> {
    desk.research().compare(id, from, to).await
}

#[tauri::command]
async fn research_answers(desk: State<'_, Desk>, id: TaskId, version: u32) -> Result<Vec<ReportAnswer>> {
    desk.research().answers(id, version).await
}

#[tauri::command]
async fn research_start(desk: State<'_, Desk>, goal: String, options: TaskOptions) -> Result<TaskId> {
    Ok(desk.research().start(&goal, options).await?.id)
}

#[tauri::command]
async fn research_follow_up(desk: State<'_, Desk>, id: TaskId, from: u32, request: String) -> Result<u32> {
    Ok(desk.research().follow_up(id, Some(from), &request).await?.version)
}

#[tauri::command]
async fn research_edit(desk: State<'_, Desk>, id: TaskId, from: u32, markdown: String) -> Result<u32> {
    desk.research().edit(id, from, &markdown).await
}

#[tauri::command]
async fn research_stop(desk: State<'_, Desk>, id: TaskId) -> Result<()> {
    desk.research().stop(id).await
}

#[tauri::command]
async fn research_resume(desk: State<'_, Desk>, id: TaskId, budget: Option<u32>) -> Result<()> {
    desk.research().resume_task(id, budget).await.map(drop)
}

#[tauri::command]
async fn research_accept_plan(desk: State<'_, Desk>, id: TaskId, edited: Option<Plan>) -> Result<()> {
    desk.research().accept_plan(id, edited).await
}

#[tauri::command]
async fn research_answer_approval(
    desk: State<'_, Desk>,
    approval: ApprovalId,
    choice: ApprovalChoice,
) -> Result<()> {
    desk.research().answer_approval(approval, choice).await
}

#[tauri::command]
async fn research_judge(desk: State<'_, Desk>, id: TaskId, version: u32) -> Result<()> {
    desk.research().judge(id, version).await
}

#[tauri::command]
async fn research_ask(
    desk: State<'_, Desk>,
    id: TaskId,
    version: u32,
    question: String,
) -> Result<ReportAnswer> {
    desk.research().ask(id, version, &question).await
}

#[tauri::command]
async fn research_set_discarded(
    desk: State<'_, Desk>,
    id: TaskId,
    version: u32,
    discarded: bool,
) -> Result<()> {
    if discarded {
        desk.research().discard(id, version).await
    } else {
        desk.research().restore_version(id, version).await
    }
}

#[tauri::command]
async fn research_set_deleted(desk: State<'_, Desk>, id: TaskId, deleted: bool) -> Result<()> {
    if deleted { desk.research().delete(id).await } else { desk.research().undelete(id).await }
}

#[tauri::command]
async fn research_set_pinned(desk: State<'_, Desk>, id: TaskId, pinned: bool) -> Result<()> {
    desk.research().set_pinned(id, pinned).await
}

#[tauri::command]
async fn research_set_tags(desk: State<'_, Desk>, id: TaskId, tags: Vec<String>) -> Result<()> {
    desk.research().set_tags(id, tags).await
}

#[tauri::command]
async fn research_export(
    desk: State<'_, Desk>,
    id: TaskId,
    version: u32,
    format: ExportFormat,
    file: PathBuf,
) -> Result<()> {
    let bytes = desk.research().export(id, version, format).await?;
    tokio::fs::write(&file, bytes).await.map_err(|cause| Error::writing(&file, &cause))
}

#[tauri::command]
async fn research_markdown(desk: State<'_, Desk>, id: TaskId, version: u32) -> Result<String> {
    let bytes = desk.research().export(id, version, ExportFormat::Markdown).await?;
    String::from_utf8(bytes).map_err(Error::internal)
}

/// The window shows one text at a time, so a feed ends once one with a higher number has begun.
#[tauri::command]
async fn research_follow_text(
    desk: State<'_, Desk>,
    id: TaskId,
    version: u32,
    feed: u64,
    updates: Channel<TextUpdate>,
) -> Result<()> {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    LATEST.fetch_max(feed, Ordering::Relaxed);
    let mut text = desk.research().follow_text(id, version).await?;
    while let Some(update) = text.next().await? {
        if updates.send(update).is_err() || LATEST.load(Ordering::Relaxed) > feed {
            break;
        }
    }
    Ok(())
}
