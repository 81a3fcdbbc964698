//! The two windows. The main one is destroyed when closed; the capture window is made once and then only hidden.

use hermes_core::{Desk, Route, settings::Theme};
use tauri::{
    AppHandle, Emitter, Manager, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent, Wry,
    async_runtime, window::Color,
};
use tauri_plugin_dialog::{DialogExt, MessageDialogButtons};

use crate::{platform, state};

pub const MAIN: &str = "main";
pub const CAPTURE: &str = "capture";

/// Raises the main window, creating it if need be, and goes to `route`.
pub fn open_main(app: &AppHandle, route: Option<Route>) {
    open_main_with_token(app, route, None);
}

/// `token` is a Wayland compositor's proof that the user asked for the window.
pub fn open_main_with_token(app: &AppHandle, route: Option<Route>, token: Option<String>) {
    go_to(app, route);
    with_window(app, MAIN, |window| raise(window, token));
}

fn go_to(app: &AppHandle, route: Option<Route>) {
    if let Some(route) = route {
        state::shell(app).lock().route = Some(route.clone());
        let _no_window_is_fine = app.emit_to(MAIN, "navigate", route);
    }
}

pub fn open_capture(app: &AppHandle) {
    with_window(app, CAPTURE, |window| {
        raise(window, None)?;
        window.emit_to(CAPTURE, "shown", ())
    });
}

/// For start-up, when the event loop is not yet there to do it: the web process then starts beside the rest.
pub fn create_main_now(app: &AppHandle, route: Option<Route>) -> tauri::Result<()> {
    go_to(app, route);
    let window = create(app, MAIN)?;
    window.show()?;
    window.set_focus()
}

/// Loads the capture window ahead of its first use, so that it takes typing at once.
pub fn prepare_capture(app: &AppHandle) {
    with_window(app, CAPTURE, |_| Ok(()));
}

pub fn hide_capture(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(CAPTURE) {
        let _already_gone = window.hide();
    }
    // Started by `--capture` on a desktop with no tray, the app would otherwise run on unseen.
    if app.get_webview_window(MAIN).is_none() && !state::shell(app).has_tray() {
        open_main(app, None);
    }
}

pub fn main_is_in_front(app: &AppHandle) -> bool {
    // In doubt it is not, so that the notification is shown.
    app.get_webview_window(MAIN).is_some_and(|window| window.is_focused().unwrap_or(false))
}

fn raise(window: &WebviewWindow, token: Option<String>) -> tauri::Result<()> {
    window.unminimize()?;
    window.show()?;
    platform::focus(window, token)
}

/// Runs `then` on the window, which is created if need be.
fn with_window(
    app: &AppHandle,
    label: &'static str,
    then: impl FnOnce(&WebviewWindow) -> tauri::Result<()> + Send + 'static,
) {
    let handle = app.clone();
    platform::with_windows(app, move || {
        let window = handle.get_webview_window(label).map_or_else(|| create(&handle, label), Ok);
        if let Err(error) = window.and_then(|window| then(&window)) {
            tracing::error!("the {label} window: {error}");
        }
    });
}

fn create(app: &AppHandle, label: &str) -> tauri::Result<WebviewWindow> {
    let page = if label == MAIN { "index.html" } else { "capture.html" };
    let builder = WebviewWindowBuilder::<Wry, _>::new(app, label, WebviewUrl::App(page.into()))
        .visible(false)
        .center()
        .theme(chosen_theme(app))
        .on_navigation(|url| url.scheme() == "tauri" || url.host_str() == Some("tauri.localhost"));
    let builder = platform::share_web_process(app, builder)?;
    let window = match label {
        MAIN => builder.title("Hermes Desk").inner_size(1200.0, 760.0).min_inner_size(900.0, 600.0),
        _ => builder
            .title(state::shell(app).language().text("tray.capture", &[]))
            .inner_size(640.0, 148.0)
            .decorations(false)
            .always_on_top(true)
            .skip_taskbar(true)
            .visible_on_all_workspaces(true),
    }
    .build()?;
    paint_background(&window)?;
    Ok(window)
}

fn chosen_theme(app: &AppHandle) -> Option<tauri::Theme> {
    match state::shell(app).lock().general.theme {
        Theme::System => None,
        Theme::Dark => Some(tauri::Theme::Dark),
        Theme::Light => Some(tauri::Theme::Light),
    }
}

/// The canvas colour, so that no white shows before the page has loaded.
fn paint_background(window: &WebviewWindow) -> tauri::Result<()> {
    let dark = chosen_theme(window.app_handle()).map_or_else(|| window.theme(), Ok)? == tauri::Theme::Dark;
    window.set_background_color(Some(if dark { Color(5, 5, 7, 255) } else { Color(246, 246, 244, 255) }))
}

pub fn apply_theme(app: &AppHandle) {
    for window in app.webview_windows().values() {
        let _closed_meanwhile = window.set_theme(chosen_theme(app)).and_then(|()| paint_background(window));
    }
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else { return };
    let app = window.app_handle();
    if window.label() == CAPTURE {
        api.prevent_close();
        hide_capture(app);
    } else if !state::shell(app).has_tray() {
        api.prevent_close();
        quit(app);
    }
}

/// Quits, after saying what becomes of any work in progress.
pub fn quit(app: &AppHandle) {
    let app = app.clone();
    async_runtime::spawn(async move {
        let busy = match app.try_state::<Desk>() {
            // A database that cannot be read must not keep the app from quitting.
            Some(desk) => desk.is_busy().await.unwrap_or(false),
            None => false,
        };
        if !busy {
            return app.exit(0);
        }
        let text = |key: &str| state::shell(&app).language().text(key, &[]);
        let buttons = MessageDialogButtons::OkCancelCustom(text("quit.confirm"), text("quit.stay"));
        let question = app.dialog().message(text("quit.busy")).title(text("quit.title")).buttons(buttons);
        question.show(move |confirmed| {
            if confirmed {
                app.exit(0);
            }
        });
    });
}
