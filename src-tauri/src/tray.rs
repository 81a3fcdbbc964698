//! The tray icon and its menu. Due reminders stay there until handled, since a notification may never show.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use hermes_core::{
    Desk, Language, Route, Screen,
    memo::{Memo, MemoId},
};
use tauri::{
    AppHandle, Manager, Wry, async_runtime,
    menu::{Menu, MenuBuilder, SubmenuBuilder},
    tray::TrayIconBuilder,
};

use crate::{reminders, state, windows};

const ID: &str = "tray";
const MOST_DUE: usize = 6;
const LONGEST_LABEL: usize = 32;

/// A due reminder and its label.
type Due = (MemoId, String);

/// Like `create`, from any thread, and with the reminders that are due.
pub fn create_soon(app: &AppHandle) {
    let handle = app.clone();
    let _quitting = app.run_on_main_thread(move || {
        create(&handle);
        async_runtime::spawn(async move { refresh(&handle, &handle.state::<Desk>()).await });
    });
}

/// Does nothing after the first call.
pub fn create(app: &AppHandle) {
    static TRIED: AtomicBool = AtomicBool::new(false);
    if TRIED.swap(true, Ordering::Relaxed) {
        return;
    }
    let build = || {
        TrayIconBuilder::with_id(ID)
            .icon(tauri::include_image!("icons/128x128.png"))
            .tooltip("Hermes Desk")
            .menu(&menu(app, &[])?)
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

/// Called at start, and after each change to settings or memos.
pub async fn refresh(app: &AppHandle, desk: &Desk) {
    // Replacing a menu closes it under the user's pointer, so one that would look the same is left alone.
    static SHOWN: Mutex<Option<(Language, Vec<Due>)>> = Mutex::new(None);
    let Some(tray) = app.tray_by_id(ID) else { return };
    let due = match desk.memos().due(MOST_DUE + 1).await {
        Ok(memos) => memos.iter().map(|memo| (memo.id, label(memo, desk))).collect::<Vec<_>>(),
        Err(error) => return tracing::warn!("tray menu: {error}"),
    };
    let wanted = Some((state::shell(app).language(), due.clone()));
    if std::mem::replace(&mut *SHOWN.lock().unwrap_or_else(PoisonError::into_inner), wanted.clone()) != wanted
        && let Err(error) = menu(app, &due).and_then(|menu| tray.set_menu(Some(menu)))
    {
        tracing::warn!("tray menu: {error}");
    }
}

fn label(memo: &Memo, desk: &Desk) -> String {
    let now = desk.clock().zoned();
    let due = memo.reminder.as_ref().map_or(now.clone(), |it| it.listed_at.in_zone(now.time_zone()));
    let time = due.strftime(if due.date() == now.date() { "%H:%M" } else { "%m-%d %H:%M" });
    let mut letters = memo.content.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut text: String = letters.by_ref().take(LONGEST_LABEL).collect();
    text.extend(letters.next().map(|_| '…'));
    // A single ampersand would mark an access key.
    format!("{time}  {}", text.replace('&', "&&"))
}

fn menu(app: &AppHandle, due: &[Due]) -> tauri::Result<Menu<Wry>> {
    let text = |key: &str| state::shell(app).language().text(key, &[]);
    let mut menu = MenuBuilder::new(app);
    for (id, label) in due.iter().take(MOST_DUE) {
        let buttons = reminders::BUTTONS.into_iter().chain([("show", "memo.action.open")]);
        let add = |entry, (button, key)| SubmenuBuilder::text(entry, format!("{button}:{id}"), text(key));
        menu = menu.item(&buttons.fold(SubmenuBuilder::new(app, label), add).build()?);
    }
    if due.len() > MOST_DUE {
        menu = menu.text("today", text("memo.tray.more"));
    }
    if !due.is_empty() {
        menu = menu.separator();
    }
    menu.text("capture", text("tray.capture"))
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
        "today" => windows::open_main(app, Some(Route::screen(Screen::Today))),
        _ => {
            if let Some((button, memo)) = id.split_once(':')
                && let Ok(memo) = memo.parse()
            {
                reminders::press(app, button, MemoId(memo));
            }
        }
    }
}
