//! A full disk, a read-only folder, a kill and a bad setting lose nothing, and lock nobody out.

use std::{fs, path::Path};

use hermes_fakes::eventually;
use rusqlite::Connection;

use crate::hdesk::{Hdesk, Outcome};

fn with_memos(texts: &[&str]) -> Hdesk {
    let hdesk = Hdesk::new();
    texts.iter().for_each(|text| drop(hdesk.json(&["memo", "add", text])));
    hdesk
}

fn database(hdesk: &Hdesk) -> Connection {
    Connection::open(hdesk.data_dir().join("hermes.db")).unwrap()
}

/// Adds a memo that is only in the log, as after a kill.
fn add_to_log_only(hdesk: &Hdesk, text: &str) {
    let holder = database(hdesk);
    holder.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    holder.execute_batch("SELECT count(*) FROM settings").unwrap();
    hdesk.json(&["memo", "add", text]);
}

fn count_in_backup(file: &Path) -> usize {
    let elsewhere = Hdesk::new();
    fs::copy(file, elsewhere.home().join("copy.db")).unwrap();
    elsewhere.json(&["restore", "copy.db"]);
    elsewhere.json(&["memo", "list"]).as_array().unwrap().len()
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_a_failure_but_a_closed_pipe_is_not() {
    let hdesk = with_memos(&["milk"]);
    let diff = "--- a/a.py\n+++ b/a.py\n@@ -0,0 +1 @@\n+total = 1\n";
    fs::write(hdesk.home().join("a.diff"), diff).unwrap();
    for args in
        [&["memo", "export"][..], &["memo", "list"], &["--json", "today"], &["review", "diff", "a.diff"]]
    {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let outcome = Outcome::from(hdesk.command(args).stdout(full).output().unwrap()).exits(3);
        assert!(outcome.stderr.contains("disk is full"), "{outcome:?}");

        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        Outcome::from(hdesk.command(args).stdout(closed).output().unwrap()).exits(0);
    }
}

#[test]
fn data_is_read_out_of_a_read_only_database_of_any_release() {
    let (current, released) = (with_memos(&["milk"]), crate::overview::opened_on_schema_6());
    add_to_log_only(&current, "eggs");
    let stored = crate::overview::opened_on_schema_6().json(&["memo", "list"]).as_array().unwrap().len();
    for (hdesk, count) in [(current, 2), (released, stored)] {
        let file = hdesk.data_dir().join("hermes.db");
        let mut permissions = fs::metadata(&file).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&file, permissions).unwrap();
        let before = fs::read(&file).unwrap();

        assert_eq!(hdesk.json(&["memo", "list"]).as_array().unwrap().len(), count);
        hdesk.run(&["memo", "export", "-o", "memos.json"]).exits(0);
        hdesk.run(&["export", "all"]).exits(0);
        hdesk.run(&["backup", "copy.db"]).exits(0);
        assert_eq!(count_in_backup(&hdesk.home().join("copy.db")), count);
        for write in [&["memo", "add", "bread"][..], &["remind", "--once"]] {
            assert!(hdesk.run(write).exits(3).stderr.contains("read-only"));
        }
        assert!(fs::read(&file).unwrap() == before);
    }
}

/// Runs `hdesk` where no file can grow, as on a full disk.
#[cfg(unix)]
fn run_without_room(hdesk: &Hdesk, args: &[&str]) -> Outcome {
    let inner = hdesk.command(args);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "-"]).arg(inner.get_program()).args(args);
    shell.env_clear().envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.current_dir(hdesk.home()).output().unwrap().into()
}

#[cfg(unix)]
#[test]
fn data_is_read_out_of_a_full_folder_with_or_without_a_log() {
    let hdesk = with_memos(&["milk"]);
    assert!(run_without_room(&hdesk, &["memo", "export"]).exits(0).stdout.contains("milk"));
    add_to_log_only(&hdesk, "eggs");
    fs::remove_file(hdesk.data_dir().join("hermes.db-shm")).unwrap();
    assert!(run_without_room(&hdesk, &["memo", "list"]).exits(0).stdout.contains("eggs"));
    assert!(run_without_room(&hdesk, &["memo", "add", "bread"]).exits(3).stderr.contains("disk is full"));
    assert_eq!(hdesk.json(&["memo", "list"]).as_array().unwrap().len(), 2);
}

#[test]
fn the_database_that_a_restore_replaces_is_one_whole_file() {
    let hdesk = with_memos(&["milk"]);
    hdesk.run(&["backup", "early.db"]).exits(0);
    add_to_log_only(&hdesk, "eggs");
    let replaced = hdesk.json(&["restore", "early.db"])["replaced"].take();
    assert_eq!(count_in_backup(replaced.as_str().unwrap().as_ref()), 2);
}

#[test]
fn the_draft_of_a_killed_backup_is_cleared_by_the_next() {
    let hdesk = with_memos(&["milk"]);
    database(&hdesk).execute("INSERT INTO drafts VALUES ('large', hex(zeroblob(20000000)))", []).unwrap();
    let out = hdesk.home().join("out");
    fs::create_dir(&out).unwrap();
    let names = || Vec::from_iter(fs::read_dir(&out).unwrap().map(|entry| entry.unwrap().file_name()));
    let is_under_way = |name: &std::ffi::OsString| {
        name != "copy.db" && (out.join(name).is_file() || out.join(name).join("content").exists())
    };
    eventually("a kill in mid-backup", || {
        let mut backup = hdesk.command(&["backup", "out/copy.db"]).spawn().unwrap();
        while !names().iter().any(is_under_way) && backup.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        backup.kill().unwrap();
        backup.wait().unwrap();
        names().iter().any(is_under_way).then_some(())
    });
    hdesk.run(&["backup", "out/copy.db"]).exits(0);
    assert_eq!(names(), ["copy.db"]);
}

#[test]
fn a_setting_that_cannot_be_used_takes_its_default_alone_and_is_named() {
    for (key, json) in
        [("general.theme", "\"sepia\""), ("review.sweep_minutes", "0"), ("review.sweep", "{oops")]
    {
        let hdesk = with_memos(&["milk"]);
        let default = hdesk.json(&["config", "get", key]);
        hdesk.json(&["config", "set", "model.name", "kept"]);
        database(&hdesk).execute("INSERT INTO settings VALUES (?1, ?2)", [key, json]).unwrap();

        for args in [
            &["memo", "list"][..],
            &["backup", "copy.db"],
            &["export", "all"],
            &["config", "set", "general.language", "en"],
        ] {
            assert!(hdesk.run(args).exits(0).stderr.contains(key), "{args:?}");
        }
        assert_eq!(hdesk.json(&["config", "get", key]), default);
        assert_eq!(hdesk.json(&["config", "get", "model.name"]), "kept");
        let row =
            database(&hdesk).query_row("SELECT value FROM settings WHERE key = ?1", [key], |row| row.get(0));
        assert_eq!(row, Ok(json.to_owned()));

        hdesk.run(&["config", "unset", key]).exits(0);
        assert_eq!(hdesk.run(&["memo", "list"]).exits(0).stderr, "");
    }
}

#[test]
fn a_damaged_file_of_keys_is_named_and_locks_no_setting() {
    let hdesk = with_memos(&["milk"]);
    fs::write(hdesk.data_dir().join("secrets.json"), "{ cut").unwrap();
    assert!(hdesk.run(&["config", "set", "general.theme", "dark"]).exits(0).stderr.contains("secrets.json"));
    hdesk.run(&["config", "set", "model.api_key", "a-new-key-value"]).exits(2);
    assert_eq!(fs::read_to_string(hdesk.data_dir().join("secrets.json")).unwrap(), "{ cut");
}

#[test]
fn a_kill_in_mid_migration_loses_nothing() {
    let expected = crate::overview::opened_on_schema_6().json(&["research", "show", "1"]);
    let version =
        |db: &Connection| db.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0)).unwrap();
    let mut kills = 0;
    for round in 0..200 {
        let hdesk = crate::overview::opened_on_schema_6();
        let probe = database(&hdesk);
        probe.execute_batch("PRAGMA journal_mode = WAL").unwrap();
        probe.busy_timeout(std::time::Duration::ZERO).unwrap();
        let mut child = hdesk.command(&["memo", "list"]).spawn().unwrap();
        while !crate::safety::is_writing(&probe) && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        std::thread::sleep(std::time::Duration::from_micros(round * 700 % 5000));
        child.kill().unwrap();
        child.wait().unwrap();
        drop(probe);
        kills += usize::from(version(&database(&hdesk)) == 6);
        assert_eq!(hdesk.json(&["research", "show", "1"]), expected);
        if kills == 5 {
            return;
        }
    }
    panic!("only {kills} kills landed in a migration");
}
