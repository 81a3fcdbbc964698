//! Reads and drives the page in the current window as a user does: by the text and labels that it shows.

use std::{fs, path::PathBuf};

use hermes_fakes::eventually;
use serde_json::{Value, json};

use super::App;

pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// The last visible element with this name: an exact match first, and within an open dialog if there is one.
const FIND: &str = "const [selector, name] = arguments;
    const root = [...document.querySelectorAll('dialog[open]')].pop() ?? document;
    const names = (e) => [e.getAttribute('aria-label'), e.placeholder, e.labels?.[0]?.innerText, e.innerText];
    const all = [...root.querySelectorAll(selector)].filter((e) => e.getClientRects().length && !e.disabled).reverse();
    return all.find((e) => names(e).some((text) => text?.trim() === name))
        ?? all.find((e) => names(e).some((text) => text?.includes(name))) ?? null;";

impl App {
    /// Runs a function body in the page. It may `await`, and gets `arguments`.
    #[track_caller]
    pub fn script(&self, body: &str, args: Value) -> Value {
        self.try_script(body, args).unwrap_or_else(|cause| panic!("{cause}"))
    }

    pub(super) fn try_script(&self, body: &str, args: Value) -> Result<Value, String> {
        let script = format!(
            "const done = arguments[arguments.length - 1];
            (async function () {{ {body} }})(...[...arguments].slice(0, -1))
                .then((value) => done({{ value }}), (error) => done({{ failure: JSON.stringify(error) + error }}));"
        );
        let answer = self.webdriver("/execute/async", Some(json!({ "script": script, "args": args })))?;
        answer["failure"].as_str().map_or(Ok(answer["value"].clone()), |failure| Err(failure.to_owned()))
    }

    /// Calls a command of the shell, as the page would.
    #[track_caller]
    pub fn call(&self, command: &str, args: Value) -> Value {
        self.script("return await window.__TAURI_INTERNALS__.invoke(...arguments)", json!([command, args]))
    }

    #[track_caller]
    pub fn set(&self, key: &str, value: impl Into<Value>) {
        self.call("settings_set", json!({ "key": key, "value": value.into() }));
    }

    pub fn text(&self) -> String {
        let text = self.try_script("return document.body.innerText", json!([]));
        text.unwrap_or_default().as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn sees(&self, text: &str) {
        eventually(&format!("{text:?} to show"), || self.text().contains(text).then_some(()));
    }

    #[track_caller]
    pub fn stops_seeing(&self, text: &str) {
        eventually(&format!("{text:?} to go"), || (!self.text().contains(text)).then_some(()));
    }

    #[track_caller]
    fn act_on(&self, selector: &str, name: &str, action: &str, body: Value) {
        eventually(&format!("{action} on {selector} {name:?}"), || {
            let element = self.try_script(FIND, json!([selector, name])).ok()?;
            self.webdriver(&format!("/element/{}/{action}", element[ELEMENT].as_str()?), Some(body.clone()))
                .ok()
        });
    }

    /// Clicks the button, link, tab or row with this text or label.
    #[track_caller]
    pub fn click(&self, name: &str) {
        let clickable =
            "button, a, summary, li, [role=tab], [role=menuitem], [role=option], input[type=checkbox]";
        self.click_in(clickable, name);
    }

    /// Clicks among the elements that match a CSS selector. An empty name matches any.
    #[track_caller]
    pub fn click_in(&self, selector: &str, name: &str) {
        self.act_on(selector, name, "click", json!({}));
    }

    /// Types at the end of the field with this label or placeholder. The text may hold [`ENTER`].
    #[track_caller]
    pub fn type_in(&self, name: &str, text: &str) {
        self.act_on("input, textarea", name, "value", json!({ "text": text }));
    }

    /// Chooses the option with this value in the select with this label.
    #[track_caller]
    pub fn select(&self, name: &str, value: &str) {
        let select =
            eventually(name, || self.try_script(FIND, json!(["select", name])).ok().filter(Value::is_object));
        let choose = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change', { bubbles: true }))";
        self.script(choose, json!([select, value]));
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
        if self.script("return !window.axe", json!([])) == true {
            let axe = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/node_modules/axe-core/axe.min.js");
            let script = fs::read_to_string(axe).unwrap();
            self.webdriver("/execute/sync", Some(json!({ "script": script, "args": [] }))).unwrap();
        }
        let problems = self.script(
            "await Promise.allSettled(document.getAnimations().filter((a) => a instanceof CSSTransition).map((a) => a.finished));
            // A menu's focus guards pass the focus on at once, which axe cannot see.
            const scope = { exclude: ['[data-base-ui-focus-guard]'] };
            const { violations } = await axe.run(scope, { runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'], preload: false });
            const found = violations.flatMap((v) => v.nodes.map((n) => `${n.html.slice(0, 200)}: ${n.failureSummary}`));
            const root = document.getElementById('root');
            return root.scrollWidth > root.clientWidth ? [...found, 'the page overflows sideways'] : found;",
            json!([]),
        );
        assert_eq!(problems, json!([]), "{name}: {problems:#}");
    }
}
