//! What a reviewer reads besides the findings: checks, threads, files, and what is new since their last review.

use hermes_fakes::github::Fault;

use super::{verdicts::requested_pull, *};

fn each(list: &Value, said: impl Fn(&Value) -> String) -> Vec<String> {
    list.as_array().unwrap().iter().map(said).collect()
}

/// Each added and removed line as `path +text`.
fn edits(files: &Value) -> Vec<String> {
    let mut edits = Vec::new();
    for file in files.as_array().unwrap() {
        for line in
            file["hunks"].as_array().unwrap().iter().flat_map(|hunk| hunk["lines"].as_array().unwrap())
        {
            let mark = [("added", '+'), ("removed", '-')].into_iter().find(|(kind, _)| line["kind"] == *kind);
            edits.extend(
                mark.map(|(_, mark)| format!("{} {mark}{}", text(&file["path"]), text(&line["text"]))),
            );
        }
    }
    edits
}

#[test]
fn the_description_checks_and_threads_are_read_and_a_part_that_fails_is_named() {
    let github = github_with(Pull { body: format!("Closes the hold.\n{}", leak('a')), ..requested_pull() });
    github.world().page_size = Some(1);
    github.comment(PULL, "ana", "orders.py", 5, "And guests?");
    github.comment(PULL, "ana", "orders.py", 3, "Too chatty");
    github.push(
        PULL,
        "orders.py",
        &github.pull(PULL).files["orders.py"].1.replace("cancelled, amount", "gone"),
    );
    github.review(PULL, "ana", json!({ "event": "REQUEST_CHANGES", "body": "See inline" }));
    github.discuss(PULL, "lin", "Will do \u{1b}[2J");
    for (name, conclusion) in [("lint", Some("success")), ("e2e", None), ("unit", Some("timed_out"))] {
        github.check(PULL, name, conclusion);
    }
    let hdesk = signed_in(&github);
    let checks = |it: &Value| {
        each(&it["checks"], |check| format!("{} {}", text(&check["name"]), text(&check["state"])))
    };

    let all = review(&hdesk, &["conversation", PULL], 0);
    assert!(text(&all["description"]).ends_with("[hidden]\"\n"), "{all}");
    assert_eq!(checks(&all), ["unit failed", "e2e running", "lint passed"]);
    assert_eq!(
        each(&all["messages"], |it| format!("{} {}", text(&it["author"]), it["verdict"])),
        ["ana \"request_changes\"", "lin null"]
    );
    assert_eq!(
        each(&all["threads"], |it| format!("{} {}", it["place"]["line"], it["outdated"])),
        ["5 false", "3 true"]
    );
    let shown = hdesk.run(&["review", "conversation", PULL]).exits(0).stdout;
    assert!(shown.contains("And guests?") && !shown.contains('\u{1b}'), "{shown}");

    github.world().fine_grained = true;
    assert_eq!(checks(&review(&hdesk, &["conversation", PULL], 0)).len(), 3, "from the workflow runs");
    github.fail("actions/runs", 1, Fault::Refuse(403, "Resource not accessible by personal access token"));
    github.fail("QUERY graphql", 1, Fault::SlowDown(0));
    let partial = review(&hdesk, &["conversation", PULL], 3);
    assert_eq!(
        each(&partial["problems"], |it| text(&it["code"]).into()),
        ["finish.checks_unread", "finish.threads_unread"]
    );
    assert_eq!(partial["problems"][1]["params"]["cause"]["code"], "github.rate_limited");
    assert!(partial["checks_complete"] == false && partial["messages"] == all["messages"]);
}

#[test]
fn a_reply_is_sent_once_and_a_thread_is_resolved_by_those_who_may() {
    let github = github_with(requested_pull());
    let thread = github.comment(PULL, "ana", "orders.py", 5, "And guests?").to_string();
    let hdesk = signed_in(&github);
    hdesk.run(&["config", "set", "github.bot_token", "token-of-reviewbot"]).exits(0);
    github.fail("POST /replies", 1, Fault::ActThenFail(502));
    for _ in 0..2 {
        review(&hdesk, &["reply", PULL, &thread, "They have none"], 0);
    }
    let comments = github.pull(PULL).comments;
    assert_eq!((comments.len(), &comments[1]["user"]["login"]), (2, &json!("me")));
    for args in [["reply", PULL, &comments[1]["id"].to_string(), "x"], ["reply", PULL, &thread, " "]] {
        hdesk.run(&[&["review"], &args[..]].concat()).exits(2);
    }

    let resolve = ["review", "resolve", PULL, &thread];
    let stranger = signed_in(&github).env("GITHUB_TOKEN", "token-of-ana");
    assert!(stranger.run(&resolve).exits(3).stderr.contains("write access"));
    github.world().read_only_contents = true;
    assert!(hdesk.run(&resolve).exits(3).stderr.contains("Resource not accessible"));
    github.world().read_only_contents = false;
    hdesk.run(&resolve).exits(0);
    assert_eq!(review(&hdesk, &["conversation", PULL], 0)["threads"][0]["resolved"], true);
    review(&hdesk, &["resolve", PULL, &thread, "--undo"], 0);
    assert!(github.pull(PULL).resolved.is_empty());
}

#[test]
fn changes_since_a_review_leave_out_what_a_rebase_brought_and_marks_hold_until_a_file_changes() {
    let version = |top: &str, middle: &str, bottom: &str| {
        format!("{top}\n{0}{middle}\n{0}{bottom}\n", "pass\n".repeat(8))
    };
    let pull = Pull::new("me/shop", 1, "Tune").by("lin").file(
        "a.py",
        &version("a = 0", "b = 0", "c = 0"),
        &version("a = 1", "b = 0", "c = 0"),
    );
    let github = github_with(pull.file("same.py", "", "SAME = 1\n"));
    let hdesk = signed_in(&github);
    let since = || {
        let id = review(&hdesk, &["pr", PULL], 0)["id"].to_string();
        (review(&hdesk, &["changes", &id, "--since"], 0), id)
    };
    review(&hdesk, &["pr", PULL, "--post"], 0);
    assert!(hdesk.run(&["review", "changes", "1", "--since"]).exits(2).stderr.contains("not reviewed"));
    for path in ["a.py", "./same.py"] {
        review(&hdesk, &["viewed", "1", path], 0);
    }
    let reviewed = github.pull(PULL).head;
    let thread = github.comment(PULL, "me", "a.py", 1, "Why?").to_string();

    github.push(PULL, "a.py", &version("a = 1", "b = 2", "c = 0"));
    review(&hdesk, &["reply", PULL, &thread, "A reply is no review"], 0);
    let (changes, id) = since();
    assert_eq!(
        (text(&changes["from"]), edits(&changes["files"])),
        (reviewed.as_str(), vec!["a.py -b = 0".to_owned(), "a.py +b = 2".to_owned()])
    );
    let marks = each(&review(&hdesk, &["worksheet", &id], 0)["files"], |it| text(&it["state"]).into());
    assert_eq!(marks, ["changed", "viewed"]);

    github.rebase(PULL, "a.py", &version("a = 0", "b = 0", "c = 3"), &version("a = 1", "b = 2", "c = 3"));
    assert_eq!(edits(&since().0["files"]), ["a.py -b = 0", "a.py +b = 2"]);

    github.rebase(PULL, "a.py", &version("a = 7", "b = 0", "c = 3"), &version("a = 8", "b = 2", "c = 3"));
    let conflict = since().0;
    assert_eq!(
        (edits(&conflict["files"]).len(), &conflict["warnings"][0]["code"]),
        (4, &json!("finish.shown_whole"))
    );
    github.forget_commit(&reviewed);
    let gone = since().0;
    assert_eq!(
        (edits(&gone["files"]).len(), &gone["warnings"][0]["code"]),
        (5, &json!("finish.earlier_commit_gone"))
    );
}

#[test]
fn a_question_shows_the_model_the_lines_and_the_file_but_no_secret() {
    let github = github_with(requested_pull());
    let model = FakeModel::start(|request| {
        Reply::text(if request.user().contains("LIMIT_20 = 20") { "It is 20." } else { "Not shown." })
    });
    let hdesk = signed_in(&github);
    let finding = review(&hdesk, &["pr", PULL], 1)["findings"][0]["id"].to_string();
    assert!(hdesk.run(&["review", "ask", "1", "orders.py:5", "Why?"]).exits(2).stderr.contains("model"));
    let hdesk = using(hdesk, &model);
    assert_eq!(
        review(&hdesk, &["ask", "1", "orders.py:5", "What is the last limit?"], 0)["answer"],
        "It is 20."
    );
    review(&hdesk, &["ask", "1", &finding, "Is this real?"], 0);
    let asked = model.requests().last().unwrap().user();
    assert!(asked.contains("SQL_INJECTION") && asked.ends_with("Question: Is this real?"), "{asked}");
    assert_eq!(review(&hdesk, &["worksheet", "1"], 0)["answers"].as_array().unwrap().len(), 2);
    assert_eq!(review(&hdesk, &["figures"], 0)["months"][0]["usage"]["calls"], 2);

    github.push(PULL, "keys.py", &leak('b'));
    review(&hdesk, &["pr", PULL, "--no-model"], 1);
    review(&hdesk, &["ask", "2", "keys.py:1", &format!("Is {} live?", leak('b'))], 0);
    let whole = review(&hdesk, &["file", "2", "keys.py"], 0).to_string();
    assert!(!(model.requests().last().unwrap().text() + &whole).contains("7Zr2Lk9"));
}

#[test]
fn a_suggestion_is_applied_to_the_checkout_and_undone_unless_its_lines_have_changed() {
    let mut suggesting = claim(QUOTE, "error");
    suggesting["replacement"] = "    if order.owner:\n        notify(order.owner.email)".into();
    let model = claiming(vec![suggesting]);
    let hdesk = using(Hdesk::new(), &model);
    checkout(&hdesk, &[("orders.py", BEFORE), ("private.txt", "not in the change\n")]);
    let windows = AFTER.replace('\n', "\r\n");
    write(hdesk.home(), "orders.py", &windows);
    let result = review(&hdesk, &["local"], 1);
    let by = |rule: &str| {
        result["findings"].as_array().unwrap().iter().find(|it| it["rule"] == rule).unwrap()["id"].to_string()
    };
    let (id, on_disk) = (by("NULL_CHECK"), || fs::read_to_string(hdesk.home().join("orders.py")).unwrap());
    review(&hdesk, &["comment", "1", "orders.py:2", "Close it last"], 0);
    let prompt = || hdesk.run(&["review", "prompt", "1"]).exits(0).stdout;
    assert!(
        ["orders.py:5", "if order.owner:", "SQL_INJECTION", "Close it last"]
            .iter()
            .all(|part| prompt().contains(part))
    );
    for path in ["private.txt", "../orders.py", "/etc/hostname"] {
        assert!(hdesk.run(&["review", "file", "1", path]).exits(2).stderr.contains("has no file"));
    }

    for _ in 0..2 {
        review(&hdesk, &["apply", &id], 0);
    }
    assert_eq!(on_disk(), windows.replace("    notify", "    if order.owner:\r\n        notify"));
    assert!(!prompt().contains("NULL_CHECK"));
    review(&hdesk, &["apply", &id, "--undo"], 0);
    assert_eq!(on_disk(), windows);
    assert!(
        hdesk
            .run(&["review", "apply", &by("LOG_PLACEHOLDER_MISMATCH")])
            .exits(2)
            .stderr
            .contains("no suggestion")
    );

    let edited = windows.replace("owner.email", "buyer.email");
    write(hdesk.home(), "orders.py", &edited);
    assert!(hdesk.run(&["review", "apply", &id]).exits(3).stderr.contains("have changed"));
    assert_eq!(on_disk(), edited);
}
