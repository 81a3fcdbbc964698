//! What GitHub refuses, redirects or leaves out, and what the user is told of it.

use hermes_fakes::github::Fault;

use super::{
    inbox::rows,
    posting::{POST, job, tally},
    *,
};

const EXTRAS: &str = "review:\n  labels: true\n  commit_status: true\n  reviewers:\n    - paths: ['*.py']\n      users: [acme/db, lin, stranger]\n";

#[test]
fn everything_is_posted_to_a_renamed_repository_once() {
    let github = github_with(faulty_pull());
    github.set_file("me/shop", ".hermes.yml", EXTRAS);
    github.rename("me/shop", "me/store");
    review(&signed_in(&github), &POST, 1);
    review(&signed_in(&github), &["pr", "me/store#1", "--post"], 1);
    let pull = github.pull("me/store#1");
    assert_eq!(
        (pull.reviews.len(), pull.comments.len(), pull.labels.len(), pull.requested.len()),
        (1, 2, 1, 2)
    );
    assert_eq!(github.world().statuses.len(), 2);
}

#[test]
fn a_write_is_not_sent_on_to_another_server() {
    let (github, other) = (github_with(faulty_pull()), github_with(faulty_pull()));
    github.fail("POST", 9, Fault::Redirect(format!("{}/repos/me/shop/pulls/1/reviews", other.url)));
    let stderr = signed_in(&github).run(&["review", "pr", PULL, "--post"]).exits(3).stderr;
    assert!(stderr.contains("has moved") && other.world().requests.is_empty(), "{stderr}");
}

#[test]
fn a_refused_label_reviewer_or_team_is_a_warning_and_a_refused_status_a_failure() {
    let steps: [&[&str]; 2] = [&["review", "pr", PULL, "--post"], &["review", "post", "1"]];
    for (is_two_steps, post) in [false, true].into_iter().zip(steps) {
        let github =
            github_with(Pull::new("me/shop", 1, "Fix the limit").file("limits.py", "A = 1\n", "A = 2\n"));
        github.set_file("me/shop", ".hermes.yml", EXTRAS);
        github.fail("POST /labels", 1, Fault::Refuse(403, "Resource not accessible by integration"));
        let hdesk = job(&github);
        if is_two_steps {
            review(&hdesk, &["pr", PULL], 0);
        }
        let stderr = hdesk.run(post).exits(0).stderr;
        for words in
            ["label bug was not added", "team acme/db", "personal access token", "stranger was not asked"]
        {
            assert!(stderr.contains(words), "{words}: {stderr}");
        }
        assert_eq!(github.pull(PULL).requested, ["lin"]);
        assert_eq!(review(&hdesk, &["show", "1"], 0)["warnings"].as_array().unwrap().len(), 3);

        github.fail("POST /statuses", 1, Fault::Refuse(403, "Resource not accessible by integration"));
        assert!(hdesk.run(post).exits(3).stderr.contains("statuses=write"));
    }
}

#[test]
fn a_throttle_is_waited_out_or_reported_and_never_costs_the_line_comments() {
    let abuse = json!({ "resource": "PullRequestReview", "code": "abuse", "field": "base" });
    for entry in [json!("was submitted too quickly"), abuse] {
        let github = github_with(faulty_pull());
        github.fail("POST /reviews", 4, Fault::Throttle(entry));
        assert!(job(&github).run(&["review", "pr", PULL, "--post"]).exits(3).stderr.contains("rate limit"));
        assert_eq!(tally(&github), (0, 0));
        review(&job(&github), &POST, 1);
        assert_eq!(tally(&github), (1, 2));
    }
}

#[test]
fn refused_line_comments_are_named_with_the_cause() {
    let github = github_with(faulty_pull());
    github.fail("POST /reviews", 1, Fault::Refuse(422, "Line could not be resolved"));
    let stderr = job(&github).run(&["review", "pr", PULL, "--post"]).exits(1).stderr;
    assert!(
        stderr.contains("went into the summary") && stderr.contains("Line could not be resolved"),
        "{stderr}"
    );
}

#[test]
fn a_403_shows_githubs_message_and_a_permission_only_if_one_is_lacking() {
    for (message, lacks_permission) in [
        ("Unable to create comment because issue is locked", false),
        ("The 'acme' organization forbids access via a token with a lifetime over 366 days", false),
        ("Resource not accessible by personal access token", true),
    ] {
        let github = github_with(faulty_pull());
        github.fail("POST", 1, Fault::Refuse(403, message));
        let stderr = signed_in(&github).run(&["review", "pr", PULL, "--post"]).exits(3).stderr;
        assert!(stderr.contains(message) && stderr.contains("write") == lacks_permission, "{stderr}");
    }
}

#[test]
fn only_an_apps_refusal_at_user_passes_the_check() {
    let github = github_with(faulty_pull());
    assert!(job(&github).run(&["doctor"]).stdout.contains("Actions job or an app"));
    github.fail("GET /user", 1, Fault::Refuse(403, "Sorry. Your account was suspended"));
    let outcome = format!("{:?}", signed_in(&github).run(&["doctor"]).exits(3));
    assert!(outcome.contains("account was suspended") && !outcome.contains("Actions job"), "{outcome}");
}

#[test]
fn rows_that_single_sign_on_hides_are_kept_and_the_cause_is_named() {
    let github = github_with(faulty_pull());
    github.open(clean_pull("acme/api", 3).by("lin").requesting("me"));
    let hdesk = signed_in(&github);
    let before = rows(&review(&hdesk, &["inbox"], 0));
    github.world().single_sign_on.push("acme".into());
    assert_eq!(rows(&review(&hdesk, &["inbox"], 3)), before);
    for args in [&["review", "inbox"][..], &["review", "repos"], &["review", "pr", "acme/api#3"]] {
        assert!(hdesk.run(args).exits(3).stderr.contains("single sign-on"), "{args:?}");
    }
}

#[test]
fn a_refused_search_is_a_problem_unless_the_token_sees_no_repository_of_its_user() {
    let github = github_with(faulty_pull());
    let unseen = "The listed users and repositories cannot be searched either because the resources do not exist \
                  or you do not have permission to view them.";
    for (message, code) in [(unseen, 0), ("User flagged as spammy", 3)] {
        github.fail("search user%3Ame", 1, Fault::Refuse(422, message));
        review(&signed_in(&github), &["inbox"], code);
    }
}
