//! Commands about the app itself: its status, windows, links, file dialogs and start at login.

use std::path::PathBuf;

use hermes_core::{
    Error, Language, Result, Route, Screen,
    api::{
        Access::{Capture, Local},
        Nothing, Table,
    },
    settings::SettingsView,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tauri::{Manager, Url, Webview};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::DialogExt;
use tauri_plugin_opener::OpenerExt;
use tokio::task::spawn_blocking;
use ts_rs::TS;

use crate::{serving, shortcut::ShortcutProblem, state::shell, tray, windows};

#[derive(Serialize, TS)]
#[ts(export, export_to = "shell/")]
struct Status {
    /// Absent when the database cannot be read; `failure` then says why.
    view: Option<SettingsView>,
    failure: Option<Error>,
    language: Language,
    /// Absent after a launch that named no place.
    route: Option<Route>,
    shortcut_problem: Option<ShortcutProblem>,
    data_dir: Option<PathBuf>,
    version: &'static str,
}

#[derive(Deserialize, TS, JsonSchema)]
struct RememberRoute {
    route: Route,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Ask {
    question: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct OpenLink {
    url: String,
}

#[derive(Deserialize, TS, JsonSchema)]
struct Choose {
    #[ts(inline)]
    choice: Choice,
}

#[derive(Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Choice {
    File,
    Files,
    Folder,
    Save(String),
}

#[derive(Deserialize, TS, JsonSchema)]
struct Switch {
    on: bool,
}

pub fn add_to(table: &mut Table<Webview>) {
    table.add("app_status", Capture, "The settings, and what the shell knows", status);
    table.add("app_ready", Capture, "Reports the first paint; true, once, if a restore came before", ready);
    table.add("app_choose", Local, "The system's file dialog; empty if it is cancelled", choose);
    table.add("app_open_link", Local, "Opens an http(s) address, and says whether it was one", open_link);
    table.add("app_print", Local, "Opens the system's print dialog", async |caller, _: Nothing| {
        caller.print().map_err(Error::internal)
    });
    table.add("app_has_tray", Local, "Whether the tray icon can be seen", async |caller, _: Nothing| {
        Ok(spawn_blocking(move || shell(caller.app_handle()).has_tray()).await?)
    });
    table.add("app_remember_route", Local, "Keeps where the window is", async |caller, it: RememberRoute| {
        shell(caller.app_handle()).lock().route = Some(it.route);
        Ok(())
    });
    table.add("app_open_capture", Local, "Shows the capture window", async |caller, _: Nothing| {
        windows::open_capture(caller.app_handle());
        Ok(())
    });
    table.add("capture_hide", Capture, "Hides the capture window", async |caller, _: Nothing| {
        windows::hide_capture(caller.app_handle());
        Ok(())
    });
    table.add(
        "settings_serving",
        Local,
        "Where the app serves devices, if it does",
        async |caller, _: Nothing| {
            let desk = super::desk(&caller)?;
            serving::apply(&desk).await
        },
    );
    table.add(
        "capture_ask",
        Capture,
        "Shows a question's answer in the main window",
        async |caller, it: Ask| {
            windows::hide_capture(caller.app_handle());
            windows::open_main(
                caller.app_handle(),
                Some(Route::item(Screen::Memos, format!("ask:{}", it.question))),
            );
            Ok(())
        },
    );
    table.add("app_restart", Local, "Restarts the app", async |caller, _: Nothing| {
        caller.app_handle().request_restart();
        Ok(())
    });
    table.add("app_quit", Local, "Quits, asking first if work is going on", async |caller, _: Nothing| {
        windows::quit(caller.app_handle());
        Ok(())
    });
    table.add(
        "settings_starts_at_login",
        Local,
        "Whether the app starts at login",
        async |caller, _: Nothing| caller.autolaunch().is_enabled().map_err(Error::internal),
    );
    table.add(
        "settings_start_at_login",
        Local,
        "Turns start at login on or off",
        async |caller, it: Switch| {
            if it.on { caller.autolaunch().enable() } else { caller.autolaunch().disable() }
                .map_err(Error::internal)
        },
    );
}

async fn status(caller: Webview, _: Nothing) -> Result<Status> {
    let (view, failure) = match async { super::desk(&caller)?.config().view().await }.await {
        Ok(view) => (Some(view), None),
        Err(failure) => (None, Some(failure)),
    };
    let shell = shell(caller.app_handle());
    let language = view.as_ref().map_or_else(|| shell.language(), |view| view.language);
    // Having no folder is the failure above.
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

async fn ready(caller: Webview, _: Nothing) -> Result<bool> {
    tracing::info!("the {} window is ready", caller.label());
    if caller.label() != windows::MAIN {
        return Ok(false);
    }
    let shell = shell(caller.app_handle());
    if shell.failure.is_none() {
        tray::create_soon(caller.app_handle());
        windows::prepare_capture(caller.app_handle());
    }
    let told = std::mem::replace(&mut shell.lock().restore_told, true);
    shell.restored.clone().filter(|_| !told).transpose().map(|restored| restored.is_some())
}

async fn open_link(caller: Webview, it: OpenLink) -> Result<bool> {
    match Url::parse(&it.url) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            caller.opener().open_url(url, None::<&str>).map(|()| true).map_err(Error::internal)
        }
        _ => Ok(false),
    }
}

async fn choose(caller: Webview, it: Choose) -> Result<Vec<PathBuf>> {
    let chosen = spawn_blocking(move || {
        let dialog = caller.dialog().file().set_parent(&caller.window());
        match it.choice {
            Choice::File => Vec::from_iter(dialog.blocking_pick_file()),
            Choice::Files => dialog.blocking_pick_files().into_iter().flatten().collect(),
            Choice::Folder => Vec::from_iter(dialog.blocking_pick_folder()),
            Choice::Save(name) => Vec::from_iter(dialog.set_file_name(name).blocking_save_file()),
        }
    });
    chosen.await?.into_iter().map(|path| path.into_path().map_err(Error::internal)).collect()
}
