//! A review finished in the real window: from the inbox to an approval, and from a checkout to a mended file.

use std::fs;

use hermes_fakes::{
    eventually,
    github::{self, FakeGithub, Pull},
    model::{self, FakeModel, Reply},
};
use serde_json::json;

use crate::harness::{App, ENTER};

pub const PULL: &str = "acme/shop#7";
const SERVICE: &str = "shop/orders/service.py";
const CANCEL: &str = r#"    order = find_order(db, order_id)
    if order.status == "refunded":
        return False
    release_holds(db, order)
    logger.info("Order %s cancelled, amount: %s", order.id)
    return True
"#;

fn service(cancel: &str) -> String {
    let limits: String = (1..=50).map(|n| format!("LIMIT_{n} = {n}\n")).collect();
    format!("{limits}\n\ndef cancel_order(db, order_id):\n{cancel}\n\ndef archive(db):\n    db.vacuum()\n")
}

/// A teammate's pull request with a description, checks and a thread. Line 55 crashes, and a rule warns of line 58.
pub fn github() -> FakeGithub {
    let github = FakeGithub::start();
    let body = "<!-- Say why -->\n## Why\nSupport cancels orders by hand. 客服现在只能手动取消订单。\n\n- [x] Holds are released";
    github.open(
        Pull { body: body.into(), ..Pull::new("acme/shop", 7, "Let customers cancel an order") }
            .by("lin")
            .requesting("me")
            .file(SERVICE, &service("    raise NotImplementedError\n"), &service(CANCEL))
            .file("docs/orders.md", "Orders are final.\n", "Orders can be cancelled.\n")
            .file("poetry.lock", "a\n", "b\n"),
    );
    github.world().repos.get_mut("acme/shop").unwrap().writers.push("me".into());
    github.comment(PULL, "ana", SERVICE, 57, "Can `release_holds` run twice?");
    github.check(PULL, "unit", Some("success"));
    github.check(PULL, "e2e", Some("failure"));
    github
}

/// Finds the crash, imagines another fault, and answers a question only from the code that it is shown.
pub fn model() -> FakeModel {
    FakeModel::start(|request| {
        let crash = json!({
            "path": SERVICE, "quote": "if order.status == \"refunded\":", "rule": "NULL_CHECK", "level": "error",
            "problem": "`find_order` gives None for an unknown id, so reading `status` crashes.",
            "fix": "Return early when there is no order.",
            "replacement": "    if order is None or order.status == \"refunded\":",
        });
        let imagined = json!({
            "path": SERVICE, "quote": "gateway.charge(order.total)", "rule": "DATA_DAMAGE", "level": "warning",
            "problem": "The customer is charged again.", "fix": "", "replacement": "",
        });
        match () {
            () if request.wants("findings") => {
                let findings =
                    if request.user().contains("refunded") { vec![crash, imagined] } else { vec![] };
                Reply::json(
                    json!({ "findings": findings, "summary": "Adds `cancel_order`, which releases holds." }),
                )
            }
            () if request.schema().is_some() => {
                Reply::json(json!({ "reason": "It can.", "verdict": "stands" }))
            }
            () if request.user().contains("LIMIT_1 = 1") => {
                Reply::text("Nothing in this file **commits** it.")
            }
            () => Reply::text("That is not shown."),
        }
    })
}

pub fn variables<'a>(github: &'a FakeGithub, model: &'a FakeModel) -> [(&'a str, &'a str); 4] {
    [
        ("GITHUB_API_URL", &github.url),
        ("GITHUB_TOKEN", github::TOKEN),
        ("LLM_BASE_URL", &model.url),
        ("LLM_MODEL", model::NAME),
    ]
}

/// Asserts that GitHub has one approval by the user, with their comment and the accepted finding, and their reply.
pub fn assert_approved(github: &FakeGithub, comment: &str, lines: (u32, u32)) {
    let pull = github.pull(PULL);
    let approvals: Vec<_> = pull.reviews.iter().filter(|review| review["state"] == "APPROVED").collect();
    let [approval] = approvals[..] else { panic!("{:?}", pull.reviews) };
    assert!(approval["user"]["login"] == "me" && approval["commit_id"] == pull.head.as_str());
    let [own, finding] = &approval["comments"].as_array().unwrap()[..] else { panic!("{approval}") };
    assert_eq!(
        (&own["body"], &own["start_line"], &own["line"]),
        (&json!(comment), &json!(lines.0), &json!(lines.1))
    );
    assert!(finding["body"].as_str().unwrap().contains("NULL_CHECK"), "{finding}");
    let replies = pull.comments.iter().filter(|comment| comment["in_reply_to_id"] == pull.comments[0]["id"]);
    assert_eq!(Vec::from_iter(replies.map(|reply| &reply["body"])), [&json!("It is idempotent.")]);
}

fn selects(app: &App, label: &str) {
    let selected = "return document.querySelector('article[aria-current]')?.getAttribute('aria-label')";
    eventually(label, || (app.script(selected, json!([])) == label).then_some(()));
}

fn write(app: &App, field: &str, text: &str) {
    app.type_in(field, text);
    app.press("ctrl+Return");
}

#[test]
fn from_the_inbox_to_an_approval_with_a_comment_a_reply_and_an_accepted_finding() {
    let (github, model) = (github(), model());
    let app = App::start(&variables(&github, &model));
    app.click("PR review");
    app.click("Let customers cancel an order");
    app.sees("Support cancels orders by hand");
    app.sees("1 failed");
    assert!(!app.text().contains("Say why"));
    app.inspect("finish-unreviewed-en-light");
    app.press("r");
    app.sees("which releases holds");
    app.sees("0 of 2 viewed");
    app.sees("Support cancels orders by hand");
    app.inspect("finish-summary-en-light");

    app.press("n");
    selects(&app, "NULL_CHECK");
    app.press("a");
    selects(&app, "LOG_PLACEHOLDER_MISMATCH");
    app.press("shift+t");
    selects(&app, "Thread");
    app.press("c");
    write(&app, "Your reply", "It is idempotent.");
    app.sees("Replied on GitHub");
    app.press("shift+d");
    app.sees("Resolved on GitHub");
    assert_eq!(github.pull(PULL).resolved.len(), 1);

    // From the thread up to its line, and with the line above it.
    app.press("k");
    app.press("shift+k");
    app.sees("service.py:56–57");
    app.press("q");
    write(&app, "Your question", "Is this committed?");
    app.sees("Nothing in this file commits it");
    app.click_in("[title='Line 56']", "");
    app.press("shift+j");
    app.press("c");
    app.type_in("Your comment", "Do both in one transaction.");
    app.inspect("finish-composer-en-light");
    app.press("ctrl+Return");
    selects(&app, "Your comment");
    app.inspect("finish-cards-en-light");

    app.press("w");
    app.press("s");
    app.press("x");
    app.sees("LIMIT_50 = 50");
    app.inspect("finish-split-en-light");
    app.press("s");
    app.press("w");
    app.press("v");
    app.sees("1 of 2 viewed");
    app.press("f");
    app.click("Show the skipped files too");
    app.inspect("finish-files-en-light");
    app.type_in("Filter the files", "poetry");
    app.sees("poetry.lock");
    app.type_in("Filter the files", ENTER);
    app.stops_seeing("Files, in reading order");

    app.press("ctrl+Return");
    app.sees("1 finding is still undecided, and is included");
    app.select("Findings to post", "accepted");
    app.sees("1 undecided finding was not posted");
    app.press("2");
    app.type_in("Your message", "Fine once the crash is fixed.");
    app.inspect("finish-preview-en-light");
    assert_eq!(github.count("POST /reviews"), 0);
    app.click("Approve on GitHub");
    app.sees("Approved on GitHub");
    assert_approved(&github, "Do both in one transaction.", (56, 57));
    app.sees("No open pull requests");

    github.push(PULL, "docs/orders.md", "Orders can be cancelled for a day.\n");
    app.press("r");
    app.click("Since my review");
    app.sees("1 file has changed since you reviewed");
    app.press("f");
    app.type_in("Filter the files", &format!("orders.md{ENTER}"));
    app.sees("Orders can be cancelled.");
    app.inspect("finish-since-en-light");
    app.look("zh", "dark");
    app.resize(900, 600);
    app.sees("已看 1 / 2");
    app.press("f");
    app.click("已看：shop/orders/service.py");
    app.click("关闭");
    app.sees("已看 0 / 2");
    app.press("t");
    app.inspect("finish-threads-zh-dark-small");
    app.press("ctrl+Return");
    app.sees("要求修改");
    app.inspect("finish-preview-zh-dark-small");
}

#[test]
fn in_a_checkout_a_suggestion_is_applied_and_undone_and_a_filtered_finding_restored() {
    let (github, model, folder) = (FakeGithub::start(), model(), tempfile::tempdir().unwrap());
    let app = App::start(&variables(&github, &model));
    let (path, file) = (folder.path().to_str().unwrap(), folder.path().join(SERVICE));
    app.desktop.run("git", &["init", "-q", path]);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, service(CANCEL)).unwrap();
    app.click("PR review");
    app.click("New review");
    app.click("Local folder");
    app.type_in("Folder", &format!("{path}{ENTER}"));
    app.sees("0 of 3 decided");

    app.click("service.py:55");
    selects(&app, "NULL_CHECK");
    app.press("shift+a");
    app.sees("Applied to the file");
    assert_eq!(
        fs::read_to_string(&file).unwrap(),
        service(&CANCEL.replace("if order", "if order is None or order"))
    );
    app.inspect("finish-applied-en-light");
    app.press("ctrl+z");
    app.sees("The earlier lines are back");
    assert_eq!(fs::read_to_string(&file).unwrap(), service(CANCEL));
    app.press("y");
    app.sees("Copied");

    app.press("shift+f");
    selects(&app, "DATA_DAMAGE");
    app.inspect("finish-filtered-en-light");
    app.press("u");
    app.sees("0 of 4 decided");

    app.go("settings", Some("github"));
    app.type_in("Bot token", &format!("an-expired-token{ENTER}"));
    app.sees("The token was not saved");
    assert!(!app.text().contains("Kept in"));
}
