//! `hdesk memo` and `hdesk remind`.

use hermes_fakes::{
    eventually,
    feishu::{FakeFeishu, Fault},
};
use jiff::{Timestamp, tz::TimeZone};
use serde_json::{Value, json};

use crate::hdesk::Hdesk;

const PARCEL: &str = "周六下午三点去取快递";
const SECRET: &str = "the signing secret";

fn with_feishu() -> (Hdesk, FakeFeishu) {
    let feishu = FakeFeishu::start().with_secret(SECRET);
    (Hdesk::new().env("FEISHU_WEBHOOK_URL", &feishu.webhook_url()).env("FEISHU_SECRET", SECRET), feishu)
}

/// Adds a memo that is due now, and gives its id.
fn add_due(hdesk: &Hdesk, text: &str) -> String {
    let now = Timestamp::now().to_zoned_datetime(TimeZone::get("Asia/Shanghai").unwrap());
    hdesk.json(&["memo", "add", text, "--remind-at", &now.strftime("%Y-%m-%d %H:%M").to_string()])["id"]
        .to_string()
}

fn contents(memos: &Value) -> Vec<&str> {
    memos.as_array().unwrap().iter().map(|memo| memo["content"].as_str().unwrap()).collect()
}

#[test]
fn a_sentence_is_saved_found_and_finished() {
    let hdesk = Hdesk::new();
    let memo = hdesk.json(&["memo", "add", PARCEL]);
    assert_eq!(
        [&memo["category"], &memo["needs_reminder"], &memo["status"]],
        [&json!("life"), &json!(true), &json!("pending")]
    );
    assert!(memo["remind_at"].as_str().unwrap().ends_with("T15:00:00+08:00"), "{memo}");
    hdesk.json(&["memo", "add", "跟产品经理对齐一下需求"]);
    hdesk.json(&["memo", "add", "明天上午十点面试"]);
    assert_eq!(
        contents(&hdesk.json(&["memo", "list", "--category", "生活日常", "--search", "快递"])),
        [PARCEL]
    );
    assert_eq!(contents(&hdesk.json(&["memo", "list", "--limit", "1"])), ["明天上午十点面试"]);
    assert_eq!(hdesk.json(&["memo", "done", &memo["id"].to_string()])["status"], "done");
    assert_eq!(contents(&hdesk.json(&["memo", "list", "--status", "已完成"])), [PARCEL]);
    let answer = hdesk.json(&["memo", "ask", "我明天有哪些提醒"]);
    assert_eq!(
        (contents(&answer["memos"]), &answer["filter"]["status"]),
        (vec!["明天上午十点面试"], &json!("pending"))
    );
}

#[test]
fn parse_reads_an_argument_or_lines_and_saves_nothing() {
    let hdesk = Hdesk::new();
    let now = "2026-05-20T10:15:00";
    assert_eq!(
        hdesk.json(&["memo", "parse", PARCEL, "--now", now])["remind_at"],
        "2026-05-23T15:00:00+08:00"
    );
    assert_eq!(
        hdesk.run(&["memo", "parse", "下周一交周报", "--now", now]).stdout,
        "Work  2026-05-25 Mon 09:00 · default hour\n"
    );
    let lines = format!(
        "{}\r\n\n{}",
        json!({ "text": PARCEL, "now": now, "extra": 1 }),
        json!({ "text": "少放一点盐" })
    );
    let outcome = hdesk.run_with_input(&["memo", "parse", "--json"], lines.as_bytes()).exits(0);
    let needs = |line: &str| serde_json::from_str::<Value>(line).unwrap()["needs_reminder"].clone();
    assert_eq!(outcome.stdout.lines().map(needs).collect::<Vec<_>>(), [true, false]);
    assert!(
        hdesk.run_with_input(&["memo", "parse", "--json"], b"\nnot json").exits(2).stderr.contains("Line 2")
    );
    assert_eq!(hdesk.json(&["memo", "list"]), json!([]));
}

#[test]
fn a_memo_is_edited_snoozed_trashed_and_brought_back() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "water the plants"]);
    let edited = hdesk.json(&[
        "memo",
        "edit",
        "1",
        "water the roses",
        "--category",
        "idea",
        "--when",
        "every day 8am",
    ]);
    assert_eq!(
        [&edited["content"], &edited["category"], &edited["repeat"]],
        ["water the roses", "idea", "Every day"]
    );
    assert_eq!(hdesk.json(&["memo", "edit", "1", "--no-reminder"])["remind_at"], Value::Null);
    assert_eq!(hdesk.json(&["memo", "snooze", "1", "--minutes", "5"])["needs_reminder"], true);
    assert_eq!(hdesk.json(&["memo", "undo"])["needs_reminder"], false);
    hdesk.json(&["memo", "delete", "1"]);
    assert_eq!(hdesk.json(&["memo", "list"]), json!([]));
    assert_eq!(hdesk.json(&["memo", "restore", "1"])["status"], "pending");
    hdesk.json(&["memo", "delete", "1"]);
    assert_eq!(hdesk.json(&["memo", "empty-trash"]), json!({ "deleted": 1 }));
}

#[test]
fn wrong_input_exits_with_2_and_changes_nothing() {
    let hdesk = Hdesk::new();
    let too_long = "a".repeat(20_001);
    for args in [
        &["add", " "][..],
        &["add", &too_long],
        &["add", "x", "--remind-at", "2026-02-30 10:00"],
        &["add", "x", "--remind-at", "soon"],
        &["add", "x", "--when", "whenever"],
        &["list", "--category", "chores"],
        &["list", "--status", "maybe"],
        &["done", "7"],
        &["edit", "7"],
    ] {
        assert_eq!(hdesk.run(&[&["memo"], args].concat()).exits(2).stdout, "");
    }
    assert_eq!(hdesk.json(&["memo", "list"]), json!([]));
}

#[test]
fn hostile_text_stays_text_in_the_terminal_and_in_feishu() {
    let (hdesk, feishu) = with_feishu();
    let text = "\u{1b}[2J<at user_id=\"all\"></at>'); DROP TABLE memos;--";
    let id = add_due(&hdesk, text);
    assert_eq!(contents(&hdesk.json(&["memo", "list"])), [text]);
    for args in [&["memo", "list"][..], &["memo", "show", &id]] {
        assert!(!hdesk.run(args).exits(0).stdout.contains('\u{1b}'));
    }
    hdesk.run(&["remind", "--once"]).exits(0);
    assert_eq!(feishu.texts(), ["Reminder: [2J＜at user_id=\"all\">＜/at>'); DROP TABLE memos;--"]);
}

#[test]
fn one_pass_sends_a_signed_reminder_once_through_throttling() {
    let (hdesk, feishu) = with_feishu();
    feishu.fail(Fault::Throttled, 2);
    let id = add_due(&hdesk, PARCEL);
    assert_eq!(feishu.attempts(), 0, "saving delivers nothing");
    assert_eq!(hdesk.json(&["remind", "--once"])["sent"], 1);
    assert_eq!(hdesk.json(&["remind", "--once"])["sent"], 0);
    assert_eq!(feishu.texts(), ["提醒：周六下午三点去取快递"]);
    assert_eq!(hdesk.json(&["memo", "show", &id])["deliveries"][0]["state"], "sent");
}

#[test]
fn an_undelivered_reminder_exits_with_3_and_goes_out_once_the_set_up_is_right() {
    let (hdesk, feishu) = (Hdesk::new(), FakeFeishu::start().with_secret(SECRET));
    hdesk.run(&["remind", "--once"]).exits(0);
    add_due(&hdesk, PARCEL);
    assert!(hdesk.run(&["remind", "--once"]).exits(3).stderr.contains("not set up"));
    let hdesk = hdesk.env("FEISHU_WEBHOOK_URL", &feishu.webhook_url());
    assert!(hdesk.run(&["remind", "--once"]).exits(3).stderr.contains("19021"));
    assert_eq!(hdesk.env("FEISHU_SECRET", SECRET).json(&["remind", "--once"])["sent"], 1);
}

#[test]
fn two_running_reminders_share_the_work_and_a_killed_one_loses_nothing() {
    let (hdesk, feishu) = with_feishu();
    feishu.fail(Fault::Slow(std::time::Duration::from_secs(600)), 1);
    add_due(&hdesk, "甲");
    let mut killed = hdesk.command(&["remind"]).spawn().unwrap();
    eventually("the send that hangs", || (feishu.attempts() == 1).then_some(()));
    let running = [(); 2].map(|()| hdesk.command(&["remind"]).spawn().unwrap());
    killed.kill().and_then(|()| killed.wait()).unwrap();
    for text in ["乙", "丙", "丁"] {
        add_due(&hdesk, text);
    }
    eventually("the last reminder", || feishu.texts().iter().any(|text| text.ends_with('丁')).then_some(()));
    hdesk.run(&["remind", "--once"]).exits(0);
    for mut process in running {
        process.kill().and_then(|()| process.wait()).unwrap();
    }
    // The first was never confirmed, so it is sent again: a rare double beats a loss.
    assert_eq!(feishu.texts(), ["提醒：甲", "提醒：甲", "提醒：乙", "提醒：丙", "提醒：丁"]);
}
