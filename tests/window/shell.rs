//! The app around the three jobs: windows, tray, shortcut and settings.

use hermes_fakes::{
    Server, eventually,
    model::{Ending, FakeModel, Reply},
};
use serde_json::json;

use crate::harness::{App, ENTER, SHORTCUT, binary};

#[test]
fn closes_to_the_tray_and_comes_back_where_it_was() {
    let app = App::start(&[]);
    app.click("Settings");
    app.click("Data and backups");
    app.close_to_tray();
    app.choose_in_tray("Open Hermes Desk");
    app.switch_to("main");
    app.sees("Export everything");

    app.close_to_tray();
    assert!(app.desktop.command(binary(), &[]).status().unwrap().success());
    app.switch_to("main");

    app.desktop.key(SHORTCUT);
    eventually("the capture window", || app.desktop.window("New memo"));
    app.choose_in_tray("Quit");
    eventually("the app to end", || app.running_pid().is_none().then_some(()));
}

#[test]
fn closing_quits_where_there_is_no_tray() {
    let app = App::start_on(false, |_| {});
    app.press("ctrl+comma");
    app.sees("shows no tray icons");
    app.desktop.run("wmctrl", &["-i", "-c", &app.main_window()]);
    eventually("the app to end", || app.running_pid().is_none().then_some(()));
}

#[test]
fn settings_are_checked_kept_and_applied() {
    let mut app = App::start(&[]);
    app.click("Settings");
    app.inspect("settings-general-en-light");
    app.click("Web search");
    app.select("Proxy", "manual");
    app.type_in("Proxy address", &format!("nonsense{ENTER}"));
    app.sees("search.proxy must be");
    app.click("General");
    app.select("Theme", "dark");
    app.select("Language", "zh");
    app.sees("速记快捷键");
    eventually("a Chinese tray menu", || app.tray_items().into_iter().find(|(_, label)| label == "退出"));

    app.restart();
    app.resize(900, 600);
    app.click("设置");
    app.click("数据与备份");
    app.sees("导出全部数据");
    app.inspect("settings-data-zh-dark");
}

#[test]
fn a_key_never_comes_back_to_the_webview() {
    let server = Server::quoting_refusals();
    let app = App::start(&[("LLM_BASE_URL", &server.url), ("GITHUB_TOKEN", "planted-in-the-environment")]);
    app.set("github.api_url", server.url.as_str());
    app.set("model.api_key", "planted-in-the-window");
    app.set("model.name", "any");
    let payloads = [
        app.call("app_status", json!({})),
        app.call("settings_check", json!({ "service": "model" })),
        app.call("settings_check", json!({ "service": "github" })),
    ];
    assert_eq!(
        payloads[0]["view"]["secrets"],
        json!({ "github.token": "environment", "model.api_key": "file" })
    );
    assert!(payloads[1].to_string().contains("[hidden]"), "the server did quote the key: {}", payloads[1]);
    assert!(!json!(payloads).to_string().contains("planted"));
}

#[test]
fn the_webview_is_fenced_in() {
    let server = Server::quoting_refusals();
    let app = App::start(&[]);
    let violated = "const seen = new Promise((done) => addEventListener('securitypolicyviolation', done));
        new Image().src = arguments[0];
        return (await seen).effectiveDirective";
    assert_eq!(app.script(violated, json!([server.url])), "img-src");
    assert_eq!(app.call("app_open_link", json!({ "url": "file:///etc/hostname" })), false);

    let refused =
        "return await window.__TAURI_INTERNALS__.invoke(arguments[0], {}).then(() => false, () => true)";
    assert_eq!(app.script(refused, json!(["plugin:notification|is_permission_granted"])), true);
    assert_eq!(app.script(refused, json!(["overview_today"])), false);
    app.switch_to("capture");
    assert_eq!(app.script(refused, json!(["overview_today"])), true);
}

#[test]
fn quitting_during_work_says_that_it_will_resume() {
    let model = FakeModel::start(|_| Reply::text("It begins").ending(Ending::Hang));
    let app = App::start(&[("LLM_BASE_URL", &model.url), ("LLM_MODEL", "any")]);
    let diff = "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1 @@\n+total = price * count\n";
    app.call("review_start", json!({ "target": { "kind": "diff", "text": diff, "folder": null } }));
    eventually("the model call", || model.requests().pop());
    app.choose_in_tray("Quit");
    eventually("the question", || app.desktop.window("Quit Hermes Desk?"));
    assert!(app.running_pid().is_some());
}

#[test]
fn start_at_login_is_switched_on_and_off() {
    let app = App::start(&[]);
    let folder = app.desktop.data_dir().with_file_name(".config/autostart");
    let entry = || std::fs::read_to_string(folder.read_dir().ok()?.next()?.ok()?.path()).ok();
    app.click("Settings");
    app.click("Start at login");
    let written = eventually("the autostart entry", entry);
    assert!(written.contains(&binary()) && written.contains("--hidden"), "{written}");
    app.click_in("[role=switch][aria-checked=true]", "Start at login");
    eventually("the entry to go", || entry().is_none().then_some(()));
}

#[test]
fn a_wayland_session_is_pointed_to_the_capture_flag() {
    let app = App::start(&[("WAYLAND_DISPLAY", "wayland-0"), ("GDK_BACKEND", "x11")]);
    app.click("Settings");
    app.sees("bind a key to “hermes-desk --capture”");
}
