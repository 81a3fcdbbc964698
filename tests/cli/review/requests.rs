//! How much of GitHub's quota `review open` uses, and that saving it hides no change.

use super::{inbox::reviewed, posting::job, *};

/// Three files: one new, one short and one long, which has to be fetched whole. It has been edited since it was opened.
fn open_ordinary(github: &FakeGithub, repo: &str, number: u32) {
    let long = |limit: u32| format!("LIMIT = {limit}\n{}", "pass\n".repeat(9));
    github.open(clean_pull(repo, number).file("new.py", "", "NEW = 1\n").file(
        "long.py",
        &long(1),
        &long(number + 1),
    ));
    github.edit(&format!("{repo}#{number}"), |pull| pull.body = "Raises it.".into());
}

/// The requests of one run that cost quota, and the number of reviews that it made.
fn cost(github: &FakeGithub, hdesk: &Hdesk, args: &[&str]) -> (usize, usize) {
    let before = github.charged();
    let batch = review(hdesk, &[&["open"], args].concat(), 0);
    (github.charged() - before, reviewed(&batch).len())
}

fn measure(pulls: usize, args: &[&str]) {
    let github = FakeGithub::start();
    (1..=pulls).for_each(|number| open_ordinary(&github, "me/shop", number as u32));
    let hdesk = signed_in(&github);
    let (first, again) = (cost(&github, &hdesk, args), cost(&github, &hdesk, args));
    println!("{pulls} pull requests {args:?}: {} requests, then {}", first.0, again.0);
    assert!(first.0 <= 5 * pulls && first.1 == pulls, "{first:?}");
    // The login, an empty search, and the pages of the two that list them.
    assert!(again.0 <= 2 + 2 * pulls.div_ceil(100) && again.1 == 0, "{again:?}");
}

#[test]
fn a_review_costs_at_most_five_requests_and_an_unchanged_one_none() {
    measure(6, &[]);
    measure(6, &["--repo", "me/shop"]);
}

#[test]
#[ignore = "takes a minute"]
fn at_five_hundred() {
    measure(500, &[]);
}

#[test]
fn watched_repositories_and_posted_reviews_cost_nothing_while_they_stay_the_same() {
    let github = FakeGithub::start();
    let hdesk = signed_in(&github);
    for number in 1..=6 {
        let repo = format!("acme/part{number}");
        github.open(clean_pull(&repo, number).by("lin"));
        review(&hdesk, &["repo", &repo, "--watch", "on"], 0);
    }
    assert_eq!(cost(&github, &hdesk, &["--post"]).1, 6);
    // Posting has changed each of them.
    assert_eq!(cost(&github, &hdesk, &["--post"]).1, 0);
    let (three_searches_and_the_login, none) = (4, 0);
    assert_eq!(cost(&github, &hdesk, &["--post"]), (three_searches_and_the_login, none));
    github.open(clean_pull("acme/part1", 7).by("lin"));
    assert_eq!((cost(&github, &hdesk, &["--post"]).1, github.count("POST")), (1, 7));
}

#[test]
fn a_new_head_and_new_settings_are_seen_while_the_search_lags() {
    let github = github_with(clean_pull("me/shop", 1));
    let hdesk = signed_in(&github);
    assert_eq!(cost(&github, &hdesk, &[]).1, 1);
    let index = github.world().pulls.clone();
    github.world().search_index = Some(index);
    github.push(PULL, "orders.py", AFTER);
    assert_eq!(reviewed(&review(&hdesk, &["open"], 1)), [PULL]);
    github.set_file("me/shop", ".hermes.yml", "ignore_files: [orders.py]\n");
    github.push(PULL, "notes.txt", "more\n");
    assert_eq!(cost(&github, &hdesk, &[]).1, 1);
}

#[test]
fn a_new_or_edited_reply_is_seen_on_a_pull_request_that_is_passed_over() {
    let github = github_with(faulty_pull());
    let hdesk = signed_in(&github);
    review(&hdesk, &["open"], 1);
    review(&job(&github), &["pr", PULL, "--post"], 1);
    let dismissed = || {
        assert_eq!(cost(&github, &hdesk, &[]).1, 0);
        review(&hdesk, &["show", "1"], 0)["dismissed"].as_array().unwrap().len()
    };
    github.reply(PULL, "LOG_PLACEHOLDER_MISMATCH", "lin", "MEMBER", "Let me look");
    assert_eq!(dismissed(), 0);
    github.reply(PULL, "SQL_INJECTION", "lin", "MEMBER", "False positive");
    assert_eq!(dismissed(), 1);
    github.world().pulls[0].comments[2]["body"] = "False positive after all".into();
    assert_eq!(dismissed(), 2);
}
