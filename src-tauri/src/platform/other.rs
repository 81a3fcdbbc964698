//! macOS and Windows, where Tauri does what `linux.rs` does by hand.

use std::sync::Mutex;

use tauri::{AppHandle, WebviewWindow, WebviewWindowBuilder, Wry};

pub fn has_display() -> bool {
    true
}

pub fn has_tray_host() -> bool {
    true
}

pub fn focus(window: &WebviewWindow, _token: Option<String>) -> tauri::Result<()> {
    window.set_focus()
}

/// The system's webview decides that itself.
pub fn share_web_process<'a>(
    _: &AppHandle,
    builder: WebviewWindowBuilder<'a, Wry, AppHandle>,
) -> tauri::Result<WebviewWindowBuilder<'a, Wry, AppHandle>> {
    Ok(builder)
}

/// Runs `work` on another thread, since on Windows an event handler that creates a window deadlocks. The lock
/// keeps two quick requests from creating two.
pub fn with_windows(_: &AppHandle, work: impl FnOnce() + Send + 'static) {
    static CREATING: Mutex<()> = Mutex::new(());
    tauri::async_runtime::spawn_blocking(move || {
        let _one_at_a_time = CREATING.lock();
        work();
    });
}
