//! Native notifications, and what a click on one does.

use std::sync::Arc;

use hermes_core::{
    Error, Result, Route,
    memo::MemoId,
    outbox::{Notice, Notifier},
};
use tauri::AppHandle;
use tauri_plugin_notification::{Action, ActionType, NotificationExt};

use crate::{reminders, state, windows};

const REMINDER: &str = "reminder";

struct Desktop(AppHandle);

/// The plugin reports clicks only for notifications shown after this.
pub fn start(app: &AppHandle) -> Arc<dyn Notifier> {
    let handle = app.clone();
    let listening = app.notification().on_action(move |action| {
        let route = action.notification().and_then(|notice| notice.extra().get("route").cloned());
        let route = route.and_then(|route| serde_json::from_value::<Route>(route).ok());
        let button = action.action_id();
        if button == "tap" {
            windows::open_main(&handle, route);
        } else if reminders::BUTTONS.iter().any(|(id, _)| *id == button)
            && let Some(id) = route.and_then(|route| route.item?.parse().ok())
        {
            reminders::press(&handle, button, MemoId(id));
        }
    });
    if let Err(error) = listening {
        tracing::warn!("clicks on notifications will not be heard: {error}");
    }
    Arc::new(Desktop(app.clone()))
}

impl Notifier for Desktop {
    fn show(&self, notice: &Notice) -> Result<()> {
        let plugin = self.0.notification();
        let mut builder = plugin.builder().title(&notice.title).body(as_plain_text(&notice.body));
        if notice.actionable {
            // Registered each time, because the language may have changed.
            let language = state::shell(&self.0).language();
            let buttons =
                reminders::BUTTONS.map(|(id, key)| Action::builder(id, language.text(key, &[])).build());
            let kind = ActionType::builder(REMINDER).actions(buttons.into()).build();
            plugin.register_action_types(vec![kind]).map_err(Error::internal)?;
            builder = builder.action_type_id(REMINDER);
        }
        builder.extra("route", &notice.route).show().map_err(Error::internal)
    }

    fn window_in_front(&self) -> bool {
        windows::main_is_in_front(&self.0)
    }
}

/// Linux daemons read the body as markup.
fn as_plain_text(body: &str) -> String {
    match cfg!(target_os = "linux") {
        true => body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        false => body.to_owned(),
    }
}
