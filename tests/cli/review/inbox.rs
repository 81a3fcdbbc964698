//! The inbox, and reviewing all that is open.

use hermes_fakes::github::{ACTIONS_TOKEN, Fault};

use super::*;

/// Each pull request as `OWNER/REPO#N` and its sections, sorted.
pub(super) fn rows(inbox: &Value) -> Vec<String> {
    let row = |pull: &Value| {
        let sections: Vec<&str> = pull["sections"].as_array().unwrap().iter().map(text).collect();
        format!("{}#{} {}", text(&pull["repo"]), pull["number"], sections.join("+"))
    };
    let mut rows: Vec<String> = inbox["pulls"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows
}

pub(super) fn reviewed(batch: &Value) -> Vec<&str> {
    let mut subjects: Vec<&str> =
        batch["reviews"].as_array().unwrap().iter().map(|review| text(&review["subject"])).collect();
    subjects.sort_unstable();
    subjects
}

fn busy_github() -> FakeGithub {
    let github = github_with(faulty_pull());
    github.open(clean_pull("me/shop", 2).by("lin").draft());
    github.open(clean_pull("acme/api", 3).by("lin").requesting("me"));
    github.open(clean_pull("acme/web", 4).by("kim"));
    github.world().page_size = Some(1);
    github
}

#[test]
fn the_inbox_has_three_sections_follows_the_picker_and_names_what_it_cannot_read() {
    let github = busy_github();
    let hdesk = signed_in(&github);
    assert_eq!(
        rows(&review(&hdesk, &["inbox"], 0)),
        ["acme/api#3 requested", "me/shop#1 mine+repositories", "me/shop#2 repositories"]
    );
    let picker = review(&hdesk, &["repos", "--search", "SHOP"], 0);
    assert_eq!(
        (picker["repositories"].as_array().unwrap().len(), &picker["repositories"][0]["watched"]),
        (1, &json!(true))
    );

    for (repo, choice) in [("acme/web", "on"), ("acme/secret", "on"), ("me/shop", "off")] {
        review(&hdesk, &["repo", repo, "--watch", choice], 0);
    }
    let outcome = hdesk.run(&["review", "inbox", "--json"]).exits(3);
    assert_eq!(rows(&outcome.json()), ["acme/api#3 requested", "acme/web#4 repositories", "me/shop#1 mine"]);
    assert!(outcome.stderr.contains("acme/secret does not exist, or the token cannot see it"), "{outcome:?}");
}

#[test]
fn a_failed_section_keeps_its_rows_and_the_inbox_opens_offline() {
    let github = busy_github();
    let hdesk = signed_in(&github);
    review(&hdesk, &["pr", PULL], 1);
    let before = rows(&review(&hdesk, &["inbox"], 0));
    github.push(PULL, "notes.txt", "more\n");
    github.fail("search review-requested", 1, Fault::Refuse(422, "Validation Failed"));
    let inbox = review(&hdesk, &["inbox"], 3);
    let problems: Vec<usize> =
        (0..3).map(|at| inbox["sections"][at]["problems"].as_array().unwrap().len()).collect();
    assert_eq!((rows(&inbox), problems), (before, vec![0, 1, 0]));

    let requests = github.count("GET");
    let shown = hdesk.run(&["review", "inbox", "--offline"]).exits(0).stdout;
    assert!(
        shown.contains("1 error · 1 warning · rules only · new commits since review")
            && shown.contains("Draft"),
        "{shown}"
    );
    assert_eq!(github.count("GET"), requests);
}

#[test]
fn each_owner_can_have_a_token_and_an_answered_request_stays_listed() {
    let github = busy_github();
    github.open(clean_pull("corp/vault", 5).by("me-at-corp"));
    github.world().repos.get_mut("corp/vault").unwrap().private_to = Some(vec!["me-at-corp".into()]);
    let hdesk = signed_in(&github);
    review(&hdesk, &["pr", "corp/vault#5"], 3);
    hdesk.run(&["config", "set", "github.owner_token.Corp", "token-of-me-at-corp"]).exits(0);
    review(&hdesk, &["pr", "corp/vault#5"], 0);
    assert!(rows(&review(&hdesk, &["inbox"], 0)).contains(&"corp/vault#5 mine".into()));

    let id = review(&hdesk, &["pr", "acme/api#3"], 0)["id"].to_string();
    assert_eq!(review(&hdesk, &["preview", &id], 0)["clears_request"], true);
    review(&hdesk, &["post", &id], 0);
    assert_eq!(rows(&review(&hdesk, &["inbox"], 0))[0], "acme/api#3 requested");
    github.edit("acme/api#3", |pull| pull.closed = true);
    assert_eq!(rows(&review(&hdesk, &["inbox"], 0))[0], "corp/vault#5 mine");
}

#[test]
fn open_reviews_what_is_new_updated_or_newly_ready_and_posts_only_when_told() {
    let (github, model) = (busy_github(), claiming(vec![]));
    let hdesk = using(signed_in(&github), &model);
    review(&hdesk, &["repo", "me/shop", "--auto-post", "on"], 0);
    let estimate = review(&hdesk, &["open", "--estimate", "--section", "mine"], 0);
    assert!(estimate["pulls"].as_array().unwrap().len() == 1 && estimate["tokens"].as_u64() > Some(500));
    assert!(model.requests().is_empty());

    assert_eq!(reviewed(&review(&hdesk, &["open"], 1)), ["acme/api#3", "me/shop#1"]);
    assert_eq!(review(&hdesk, &["open"], 0)["skipped"].as_array().unwrap().len(), 3);
    github.edit("me/shop#2", |pull| pull.draft = false);
    github.push("acme/api#3", "notes.txt", "more\n");
    assert_eq!(reviewed(&review(&hdesk, &["open"], 0)), ["acme/api#3", "me/shop#2"]);
    assert_eq!(github.count("POST"), 0);

    let calls = model.requests().len();
    review(&hdesk, &["open", "--post"], 1);
    review(&hdesk, &["open", "--post"], 0);
    assert_eq!((github.count("POST"), model.requests().len()), (3, calls));
}

#[test]
fn one_failure_does_not_stop_the_batch_outranks_findings_and_is_tried_again() {
    let github = busy_github();
    let hdesk = signed_in(&github);
    github.fail("pulls/3/files", 1, Fault::Refuse(403, "No"));
    assert_eq!(reviewed(&review(&hdesk, &["open"], 3)), ["acme/api#3", "me/shop#1"]);
    assert_eq!(reviewed(&review(&hdesk, &["open"], 0)), ["acme/api#3"]);
    assert_eq!(
        review(&hdesk, &["open", "--repo", "me/missing"], 3)["problems"][0]["code"],
        "github.not_found"
    );
}

#[test]
fn a_sweep_in_actions_needs_no_database_and_gives_forks_the_rules_only() {
    let (github, model) = (github_with(faulty_pull()), claiming(vec![]));
    github.open(clean_pull("me/shop", 2).by("visitor").from_fork());
    let sweep = |code| {
        let job = using(signed_in(&github), &model).env("GITHUB_TOKEN", ACTIONS_TOKEN);
        review(&job, &["open", "--repo", "me/shop", "--post", "--require-model", "--forks-by-rules"], code)
    };
    assert_eq!(reviewed(&sweep(1)), ["me/shop#1", "me/shop#2"]);
    assert!(reviewed(&sweep(0)).is_empty());
    assert_eq!((github.count("POST"), model.requests().len()), (2, 1));
    assert!(text(&github.pull("me/shop#2").reviews[0]["body"]).contains("rules only"));
}

#[test]
fn settings_of_one_repository_changed_at_once_are_all_kept() {
    let hdesk = Hdesk::new();
    review(&hdesk, &["list"], 0);
    for round in 0..6 {
        let repo = format!("me/shop{round}");
        let turn_on = |flag| hdesk.command(&["review", "repo", &repo, flag, "on"]).spawn().unwrap();
        for child in ["--labels", "--status", "--auto-post", "--watch"].map(turn_on) {
            crate::hdesk::Outcome::from(child.wait_with_output().unwrap()).exits(0);
        }
        let all_on = json!({ "watched": true, "auto_post": true, "commit_status": true, "labels": true, "config": "" });
        assert_eq!(review(&hdesk, &["repo", &repo], 0), all_on);
    }
}
