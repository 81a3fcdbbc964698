//! What the user can do with a due reminder from its notification or the tray.

use hermes_core::{
    Desk, Route, Screen,
    memo::{MemoChange, MemoId},
};
use tauri::{AppHandle, Manager, async_runtime};

use crate::windows;

/// The id of each button, and the key of its label.
pub const BUTTONS: [(&str, &str); 2] = [("done", "memo.action.done"), ("snooze", "memo.action.snooze")];

/// Any other `button` opens the memo. So does a failure, since the window can show how things stand.
pub fn press(app: &AppHandle, button: &str, id: MemoId) {
    let open = move |app: &AppHandle| windows::open_main(app, Some(Route::item(Screen::Memos, id)));
    let change = match button {
        "done" => MemoChange::Acknowledge,
        "snooze" => MemoChange::Snooze { minutes: None },
        _ => return open(app),
    };
    let app = app.clone();
    async_runtime::spawn(async move {
        if let Err(error) = app.state::<Desk>().memos().change(id, change).await {
            tracing::warn!("reminder {id}: {error}");
            open(&app);
        }
    });
}
