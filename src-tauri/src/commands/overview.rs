//! Commands of the Overview screen.

use tauri::ipc::Invoke;

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![];
