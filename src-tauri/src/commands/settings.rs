//! Commands of the Settings screen. A secret can be set here and never read.

use hermes_core::{
    Desk, Error, Result,
    services::{Check, Service},
};
use serde_json::Value;
use tauri::{AppHandle, State, ipc::Invoke};
use tauri_plugin_autostart::ManagerExt;

pub const HANDLER: fn(Invoke) -> bool = tauri::generate_handler![
    settings_set,
    settings_check,
    settings_models,
    settings_starts_at_login,
    settings_start_at_login
];

#[tauri::command]
async fn settings_set(desk: State<'_, Desk>, key: String, value: Value) -> Result<()> {
    desk.config().set(&key, value).await
}

#[tauri::command]
async fn settings_check(desk: State<'_, Desk>, service: Service) -> Result<Vec<Check>> {
    desk.check(service).await
}

#[tauri::command]
async fn settings_models(desk: State<'_, Desk>, service: Service) -> Result<Vec<String>> {
    desk.models(service).await
}

#[tauri::command]
async fn settings_starts_at_login(app: AppHandle) -> Result<bool> {
    app.autolaunch().is_enabled().map_err(Error::internal)
}

#[tauri::command]
async fn settings_start_at_login(app: AppHandle, on: bool) -> Result<()> {
    if on { app.autolaunch().enable() } else { app.autolaunch().disable() }.map_err(Error::internal)
}
