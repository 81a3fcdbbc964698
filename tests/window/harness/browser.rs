//! Real Chromium on a served page. Its name is not localhost, so that it lacks all that plain HTTP lacks on a network.

use std::{
    fs,
    ops::Deref,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use super::Page;

pub const HOST: &str = "desk.test";

/// Controls past the edge of the screen, unless in a row or a table that scrolls.
const OUT_OF_REACH: &str = "
    const root = [...document.querySelectorAll('dialog[open]')].pop() ?? document;
    const scrolls = (e) => e && (/auto|scroll/.test(getComputedStyle(e).overflowX) && e.clientHeight < 100
        || e.matches('pre, table, [data-scrolls]') || scrolls(e.parentElement));
    return [...root.querySelectorAll('button, input, select, textarea')].flatMap((e) => {
        const { left, right, width } = e.getBoundingClientRect();
        const isShown = e.checkVisibility({ visibilityProperty: true }) && width > 1;
        return isShown && (left < 0 || right > innerWidth + 1) && !scrolls(e) ? [e.outerHTML.slice(0, 200)] : [];
    });";

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// 360 px wide, with touch.
    Phone,
    Desktop,
}

pub struct Browser {
    page: Page,
    driver: Child,
    size: Size,
    home: tempfile::TempDir,
}

impl Deref for Browser {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

impl Browser {
    pub fn start(size: Size) -> Self {
        let home = tempfile::tempdir().unwrap();
        let (mut page, driver) = Page::on(|port| {
            let mut command = Command::new("chromedriver");
            command.arg(port).env("TZ", "Asia/Shanghai").env("TMPDIR", home.path()).stdout(Stdio::null());
            command.stderr(Stdio::null()).spawn().expect("chromedriver; scripts/desk.mjs installs it")
        });
        let names = format!("--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost");
        // Chromium's sandbox does not start as root, as in a container, and only our own pages are opened.
        let mut options = json!({
            "args": ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
                "--window-size=1280,900", "--accept-lang=en-US", names],
        });
        if size == Size::Phone {
            let metrics =
                json!({ "width": 360, "height": 700, "pixelRatio": 1.5, "touch": true, "mobile": true });
            options["mobileEmulation"] = json!({ "deviceMetrics": metrics });
        }
        page.begin(json!({ "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "SEVERE" } }));
        let browser = Self { page, driver, size, home };
        // On plain HTTP, Chromium asks its user whether to keep a download.
        let downloads = browser.home.path().join("downloads");
        browser.devtools(
            "Browser.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": downloads }),
        );
        browser
    }

    /// Opens an address of the server under [`HOST`].
    pub fn open(&self, url: &str) {
        self.act("/url", json!({ "url": url.replace("127.0.0.1", HOST) }));
    }

    /// A WebDriver command, such as `/back` or `/refresh`.
    #[track_caller]
    pub fn act(&self, path: &str, body: Value) -> Value {
        self.webdriver(path, Some(body)).unwrap()
    }

    #[track_caller]
    pub fn devtools(&self, method: &str, params: Value) -> Value {
        self.act("/goog/cdp/execute", json!({ "cmd": method, "params": params }))
    }

    /// Calls a command as the page would.
    #[track_caller]
    pub fn call(&self, name: &str, input: Value) -> Value {
        let post = "const headers = { 'Content-Type': 'application/json' };
            const answer = await fetch(`/api/${arguments[0]}`, { method: 'POST', headers, body: arguments[1] });
            if (!answer.ok) throw await answer.json();
            return await answer.json();";
        self.script(post, json!([name, input.to_string()]))
    }

    /// Clicks the button with this name, and chooses `file` where it asks for one.
    pub fn upload(&self, button: &str, file: &Path) {
        self.devtools("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
        self.click(button);
        let input = self.act("/element", json!({ "using": "css selector", "value": "input[type=file]" }));
        let id = input.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.act(&format!("/element/{id}/value"), json!({ "text": file }));
    }

    /// The text of the downloaded file whose name ends so.
    pub fn downloaded(&self, ending: &str) -> String {
        hermes_fakes::eventually("the download", || {
            let mut files = fs::read_dir(self.home.path().join("downloads")).ok()?.flatten();
            let file = files.find(|file| file.file_name().to_string_lossy().ends_with(ending))?;
            fs::read_to_string(file.path()).ok().filter(|text| !text.is_empty())
        })
    }

    /// Saves a screenshot, if `HDESK_SCREENSHOTS` names a folder.
    pub fn shot(&self, name: &str) {
        let Some(folder) = std::env::var_os("HDESK_SCREENSHOTS").map(PathBuf::from) else { return };
        std::thread::sleep(std::time::Duration::from_millis(300));
        let Ok(Value::String(png)) = self.webdriver("/screenshot", None) else { return };
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{name}.png")), STANDARD.decode(png).unwrap()).unwrap();
    }

    /// As in the window. It also fails on a control past a phone's edge, and on whatever the page was refused.
    #[track_caller]
    pub fn inspect(&self, name: &str) {
        self.shot(name);
        self.audit(name);
        if self.size == Size::Phone {
            assert_eq!(self.script(OUT_OF_REACH, json!([])), json!([]), "{name}");
        }
        let log = self.act("/se/log", json!({ "type": "browser" }));
        let is_expected = |line: &str| ["status of 401", "net::ERR_"].iter().any(|it| line.contains(it));
        let lines = log.as_array().unwrap().iter().filter_map(|entry| entry["message"].as_str());
        assert_eq!(Vec::from_iter(lines.filter(|line| !is_expected(line))), Vec::<&str>::new(), "{name}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The browser showed:\n{}", self.text());
            self.shot(if self.size == Size::Phone { "failure-phone" } else { "failure-desktop" });
        }
        self.end();
        let _may_have_ended = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
