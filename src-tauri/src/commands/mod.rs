//! What the windows may ask for. A command's name starts with the prefix of its file.

mod app;
mod capture;
mod data;
mod memos;
mod overview;
mod research;
mod review;
mod settings;

use tauri::ipc::Invoke;

use crate::windows;

/// The `app_` commands that the capture window needs beside its own. It may call nothing else.
const SHARED_WITH_CAPTURE: [&str; 4] = ["app_status", "app_ready", "app_draft", "app_keep_draft"];

pub fn handler() -> impl Fn(Invoke) -> bool + Send + Sync + 'static {
    |invoke| {
        let command = invoke.message.command();
        let in_main = invoke.message.webview_ref().label() == windows::MAIN;
        let handle: fn(Invoke) -> bool = match command.split('_').next() {
            Some("capture") => capture::HANDLER,
            _ if !in_main && !SHARED_WITH_CAPTURE.contains(&command) => return false,
            Some("app") => app::HANDLER,
            Some("data") => data::HANDLER,
            Some("memo") => memos::HANDLER,
            Some("overview") => overview::HANDLER,
            Some("research") => research::HANDLER,
            Some("review") => review::HANDLER,
            Some("settings") => settings::HANDLER,
            _ => return false,
        };
        handle(invoke)
    }
}
