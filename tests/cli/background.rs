//! `hdesk remind` as it waits, and when its work fails.

use std::{fs, time::Duration};

use hermes_fakes::{
    eventually,
    feishu::FakeFeishu,
    model::{FakeModel, Reply},
};
use jiff::{Timestamp, tz::TimeZone};
use rusqlite::Connection;
use serde_json::json;

use crate::hdesk::Hdesk;

/// A running `hdesk remind`.
pub struct Reminding(std::process::Child);

impl Reminding {
    /// Its stderr goes to the file `stderr`.
    pub fn start(hdesk: &Hdesk) -> Self {
        let stderr = fs::File::create(hdesk.home().join("stderr")).unwrap();
        let child = Self(hdesk.command(&["remind"]).stderr(stderr).spawn().unwrap());
        eventually("its first line", || (!printed(hdesk).is_empty()).then_some(()));
        child
    }
}

impl Drop for Reminding {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

fn printed(hdesk: &Hdesk) -> String {
    fs::read_to_string(hdesk.home().join("stderr")).unwrap()
}

#[test]
fn a_lasting_failure_is_printed_once_and_the_reminder_goes_out_afterwards() {
    let feishu = FakeFeishu::start();
    let hdesk = Hdesk::new().env("FEISHU_WEBHOOK_URL", &feishu.webhook_url());
    hdesk.json(&["memo", "add", "Water the fern", "--remind-at", "2020-01-01 09:00"]);
    let db = Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
    let refuse =
        "CREATE TRIGGER refuse BEFORE INSERT ON deliveries BEGIN SELECT RAISE(ABORT, 'planted'); END";
    db.execute_batch(refuse).unwrap();
    let _running = Reminding::start(&hdesk);
    eventually("the failure", || printed(&hdesk).contains("planted").then_some(()));
    // It is tried again every second.
    std::thread::sleep(Duration::from_secs(3));
    db.execute_batch("DROP TRIGGER refuse").unwrap();
    eventually("the reminder", || feishu.texts().pop());
    assert_eq!(printed(&hdesk).matches("planted").count(), 1);
}

#[test]
fn a_reminder_that_another_process_adds_ends_the_sleep() {
    let feishu = FakeFeishu::start();
    let hdesk = Hdesk::new().env("FEISHU_WEBHOOK_URL", &feishu.webhook_url());
    let _running = Reminding::start(&hdesk);
    let due = (Timestamp::now().as_millisecond() / 1000 + 4) * 1000;
    let local =
        Timestamp::from_millisecond(due).unwrap().to_zoned_datetime(TimeZone::get("Asia/Shanghai").unwrap());
    hdesk.json(&[
        "memo",
        "add",
        "Water the fern",
        "--remind-at",
        &local.strftime("%Y-%m-%d %H:%M:%S").to_string(),
    ]);
    eventually("the reminder", || feishu.texts().pop());
    let late = Timestamp::now().as_millisecond() - due;
    assert!((0..15_000).contains(&late), "{late} ms late, where a whole sleep takes 30 s");
}

#[test]
fn a_memo_that_a_script_left_waiting_is_refined() {
    let opinion = json!({ "category": "idea", "quote": "", "time_is": "absent", "when": "" });
    // Slower than the script will wait for.
    let model = FakeModel::start(move |_| Reply::json(opinion.clone()).after(Duration::from_secs(3)));
    let hdesk = Hdesk::new().env("LLM_BASE_URL", &model.url).env("LLM_MODEL", "fake-model");
    hdesk.run(&["config", "set", "memo.use_model", "true"]).exits(0);
    let _running = Reminding::start(&hdesk);
    assert_ne!(hdesk.json(&["memo", "add", "buy milk"])["category"], "idea");
    eventually("the category", || (hdesk.json(&["memo", "show", "1"])["category"] == "idea").then_some(()));
}
