//! Notifications through Tauri's plugin.

use hermes_core::{Error, Result, Route};
use serde::Deserialize;
use tauri::AppHandle;
use tauri_plugin_notification::{Action, ActionType, NotificationExt};

use super::{Banner, SOUND, Show, as_plain_text, on_button};
use crate::windows;

const WITH_BUTTONS: &str = "reminder";

/// The plugin reports clicks only for notifications shown after this.
pub(super) fn start(app: &AppHandle) -> Show {
    let handle = app.clone();
    let listening = app.notification().on_action(move |action| {
        let route = action.notification().and_then(|notice| notice.extra().get("route"));
        // Without its route, a click still opens the window.
        match (action.action_id(), route.and_then(|route| Route::deserialize(route).ok())) {
            ("tap", route) => windows::open_main(&handle, route),
            (button, Some(route)) => on_button(&handle, button, &route),
            (button, None) => tracing::warn!("{button} was pressed in a notification that names nothing"),
        }
    });
    if let Err(error) = listening {
        tracing::warn!("clicks on notifications will not be heard: {error}");
    }
    let app = app.clone();
    Box::new(move |banner| show(&app, banner))
}

fn show(app: &AppHandle, Banner { notice, buttons, sound }: &Banner) -> Result<()> {
    let plugin = app.notification();
    let mut builder = plugin.builder().title(&notice.title).body(as_plain_text(&notice.body));
    if *sound {
        builder = builder.sound(SOUND);
    }
    if !buttons.is_empty() {
        // Registered each time, because the language may have changed.
        let actions = buttons.iter().map(|(id, label)| Action::builder(*id, label.clone()).build());
        let kind = ActionType::builder(WITH_BUTTONS).actions(actions.collect()).build();
        plugin.register_action_types(vec![kind]).map_err(Error::internal)?;
        builder = builder.action_type_id(WITH_BUTTONS);
    }
    builder.extra("route", &notice.route).show().map_err(Error::internal)
}
