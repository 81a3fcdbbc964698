//! Native notifications, and what a click on one does. The plugin shows them on macOS and under X11. It cannot
//! make a click work under Wayland or in Windows' notification centre, so those two have a module each.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(windows))]
mod plugin;
#[cfg(windows)]
mod toast;
#[cfg(target_os = "linux")]
mod wayland;

use std::sync::Arc;

use hermes_core::{
    Result, Route,
    memo::MemoId,
    outbox::{Notice, Notifier},
};
use tauri::AppHandle;

use crate::{reminders, state, windows};

/// A notice as the desktop is to show it.
struct Banner<'a> {
    notice: &'a Notice,
    /// The id and label of each.
    buttons: Vec<(&'static str, String)>,
    sound: bool,
}

type Show = Box<dyn Fn(&Banner) -> Result<()> + Send + Sync>;

struct Desktop {
    app: AppHandle,
    show: Show,
}

pub fn start(app: &AppHandle) -> Arc<dyn Notifier> {
    Arc::new(Desktop { app: app.clone(), show: for_this_desktop(app) })
}

#[cfg(target_os = "linux")]
fn for_this_desktop(app: &AppHandle) -> Show {
    if crate::platform::is_wayland() { wayland::start(app) } else { plugin::start(app) }
}

#[cfg(target_os = "macos")]
fn for_this_desktop(app: &AppHandle) -> Show {
    if !macos::show_banners_while_active() {
        tracing::warn!("notifications will not show while Hermes Desk is the active app");
    }
    plugin::start(app)
}

#[cfg(windows)]
fn for_this_desktop(app: &AppHandle) -> Show {
    if let Err(error) = toast::register_scheme(crate::link::SCHEME) {
        tracing::warn!("clicks on notifications will not be heard: {error}");
    }
    let app = app.clone();
    Box::new(move |Banner { notice, buttons, sound }| {
        let link = crate::link::to(&notice.route);
        let shown =
            toast::Toast { title: &notice.title, body: &notice.body, link: &link, buttons, sound: *sound };
        let (handle, route) = (app.clone(), notice.route.clone());
        shown
            .show(&app.config().identifier, move |button| on_button(&handle, button, &route))
            .map_err(hermes_core::Error::internal)
    })
}

impl Desktop {
    fn show_banner(&self, notice: &Notice, is_reminder: bool) -> Result<()> {
        let general = state::shell(&self.app).lock().general.clone();
        let buttons = reminders::BUTTONS.iter().filter(|_| notice.actionable);
        let buttons = buttons.map(|(id, key)| (*id, general.language().text(key, &[]))).collect();
        (self.show)(&Banner { notice, buttons, sound: is_reminder && general.reminder_sound })
    }
}

impl Notifier for Desktop {
    fn show(&self, notice: &Notice) -> Result<()> {
        self.show_banner(notice, false)
    }

    fn show_reminder(&self, notice: &Notice) -> Result<()> {
        self.show_banner(notice, true)
    }

    fn window_in_front(&self) -> bool {
        windows::main_is_in_front(&self.app)
    }
}

/// Desktops report a dismissal by the same way, so anything but one of our buttons is ignored.
fn on_button(app: &AppHandle, button: &str, route: &Route) {
    if reminders::BUTTONS.iter().any(|(id, _)| *id == button)
        && let Some(Ok(id)) = route.item.as_deref().map(str::parse)
    {
        reminders::press(app, button, MemoId(id));
    }
}

/// The desktop's name for the sound of a reminder. On Linux it is one of the standard sound theme.
#[cfg(not(windows))]
const SOUND: &str =
    if cfg!(target_os = "macos") { "NSUserNotificationDefaultSoundName" } else { "message-new-instant" };

/// Linux daemons read the body as markup.
#[cfg(not(windows))]
fn as_plain_text(body: &str) -> String {
    match cfg!(target_os = "linux") {
        true => body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"),
        false => body.to_owned(),
    }
}
