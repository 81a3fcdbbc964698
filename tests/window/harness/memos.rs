//! Memos as material for tests of the shell.

use jiff::{Timestamp, tz::TimeZone};
use serde_json::{Value, json};

use super::App;

impl App {
    /// Gives its id.
    pub fn add_memo(&self, content: &str) -> Value {
        self.call("capture_save", json!({ "memo": { "content": content } }))["id"].take()
    }

    /// Moves a reminder to so many seconds from now, in place of waiting for it.
    pub fn bring_forward(&self, id: impl Into<Value>, seconds: i64) {
        let time = Timestamp::from_second(Timestamp::now().as_second() + seconds).unwrap();
        let local = time.to_zoned_datetime(TimeZone::get("Asia/Shanghai").unwrap()).datetime().to_string();
        let change = json!({ "kind": "edit", "timing": { "kind": "at", "value": local } });
        self.call("memo_change", json!({ "id": id.into(), "change": change }));
    }

    /// The text of the last pane; empty while there is none.
    pub fn detail(&self) -> String {
        let text = "return document.querySelector('main > section:last-of-type')?.innerText ?? ''";
        self.script(text, json!([])).as_str().unwrap().to_owned()
    }
}
