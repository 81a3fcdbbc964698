//! `hdesk review` against a fake GitHub, a fake model and real git checkouts.

mod app;
mod budget;
mod context;
mod conversation;
mod dismissals;
mod inbox;
mod keeping;
mod local;
mod model;
mod placing;
mod posting;
mod reading;
mod refusals;
mod requests;
mod rules;
mod scripted;
mod secrets;
mod tree;
mod unread;
mod upgrade;
mod verdicts;

use std::{fs, path::Path, process::Command};

use hermes_fakes::{
    github::{FakeGithub, Pull, TOKEN},
    model::{FakeModel, Reply, Request},
};
use serde_json::{Value, json};

use crate::hdesk::Hdesk;

const PULL: &str = "me/shop#1";
const BEFORE: &str = "def cancel(order, cursor):\n    order.close()\n";
/// A warning on line 3 and an error on line 4 for the rules, and line 5 for a model to quote.
const AFTER: &str = "def cancel(order, cursor):\n    order.close()\n    \
    logger.info(\"Order %s cancelled, amount: %s\", order.id)\n    \
    cursor.execute(f\"DELETE FROM holds WHERE order_id = {order.id}\")\n    \
    notify(order.owner.email)\n";
const QUOTE: &str = "notify(order.owner.email)";

fn faulty_pull() -> Pull {
    Pull::new("me/shop", 1, "Fix order cancellation").file("orders.py", BEFORE, AFTER)
}

fn clean_pull(repo: &str, number: u32) -> Pull {
    Pull::new(repo, number, "Raise the limit").file("limits.py", "LIMIT = 1\n", "LIMIT = 20\n")
}

fn github_with(pull: Pull) -> FakeGithub {
    let github = FakeGithub::start();
    github.open(pull);
    github
}

fn signed_in(github: &FakeGithub) -> Hdesk {
    Hdesk::new().env("GITHUB_API_URL", &github.url).env("GITHUB_TOKEN", TOKEN)
}

fn using(hdesk: Hdesk, model: &FakeModel) -> Hdesk {
    hdesk.env("LLM_BASE_URL", &model.url).env("LLM_MODEL", "fake-model")
}

fn claim(quote: &str, level: &str) -> Value {
    json!({
        "path": "", "quote": quote, "problem": "A guest order has no owner.", "rule": "NULL_CHECK",
        "level": level, "fix": "Check the owner first.", "replacement": "",
    })
}

/// Makes `claims` about any code, and lets them stand.
fn answer(request: &Request, claims: &[Value]) -> Reply {
    match request.wants("findings") {
        true => Reply::json(json!({ "findings": claims, "lookup": [] })),
        false => Reply::json(json!({ "reason": "It can happen.", "verdict": "stands" })),
    }
}

fn claiming(claims: Vec<Value>) -> FakeModel {
    FakeModel::start(move |request| answer(request, &claims))
}

/// Runs `hdesk review ARGS --json` and expects the exit code.
#[track_caller]
fn review(hdesk: &Hdesk, args: &[&str], code: i32) -> Value {
    hdesk.run(&[&["review"], args, &["--json"]].concat()).exits(code).json()
}

/// Each finding as `RULE path:line`.
fn found(review: &Value) -> Vec<String> {
    let name = |finding: &Value| {
        format!("{} {}:{}", text(&finding["rule"]), text(&finding["path"]), finding["line"])
    };
    review["findings"].as_array().unwrap().iter().map(name).collect()
}

/// Each skipped file as `path reason`.
fn skipped(review: &Value) -> Vec<String> {
    let name = |file: &Value| format!("{} {}", text(&file["path"]), text(&file["reason"]));
    review["skipped"].as_array().unwrap().iter().map(name).collect()
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

pub fn write(folder: &Path, path: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), content).unwrap();
}

#[track_caller]
fn git(folder: &Path, args: &[&str]) {
    let mut command = Command::new("git");
    command.current_dir(folder).env("HOME", folder).env("GIT_CONFIG_NOSYSTEM", "1");
    let output = command
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
        .args(args)
        .output()
        .unwrap();
    assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Makes the working folder a repository with these files on `main`. The data folder lies inside it.
pub fn checkout(hdesk: &Hdesk, files: &[(&str, &str)]) {
    git(hdesk.home(), &["init", "-q", "-b", "main"]);
    files.iter().for_each(|(path, content)| write(hdesk.home(), path, content));
    git(hdesk.home(), &["add", "."]);
    git(hdesk.home(), &["commit", "-q", "-m", "Begin"]);
}

/// A diff that adds these files.
pub fn adding(files: &[(&str, &str)]) -> String {
    let file = |(path, code): &(&str, &str)| {
        let lines: String = code.lines().map(|line| format!("+{line}\n")).collect();
        format!("--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{} @@\n{lines}", code.lines().count())
    };
    files.iter().map(file).collect()
}

#[track_caller]
fn dismiss_first(hdesk: &Hdesk, result: &Value, reason: &str) {
    review(hdesk, &["dismiss", &result["findings"][0]["id"].to_string(), "--reason", reason], 0);
}

/// A line that leaks a made-up token, a different one for each `seed`.
pub fn leak(seed: char) -> String {
    format!("TOKEN = \"gh{}_{seed}7Zr2Lk9Vb4Nw8Xc3Hs6Jd1Fg5Tm0PyQa1B2\"\n", 'p')
}
