//! What only the app's own window can be asked: its commands, real keys, its size and screenshots.

use std::{fs, path::PathBuf};

use hermes_fakes::eventually;
use serde_json::{Value, json};

use super::App;

impl App {
    /// Calls a command of the shell, as the page would.
    #[track_caller]
    pub fn call(&self, command: &str, args: Value) -> Value {
        self.script("return await window.__TAURI_INTERNALS__.invoke(...arguments)", json!([command, args]))
    }

    #[track_caller]
    pub fn set(&self, key: &str, value: impl Into<Value>) {
        self.call("settings_set", json!({ "key": key, "value": value.into() }));
    }

    /// Presses real keys in the main window, such as `ctrl+k`, `j` or `Return`.
    pub fn press(&self, keys: &str) {
        let window = self.main_window();
        eventually("the focus", || {
            self.desktop.run("wmctrl", &["-i", "-a", &window]);
            self.try_script("return document.hasFocus()", json!([])).ok().filter(|focused| *focused == true)
        });
        self.desktop.key(keys);
    }

    pub fn resize(&self, width: u32, height: u32) {
        self.desktop
            .run("wmctrl", &["-i", "-r", &self.main_window(), "-e", &format!("0,20,20,{width},{height}")]);
        eventually("the new size", || (self.script("return innerWidth", json!([])) == width).then_some(()));
    }

    /// Opens a route as a click on a notification would, and waits until it has stopped changing.
    pub fn go(&self, screen: &str, item: Option<&str>) {
        self.call("app_remember_route", json!({ "route": { "screen": screen, "item": item } }));
        self.script("window.left = true; setTimeout(() => location.reload())", json!([]));
        let mut last = String::new();
        eventually(screen, || {
            let drawn = "await new Promise((done) => setTimeout(done, 100));
                return !window.left && document.querySelector('main section') && document.body.innerText";
            let text = self.try_script(drawn, json!([])).ok()?.as_str()?.to_owned();
            (std::mem::replace(&mut last, text.clone()) == text).then_some(())
        });
    }

    /// Switches the language (`zh`, `en`) and the theme (`dark`, `light`).
    pub fn look(&self, language: &str, theme: &str) {
        self.set("general.language", language);
        self.set("general.theme", theme);
        let applied =
            "const root = document.documentElement; return root.lang.slice(0, 2) + root.dataset.theme";
        eventually("the new look", || {
            (self.script(applied, json!([])) == format!("{language}{theme}")).then_some(())
        });
    }

    /// Saves a screenshot of the front window with ImageMagick, if `HDESK_SCREENSHOTS` names a folder.
    pub fn shot(&self, name: &str) {
        let Some(folder) = std::env::var_os("HDESK_SCREENSHOTS").map(PathBuf::from) else { return };
        std::thread::sleep(std::time::Duration::from_millis(300));
        fs::create_dir_all(&folder).unwrap();
        // WebDriver's own screenshot never answers while WebKit's DMABUF renderer is off.
        let titles = ["New memo", "新建备忘", "Hermes Desk"].into_iter();
        let has_window_manager = self.desktop.try_run("wmctrl", &["-m"]).is_some();
        let window = titles.filter(|_| has_window_manager).find_map(|title| self.desktop.window(title));
        let file = std::path::absolute(folder.join(format!("{name}.png"))).unwrap();
        self.desktop.try_run(
            "import",
            &["-screen", "-window", window.as_deref().unwrap_or("root"), file.to_str().unwrap()],
        );
    }

    /// Takes a screenshot, then fails on what axe finds (contrast, labels, roles) and on a page that overflows.
    #[track_caller]
    pub fn inspect(&self, name: &str) {
        self.shot(name);
        self.audit(name);
    }
}
