//! Commands of the capture window. The main window's capture field uses them too.

use hermes_core::{
    Desk, Result,
    memo::{Memo, NewMemo, reading::Reading},
};
use tauri::{AppHandle, State, ipc::Invoke};

use crate::windows;

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![capture_read, capture_save, capture_hide];

#[tauri::command]
async fn capture_read(desk: State<'_, Desk>, text: String) -> Result<Reading> {
    desk.memos().read(text).await
}

#[tauri::command]
async fn capture_save(desk: State<'_, Desk>, memo: NewMemo) -> Result<Memo> {
    desk.memos().add(memo).await
}

#[tauri::command]
async fn capture_hide(app: AppHandle) {
    windows::hide_capture(&app);
}
