//! Commands about the app itself: its status, route and drafts, links, and file dialogs.

use std::path::PathBuf;

use hermes_core::{Desk, Error, Language, Result, Route, settings::SettingsView};
use serde::{Deserialize, Serialize};
use tauri::{AppHandle, Manager, State, Url, WebviewWindow, ipc::Invoke};
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_opener::OpenerExt;
use tokio::task::spawn_blocking;

use crate::{shortcut::ShortcutProblem, state::Shell, tray, windows};

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![
    app_status,
    app_ready,
    app_has_tray,
    app_remember_route,
    app_draft,
    app_keep_draft,
    app_open_link,
    app_choose,
    app_open_capture,
    app_restart,
    app_quit
];

#[derive(Serialize)]
struct Status {
    /// Absent when the database cannot be read; `failure` then says why.
    view: Option<SettingsView>,
    failure: Option<Error>,
    language: Language,
    route: Route,
    shortcut_problem: Option<ShortcutProblem>,
    data_dir: Option<PathBuf>,
    version: &'static str,
}

#[tauri::command]
async fn app_status(app: AppHandle, shell: State<'_, Shell>) -> Result<Status> {
    let view = match app.try_state::<Desk>() {
        Some(desk) => desk.config().view().await.map(Some),
        None => shell.failure.clone().map_or(Ok(None), Err),
    };
    let (failure, view) = (view.as_ref().err().cloned(), view.ok().flatten());
    let language = view.as_ref().map_or_else(|| shell.language(), |view| view.language);
    let data_dir = shell.options.folder().ok().map(|folder| folder.path().to_owned());
    let now = shell.lock();
    let (route, shortcut_problem) = (now.route.clone(), now.shortcut_problem);
    Ok(Status {
        view,
        failure,
        language,
        route,
        shortcut_problem,
        data_dir,
        version: env!("CARGO_PKG_VERSION"),
    })
}

/// A window has painted its first screen. The answer says, once, that a restore came before this launch.
#[tauri::command]
async fn app_ready(window: WebviewWindow, shell: State<'_, Shell>) -> Result<bool> {
    tracing::info!("the {} window is ready", window.label());
    if window.label() != windows::MAIN {
        return Ok(false);
    }
    if shell.failure.is_none() {
        tray::create_soon(window.app_handle());
        windows::prepare_capture(window.app_handle());
    }
    let told = std::mem::replace(&mut shell.lock().restore_told, true);
    shell.restored.clone().filter(|_| !told).transpose().map(|restored| restored.is_some())
}

#[tauri::command]
async fn app_has_tray(app: AppHandle) -> Result<bool> {
    Ok(spawn_blocking(move || app.state::<Shell>().has_tray()).await?)
}

#[tauri::command]
fn app_remember_route(shell: State<'_, Shell>, route: Route) {
    shell.lock().route = route;
}

#[tauri::command]
async fn app_draft(desk: State<'_, Desk>, key: String) -> Result<String> {
    desk.draft(key).await
}

#[tauri::command]
async fn app_keep_draft(desk: State<'_, Desk>, key: String, text: String) -> Result<()> {
    desk.keep_draft(key, text).await
}

/// Opens an http(s) address in the system browser, and says whether it was one.
#[tauri::command]
async fn app_open_link(app: AppHandle, url: String) -> Result<bool> {
    let Some(url) = Url::parse(&url).ok().filter(|url| matches!(url.scheme(), "http" | "https")) else {
        return Ok(false);
    };
    app.opener().open_url(url, None::<&str>).map(|()| true).map_err(Error::internal)
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Choice {
    File,
    Files,
    Folder,
    Save(String),
}

/// The system's file dialog. Empty if the user cancels.
#[tauri::command]
async fn app_choose(window: WebviewWindow, choice: Choice) -> Result<Vec<PathBuf>> {
    let chosen = spawn_blocking(move || {
        let dialog = window.dialog().file().set_parent(&window);
        match choice {
            Choice::File => Vec::from_iter(dialog.blocking_pick_file()),
            Choice::Files => dialog.blocking_pick_files().unwrap_or_default(),
            Choice::Folder => Vec::from_iter(dialog.blocking_pick_folder()),
            Choice::Save(name) => Vec::from_iter(dialog.set_file_name(name).blocking_save_file()),
        }
    });
    Ok(chosen.await?.into_iter().filter_map(|path| path.into_path().ok()).collect())
}

#[tauri::command]
fn app_open_capture(app: AppHandle) {
    windows::open_capture(&app);
}

#[tauri::command]
fn app_restart(app: AppHandle) {
    app.request_restart();
}

#[tauri::command]
fn app_quit(app: AppHandle) {
    windows::quit(&app);
}
