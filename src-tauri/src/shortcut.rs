//! The global shortcut that opens the capture window.

use serde::Serialize;
use tauri::{AppHandle, Emitter};
use tauri_plugin_global_shortcut::{GlobalShortcut, Shortcut, ShortcutState};

use crate::{platform, state, windows};

#[derive(Debug, Clone, Copy, Serialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "shell/")]
pub enum ShortcutProblem {
    Wayland,
    Invalid,
    Taken,
}

pub fn start(app: &AppHandle) {
    let plugin = tauri_plugin_global_shortcut::Builder::new().with_handler(|app, _, event| {
        if event.state() == ShortcutState::Pressed {
            windows::open_capture(app);
        }
    });
    if let Err(error) = app.plugin(plugin.build()) {
        tracing::warn!("global shortcuts are unavailable: {error}");
    }
    register(app);
}

/// Registers the shortcut now set, in place of the last, and notes why if it cannot.
pub fn register(app: &AppHandle) {
    let keys = state::shell(app).lock().general.shortcut.clone();
    let problem = try_register(app, &keys).err();
    state::shell(app).lock().shortcut_problem = problem;
    let _no_window_is_fine = app.emit("status", ());
}

fn try_register(app: &AppHandle, keys: &str) -> Result<(), ShortcutProblem> {
    let shortcuts = tauri::Manager::try_state::<GlobalShortcut<tauri::Wry>>(app);
    if let Some(shortcuts) = &shortcuts {
        let _none_was_registered = shortcuts.unregister_all();
    }
    if keys.is_empty() {
        return Ok(());
    }
    let shortcuts = shortcuts.filter(|_| !platform::is_wayland()).ok_or(ShortcutProblem::Wayland)?;
    let shortcut: Shortcut = keys.parse().map_err(|_| ShortcutProblem::Invalid)?;
    shortcuts.register(shortcut).map_err(|_| ShortcutProblem::Taken)
}
