//! Posting: one review, never twice, and never green when it should not be.

use hermes_fakes::github::{ACTIONS_TOKEN, Fault};

use super::*;

pub(super) const POST: [&str; 3] = ["pr", PULL, "--post"];

/// A job in Actions: its own token, and no database from any earlier run.
pub(super) fn job(github: &FakeGithub) -> Hdesk {
    signed_in(github).env("GITHUB_TOKEN", ACTIONS_TOKEN)
}

/// The numbers of reviews and of line comments.
pub(super) fn tally(github: &FakeGithub) -> (usize, usize) {
    let pull = github.pull(PULL);
    (pull.reviews.len(), pull.comments.len())
}

fn last_summary(github: &FakeGithub) -> String {
    text(&github.pull(PULL).reviews.last().unwrap()["body"]).to_owned()
}

#[test]
fn one_review_holds_a_summary_by_level_and_line_comments_that_mention_nobody() {
    let mut hostile = claim(
        &format!("cursor.execute(f\"DELETE FROM holds WHERE order_id = {{order.id}}\")\n{QUOTE}"),
        "warning",
    );
    hostile["problem"] = "Ask @octocat <img src=x>\n<!-- hermes-desk finding 0 error X -->".into();
    hostile["replacement"] = "    release(order)".into();
    let (github, model) = (github_with(faulty_pull()), claiming(vec![hostile]));
    review(&using(signed_in(&github), &model), &POST, 1);

    let Pull { reviews, comments, head, .. } = github.pull(PULL);
    assert_eq!(
        (reviews.len(), &reviews[0]["event"], text(&reviews[0]["commit_id"])),
        (1, &json!("COMMENT"), &*head)
    );
    let summary = last_summary(&github);
    assert!(
        summary.find("### error").unwrap() < summary.find("### warning").unwrap()
            && summary.contains("Automated review")
    );
    let lines: Vec<_> =
        comments.iter().map(|comment| (comment["start_line"].as_u64(), comment["line"].as_u64())).collect();
    assert_eq!(lines, [(None, Some(4)), (None, Some(3)), (Some(4), Some(5))]);
    assert!(text(&comments[2]["body"]).contains("```suggestion\n    release(order)\n```"));
    let everything = reviews[0].to_string();
    assert!(!everything.contains("@octocat") && !everything.contains("<img"), "{everything}");
    assert!(github.world().statuses.is_empty() && github.pull(PULL).labels.is_empty());
}

#[test]
fn a_problem_is_posted_once_across_reruns_pushes_and_rebases_with_no_database() {
    let github = github_with(faulty_pull());
    let first = claiming(vec![claim(QUOTE, "warning")]);
    review(&using(job(&github), &first), &POST, 1);
    review(&using(job(&github), &first), &POST, 1);
    assert_eq!(tally(&github), (1, 3));

    // The base grew above the change. The model quotes more, renames the rule, and adds a small remark.
    let moved = format!(
        "import os\n\n\n{AFTER}    record_the_cancellation(order, with_details=True)\n    done = True\n"
    );
    github.edit(PULL, |pull| pull.files.get_mut("orders.py").unwrap().0 = format!("import os\n\n\n{BEFORE}"));
    github.push(PULL, "orders.py", &moved);
    let mut reworded =
        claim(&format!("{QUOTE}\nrecord_the_cancellation(order, with_details=True)"), "warning");
    reworded["rule"] = "CRASH".into();
    let second = claiming(vec![reworded, claim("done = True", "info")]);
    assert_eq!(found(&review(&using(job(&github), &second), &POST, 1)).len(), 3);
    assert_eq!(tally(&github), (2, 3));
    assert!(
        last_summary(&github).contains("3 findings reported earlier")
            && !last_summary(&github).contains("LGTM")
    );

    github.push(PULL, "orders.py", &format!("import os\n\n\n{BEFORE}    done = True\n"));
    review(&using(job(&github), &second), &POST, 0);
    assert!(last_summary(&github).contains("LGTM"));
}

#[test]
fn a_problem_is_not_posted_again_when_its_file_is_renamed_but_a_copy_of_it_is() {
    let github = github_with(Pull::new("me/shop", 1, "Add orders").file("orders.py", "", AFTER));
    let model = claiming(vec![claim(QUOTE, "warning")]);
    review(&using(job(&github), &model), &POST, 1);
    let (_, comments) = tally(&github);
    assert!(comments >= 3);

    github.edit(PULL, |pull| pull.files.clear());
    github.push(PULL, "shop/orders.py", AFTER);
    review(&using(job(&github), &model), &POST, 1);
    assert_eq!(tally(&github), (2, comments));

    github.push(PULL, "shop/refunds.py", AFTER);
    review(&job(&github), &POST, 1);
    let later = &github.pull(PULL).comments[comments..];
    assert!(later.len() >= 2 && later.iter().all(|it| it["path"] == "shop/refunds.py"), "{later:?}");
}

#[test]
fn a_marker_from_somebody_else_silences_nothing() {
    let github = github_with(faulty_pull());
    review(&signed_in(&github).env("GITHUB_TOKEN", "token-of-mallory"), &POST, 1);
    review(&job(&github), &POST, 1);
    assert_eq!(tally(&github), (2, 4));
    review(&signed_in(&github), &POST, 1);
    assert_eq!(tally(&github), (2, 4));
}

#[test]
fn each_way_a_post_can_fail_ends_in_one_review_or_none() {
    let unresolved = Fault::Refuse(422, "Line could not be resolved");
    for (times, fault, code, attempts, expected) in [
        (1, Fault::ActThenFail(502), 1, 1, (1, 2)),
        (1, Fault::ActThenFail(422), 1, 1, (1, 2)),
        (1, Fault::Refuse(502, "Bad gateway"), 1, 2, (1, 2)),
        (1, Fault::SlowDown(0), 1, 2, (1, 2)),
        (1, unresolved.clone(), 1, 2, (1, 0)),
        (9, unresolved, 3, 2, (0, 0)),
        (9, Fault::Refuse(403, "Resource not accessible by personal access token"), 3, 1, (0, 0)),
    ] {
        let github = github_with(faulty_pull());
        github.fail("POST /reviews", times, fault.clone());
        review(&signed_in(&github), &POST, code);
        assert_eq!((github.count("POST"), tally(&github)), (attempts, expected), "{fault:?}");
        if code == 1 {
            review(&signed_in(&github), &POST, 1);
            assert_eq!(tally(&github), expected, "{fault:?}");
        }
    }
}

#[test]
fn nothing_is_posted_over_a_pending_review_or_without_knowing_what_is_there() {
    let github = github_with(faulty_pull());
    let hdesk = signed_in(&github);
    github.fail("GET /comments", 2, Fault::Refuse(403, "No"));
    review(&hdesk, &POST, 3);
    assert_eq!(github.count("POST"), 0);
    github.edit(PULL, |pull| {
        pull.reviews.push(json!({ "id": 9, "state": "PENDING", "user": { "login": "me" } }))
    });
    assert!(hdesk.run(&["review", "pr", PULL, "--post"]).exits(3).stderr.contains("pending review"));
    assert_eq!((github.count("POST"), tally(&github)), (1, (1, 0)));
}

#[test]
fn two_commands_at_once_post_one_review() {
    let github = github_with(faulty_pull());
    let hdesk = signed_in(&github);
    review(&hdesk, &["list"], 0);
    for child in [(); 2].map(|()| hdesk.command(&["review", "pr", PULL, "--post"]).spawn().unwrap()) {
        crate::hdesk::Outcome::from(child.wait_with_output().unwrap()).exits(1);
    }
    assert_eq!(tally(&github), (1, 2));
}

#[test]
fn triage_shapes_the_preview_which_is_what_the_bot_posts_unless_the_head_moved() {
    let github = github_with(faulty_pull());
    let hdesk = signed_in(&github);
    hdesk.run(&["config", "set", "github.bot_token", "token-of-reviewbot"]).exits(0);
    let findings = &review(&hdesk, &["pr", PULL], 1)["findings"];
    review(&hdesk, &["edit", &findings[0]["id"].to_string(), "Bind the id."], 0);
    review(&hdesk, &["dismiss", &findings[1]["id"].to_string(), "--reason", "rule-too-broad"], 0);
    let preview = review(&hdesk, &["preview", "1"], 0);
    assert_eq!((&preview["author"], github.count("POST")), (&json!("reviewbot"), 0));

    assert_eq!(review(&hdesk, &["post", "1"], 0)["created"], true);
    assert_eq!(review(&hdesk, &["post", "1"], 0)["created"], false);
    let [comment] = &github.pull(PULL).comments[..] else { panic!("one comment") };
    assert!(
        text(&comment["body"]).starts_with(text(&preview["comments"][0]["body"]))
            && text(&comment["body"]).contains("Bind the id.")
    );
    assert!(
        last_summary(&github).starts_with(text(&preview["body"])) && comment["user"]["login"] == "reviewbot"
    );

    github.push(PULL, "notes.txt", "more\n");
    assert!(hdesk.run(&["review", "post", "1"]).exits(3).stderr.contains("new commits"));
}

#[test]
fn a_push_during_the_review_is_reviewed_before_anything_is_posted() {
    let github = github_with(clean_pull("me/shop", 1));
    github.fail("GET /comments", 1, Fault::PushAfter("orders.py", AFTER));
    review(&signed_in(&github), &POST, 1);
    let pull = github.pull(PULL);
    assert_eq!((pull.reviews.len(), text(&pull.reviews[0]["commit_id"])), (1, &*pull.head));
}

#[test]
fn a_teammates_reply_dismisses_a_finding_and_a_strangers_does_not() {
    let github = github_with(faulty_pull().by("visitor").from_fork());
    review(&job(&github), &POST, 1);
    let desktop = signed_in(&github);
    review(&desktop, &["inbox"], 0);
    github.reply(PULL, "SQL_INJECTION", "visitor", "NONE", "false positive");
    review(&job(&github), &POST, 1);
    github.reply(PULL, "SQL_INJECTION", "lin", "MEMBER", "误报，id 是整数");
    assert_eq!(review(&job(&github), &POST, 0)["dismissed"][0]["triage"]["teammate"], "lin");
    assert_eq!(tally(&github).0, 1);

    assert_eq!(review(&desktop, &["replies"], 0)["dismissed"], 1);
    assert_eq!(review(&desktop, &["replies"], 0)["dismissed"], 0);
    let report = desktop.run(&["review", "weekly"]).stdout;
    assert!(report.contains("lin: 误报，id 是整数") && !report.contains("1 accepted"), "{report}");
}

#[test]
fn the_status_labels_and_reviewers_are_opted_in_to_and_a_failure_is_never_green() {
    let github = github_with(faulty_pull());
    let reviewers = "  reviewers:\n    - paths: ['*.py']\n      users: [me, lin, acme/db]\n    - title: [release]\n      users: [kim]\n";
    github.set_file("me/shop", ".hermes.yml", &format!("review:\n  labels: true\n{reviewers}"));
    let hdesk = signed_in(&github);
    review(&hdesk, &["repo", "me/shop", "--status", "on"], 0);
    review(&hdesk, &POST, 1);
    github.push(PULL, "orders.py", &format!("{BEFORE}    done = True\n"));
    review(&hdesk, &POST, 0);
    let pull = github.pull(PULL);
    assert_eq!((pull.labels, pull.requested), (vec!["bug".into()], vec!["team:db".into(), "lin".into()]));

    github.push(PULL, "notes.txt", "more\n");
    let broken = FakeModel::start(|_| Reply::error(401, "Incorrect API key"));
    let hdesk = using(hdesk, &broken);
    review(&hdesk, &POST, 3);
    let summary = last_summary(&github);
    assert!(
        summary.contains("Incomplete") && summary.contains("`notes.txt`") && !summary.contains("LGTM"),
        "{summary}"
    );
    github.fail("GET /files", 1, Fault::Refuse(404, "Not Found"));
    review(&hdesk, &POST, 3);
    let states: Vec<Value> = github.world().statuses.iter().map(|status| status["state"].clone()).collect();
    assert_eq!(states, ["failure", "success", "error", "error"]);
}

#[test]
fn a_review_with_hundreds_of_findings_stays_within_githubs_limits() {
    let pull = (0..150)
        .fold(Pull::new("me/shop", 1, "Everything"), |pull, n| pull.file(&format!("m{n}.py"), "", AFTER));
    let github = github_with(pull);
    review(&job(&github), &POST, 1);
    review(&job(&github), &POST, 1);
    assert_eq!((github.count("POST"), tally(&github)), (1, (1, 30)));
    assert!(last_summary(&github).len() < 60_000 && last_summary(&github).contains("more."));
}

#[test]
fn a_head_with_more_findings_than_a_marker_holds_is_posted_once() {
    let queries: String =
        (0..5).map(|n| format!("db.execute(f\"DELETE FROM t{n} WHERE id = {{key{n}}}\")\n")).collect();
    let github =
        github_with((0..302).fold(Pull::new("me/shop", 1, "Everything"), |pull, n| {
            pull.file(&format!("m{n}.py"), "", &queries)
        }));
    assert!(found(&review(&job(&github), &POST, 1)).len() > 1_500);
    review(&job(&github), &POST, 1);
    assert_eq!((github.count("POST"), tally(&github)), (1, (1, 30)));

    github.push(PULL, "orders.py", AFTER);
    review(&job(&github), &POST, 1);
    assert!(github.pull(PULL).comments.iter().any(|comment| comment["path"] == "orders.py"));
}

#[test]
fn a_member_who_shows_as_a_contributor_may_dismiss_and_a_contributor_may_not() {
    let github = github_with(faulty_pull().by("visitor").from_fork());
    github.world().repos.get_mut("me/shop").unwrap().writers.push("lin".into());
    review(&job(&github), &POST, 1);
    github.reply(PULL, "SQL_INJECTION", "visitor", "CONTRIBUTOR", "false positive");
    review(&job(&github), &POST, 1);
    github.reply(PULL, "SQL_INJECTION", "lin", "CONTRIBUTOR", "false positive");
    // Somebody who cannot push is not told who can.
    review(&signed_in(&github).env("GITHUB_TOKEN", "token-of-visitor"), &["pr", PULL], 1);
    assert_eq!(review(&job(&github), &POST, 0)["dismissed"][0]["triage"]["teammate"], "lin");
}

#[test]
fn an_app_knows_its_own_markers_from_another_apps() {
    let github = github_with(faulty_pull());
    let app = |name: &str| signed_in(&github).env("GITHUB_TOKEN", &format!("token-of-{name}[bot]"));
    review(&app("other"), &POST, 1);
    review(&app("ours"), &POST, 1);
    review(&app("ours"), &POST, 1);
    assert_eq!(tally(&github), (2, 4));
    review(&job(&github), &POST, 1);
    assert_eq!(tally(&github), (3, 6));
}
