//! Reminders when the disk is full, a backup is restored or Feishu lacks a scope, and working days past the crate's table.

use std::time::Duration;

use hermes_fakes::{
    eventually,
    feishu::{self, FakeFeishu},
};
use rusqlite::Connection;

use crate::hdesk::Hdesk;

/// With one reminder that is due.
fn overdue() -> (Hdesk, FakeFeishu) {
    let feishu = FakeFeishu::start();
    let hdesk = Hdesk::new().env("FEISHU_WEBHOOK_URL", &feishu.webhook_url());
    hdesk.json(&["memo", "add", "Pay the rent", "--remind-at", "2026-01-01 09:00"]);
    (hdesk, feishu)
}

/// Fails the write that records a send, and no other, as a disk does that fills at that moment.
fn set_full(hdesk: &Hdesk, is_full: bool) {
    let fill = "CREATE TRIGGER no_room BEFORE UPDATE ON deliveries BEGIN SELECT RAISE(ABORT, 'no room'); END";
    let db = Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
    db.execute_batch(if is_full { fill } else { "DROP TRIGGER no_room" }).unwrap();
}

#[test]
fn a_send_that_cannot_be_recorded_is_not_repeated_by_later_passes() {
    let (hdesk, feishu) = overdue();
    set_full(&hdesk, true);
    for _ in 0..2 {
        assert!(hdesk.run(&["remind", "--once"]).exits(3).stderr.contains("no room"));
    }
    set_full(&hdesk, false);
    assert_eq!(hdesk.json(&["remind", "--once"])["undelivered"], 0);
    assert_eq!(feishu.texts().len(), 1);
    assert_eq!(hdesk.json(&["memo", "show", "1"])["deliveries"][0]["state"], "sent");
}

#[test]
fn a_send_that_cannot_be_recorded_is_not_repeated_by_a_running_process() {
    let (hdesk, feishu) = overdue();
    set_full(&hdesk, true);
    let mut running = hdesk.command(&["remind"]).spawn().unwrap();
    eventually("the send", || (feishu.attempts() > 0).then_some(()));
    std::thread::sleep(Duration::from_millis(2500));
    set_full(&hdesk, false);
    eventually("its record", || {
        (hdesk.json(&["memo", "show", "1"])["deliveries"][0]["state"] == "sent").then_some(())
    });
    running.kill().and_then(|()| running.wait()).unwrap();
    assert_eq!(feishu.texts().len(), 1);
}

#[test]
fn a_restore_sends_nothing_again_and_later_reminders_still_arrive() {
    // The backup is made before the reminder fires, or while it waits to be sent.
    for has_fired in [false, true] {
        let (feishu, hdesk) = (FakeFeishu::start(), Hdesk::new());
        let add = |hdesk: &Hdesk, text| hdesk.json(&["memo", "add", text, "--remind-at", "2026-01-01 09:00"]);
        add(&hdesk, "Pay the rent");
        if has_fired {
            hdesk.run(&["remind", "--once"]).exits(3);
        }
        hdesk.run(&["backup", "b.db"]).exits(0);
        let hdesk = hdesk.env("FEISHU_WEBHOOK_URL", &feishu.webhook_url());
        add(&hdesk, "Lost with the restore");
        assert_eq!(hdesk.json(&["remind", "--once"])["sent"], 2);
        hdesk.json(&["memo", "done", "1"]);
        hdesk.run(&["restore", "b.db"]).exits(0);
        assert_eq!(hdesk.json(&["remind", "--once"])["sent"], 0);
        assert_eq!(add(&hdesk, "Takes the lost one's id")["id"], 2);
        assert_eq!(hdesk.json(&["remind", "--once"])["sent"], 1);
        assert_eq!(feishu.texts().len(), 3);
    }
}

#[test]
fn the_scope_that_feishu_asks_for_is_named() {
    let (server, hdesk) = (FakeFeishu::start(), Hdesk::new());
    for (key, value) in [("app_url", server.url()), ("app_id", feishu::APP_ID), ("recipient", "5d9bdxxx")] {
        hdesk.run(&["config", "set", &format!("feishu.{key}"), value]).exits(0);
    }
    hdesk
        .run_with_input(&["config", "set", "feishu.app_secret", "-"], feishu::APP_SECRET.as_bytes())
        .exits(0);
    hdesk.json(&["memo", "add", "Pay the rent", "--remind-at", "2026-01-01 09:00"]);
    let refusal = hdesk.run(&["remind", "--once"]).exits(3).stderr;
    assert!(
        refusal.contains("contact:user.employee_id:readonly") && !refusal.contains("send_as_bot"),
        "{refusal}"
    );
    server.allow_user_ids();
    hdesk.json(&["memo", "resend", "1"]);
    assert_eq!(hdesk.json(&["remind", "--once"])["sent"], 1);
}

#[test]
fn the_next_working_day_skips_holidays_with_or_without_a_table() {
    for (now, day, unknown_year) in [
        ("2026-12-31", "2027-01-04", None),
        ("2027-02-04", "2027-02-14", None),
        ("2030-09-30", "2030-10-04", Some(2030)),
    ] {
        let reading = Hdesk::new().json(&[
            "memo",
            "parse",
            "下个工作日上午9点交表",
            "--now",
            &format!("{now}T12:00:00"),
        ]);
        assert_eq!(reading["remind_at"], format!("{day}T09:00:00+08:00"));
        assert_eq!(reading["unknown_year"].as_i64(), unknown_year);
    }
}
