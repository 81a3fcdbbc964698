//! Work whose process is killed: the window says so, and the app takes it up again.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use hermes_fakes::{
    eventually,
    github::{FakeGithub, Pull, TOKEN},
    model::{Ending, FakeModel, Quirks, Reply, Request},
    web::FakeWeb,
};
use rusqlite::{Connection, types::FromSql};
use serde_json::json;

use crate::{
    harness::{self, App},
    research::script::SODIUM,
};

struct Scene {
    app: App,
    model: FakeModel,
    _servers: (FakeGithub, FakeWeb),
}

fn is_review(request: &Request) -> bool {
    request.user().contains("release_hold")
}

/// A model that `hangs` never finishes a report or a review.
fn open(hangs: bool, database: Option<&str>) -> Scene {
    let (github, web) = (FakeGithub::start(), SODIUM.web());
    for number in 1..=4 {
        let code = format!("release_hold({number})\n");
        github.open(Pull::new("me/shop", number, "Release holds").file("holds.py", "", &code));
    }
    let quirks = Quirks { window: Some(128_000), slots: Some(5), ..Quirks::default() };
    let model = FakeModel::with(quirks, move |request| match is_review(request) {
        is_review if hangs && (is_review || request.schema().is_none()) => {
            Reply::text("").ending(Ending::Hang)
        }
        true => Reply::json(json!({ "findings": [] })),
        false => SODIUM.reply(request),
    });
    let app = App::start_on(true, |desktop| {
        for (name, value) in [
            ("LLM_BASE_URL", model.url.as_str()),
            ("LLM_MODEL", "fake-model"),
            ("SEARXNG_URL", &web.url),
            ("GITHUB_API_URL", &github.url),
            ("GITHUB_TOKEN", TOKEN),
        ] {
            desktop.set(name, value);
        }
        if let Some(file) = database {
            fs::create_dir_all(desktop.data_dir()).unwrap();
            fs::copy(file, desktop.data_dir().join("hermes.db")).unwrap();
        }
    });
    Scene { app, model, _servers: (github, web) }
}

fn hdesk(app: &App, args: &[&str]) -> std::process::Child {
    let binary = Path::new(&harness::binary()).with_file_name("hdesk");
    app.desktop.command(binary, args).stdout(std::process::Stdio::null()).spawn().unwrap()
}

fn stored<T: FromSql>(file: &Path, sql: &str) -> T {
    Connection::open(file).unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}

/// Kills `hdesk` while the window shows its work, which has been silent for a while.
fn shows_the_kill(args: &[&str], is_last_call: fn(&Request) -> bool, place: (&str, &str), words: &str) {
    let Scene { app, model, _servers } = open(true, None);
    let mut command = hdesk(&app, args);
    eventually("the call", || model.requests().iter().any(is_last_call).then_some(()));
    app.go(place.0, Some(place.1));
    app.sees("Stop");
    std::thread::sleep(Duration::from_secs(2));
    assert!(!app.text().contains(words));

    command.kill().and_then(|()| command.wait()).unwrap();
    let killed = Instant::now();
    app.sees(words);
    let took = killed.elapsed();
    assert!(took < Duration::from_secs(2), "{took:?}");
}

#[test]
fn a_killed_research_command_shows_as_interrupted_within_two_seconds() {
    let args = ["research", "run", SODIUM.goal, "--allow-private-hosts"];
    shows_the_kill(
        &args,
        |request| request.schema().is_none(),
        ("research", "1"),
        "This run was interrupted",
    );
}

#[test]
fn a_killed_review_command_shows_as_interrupted_within_two_seconds() {
    let words = "The program closed during this review";
    shows_the_kill(&["review", "pr", "me/shop#1"], is_review, ("review", "me/shop#1"), words);
}

/// The file was left by killing the release of schema 6 during a report's draft, a sweep of pull requests 1 to 3
/// and a review of the fourth.
#[test]
fn what_the_release_was_killed_in_is_taken_up() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/schema-6-killed.db");
    let Scene { app, model, _servers } = open(false, Some(fixture));
    let file = app.desktop.data_dir().join("hermes.db");
    let state =
        "SELECT concat_ws(' ', (SELECT status FROM research_tasks), (SELECT state FROM review_batches),
        (SELECT count(DISTINCT subject) FROM reviews WHERE state = 'complete'))";
    eventually("the work to end", || (stored::<String>(&file, state) == "done done 4").then_some(()));
    assert!(!model.requests().iter().any(|request| request.wants("sections")), "the plan is not made again");
    app.go("research", Some("1"));
    app.sees("should trial it now");

    // Tidying and reading replies are due again by now. With the sweep off, its time stays as it was.
    let last_sweep =
        stored::<i64>(Path::new(fixture), "SELECT ran_at FROM review_chores WHERE name = 'sweep'");
    assert_eq!(stored::<i64>(&file, "SELECT done_at FROM jobs WHERE kind = 'review-sweep'"), last_sweep);
}
