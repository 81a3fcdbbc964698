//! Commands for backups and export. Listing and restoring also work when the database could not be opened.

use std::path::PathBuf;

use hermes_core::{Desk, Error, Result, store::Backup};
use tauri::{AppHandle, State, ipc::Invoke};
use tauri_plugin_opener::OpenerExt;
use tokio::task::spawn_blocking;

use crate::state::Shell;

pub const HANDLER: fn(Invoke) -> bool =
    tauri::generate_handler![data_backups, data_back_up, data_export, data_restore, data_show_folder];

#[tauri::command]
async fn data_backups(shell: State<'_, Shell>) -> Result<Vec<Backup>> {
    let folder = shell.options.folder()?;
    Ok(spawn_blocking(move || folder.backups()).await?)
}

#[tauri::command]
async fn data_back_up(desk: State<'_, Desk>, file: PathBuf) -> Result<()> {
    desk.back_up(file).await
}

#[tauri::command]
async fn data_export(desk: State<'_, Desk>, folder: PathBuf) -> Result<PathBuf> {
    desk.export_all(&folder).await
}

/// Checks the file, then restarts the app, which restores it before it opens the database.
#[tauri::command]
async fn data_restore(app: AppHandle, shell: State<'_, Shell>, file: PathBuf) -> Result<()> {
    let folder = shell.options.folder()?;
    spawn_blocking(move || folder.stage_restore(&file)).await??;
    app.request_restart();
    Ok(())
}

#[tauri::command]
async fn data_show_folder(app: AppHandle, shell: State<'_, Shell>) -> Result<()> {
    app.opener()
        .open_path(shell.options.folder()?.path().to_string_lossy(), None::<&str>)
        .map_err(Error::internal)
}
