//! Getting in, capturing, and two screens on one desk.

use std::time::{Duration, Instant};

use hermes_fakes::eventually;
use serde_json::json;

use super::{Host, inspect_in_both};
use crate::harness::{App, Browser, ENTER, HOST, Size};

fn address(browser: &Browser) -> String {
    browser.script("return location.hash", json!([])).as_str().unwrap().to_owned()
}

#[test]
fn a_phone_pairs_by_a_typed_code_captures_and_shares_its_desk_with_a_desktop() {
    let host = Host::start(&[]);
    let desktop = host.pair(Size::Desktop);
    assert_eq!(desktop.script("return [isSecureContext, document.cookie]", json!([])), json!([false, ""]));
    assert_eq!(address(&desktop), "#/today");
    let sent = "return performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0)";
    let sent = desktop.script(sent, json!([])).as_u64().unwrap();
    eprintln!("The first screen took {sent} bytes");
    assert!((50_000..300_000).contains(&sent));
    desktop.click("Memos");

    let phone = Browser::start(Size::Phone);
    phone.open(&host.serving.url);
    phone.sees("Pair this device");
    phone.inspect("phone-pairing");
    let device = host.hdesk(&["device", "add", "phone"]);
    phone.type_in("Pairing code", &format!("{}{ENTER}", device["code"].as_str().unwrap().to_lowercase()));
    phone.sees("Upcoming");
    assert_eq!(address(&phone), "#/memos", "it opens where the desktop was left");

    phone.click_in("nav button", "New memo");
    phone.type_in("", "Call the dentist tomorrow 3pm");
    phone.sees("15:00");
    phone.inspect("phone-capture");
    phone.click("Save");
    let saved = Instant::now();
    desktop.sees("Call the dentist");
    assert!(saved.elapsed() < Duration::from_secs(2), "{:?}", saved.elapsed());
    desktop.inspect("desktop-memos");
    host.hdesk(&["memo", "add", "今天晚上11点59分给妈妈打电话，问问体检报告的结果"]);
    phone.sees("给妈妈打电话");
    phone.click("Close");
    inspect_in_both(&phone, "phone-memos");

    phone.click_in("li", "Call the dentist");
    phone.stops_seeing("给妈妈打电话");
    assert_eq!(address(&phone), "#/memos/1");
    inspect_in_both(&phone, "phone-memo");
    phone.act("/back", json!({}));
    phone.sees("给妈妈打电话");

    // Both type a new memo. The phone sends its own, and the desktop's is still there for the next screen to open.
    for browser in [&desktop, &phone] {
        browser.click_in("nav button", "Today");
        browser.sees("Coming up");
    }
    let draft_is = |text: &str| {
        eventually(text, || (phone.call("app_draft", json!({ "key": "memo.new" })) == text).then_some(()));
    };
    for (browser, text) in [(&desktop, "half a thought"), (&phone, "buy stamps")] {
        browser.type_in("", text);
        draft_is(text);
    }
    phone.click("Save");
    draft_is("half a thought");
    inspect_in_both(&phone, "phone-today");

    phone.click("Search");
    phone.type_in("Search memos, reports", "dentist");
    phone.sees("Research “dentist”");
    phone.inspect("phone-search");
    phone.act("/refresh", json!({}));
    phone.click("Settings");
    phone.sees("Unpair this device");
    inspect_in_both(&phone, "phone-settings");
    for page in ["Memos", "Research", "PR review"] {
        phone.click_in("[data-views] button", page);
        phone.stops_seeing("Unpair this device");
        inspect_in_both(&phone, &format!("phone-settings-{}", page.to_lowercase().replace(' ', "-")));
    }
    for absent in ["GitHub App", "Data and backups", "Devices"] {
        assert!(!phone.text().contains(absent), "{absent}");
    }

    host.hdesk(&["device", "remove", &device["id"].to_string()]);
    phone.sees("Pair this device");
}

#[test]
fn the_app_serves_once_it_is_turned_on_and_stops_when_it_is_turned_off() {
    let app = App::start(&[]);
    assert_eq!(app.call("settings_serving", json!({})), json!(null));
    app.set("serve.listen", "127.0.0.1:0");
    app.set("serve.hosts", HOST);
    app.go("settings", Some("devices"));
    app.click("Serve to other devices");
    app.sees("Serving at http://127.0.0.1:");
    app.click("Show the code");
    app.sees("This link works only on this computer");
    app.inspect("devices-code");

    let url = app.call("settings_serving", json!({}))["url"].as_str().unwrap().to_owned();
    let code = app.script("return document.querySelector('dialog .font-mono').innerText", json!([]));
    let phone = Browser::start(Size::Phone);
    phone.open(&format!("{url}/#pair={}", code.as_str().unwrap()));
    app.sees("My phone is paired");
    app.click("Close");
    app.sees("Last used");
    app.inspect("devices-en");
    app.look("zh", "dark");
    phone.sees("此设备");
    app.inspect("devices-zh");

    app.click("允许其他设备访问");
    phone.sees("连接已断开");
    phone.inspect("phone-offline");
}
