//! A reminder rings, and its click brings the window to the front, on each kind of Linux desktop.

use hermes_fakes::eventually;
use serde_json::json;

use crate::harness::{App, Desktop, binary};

const PARCEL: &str = "去菜鸟驿站取快递";

/// Saves a memo that is due now, then a later one that the list would select, and gives the `Notify` call.
fn ring(app: &App, content: &str) -> String {
    let id = app.add_memo(content);
    app.add_memo("a later memo");
    app.bring_forward(id, 0);
    eventually("the notification", || {
        app.desktop.notify_calls().into_iter().find(|call| call.contains(content))
    })
}

fn has_sound(call: &str) -> bool {
    call.contains("sound-name") && call.contains("message-new-instant")
}

fn comes_to_the_front_with(app: &App, content: &str) {
    app.switch_to("main");
    eventually("the focus", || (app.script("return document.hasFocus()", json!([])) == true).then_some(()));
    eventually("the memo to open", || app.detail().contains(content).then_some(()));
}

#[test]
fn under_x11_a_reminder_rings_and_its_click_raises_the_minimised_window() {
    let app = App::start(&[]);
    app.look("zh", "light");
    app.desktop.run("xdotool", &["windowminimize", "--sync", &app.main_window()]);
    let call = ring(&app, PARCEL);
    assert!(has_sound(&call), "{call}");
    app.desktop.click_notification();
    comes_to_the_front_with(&app, PARCEL);

    app.click("设置");
    app.click("提醒声音");
    eventually("the setting", || {
        (app.call("app_status", json!({}))["view"]["settings"]["general"]["reminder_sound"] == false)
            .then_some(())
    });
    app.inspect("settings-general-zh-light");
    let call = ring(&app, "交房租");
    assert!(!call.contains("sound-name"), "{call}");
}

#[test]
fn under_wayland_a_click_raises_the_window_from_behind_another_and_from_the_tray() {
    let mut app = App::start_in(Desktop::start_wayland);
    app.switch_to("capture");
    app.desktop.start_wayland_shell();
    app.switch_to("main");
    let call = ring(&app, PARCEL);
    assert!(app.desktop.wayland_shell_has_focus());
    app.desktop.key("c");
    eventually("the other window to lose the focus", || {
        (!app.desktop.wayland_shell_has_focus()).then_some(())
    });
    comes_to_the_front_with(&app, PARCEL);
    assert!(has_sound(&call), "{call}");

    app.set("general.reminder_sound", false);
    let call = ring(&app, "交房租");
    assert!(!call.contains("sound-name"), "{call}");
    app.switch_to("capture");
    app.desktop.key("alt+F4");
    eventually("the window to close", || app.desktop.wayland_shell_has_focus().then_some(()));
    app.desktop.key("s");
    app.desktop.key("c");
    comes_to_the_front_with(&app, "交房租");
    let memo = || app.call("memo_get", json!({ "id": 3 }));
    eventually("the snooze", || (memo()["reminder"]["snoozed"] == true).then_some(()));
}

#[test]
fn a_link_opens_its_memo_and_can_start_nothing() {
    let app = App::start(&[]);
    let id = app.add_memo(PARCEL);
    app.add_memo("a later memo");
    let launch = |link: &str| app.desktop.command(binary(), &["--", link]).status().unwrap().code();
    for link in ["hermes-desk://review/open", "hermes-desk://nowhere/1", "https://memos/1", "--capture"] {
        assert_eq!(launch(link), Some(2), "{link}");
    }
    assert_eq!(launch(&format!("hermes-desk://memos/{id}")), Some(0));
    comes_to_the_front_with(&app, PARCEL);
}
