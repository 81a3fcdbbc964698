//! What Tauri leaves to us on Linux.

use gtk::{glib, prelude::*};
use tauri::{AppHandle, Manager, WebviewWindow, WebviewWindowBuilder, Wry};
use x11rb::protocol::xproto::ConnectionExt;

pub fn has_display() -> bool {
    gtk::init().is_ok()
}

/// Whether a panel shows tray icons, by either of the two protocols. One that cannot be asked shows none.
pub fn has_tray_host() -> bool {
    let status_notifier = || {
        let bus = zbus::blocking::Connection::session().ok()?;
        let daemon = zbus::blocking::fdo::DBusProxy::new(&bus).ok()?;
        daemon.name_has_owner("org.kde.StatusNotifierWatcher".try_into().ok()?).ok()
    };
    let xembed = || {
        let (display, screen) = x11rb::connect(None).ok()?;
        let selection = display
            .intern_atom(false, format!("_NET_SYSTEM_TRAY_S{screen}").as_bytes())
            .ok()?
            .reply()
            .ok()?;
        Some(display.get_selection_owner(selection.atom).ok()?.reply().ok()?.owner != x11rb::NONE)
    };
    status_notifier() == Some(true) || (!super::is_wayland() && xembed() == Some(true))
}

/// Brings a window that was just shown to the front. Desktops refuse that without a sign that the user asked:
/// the token of the click under Wayland, and the present time under X11. Call it on the main thread.
pub fn focus(window: &WebviewWindow, token: Option<String>) -> tauri::Result<()> {
    let window = window.gtk_window()?;
    // Tauri queues its requests, so the window is not shown until this thread has nothing else to do.
    glib::idle_add_local_once(move || {
        let Some(surface) = window.window().filter(|_| window.is_visible()) else { return };
        if let Some(token) = token {
            window.set_startup_id(&token);
        }
        match surface.downcast_ref::<gdkx11::X11Window>() {
            Some(surface) => window.present_with_time(gdkx11::x11_get_server_time(surface)),
            None => window.present(),
        }
    });
    Ok(())
}

/// Has the new window use the web process of the other, if that is open. Call it on the main thread.
pub fn share_web_process<'a>(
    app: &AppHandle,
    builder: WebviewWindowBuilder<'a, Wry, AppHandle>,
) -> tauri::Result<WebviewWindowBuilder<'a, Wry, AppHandle>> {
    let Some(other) = app.webview_windows().into_values().next() else { return Ok(builder) };
    Ok(match other.default_vbox()?.children().into_iter().find_map(|child| child.downcast().ok()) {
        Some(view) => builder.with_related_view(view),
        None => builder,
    })
}

/// Runs `work`, which may create a window, on the main thread after the event in hand.
pub fn with_windows(app: &AppHandle, work: impl FnOnce() + Send + 'static) {
    let app = app.clone();
    tauri::async_runtime::spawn(async move {
        let _quitting = app.run_on_main_thread(work);
    });
}
