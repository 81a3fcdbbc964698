//! Commands on the data folder, which also work when the database could not be opened.

use std::path::PathBuf;

use hermes_core::{
    DataFolder, Desk, Error, Result,
    api::{Access::Local, Nothing, Table},
};
use schemars::JsonSchema;
use serde::Deserialize;
use tauri::{Manager, Webview};
use tauri_plugin_opener::OpenerExt;
use tokio::task::spawn_blocking;
use ts_rs::TS;

use crate::state::shell;

#[derive(Deserialize, TS, JsonSchema)]
struct Restore {
    file: PathBuf,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Rescue {
    folder: PathBuf,
}

pub fn add_to(table: &mut Table<Webview>) {
    table.add("data_backups", Local, "The backups in the data folder", async |caller, _: Nothing| {
        let folder = folder(&caller)?;
        Ok(spawn_blocking(move || folder.backups()).await?)
    });
    table.add(
        "data_restore",
        Local,
        "Checks a backup, then restarts to restore it",
        async |caller, it: Restore| {
            let folder = folder(&caller)?;
            spawn_blocking(move || folder.stage_restore(&it.file)).await??;
            caller.app_handle().request_restart();
            Ok(())
        },
    );
    table.add("data_rescue", Local, "Copies the data out of a full or read-only folder", rescue);
    table.add("data_show_folder", Local, "Opens the data folder", async |caller, _: Nothing| {
        let path = folder(&caller)?.path().to_string_lossy().into_owned();
        caller.opener().open_path(path, None::<&str>).map_err(Error::internal)
    });
}

fn folder(caller: &Webview) -> Result<DataFolder> {
    shell(caller.app_handle()).options.folder()
}

/// Gives the new folder, which holds an export and a backup.
async fn rescue(caller: Webview, it: Rescue) -> Result<PathBuf> {
    let mut options = shell(caller.app_handle()).options.clone();
    options.read_if_unwritable = true;
    let desk = Desk::open(options).await?;
    let folder = desk.export_all(&it.folder).await?;
    desk.back_up(folder.join("backup.db")).await?;
    Ok(folder)
}
