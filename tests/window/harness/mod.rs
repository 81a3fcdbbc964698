//! Starts the app on a private desktop, under WebKit's WebDriver.

mod browser;
mod memos;
mod page;
mod tray;
mod window;

use std::{
    ops::Deref,
    process::Command,
    sync::{Mutex, MutexGuard, PoisonError},
};

pub use browser::{Browser, HOST, Size};
pub use hermes_fakes::Desktop;
use hermes_fakes::eventually;
pub use page::{ENTER, ESCAPE, Page};
use serde_json::json;

const BUS_NAME: &str = "app.hermes-desk.desktop.SingleInstance";
/// The default capture shortcut, as xdotool spells it.
pub const SHORTCUT: &str = "ctrl+alt+shift+space";

pub struct App {
    pub desktop: Desktop,
    page: Page,
    pid: u32,
    _turn: MutexGuard<'static, ()>,
}

/// `HERMES_DESK_TEST_BINARY` points the tests at another build, such as the release or an installed one.
pub fn binary() -> String {
    std::env::var("HERMES_DESK_TEST_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_hermes-desk").into())
}

/// One desktop or pair of browsers at a time: several would starve each other on a small machine.
pub fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Deref for App {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

impl App {
    /// Starts in English on a fresh data folder, with these variables, and waits for the main window.
    pub fn start(variables: &[(&str, &str)]) -> Self {
        Self::start_on(true, |desktop| variables.iter().for_each(|(name, value)| desktop.set(name, value)))
    }

    /// `prepare` may set variables and fill the data folder.
    pub fn start_on(tray: bool, prepare: impl FnOnce(&mut Desktop)) -> Self {
        Self::start_in(|| {
            let mut desktop = Desktop::start(tray);
            prepare(&mut desktop);
            desktop
        })
    }

    pub fn start_in(desktop: impl FnOnce() -> Desktop) -> Self {
        let turn = turn();
        let mut desktop = desktop();
        desktop.set("TAURI_WEBVIEW_AUTOMATION", "true");
        let (page, _pid) = Page::on(|port| desktop.spawn("WebKitWebDriver", &[port]).id());
        let mut app = Self { desktop, page, pid: 0, _turn: turn };
        app.launch();
        app
    }

    fn launch(&mut self) {
        self.page.begin(json!({ "webkitgtk:browserOptions": { "binary": binary(), "args": [] } }));
        self.pid = eventually("the app on the bus", || self.running_pid());
        self.switch_to("main");
    }

    /// The process that holds the single-instance name.
    pub fn running_pid(&self) -> Option<u32> {
        self.pid_of(BUS_NAME)
    }

    fn kill(&mut self) {
        if let Some(pid) = self.running_pid() {
            Command::new("kill").args(["-KILL", &pid.to_string()]).status().unwrap();
        }
        self.end();
    }

    /// Kills the app without warning, and starts it again on the same data.
    pub fn restart(&mut self) {
        self.kill();
        eventually("the app to end", || self.running_pid().is_none().then_some(()));
        self.launch();
    }

    pub fn quit_and_reopen(&mut self) {
        self.press("ctrl+q");
        eventually("the app to quit", || self.running_pid().is_none().then_some(()));
        self.restart();
    }

    /// Drives the `main` or the `capture` window from now on, once it has drawn.
    pub fn switch_to(&self, label: &str) {
        let drawn = "return document.querySelector('main') && window.__TAURI_INTERNALS__.metadata.currentWindow.label";
        eventually(&format!("the {label} window"), || {
            self.webdriver("/window/handles", None).ok()?.as_array()?.iter().find_map(|handle| {
                self.webdriver("/window", Some(json!({ "handle": handle }))).ok()?;
                (self.try_script(drawn, json!([])).ok()? == label).then_some(())
            })
        });
    }

    pub fn main_window(&self) -> String {
        eventually("the main window", || self.desktop.window("Hermes Desk"))
    }

    /// Presses the main window's close button, and goes on with the capture window, which always exists.
    pub fn close_to_tray(&self) {
        self.switch_to("capture");
        self.desktop.run("wmctrl", &["-i", "-c", &self.main_window()]);
        eventually("the main window to close", || self.desktop.window("Hermes Desk").is_none().then_some(()));
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The window showed:\n{}", self.text());
            self.shot("failure");
        }
        self.kill();
    }
}
