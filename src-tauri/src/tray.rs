//! The tray icon and its menu.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hermes_core::{Desk, Route, Screen};
use tauri::{
    AppHandle, Wry,
    menu::{Menu, MenuBuilder},
    tray::TrayIconBuilder,
};

use crate::{state, windows};

const ID: &str = "tray";

pub fn create(app: &AppHandle) {
    let build = || {
        TrayIconBuilder::with_id(ID)
            .icon(tauri::include_image!("icons/128x128.png"))
            .tooltip("Hermes Desk")
            .menu(&menu(app)?)
            .on_menu_event(|app, event| choose(app, event.id().as_ref()))
            .build(app)
    };
    // On Linux a missing appindicator library is a panic, and the app can do without a tray.
    match catch_unwind(AssertUnwindSafe(build)) {
        Ok(Ok(_)) => state::shell(app).lock().tray_created = true,
        Ok(Err(error)) => tracing::warn!("no tray: {error}"),
        Err(_) => tracing::warn!("no tray: the appindicator library is missing"),
    }
}

/// Rebuilds the menu. Called at start, and after each change to settings or memos.
pub async fn refresh(app: &AppHandle, _desk: &Desk) {
    if let Some(tray) = app.tray_by_id(ID)
        && let Err(error) = menu(app).and_then(|menu| tray.set_menu(Some(menu)))
    {
        tracing::warn!("tray menu: {error}");
    }
}

fn menu(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let text = |key: &str| state::shell(app).language().text(key, &[]);
    MenuBuilder::new(app)
        .text("capture", text("tray.capture"))
        .text("review", text("tray.review"))
        .separator()
        .text("open", text("tray.open"))
        .text("quit", text("tray.quit"))
        .build()
}

fn choose(app: &AppHandle, id: &str) {
    match id {
        "capture" => windows::open_capture(app),
        "review" => windows::open_main(app, Some(Route::item(Screen::Review, "open"))),
        "open" => windows::open_main(app, None),
        "quit" => windows::quit(app),
        _ => {}
    }
}
