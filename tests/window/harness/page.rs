//! Reads and drives the page in the current window or browser as a user does: by the text and labels that it shows.

use std::{fs, net::TcpListener, time::Duration};

use hermes_fakes::eventually;
use serde_json::{Value, json};

pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// The last visible element with this name: an exact match first, and within an open dialog if there is one.
const FIND: &str = "const [selector, name] = arguments;
    const root = [...document.querySelectorAll('dialog[open]')].pop() ?? document;
    const names = (e) => [e.getAttribute('aria-label'), e.placeholder, e.labels?.[0]?.innerText, e.innerText];
    const all = [...root.querySelectorAll(selector)].filter((e) => e.getClientRects().length && !e.disabled
        && getComputedStyle(e).visibility !== 'hidden').reverse();
    return all.find((e) => names(e).some((text) => text?.trim() === name))
        ?? all.find((e) => names(e).some((text) => text?.includes(name))) ?? null;";

/// A session of a WebDriver.
pub struct Page {
    http: reqwest::blocking::Client,
    driver: String,
    session: String,
}

impl Page {
    /// `start` starts the driver with the `--port` argument that it is given.
    pub(super) fn on<T>(start: impl FnOnce(&str) -> T) -> (Self, T) {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let started = start(&format!("--port={port}"));
        let http =
            reqwest::blocking::Client::builder().no_proxy().timeout(Duration::from_secs(90)).build().unwrap();
        let driver = format!("http://127.0.0.1:{port}");
        eventually("WebDriver", || http.get(format!("{driver}/status")).send().ok());
        (Self { http, driver, session: String::new() }, started)
    }

    pub(super) fn begin(&mut self, capabilities: Value) {
        let request = self.http.post(format!("{}/session", self.driver));
        let wanted = json!({ "capabilities": { "alwaysMatch": capabilities } });
        let answer: Value = request.json(&wanted).send().unwrap().json().unwrap();
        self.session = answer["value"]["sessionId"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned();
    }

    pub(super) fn end(&self) {
        let _may_have_ended = self.http.delete(format!("{}/session/{}", self.driver, self.session)).send();
    }

    /// A POST with `body`, or a GET without.
    pub(super) fn webdriver(&self, path: &str, body: Option<Value>) -> Result<Value, String> {
        let url = format!("{}/session/{}{path}", self.driver, self.session);
        let request = body.map_or_else(|| self.http.get(&url), |body| self.http.post(&url).json(&body));
        let response = request.send().map_err(|cause| cause.to_string())?;
        let succeeded = response.status().is_success();
        let value = response.json::<Value>().map_err(|cause| cause.to_string())?["value"].take();
        if succeeded { Ok(value) } else { Err(value.to_string()) }
    }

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
            let path = format!("/element/{}/{action}", element[ELEMENT].as_str()?);
            let done = self.webdriver(&path, Some(body.clone()));
            // As a user would where a heading that stays in place covers it.
            if done.as_ref().is_err_and(|cause| cause.contains("click intercepted")) {
                self.try_script("arguments[0].scrollIntoView({ block: 'center' })", json!([element])).ok()?;
            }
            done.ok()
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

    /// Fails on what axe finds (contrast, labels, roles) and on a page that overflows.
    #[track_caller]
    pub(super) fn audit(&self, name: &str) {
        if self.script("return !window.axe", json!([])) == true {
            let axe = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/node_modules/axe-core/axe.min.js");
            let script = fs::read_to_string(axe).unwrap();
            self.webdriver("/execute/sync", Some(json!({ "script": script, "args": [] }))).unwrap();
        }
        let problems = self.script(
            "// Not awaited: WebKit may never settle the promise of one that is cancelled.
            document.getAnimations().filter((a) => a instanceof CSSTransition).forEach((a) => a.finish());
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
