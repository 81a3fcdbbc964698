//! Pull request review in the real window, against a fake GitHub and a fake model.

use std::time::Duration;

use hermes_fakes::{
    eventually,
    github::{self, FakeGithub, Fault, Pull},
    model::{self, FakeModel, Reply, Request},
};
use serde_json::json;

use crate::harness::{App, ENTER};

const BEFORE: &str = r#"import logging

logger = logging.getLogger(__name__)


def find_order(db, order_id):
    """The order, or None if it was never placed."""
    return db.execute("SELECT * FROM orders WHERE id = ?", (order_id,)).fetchone()


def cancel_order(db, order_id):
    raise NotImplementedError
"#;
const CANCEL: &str = r#"    order = find_order(db, order_id)
    if order.status == "refunded":
        return False
    db.execute(f"UPDATE orders SET status = 'cancelled' WHERE id = {order_id}")
    logger.info("Order %s cancelled, amount: %s", order.id)
    return True
"#;
const PROBLEM: &str = "`find_order` returns None for an unknown id, so reading `status` crashes.";
const HOSTILE: &str = "<img src=x onerror=\"document.title='hit'\"><script>document.title='hit'</script>";

fn orders() -> Pull {
    Pull::new("me/shop", 42, "Let customers cancel an order")
        .file("shop/orders.py", BEFORE, &BEFORE.replace("    raise NotImplementedError\n", CANCEL))
        .file("poetry.lock", "a\n", "b\n")
}

fn answer(request: &Request, problem: &str) -> Reply {
    if !request.wants("findings") {
        return Reply::json(json!({ "reason": "Nothing checks for None.", "verdict": "stands" }));
    }
    let finding = json!({
        "path": "shop/orders.py", "quote": "if order.status == \"refunded\":", "problem": problem,
        "rule": "NULL_CHECK", "level": "error", "fix": "Return early when there is no order.",
        "replacement": "    if order is None or order.status == \"refunded\":",
    });
    Reply::json(json!({ "findings": Vec::from_iter(request.user().contains("refunded").then_some(finding)) }))
}

fn start(github: &FakeGithub, model: &FakeModel) -> App {
    App::start(&[
        ("GITHUB_API_URL", &github.url),
        ("GITHUB_TOKEN", github::TOKEN),
        ("LLM_BASE_URL", &model.url),
        ("LLM_MODEL", model::NAME),
    ])
}

/// Two months of verdicts, which only time could otherwise give.
fn judge_earlier_weeks(app: &App) {
    let file = app.desktop.data_dir().join("hermes.db");
    let sql = "WITH RECURSIVE day(n) AS (SELECT 7 UNION ALL SELECT n + 1 FROM day WHERE n < 70)
        INSERT INTO review_verdicts (scope, fingerprint, state, subject, path, rule, level, message, decided_at)
        SELECT 'me/shop', n, iif(n % 5 < n / 20, 'dismissed', 'accepted'), 'me/shop#1', 'a.py',
            iif(n % 2, 'CRASH', 'PERFORMANCE'), iif(n % 2, 'error', 'warning'), '', (unixepoch() - n * 86400) * 1000
        FROM day";
    rusqlite::Connection::open(file).unwrap().execute(sql, []).unwrap();
}

fn selects(app: &App, rule: &str) {
    let selected = "return document.querySelector('article[aria-current]')?.getAttribute('aria-label')";
    eventually(rule, || (app.script(selected, json!([])) == rule).then_some(()));
}

#[test]
fn from_the_tray_through_triage_to_one_posted_review() {
    let (github, model) = (FakeGithub::start(), FakeModel::start(|request| answer(request, PROBLEM)));
    github.open(orders());
    github.open(Pull::new("me/shop", 44, "Try a new checkout page").file("a.js", "", "let a;\n").draft());
    let retry = Pull::new("acme/gateway", 7, "支付回调：重试间隔改为 5 秒").by("lin").requesting("me");
    github.open(retry.file("retry.go", "const wait = 1\n", "const wait = 5\n"));
    let app = start(&github, &model);
    app.set("model.prices", json!({ model::NAME: { "input": 0.27, "output": 1.1 } }));

    app.choose_in_tray("Review my open PRs");
    app.sees("Skipped: draft");
    app.sees("tokens with fake-model · $");
    app.inspect("review-estimate-en-light");
    app.click("Review 2 PRs");

    app.desktop.click_notification();
    app.sees("2 errors");
    assert_eq!(app.desktop.notifications().len(), 1);
    app.sees("LGTM");
    app.sees("1 file skipped on purpose");
    app.inspect("review-findings-en-light");

    app.press("n");
    selects(&app, "NULL_CHECK");
    app.press("a");
    selects(&app, "SQL_INJECTION");
    app.press("e");
    app.type_in("The problem, in your words", &format!(" The id comes from the URL.{ENTER}"));
    app.sees("Accepted, edited");
    app.press("n");
    selects(&app, "LOG_PLACEHOLDER_MISMATCH");
    app.press("d");
    app.sees("Why is it wrong?");
    app.inspect("review-dismiss-en-light");
    app.press("2");
    app.sees("level: info");
    app.sees("3 of 3 decided");
    app.click("Add to local rules");
    app.sees("Added to this repository");
    let local = app.call("review_repo_settings", json!({ "repo": "me/shop" }));
    assert!(local["config"].as_str().unwrap().contains("LOG_PLACEHOLDER_MISMATCH"), "{local}");
    app.inspect("review-triaged-en-light");

    app.press("ctrl+Return");
    app.sees("Automated review of");
    app.inspect("review-preview-en-light");
    assert_eq!(github.count("POST"), 0, "nothing is posted before the user says so");
    app.click("Post to GitHub");
    app.sees("Posted to GitHub");
    let pull = github.pull("me/shop#42");
    let comments: Vec<&str> = pull.comments.iter().map(|comment| comment["body"].as_str().unwrap()).collect();
    assert_eq!((pull.reviews.len(), comments.len()), (1, 2), "{comments:?}");
    assert!(comments[0].contains("```suggestion") && comments[1].contains("The id comes from the URL."));
    app.click("Preview and post");
    app.sees("no finding is new");
    app.click("Cancel");

    github.push("acme/gateway#7", "retry.go", "const wait = 6\n");
    app.click("Refresh the inbox");
    app.sees("New commits since review");
    app.look("zh", "dark");
    app.sees("已处理 3 / 3");
    app.inspect("review-findings-zh-dark");
    app.resize(900, 600);
    app.inspect("review-findings-zh-dark-small");
    app.press("n");
    app.inspect("review-card-zh-dark-small");
    judge_earlier_weeks(&app);
    app.click("评审统计");
    app.sees("PERFORMANCE");
    app.inspect("review-figures-zh-dark-small");
    app.click("复制周报");
    app.sees("已复制");
    app.inspect("review-weekly-zh-dark-small");
}

#[test]
fn failures_are_told_and_outside_text_stays_text() {
    let github = FakeGithub::start();
    let model = FakeModel::start(|request| match request.user() {
        text if text.contains("broken") => Reply::error(401, "Incorrect API key"),
        text if text.contains("slow") => answer(request, "").after(Duration::from_secs(60)),
        _ => answer(request, &format!("{HOSTILE} [x](javascript:alert(1)) @everyone")),
    });
    github.open(Pull { title: HOSTILE.into(), ..orders() }.file("page.html", "", &format!("{HOSTILE}\n")));
    github.open(Pull::new("me/shop", 43, "Rename a flag").file("flags.py", "", "broken = True\n"));
    github.open(Pull::new("me/shop", 44, "Raise a limit").file("limits.py", "", "slow = 2\n"));
    github.fail("search review-requested", 100, Fault::Refuse(403, "Resource not accessible by this token"));
    let mut app = start(&github, &model);
    app.click("PR review");
    app.sees("Resource not accessible");

    app.click("Rename a flag");
    app.click("Start review");
    app.sees("1 file was not fully read");
    assert!(app.text().contains("Incomplete") && !app.text().contains("LGTM"));
    app.inspect("review-partial-en-light");

    app.click("Raise a limit");
    app.click("Start review");
    app.sees("Reading the code");
    app.inspect("review-running-en-light");
    app.click("Stop");
    app.sees("You stopped this review");

    app.click("onerror");
    app.click("Start review");
    app.sees(&format!("{HOSTILE} [x](javascript:alert(1))"));
    app.click("Preview and post");
    app.sees("Automated review of");
    let live = "return [document.title, document.querySelectorAll('main :is(img, script, a[href^=javascript])').length]";
    assert_eq!(app.script(live, json!([])), json!(["Hermes Desk", 0]));
    github.push("me/shop#42", "page.html", "<p>\n");
    app.click("Post to GitHub");
    app.click("Review again");
    assert_eq!(github.count("POST"), 0, "a review of an older head is not posted");

    drop(github);
    app.restart();
    app.click("PR review");
    app.sees("Rename a flag");
}

#[test]
fn without_a_token_or_a_model_a_link_a_folder_and_a_diff_are_reviewed() {
    const LINES: usize = 20_000;
    let github = FakeGithub::start();
    github.open(orders());
    let app = App::start(&[("GITHUB_API_URL", &github.url)]);
    app.click("PR review");
    app.sees("Connect GitHub");
    app.inspect("review-first-run-en-light");

    app.click("New review");
    app.inspect("review-new-en-light");
    app.type_in("Pull request address", &format!("me/shop#42{ENTER}"));
    app.sees("Rules only");
    app.sees("comes from the caller and is spliced into this SQL");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    app.desktop.run("git", &["init", "-q", path]);
    std::fs::write(folder.path().join("pay.py"), "logger.info('%s paid %s', name)\n").unwrap();
    app.click("New review");
    app.click("Local folder");
    app.type_in("Folder", &format!("{path}{ENTER}"));
    app.sees("pay.py:1");

    app.click("New review");
    app.click("Pasted diff");
    app.type_in("Paste the output", "not a diff");
    app.click("Start review");
    app.sees("This is not a unified diff");
    app.click("Cancel");

    let secret = ["Tr0ub", "4dor&3"].concat();
    let filler: String = (1..LINES).map(|n| format!("+limit_{n} = {n}\n")).collect();
    let text =
        format!("--- /dev/null\n+++ b/limits.py\n@@ -0,0 +1,{LINES} @@\n{filler}+password = '{secret}'\n");
    app.call("review_start", json!({ "target": { "kind": "diff", "text": text, "folder": null } }));
    app.click("limits.py");
    app.sees("limit_1 = 1");
    app.click("limits.py:20000");
    app.sees("password = '[hidden]'");
    assert!(!app.text().contains(&secret));
    let drawn = app.script("return document.querySelectorAll('.diff code').length", json!([]));
    assert!(drawn.as_u64().unwrap() < 200, "{drawn} of {LINES} lines are in the page");
    app.inspect("review-long-diff-en-light");
}

#[test]
fn signing_in_and_choosing_repositories() {
    let github = FakeGithub::start();
    github.open(orders());
    github.open(Pull::new("acme/gateway", 7, "Retry payment callbacks").by("lin").file(
        "a.go",
        "",
        "package a\n",
    ));
    let app = App::start(&[("GITHUB_API_URL", &github.url)]);
    app.click("PR review");
    app.click("Add a token");
    app.type_in("Personal token", &format!("{}{ENTER}", github::TOKEN));
    app.sees("Kept in");
    app.click("Test");
    app.sees("Signed in as me");
    app.type_in("User or organisation", "acme");
    app.type_in("Its token", &format!("{}{ENTER}", github::TOKEN));
    app.sees("acme");
    app.inspect("review-github-settings-en-light");

    app.press("ctrl+4");
    app.sees("Let customers cancel an order");
    assert!(!app.text().contains("Retry payment callbacks"));
    app.click("Choose repositories");
    app.type_in("Search, or type", "acme/gateway");
    app.click_in("input[type=checkbox]", "acme/gateway");
    app.inspect("review-picker-en-light");
    app.click("Settings for acme/gateway");
    app.click("Auto-post");
    app.type_in("Local rules", "review: {level: quick}");
    app.click("Save");
    app.sees("line 1: level cannot be");
    app.inspect("review-repository-en-light");
    app.click("Cancel");
    app.click("Done");
    app.sees("Retry payment callbacks");

    app.look("zh", "dark");
    app.resize(900, 600);
    app.click("设置");
    app.click("GitHub");
    app.inspect("review-github-settings-zh-dark-small");
    app.click("PR 评审");
    app.sees("已关注");
    app.inspect("review-settings-zh-dark-small");
}
