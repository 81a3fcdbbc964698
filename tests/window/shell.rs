//! The app around the three jobs: windows, tray, shortcut and settings.

use hermes_fakes::eventually;

use crate::harness::{App, ENTER, binary};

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

    app.desktop.key("ctrl+shift+space");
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
