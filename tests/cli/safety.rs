//! No acknowledged write is lost, and a database that cannot be used is never overwritten.

use std::{
    collections::HashSet,
    fs,
    path::Path,
    thread,
    time::{Duration, Instant},
};

use rusqlite::Connection;

use crate::hdesk::Hdesk;

const KILLS_PER_WRITER: usize = 100;

/// Whether a process has the write lock at this instant.
pub fn is_writing(probe: &Connection) -> bool {
    probe.execute_batch("BEGIN IMMEDIATE; ROLLBACK").is_err()
}

/// Adds memos, killing each process as soon as a write is seen under way, until enough kills have landed.
/// Gives the memos that were acknowledged.
fn write_and_kill(hdesk: &Hdesk, writer: usize) -> Vec<String> {
    let (mut acknowledged, mut kills) = (Vec::new(), 0);
    for round in 0.. {
        assert!(round < 50 * KILLS_PER_WRITER, "only {kills} kills landed");
        let text = format!("writer {writer} round #{round} 明天下午三点");
        let mut child = hdesk.command(&["memo", "add", &text, "--json"]).spawn().unwrap();
        // Opened anew each time, so that the log is also recovered and checkpointed between kills.
        let probe = Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
        probe.busy_timeout(Duration::ZERO).unwrap();
        // Every third memo is left alone, so that there are acknowledged writes to lose.
        while round % 3 != 0 && child.try_wait().unwrap().is_none() {
            if is_writing(&probe) {
                thread::sleep(Duration::from_micros(round as u64 * 37 % 400));
                child.kill().unwrap();
                break;
            }
            thread::sleep(Duration::from_micros(100));
        }
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        kills += usize::from(!output.status.success());
        if !output.stdout.is_empty() {
            acknowledged.push(text);
        }
        if kills == KILLS_PER_WRITER {
            break;
        }
    }
    acknowledged
}

#[test]
fn two_hundred_kills_in_mid_write_lose_nothing_acknowledged() {
    let hdesk = Hdesk::new();
    hdesk.json(&["memo", "list"]);
    let acknowledged = thread::scope(|scope| {
        let hdesk = &hdesk;
        [1, 2]
            .map(|writer| scope.spawn(move || write_and_kill(hdesk, writer)))
            .map(|writer| writer.join().unwrap())
            .concat()
    });

    let stored = |args: &[&str]| -> HashSet<String> {
        hdesk
            .json(args)
            .as_array()
            .unwrap()
            .iter()
            .map(|memo| memo["content"].as_str().unwrap().into())
            .collect()
    };
    let all = stored(&["memo", "list"]);
    assert!(acknowledged.len() >= KILLS_PER_WRITER);
    assert_eq!(
        acknowledged.iter().filter(|text| !all.contains(*text)).collect::<Vec<_>>(),
        Vec::<&String>::new()
    );
    assert_eq!(stored(&["memo", "list", "--search", "writer"]), all, "no memo is half written");
    let db = Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
    assert_eq!(db.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0)).unwrap(), "ok");
}

#[test]
fn processes_that_start_together_on_a_new_folder_all_succeed() {
    let hdesk = Hdesk::new();
    let children =
        ["a", "b", "c", "d", "e", "f"].map(|text| hdesk.command(&["memo", "add", text]).spawn().unwrap());
    for child in children {
        crate::hdesk::Outcome::from(child.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(hdesk.json(&["memo", "list"]).as_array().unwrap().len(), 6);
}

#[test]
fn a_database_that_cannot_be_used_is_named_and_left_as_it_is() {
    type Harm = fn(&Path);
    let cases: [(&str, Harm); 5] = [
        ("damaged", |file| fs::write(file, vec![7; 9000]).unwrap()),
        ("damaged", |file| fs::write(file, &fs::read(file).unwrap()[..6000]).unwrap()),
        ("newer Hermes Desk", |file| {
            Connection::open(file).unwrap().pragma_update(None, "user_version", 999).unwrap()
        }),
        ("does not belong", |file| {
            Connection::open(file).unwrap().pragma_update(None, "application_id", 1).unwrap()
        }),
        ("read-only", |file| {
            let mut permissions = fs::metadata(file).unwrap().permissions();
            permissions.set_readonly(true);
            fs::set_permissions(file, permissions).unwrap();
        }),
    ];
    for (cause, spoil) in cases {
        let hdesk = Hdesk::new();
        hdesk.json(&["memo", "add", "before"]);
        let file = hdesk.data_dir().join("hermes.db");
        spoil(&file);
        let before = fs::read(&file).unwrap();
        let refused = hdesk.run(&["memo", "add", "after"]).exits(3);
        assert!(refused.stderr.contains(cause), "{cause}: {refused:?}");
        assert!(fs::read(&file).unwrap() == before, "{cause}: the file changed");
    }
}

#[test]
fn each_size_limit_refuses_quickly_and_says_so() {
    let hdesk = Hdesk::new();
    // Sparse, so it takes no room; reading it whole would take far longer than is allowed below.
    for name in ["huge.json", "huge.diff", "huge.txt", "huge.yml"] {
        fs::File::create(hdesk.home().join(name))
            .unwrap()
            .set_len(if cfg!(windows) { 1 << 28 } else { 1 << 36 })
            .unwrap();
    }
    fs::write(hdesk.home().join("empty.diff"), "").unwrap();
    let long = "x".repeat(30_000);
    let cases: [(&[&str], &[u8]); 7] = [
        (&["memo", "add", &long], b""),
        (&["memo", "import", "huge.json"], b""),
        (&["research", "run", &long, "--docs", "empty.diff"], b""),
        (&["research", "run", "a goal", "--docs", "huge.txt"], b""),
        (&["review", "diff", "huge.diff"], b""),
        (&["review", "diff", "empty.diff", "--config", "huge.yml"], b""),
        (&["config", "set", "model.name", "-"], &[b'x'; 200_000]),
    ];
    for (args, input) in cases {
        let started = Instant::now();
        let refused = hdesk.run_with_input(args, input);
        let states_limit =
            [" MB", " KB", " characters", " bytes"].iter().any(|words| refused.stderr.contains(words));
        assert!(refused.code >= 2 && states_limit, "{:?}: {}", &args[..2], refused.stderr);
        assert!(started.elapsed() < Duration::from_secs(10), "{:?}", &args[..2]);
    }
}
