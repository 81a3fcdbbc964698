//! Commands of the capture window.

use tauri::{AppHandle, ipc::Invoke};

use crate::windows;

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![capture_hide];

#[tauri::command]
async fn capture_hide(app: AppHandle) {
    windows::hide_capture(&app);
}
