//! The user's own comments and verdict: one review, under their own name, and never twice.

use hermes_fakes::github::{ACTIONS_TOKEN, Fault};

use super::*;

/// By a teammate. Its diff shows lines 1 to 8 of `orders.py`, and removes line 2 of `limits.py`.
pub(super) fn requested_pull() -> Pull {
    let rest: String = (1..=20).map(|n| format!("LIMIT_{n} = {n}\n")).collect();
    Pull::new("me/shop", 1, "Fix order cancellation")
        .by("lin")
        .requesting("me")
        .file("orders.py", &format!("{BEFORE}{rest}"), &format!("{AFTER}{rest}"))
        .file("limits.py", "LOW = 1\nHIGH = 9\n", "LOW = 1\n")
}

fn states(github: &FakeGithub) -> Vec<String> {
    let said = |review: &Value| format!("{} {}", text(&review["user"]["login"]), text(&review["state"]));
    github.pull(PULL).reviews.iter().map(said).collect()
}

fn refusal(hdesk: &Hdesk, args: &[&str], code: i32) -> String {
    hdesk.run(&[&["review"], args].concat()).exits(code).stderr
}

#[test]
fn comments_on_any_lines_and_the_accepted_findings_go_out_as_one_approval() {
    let github = github_with(requested_pull());
    let hdesk = signed_in(&github);
    review(&hdesk, &["inbox"], 0);
    let findings = &review(&hdesk, &["pr", PULL], 1)["findings"];
    review(&hdesk, &["accept", &findings[0]["id"].to_string()], 0);
    review(&hdesk, &["comment", "1", "orders.py:3-5", "Wrap these in one transaction"], 0);
    review(&hdesk, &["comment", "1", "limits.py:2", "--old", "Who still reads this?"], 0);
    review(&hdesk, &["comment", "1", "orders.py:20", "Unused, @lin"], 0);
    let dropped = review(&hdesk, &["comment", "1", "orders.py:1", "Never mind"], 0)["id"].to_string();
    review(&hdesk, &["delete-comment", &dropped], 0);
    review(&hdesk, &["edit-comment", "1", "Use one transaction"], 0);
    for (place, cause) in
        [("orders.py:99", "no such lines"), ("../x:1", "has no file"), ("orders.py", "PATH:LINE")]
    {
        assert!(refusal(&hdesk, &["comment", "1", place, "x"], 2).contains(cause), "{place}");
    }

    let choice = ["1", "--approve", "--findings", "accepted", "-m", "Good to go"];
    let preview = review(&hdesk, &[&["preview"], &choice[..]].concat(), 0);
    let inline: Vec<&Value> =
        preview["own_comments"].as_array().unwrap().iter().map(|it| &it["inline"]).collect();
    assert_eq!(json!(inline), json!([true, true, false]));
    assert_eq!(found(&json!({ "findings": preview["undecided"] })), ["LOG_PLACEHOLDER_MISMATCH orders.py:3"]);
    assert_eq!(github.count("POST"), 0);

    let post = [&["post"], &choice[..]].concat();
    assert_eq!(review(&hdesk, &post, 0)["created"], true);
    assert_eq!(review(&hdesk, &post, 0)["created"], false);
    assert_eq!(states(&github), ["me APPROVED"]);
    let pull = github.pull(PULL);
    let place = |it: &Value| {
        format!("{} {} {}-{}", text(&it["path"]), text(&it["side"]), it["start_line"], it["line"])
    };
    let places: Vec<String> = pull.comments.iter().map(place).collect();
    assert_eq!(places, ["orders.py RIGHT 3-5", "limits.py LEFT null-2", "orders.py RIGHT null-4"]);
    assert_eq!(pull.comments[0]["body"], "Use one transaction");
    let body = text(&pull.reviews[0]["body"]);
    assert!(
        body.starts_with("Good to go\n\n`orders.py:20`\n\n```\nLIMIT_15 = 15\n```\n\nUnused, @lin"),
        "{body}"
    );
    assert!(
        body.contains("1 undecided finding was not posted") && !body.contains("LOG_PLACEHOLDER"),
        "{body}"
    );

    assert_eq!(review(&hdesk, &["worksheet", "1"], 0)["comments"], json!([]));
    assert_eq!(review(&hdesk, &["inbox"], 0)["pulls"][0]["sections"], json!(["repositories"]));
    // A change of mind is no repeat, and nor is changing it back.
    review(&hdesk, &["post", "1", "--findings", "none", "--request-changes", "-m", "Wait"], 0);
    review(&hdesk, &post, 0);
    assert_eq!(states(&github), ["me APPROVED", "me CHANGES_REQUESTED", "me APPROVED"]);
}

#[test]
fn only_the_user_approves_and_an_unattended_post_carries_no_word_of_theirs() {
    let github = github_with(requested_pull());
    let hdesk = signed_in(&github);
    hdesk.run(&["config", "set", "github.bot_token", "token-of-reviewbot"]).exits(0);
    review(&hdesk, &["pr", PULL], 1);
    review(&hdesk, &["comment", "1", "orders.py:5", "Guests have no owner"], 0);
    review(&hdesk, &["pr", PULL, "--post"], 1);
    assert_eq!(states(&github), ["reviewbot COMMENTED"]);
    assert!(!json!(github.pull(PULL).comments).to_string().contains("Guests"));
    github.push(PULL, "notes.txt", "more\n");
    review(&hdesk, &["pr", PULL], 1);
    assert!(refusal(&hdesk, &["post", "2", "--approve"], 3).contains("new commits"));
    review(&hdesk, &["post", "3", "--approve"], 0);
    assert_eq!(states(&github), ["reviewbot COMMENTED", "reviewbot COMMENTED", "me APPROVED"]);
    assert_eq!(github.pull(PULL).comments.last().unwrap()["user"]["login"], "me");

    let writes = github.count("POST");
    for (token, cause) in [(ACTIONS_TOKEN, "your own token"), ("token-of-lin", "your own pull request")] {
        let other = signed_in(&github).env("GITHUB_TOKEN", token);
        review(&other, &["pr", PULL], 1);
        assert!(refusal(&other, &["post", "1", "--approve"], 2).contains(cause), "{token}");
    }
    assert!(
        refusal(&hdesk, &["post", "3", "--request-changes", "--findings", "none"], 2)
            .contains("what should change")
    );
    assert_eq!(github.count("POST"), writes);
}

#[test]
fn a_lost_answer_or_refused_lines_lose_no_comment_and_repeat_none() {
    for (fault, inline) in
        [(Fault::ActThenFail(502), true), (Fault::Refuse(422, "Line could not be resolved"), false)]
    {
        let github = github_with(requested_pull());
        let hdesk = signed_in(&github);
        review(&hdesk, &["pr", PULL], 1);
        review(&hdesk, &["comment", "1", "orders.py:5", "Guests have no owner"], 0);
        github.fail(
            "POST /reviews",
            1,
            Fault::Refuse(403, "Unable to create comment because issue is locked"),
        );
        refusal(&hdesk, &["post", "1", "--approve"], 3);
        github.fail("POST /reviews", 1, fault);
        review(&hdesk, &["post", "1", "--approve"], 0);
        let pull = github.pull(PULL);
        assert_eq!(states(&github), ["me APPROVED"]);
        assert_eq!(json!(pull.comments).to_string().contains("Guests"), inline);
        assert_eq!(text(&pull.reviews[0]["body"]).contains("Guests"), !inline);
    }
}

#[test]
fn a_comment_follows_its_code_through_a_push_or_goes_in_the_summary() {
    let github = github_with(requested_pull());
    let hdesk = signed_in(&github);
    review(&hdesk, &["pr", PULL], 1);
    review(&hdesk, &["comment", "1", "orders.py:5", "Guests have no owner"], 0);
    review(&hdesk, &["comment", "1", "orders.py:3", "Log less"], 0);
    let pushed =
        format!("import os\n{}", github.pull(PULL).files["orders.py"].1.replace("cancelled, amount", "gone"));
    github.push(PULL, "orders.py", &pushed);
    review(&hdesk, &["pr", PULL], 1);
    review(&hdesk, &["post", "2", "--findings", "none"], 0);
    let pull = github.pull(PULL);
    assert_eq!((pull.comments.len(), &pull.comments[0]["line"]), (1, &json!(6)));
    let body = text(&pull.reviews[0]["body"]);
    assert!(body.contains("cancelled, amount") && body.contains("Log less"), "{body}");
}

#[test]
fn a_change_with_nothing_to_review_can_still_be_read_and_approved() {
    let github = github_with(Pull::new("me/shop", 1, "Bump").by("lin").file("poetry.lock", "a\n", "b\n"));
    let hdesk = signed_in(&github);
    assert_eq!(review(&hdesk, &["pr", PULL], 0)["outcome"], "empty");
    assert!(hdesk.run(&["review", "changes", "1", "--skipped"]).exits(0).stdout.contains("-a\n+b"));
    assert!(refusal(&hdesk, &["post", "1"], 2).contains("no result to post"));
    review(&hdesk, &["comment", "1", "poetry.lock:1", "A major version"], 0);
    review(&hdesk, &["post", "1", "--approve"], 0);
    assert_eq!((states(&github), github.pull(PULL).comments.len()), (vec!["me APPROVED".to_owned()], 1));
}

#[test]
fn a_token_is_tried_before_it_is_saved() {
    let github = FakeGithub::start();
    let hdesk = Hdesk::new().env("GITHUB_API_URL", &github.url);
    let login = ["review", "login", "--with-token", "--owner", "Acme"];
    let saved = || hdesk.json(&["config", "get", "github.owner_token.acme"]);
    assert!(hdesk.run_with_input(&login, b"expired-token\n").exits(3).stderr.contains("not saved"));
    assert_eq!(saved(), Value::Null);
    assert!(hdesk.run_with_input(&login, b"token-of-lin\n").exits(0).stdout.contains("Signed in as lin"));
    assert!(saved().is_object());
}

#[test]
fn a_posted_finding_is_undecided_until_somebody_accepts_it() {
    let github = github_with(faulty_pull());
    let hdesk = signed_in(&github);
    let first = review(&hdesk, &["pr", PULL, "--post"], 1);
    review(&hdesk, &["pr", PULL], 1);
    let tally = || {
        let figures = review(&hdesk, &["figures"], 0);
        let sum = |list: &str, key: &str| {
            figures[list].as_array().unwrap().iter().map(|it| it[key].as_u64().unwrap()).sum::<u64>()
        };
        (sum("rules", "accepted"), sum("undecided", "count"))
    };
    assert_eq!(tally(), (0, 2));
    review(&hdesk, &["accept", &first["findings"][1]["id"].to_string()], 0);
    assert_eq!(tally(), (1, 1));
    github.push(
        PULL,
        "orders.py",
        &AFTER.replace("f\"DELETE FROM holds WHERE order_id = {order.id}\"", "DELETE, [order.id]"),
    );
    review(&hdesk, &["pr", PULL], 0);
    assert_eq!(tally(), (2, 0), "a fix counts as accepting");
}
