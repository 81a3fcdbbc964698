//! Native notifications, and what a click on one does.

use std::sync::Arc;

use hermes_core::{
    Error, Result, Route,
    outbox::{Notice, Notifier},
};
use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

use crate::windows;

struct Desktop(AppHandle);

/// The plugin reports clicks only for notifications shown after this.
pub fn start(app: &AppHandle) -> Arc<dyn Notifier> {
    let handle = app.clone();
    let listening = app.notification().on_action(move |action| {
        let route = action.notification().and_then(|notice| notice.extra().get("route").cloned());
        let route = route.and_then(|route| serde_json::from_value::<Route>(route).ok());
        if action.action_id() == "tap" {
            windows::open_main(&handle, route);
        }
    });
    if let Err(error) = listening {
        tracing::warn!("clicks on notifications will not be heard: {error}");
    }
    Arc::new(Desktop(app.clone()))
}

impl Notifier for Desktop {
    fn show(&self, notice: &Notice) -> Result<()> {
        let builder = self.0.notification().builder().title(&notice.title).body(as_plain_text(&notice.body));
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
