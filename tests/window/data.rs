//! What the window does when the database or the disk fails it.

use std::fs;

use hermes_core::{Desk, Options};
use hermes_fakes::eventually;
use serde_json::json;

use crate::harness::{App, Desktop, ENTER};

/// A data folder with one memo, and a daily backup of it.
fn with_a_backup(desktop: &Desktop) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut options = Options::default();
        options.data_dir = Some(desktop.data_dir());
        let desk = Desk::open(options).await.unwrap();
        desk.keep_draft("proof".into(), "from the backup".into()).await.unwrap();
        desk.back_up(desktop.data_dir().join("backups/daily-2026-01-01.db")).await.unwrap();
    });
}

#[test]
fn a_damaged_database_is_explained_and_restored_from_the_window() {
    let mut app = App::start_on(true, |desktop| {
        with_a_backup(desktop);
        fs::write(desktop.data_dir().join("hermes.db"), "not a database").unwrap();
    });
    app.sees("The database is damaged");
    app.inspect("recovery-en-light");
    let (first, folder) = (app.running_pid(), app.desktop.data_dir());
    assert_eq!(fs::read(folder.join("hermes.db")).unwrap(), b"not a database");

    app.click("Restore");
    app.inspect("restore-en-light");
    app.script(
        "setTimeout(() => [...document.querySelectorAll('dialog button')].pop().click(), 50)",
        json!([]),
    );
    eventually("the restarted app", || app.running_pid().filter(|pid| Some(*pid) != first));
    app.restart();
    assert_eq!(app.call("app_draft", json!({ "key": "proof" })), "from the backup");
    let kept = app.call("data_backups", json!({}));
    let replaced = kept.as_array().unwrap().iter().find(|backup| backup["kind"] == "replaced").unwrap();
    assert_eq!(fs::read(replaced["path"].as_str().unwrap()).unwrap(), b"not a database");
}

#[test]
fn a_too_new_or_read_only_database_is_explained_and_left_alone() {
    for cause in ["newer Hermes Desk", "read-only"] {
        let mut before = Vec::new();
        let app = App::start_on(true, |desktop| {
            with_a_backup(desktop);
            let file = desktop.data_dir().join("hermes.db");
            match cause {
                "read-only" => drop(desktop.run("chmod", &["a-w", file.to_str().unwrap()])),
                _ => rusqlite::Connection::open(&file)
                    .unwrap()
                    .pragma_update(None, "user_version", 999)
                    .unwrap(),
            }
            before = fs::read(file).unwrap();
        });
        app.sees(cause);
        if cause == "read-only" {
            app.sees("Copy my data to another disk");
            app.inspect("recovery-read-only-en-light");
            let elsewhere = tempfile::tempdir().unwrap();
            let folder = app.call("data_rescue", json!({ "folder": elsewhere.path() }));
            let backup =
                rusqlite::Connection::open(format!("{}/backup.db", folder.as_str().unwrap())).unwrap();
            let proof = backup.query_row("SELECT text FROM drafts WHERE key = 'proof'", [], |row| row.get(0));
            assert_eq!(proof, Ok("from the backup".to_owned()));
        }
        assert!(fs::read(app.desktop.data_dir().join("hermes.db")).unwrap() == before);
    }
}

#[test]
fn a_full_disk_is_named_and_what_was_typed_stays() {
    let mut app = App::start(&[]);
    app.add_memo("an earlier memo");
    // Only root could mount a small disk. SQLite gives the same error, SQLITE_FULL, when it runs out of row ids.
    let db = rusqlite::Connection::open(app.desktop.data_dir().join("hermes.db")).unwrap();
    let set_last_id = |id: i64| {
        assert_eq!(
            db.execute("UPDATE sqlite_sequence SET seq = ?1 WHERE name = 'changes'", [id]).unwrap(),
            1
        );
    };
    set_last_id(i64::MAX);
    app.type_in("Write a memo", &format!("water the plants{ENTER}"));
    app.sees("The disk is full");

    set_last_id(0);
    app.type_in("Write a memo", ENTER);
    let found = |app: &App| app.call("overview_search", json!({ "words": "plants" }))["memos"][0].take();
    eventually("the memo", || found(&app).as_object().cloned());
    app.restart();
    assert_eq!(found(&app)["content"], "water the plants");
}

#[test]
fn a_setting_that_cannot_be_used_is_named_in_settings_and_locks_nobody_out() {
    let app = App::start_on(true, |desktop| {
        with_a_backup(desktop);
        let db = rusqlite::Connection::open(desktop.data_dir().join("hermes.db")).unwrap();
        db.execute("INSERT INTO settings VALUES ('general.theme', '\"sepia\"')", []).unwrap();
    });
    app.go("settings", None);
    app.sees("The stored value of general.theme");
    app.inspect("settings-unusable-en-light");
    app.click("Use the default");
    app.stops_seeing("The stored value of general.theme");
}

#[test]
fn a_daily_backup_that_fails_is_named_in_settings() {
    let app = App::start_on(true, |desktop| {
        fs::create_dir(desktop.data_dir()).unwrap();
        fs::write(desktop.data_dir().join("backups"), "a file in the folder's place").unwrap();
    });
    eventually("the failure", || app.call("settings_warnings", json!({})).get(0).map(drop));
    app.go("settings", None);
    app.sees("The background job “backup” failed");
}
