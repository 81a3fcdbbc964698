//! Settings, backups and restore through `hdesk`.

use std::{
    fs,
    io::{Read, Seek, SeekFrom, Write},
    net::TcpListener,
};

use hermes_fakes::eventually;
use serde_json::{Value, json};

use crate::hdesk::Hdesk;

fn contents(hdesk: &Hdesk) -> Vec<Value> {
    hdesk.json(&["memo", "list"]).as_array().unwrap().iter().map(|memo| memo["content"].clone()).collect()
}

#[test]
fn settings_are_typed_and_the_environment_wins_without_being_saved() {
    let hdesk = Hdesk::new();
    hdesk.run(&["config", "set", "model.name", "stored"]).exits(0);
    hdesk.run(&["config", "set", "model.parallel_calls", "3"]).exits(0);
    assert_eq!(hdesk.json(&["config", "list"])["model.parallel_calls"], 3);
    let refused = hdesk.run(&["config", "set", "model.parallel_calls", "many"]).exits(2);
    assert!(refused.stderr.contains("model.parallel_calls") && refused.stdout.is_empty(), "{refused:?}");
    hdesk.run(&["config", "get", "no.such"]).exits(2);

    let overridden =
        hdesk.command(&["config", "get", "model.name"]).env("LLM_MODEL", "passing").output().unwrap();
    assert_eq!(overridden.stdout, b"passing\n");
    assert_eq!(hdesk.json(&["config", "get", "model.name"]), "stored");
    hdesk.run(&["config", "unset", "model.name"]).exits(0);
    assert_eq!(hdesk.json(&["config", "get", "model.name"]), "");
}

#[test]
fn a_key_can_be_set_and_not_read_back() {
    let hdesk = Hdesk::new();
    hdesk.run_with_input(&["config", "set", "model.api_key", "-"], b"never-to-be-shown\n").exits(0);
    assert_eq!(hdesk.json(&["config", "get", "model.api_key"]), json!({ "secret": "file" }));
    let list = hdesk.run(&["config", "list"]).exits(0).stdout;
    assert!(list.contains("secrets.json") && !list.contains("never-to-be-shown"), "{list}");
}

#[test]
fn errors_are_worded_in_the_chosen_language() {
    let hdesk = Hdesk::new();
    hdesk.run(&["config", "set", "general.language", "zh"]).exits(0);
    assert!(hdesk.run(&["config", "get", "no.such"]).exits(2).stderr.contains("没有名为“no.such”的设置"));
}

#[test]
fn doctor_passes_with_nothing_set_up_and_names_the_route_and_cause_of_a_failure() {
    assert_eq!(Hdesk::new().json(&["doctor"]), json!({ "ok": true, "checks": [] }));

    // A proxy of this test's own, which hangs up on everyone; the service's name is never looked up.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", proxy.local_addr().unwrap());
    std::thread::spawn(move || {
        proxy.incoming().flatten().for_each(|mut client| drop(client.read(&mut [0; 1024])))
    });
    let hdesk = Hdesk::new().env("SEARXNG_URL", "https://search.invalid");
    hdesk.run(&["config", "set", "search.proxy", &address]).exits(0);
    let check = hdesk.run(&["doctor", "--json"]).exits(3).json()["checks"][0].take();
    assert_eq!(check["route"], json!({ "via": "manual_proxy", "address": address }));
    assert!(check["message"].as_str().unwrap().contains("through the proxy"), "{check}");
}

#[test]
fn a_backup_restores_on_another_computer_and_the_replaced_database_is_kept() {
    let (here, there) = (Hdesk::new(), Hdesk::new());
    here.json(&["memo", "add", "from here"]);
    here.run(&["backup", "copy.db"]).exits(0);
    there.json(&["memo", "add", "from there"]);

    let replaced = there.json(&["restore", here.home().join("copy.db").to_str().unwrap()])["replaced"].take();
    assert_eq!(contents(&there), ["from here"]);
    there.json(&["restore", replaced.as_str().unwrap()]);
    assert_eq!(contents(&there), ["from there"]);
}

#[test]
fn a_backup_restores_over_a_damaged_database() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "worth keeping"]);
    hdesk.run(&["backup", "copy.db"]).exits(0);
    fs::write(hdesk.data_dir().join("hermes.db"), "no longer a database").unwrap();
    let replaced = hdesk.json(&["restore", "copy.db"])["replaced"].take();
    assert_eq!(contents(&hdesk), ["worth keeping"]);
    assert_eq!(fs::read_to_string(replaced.as_str().unwrap()).unwrap(), "no longer a database");
}

#[test]
fn what_is_no_backup_is_neither_restored_nor_overwritten() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "add", "worth keeping"]);
    let file = |name: &str| hdesk.home().join(name);
    fs::write(file("notes.txt"), "my notes").unwrap();
    fs::write(file("empty.db"), "").unwrap();
    rusqlite::Connection::open(file("other.db")).unwrap().execute("CREATE TABLE t (a)", []).unwrap();
    for name in ["cut.db", "scratched.db", "newer.db"] {
        hdesk.run(&["backup", name]).exits(0);
    }
    let open = |name: &str| fs::File::options().write(true).open(file(name)).unwrap();
    open("cut.db").set_len(10_000).unwrap();
    let mut scratched = open("scratched.db");
    scratched.seek(SeekFrom::Start(5 * 4096)).unwrap();
    scratched.write_all(&[0xff; 4096]).unwrap();
    rusqlite::Connection::open(file("newer.db")).unwrap().pragma_update(None, "user_version", 999).unwrap();

    for name in ["missing.db", "notes.txt", "empty.db", "other.db", "cut.db", "scratched.db", "newer.db"] {
        assert!(hdesk.run(&["restore", name]).exits(2).stderr.contains(name));
    }
    for name in ["notes.txt", "data/hermes.db", "data/second.db"] {
        hdesk.run(&["backup", name]).exits(2);
    }
    assert_eq!(fs::read_to_string(file("notes.txt")).unwrap(), "my notes");
    assert_eq!(contents(&hdesk), ["worth keeping"]);
}

#[test]
fn restore_says_what_to_close() {
    let hdesk = Hdesk::new().env("FEISHU_WEBHOOK_URL", "https://never-due.invalid/hook");
    hdesk.run(&["backup", "copy.db"]).exits(0);
    let mut running = hdesk.command(&["remind"]).spawn().unwrap();
    let refused =
        eventually("a refusal", || Some(hdesk.run(&["restore", "copy.db"])).filter(|run| run.code != 0));
    running.kill().unwrap();
    running.wait().unwrap();
    assert!(refused.exits(3).stderr.contains("Quit the Hermes Desk app"));
    hdesk.run(&["restore", "copy.db"]).exits(0);
}

#[test]
fn completions_know_the_commands() {
    assert!(Hdesk::new().run(&["completions", "bash"]).exits(0).stdout.contains("follow-up"));
}
