//! Research and review in the window with a real model, which `LLM_BASE_URL` and `LLM_MODEL` name. They run on
//! request: `cargo test --workspace --test window live -- --ignored`. A tiny model will do, since they ask only that
//! the work finishes.

use std::time::{Duration, Instant};

use hermes_fakes::eventually;
use serde_json::{Value, json};

use crate::harness::{App, ENTER};

/// A small commit of this repository.
const COMMIT: &str = "9b8aefb";

fn with_the_model() -> App {
    assert!(std::env::var("LLM_BASE_URL").is_ok(), "set LLM_BASE_URL");
    App::start_on(true, |desktop| {
        let variables = std::env::vars().filter(|(name, _)| name.starts_with("LLM_"));
        variables.for_each(|(name, value)| desktop.set(&name, &value));
    })
}

/// Asks `command` for the row with id 1 until `has_ended`.
fn when_ended(app: &App, command: &str, has_ended: impl Fn(&Value) -> bool) -> Value {
    let started = Instant::now();
    loop {
        let row = app.call(command, json!({ "id": 1, "version": 1 }));
        if has_ended(&row) {
            println!("{command} ended after {} s", started.elapsed().as_secs());
            return row;
        }
        assert!(started.elapsed() < Duration::from_secs(1800), "{row}");
        std::thread::sleep(Duration::from_secs(2));
    }
}

#[test]
#[ignore = "needs a model"]
fn a_standard_research_over_licence_texts_finishes() {
    let app = with_the_model();
    app.go("research", Some("new:What must a redistributor keep under the BSD and CC0 licences?"));
    for name in ["BSD", "CC0-1.0"] {
        app.type_in("Paste a URL or a path", &format!("/usr/share/common-licenses/{name}{ENTER}"));
    }
    app.click("Start research");
    eventually("the task", || app.call("research_list", json!({ "filter": {} }))["tasks"].get(0).map(drop));
    let report = when_ended(&app, "research_report", |report| report["status"] != "running");
    assert_eq!((&report["status"], &report["digest"]), (&json!("done"), &json!(false)), "{report}");
    assert_eq!(app.call("research_task", json!({ "id": 1 }))["depth"], "standard");
    let drawn = "return document.querySelector('[data-report]')?.innerText";
    eventually("the report", || {
        app.script(drawn, json!([])).as_str().filter(|text| !text.is_empty()).map(drop)
    });
    app.shot("live-research");
}

#[test]
#[ignore = "needs a model"]
fn a_commit_of_this_repository_is_reviewed() {
    let (app, folder) = (with_the_model(), tempfile::tempdir().unwrap());
    let path = folder.path().to_str().unwrap();
    app.desktop.run("git", &["clone", "-q", "--no-checkout", env!("CARGO_MANIFEST_DIR"), path]);
    app.desktop.run("git", &["-C", path, "checkout", "-q", COMMIT]);
    app.click("PR review");
    app.click("New review");
    app.click("Local folder");
    app.type_in("Folder", path);
    app.type_in("Base (optional)", &format!("{COMMIT}~1{ENTER}"));
    eventually("the review", || app.call("review_list", json!({ "limit": 1 })).get(0).map(drop));
    let review = when_ended(&app, "review_get", |review| review["activity"].is_null());
    assert!(review["complete"] == true && review["model"].is_string(), "{review}");
    app.sees("logging.rs");
    app.shot("live-review");
}
