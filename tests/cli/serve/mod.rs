//! `hdesk serve` and `hdesk device`. The interface that it serves is tested in a browser, beside the window.

mod access;
pub mod served;

use std::time::{Duration, Instant};

use hermes_fakes::{Serving, eventually};
use serde_json::json;
use served::Served;

use crate::hdesk::Hdesk;

#[test]
fn a_change_is_told_at_once_and_one_that_was_missed_on_reconnecting() {
    let hdesk = Hdesk::new();
    let mut served = Served::start(&hdesk);
    let mut events = served.events("");
    events.next_of("alive");
    hdesk.json(&["memo", "add", "from the command line"]);
    let added = Instant::now();
    while !events.next_of("changes").to_string().contains("memo") {}
    assert!(added.elapsed() < Duration::from_secs(1), "{:?}", added.elapsed());

    let first_after = |served: &Served, seen: &str| served.events(&format!("seen={seen}")).next().unwrap();
    let seen = eventually("a connection that has missed nothing", || {
        let mut events = served.events("");
        events.next_of("alive");
        (first_after(&served, &events.last_id).0 == "alive").then_some(events.last_id)
    });
    let saved = served.call("memo_add", json!({ "text": "周六下午三点去取快递" }));
    served.process.kill();
    served.process = Serving::start(hdesk.command(&[]), served.process.port, &[]);
    assert_eq!(
        first_after(&served, &seen),
        ("changes".into(), json!([{ "topic": "settings", "item": null }]))
    );
    assert_eq!(served.call("memo_get", json!({ "id": saved["id"] }))["content"], "周六下午三点去取快递");
}

#[test]
fn it_reminds_and_backs_up_without_a_display_and_ends_when_told() {
    let hdesk = Hdesk::new();
    let mut served = Served::start(&hdesk);
    let mut events = served.events("");
    events.next_of("alive");
    let saved = served.call("memo_add", json!({ "text": "take the tea out in 2 seconds" }));
    let notice = events.next_of("notice");
    assert!(notice.to_string().contains("take the tea out"), "{notice}");
    assert_eq!(notice["route"], json!({ "screen": "memos", "item": saved["id"].to_string() }));
    eventually("the daily backup", || {
        let mut files = std::fs::read_dir(hdesk.data_dir().join("backups")).ok()?.flatten();
        files.find(|file| file.path().extension().is_some_and(|it| it == "db"))
    });

    let taken = hdesk.run(&["serve", "--listen", served.url.trim_start_matches("http://")]).exits(3);
    assert!(taken.stderr.contains("could not listen on 127.0.0.1"), "{taken:?}");
    if cfg!(unix) {
        let child = &mut served.process.child;
        std::process::Command::new("kill").arg(child.id().to_string()).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
}
