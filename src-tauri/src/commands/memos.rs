//! Commands of the Memos screen.

use std::path::PathBuf;

use hermes_core::{
    Desk, Result,
    memo::{
        Answer, ChangedMemo, Cursor, ExportFormat, Imported, Memo, MemoChange, MemoCounts, MemoId, MemoPage,
        MemoView, UndoId,
    },
};
use tauri::{State, ipc::Invoke};

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![
    memo_page,
    memo_counts,
    memo_get,
    memo_ask,
    memo_change,
    memo_undo,
    memo_resend,
    memo_empty_trash,
    memo_import,
    memo_export
];

#[tauri::command]
async fn memo_page(desk: State<'_, Desk>, view: MemoView, after: Option<Cursor>) -> Result<MemoPage> {
    desk.memos().page(view, after).await
}

#[tauri::command]
async fn memo_counts(desk: State<'_, Desk>) -> Result<MemoCounts> {
    desk.memos().counts().await
}

#[tauri::command]
async fn memo_get(desk: State<'_, Desk>, id: MemoId) -> Result<Memo> {
    desk.memos().get(id).await
}

#[tauri::command]
async fn memo_ask(desk: State<'_, Desk>, question: String) -> Result<Answer> {
    desk.memos().ask(question).await
}

#[tauri::command]
async fn memo_change(desk: State<'_, Desk>, id: MemoId, change: MemoChange) -> Result<ChangedMemo> {
    desk.memos().change(id, change).await
}

#[tauri::command]
async fn memo_undo(desk: State<'_, Desk>, change: UndoId) -> Result<Memo> {
    desk.memos().undo(Some(change)).await
}

#[tauri::command]
async fn memo_resend(desk: State<'_, Desk>, id: MemoId) -> Result<()> {
    desk.memos().resend(id).await
}

#[tauri::command]
async fn memo_empty_trash(desk: State<'_, Desk>) -> Result<usize> {
    desk.memos().empty_trash().await
}

#[tauri::command]
async fn memo_import(desk: State<'_, Desk>, file: PathBuf) -> Result<Imported> {
    desk.memos().import(&file).await
}

#[tauri::command]
async fn memo_export(desk: State<'_, Desk>, format: ExportFormat, file: PathBuf) -> Result<usize> {
    desk.memos().export_to(format, &file).await
}
