//! Reviews on GitHub's webhooks: `hdesk serve` as a GitHub App.

use std::time::Duration;

use hermes_fakes::{
    eventually,
    github::{
        Fault,
        app::{APP_ID, APP_LOGIN, MANIFEST_CODE, WEBHOOK_SECRET, app_key, sign},
    },
};
use reqwest::blocking::{Client, RequestBuilder};

use super::*;
use crate::serve::served::{Served, outcome};

fn listening(hdesk: Hdesk) -> Hdesk {
    hdesk.json(&["config", "set", "review.webhook_repositories", "Me/*, other/shop"]);
    hdesk.env("GITHUB_WEBHOOK_SECRET", WEBHOOK_SECRET)
}

/// With no token of a user's.
fn as_app(github: &FakeGithub) -> Hdesk {
    let hdesk = Hdesk::new().env("GITHUB_API_URL", &github.url).env("GITHUB_APP_ID", APP_ID);
    listening(hdesk.env("GITHUB_APP_PRIVATE_KEY", &app_key()))
}

fn delivery(served: &Served, event: &str, guid: &str, body: String, secret: &str) -> RequestBuilder {
    let request = served.http.post(format!("{}/github/webhook", served.url)).header("host", "desk.example");
    let request = request.header("x-github-event", event).header("x-github-delivery", guid);
    request.header("x-hub-signature-256", sign(secret, body.as_bytes())).body(body)
}

fn event(action: &str, repo: &str, number: u32) -> Value {
    json!({
        "action": action, "number": number, "pull_request": { "number": number },
        "repository": { "full_name": repo }, "sender": { "type": "User" },
    })
}

/// Delivers it, and waits for all the work that it causes.
#[track_caller]
fn deliver(hdesk: &Hdesk, served: &Served, name: &str, guid: &str, payload: &Value) {
    assert_eq!(outcome(delivery(served, name, guid, payload.to_string(), WEBHOOK_SECRET)), "202");
    until_idle(hdesk);
}

#[track_caller]
fn until_idle(hdesk: &Hdesk) {
    let db = rusqlite::Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
    let sql =
        "SELECT count(*) FROM jobs WHERE kind IN ('review-webhook', 'review-comment') AND state != 'failed'";
    eventually("the jobs", || (db.query_row(sql, [], |row| row.get::<_, i64>(0)).ok()? == 0).then_some(()));
}

fn asking(login: &str, association: &str) -> Value {
    let mut payload = event("created", "me/shop", 1);
    payload["issue"] = json!({ "number": 1, "pull_request": {} });
    payload["comment"] =
        json!({ "body": "/hermes review", "author_association": association, "user": { "login": login } });
    payload
}

/// Each run's conclusion, or else its status.
fn checks(github: &FakeGithub) -> Vec<String> {
    let state = |run: &Value| run["conclusion"].as_str().unwrap_or_else(|| text(&run["status"])).to_owned();
    github.world().check_runs.iter().map(state).collect()
}

#[test]
fn a_push_is_reviewed_as_the_app_once_and_an_objection_opens_the_gate() {
    let github = github_with(faulty_pull().by("ada"));
    github.set_file(
        "me/shop",
        ".hermes.yml",
        "review:\n  labels: true\n  reviewers: [{paths: ['*.py'], users: [lin]}]\n",
    );
    let hdesk = as_app(&github);
    let served = Served::start(&hdesk);
    for guid in ["1", "1", "2"] {
        deliver(&hdesk, &served, "pull_request", guid, &event("opened", "me/shop", 1));
    }
    let pull = github.pull(PULL);
    assert_eq!((pull.reviews.len(), text(&pull.reviews[0]["user"]["login"])), (1, APP_LOGIN));
    assert_eq!((pull.labels, pull.requested), (vec!["bug".to_owned()], vec!["lin".to_owned()]));
    assert_eq!(checks(&github), ["failure"]);
    assert_eq!(review(&hdesk, &["inbox"], 0)["pulls"][0]["review"]["counts"]["error"], 1);
    assert_eq!(review(&hdesk, &["list"], 0).as_array().unwrap().len(), 1);

    // The user's own sweep knows the App's review for ours.
    let hdesk = hdesk.env("GITHUB_TOKEN", TOKEN);
    hdesk.run(&["review", "open", "--repo", "me/shop", "--post"]);
    review(&hdesk, &["pr", PULL, "--post"], 1);
    assert_eq!(github.pull(PULL).reviews.len(), 1);

    github.reply(PULL, "SQL_INJECTION", "lin", "MEMBER", "False positive");
    let mut reply = event("created", "me/shop", 1);
    reply["comment"] = json!({ "body": "False positive", "in_reply_to_id": 1 });
    deliver(&hdesk, &served, "pull_request_review_comment", "3", &reply);
    assert_eq!(checks(&github), ["success"]);

    github.edit(PULL, |pull| pull.closed = true);
    deliver(&hdesk, &served, "pull_request", "4", &event("closed", "me/shop", 1));
    assert_eq!(review(&hdesk, &["inbox", "--offline"], 0)["pulls"], json!([]));
}

#[test]
fn only_a_signed_event_of_a_listed_repository_is_followed() {
    let github = github_with(faulty_pull());
    let opened = |repo: &str| event("opened", repo, 1).to_string();
    let unset = signed_in(&github);
    let served = Served::start(&unset);
    assert_eq!(
        outcome(delivery(&served, "pull_request", "1", opened("me/shop"), "")),
        "401 webhook.no_secret"
    );

    let hdesk = listening(signed_in(&github));
    let served = Served::start(&hdesk);
    for (name, body, secret, expected) in [
        ("pull_request", opened("me/shop"), "a guess", "401 webhook.bad_signature"),
        ("pull_request", "{".to_owned(), WEBHOOK_SECRET, "400 webhook.bad_payload"),
        ("pull_request", opened("me/../x"), WEBHOOK_SECRET, "400 github.bad_repo"),
        ("pull_request", opened("mel/shop"), WEBHOOK_SECRET, "200"),
        ("pull_request", event("labeled", "me/shop", 1).to_string(), WEBHOOK_SECRET, "200"),
        ("ping", "{}".to_owned(), WEBHOOK_SECRET, "200"),
        ("pull_request", " ".repeat(6 << 20), WEBHOOK_SECRET, "413"),
    ] {
        assert_eq!(outcome(delivery(&served, name, "1", body, secret)), expected);
    }
    assert_eq!(
        outcome(served.post("/github/webhook", &event("opened", "me/shop", 1))),
        "401 webhook.bad_signature"
    );
    assert_eq!(github.count(""), 0);

    // Without an App the token posts, and can write no check.
    deliver(&hdesk, &served, "pull_request", "1", &event("opened", "me/shop", 1));
    assert_eq!(
        (&github.pull(PULL).reviews[0]["user"]["login"], github.count("check-runs")),
        (&json!("me"), 0)
    );
    let refused = hdesk.run(&["config", "set", "review.webhook_repositories", "shop"]).exits(2);
    assert!(refused.stderr.contains("OWNER/*"), "{}", refused.stderr);
}

#[test]
fn a_restart_and_newer_pushes_end_in_one_review_of_the_last_head() {
    let github = github_with(faulty_pull());
    let slow = FakeModel::start(|request| answer(request, &[]).after(Duration::from_secs(120)));
    let hdesk = using(as_app(&github), &slow);
    let mut served = Served::start(&hdesk);
    let push = |served: &Served, guid: &str| {
        let body = event("synchronize", "me/shop", 1).to_string();
        assert_eq!(outcome(delivery(served, "pull_request", guid, body, WEBHOOK_SECRET)), "202");
    };
    push(&served, "1");
    eventually("the model's call", || slow.requests().pop());
    for guid in ["2", "3"] {
        github.push(PULL, "notes.py", &format!("COUNT = {guid}\n"));
        push(&served, guid);
    }
    served.process.kill();
    assert_eq!(checks(&github), ["in_progress"]);

    let model = claiming(Vec::new());
    let hdesk = using(hdesk, &model);
    github.fail("POST /reviews", 1, Fault::ActThenFail(502));
    let _served = Served::start(&hdesk);
    until_idle(&hdesk);
    let pull = github.pull(PULL);
    assert_eq!((pull.reviews.len(), text(&pull.reviews[0]["commit_id"])), (1, pull.head.as_str()));
    assert_eq!(checks(&github), ["cancelled", "failure"]);
}

#[test]
fn the_model_reads_a_strangers_fork_on_a_collaborators_word_and_within_the_days_tokens() {
    let github = github_with(faulty_pull().by("visitor").from_fork());
    github.world().repos.get_mut("me/shop").unwrap().writers.push("lin".into());
    let model = claiming(Vec::new());
    let hdesk = using(as_app(&github), &model);
    let served = Served::start(&hdesk);
    let last_check = || text(&github.world().check_runs.last().unwrap()["output"]["summary"]).to_owned();
    deliver(&hdesk, &served, "pull_request", "1", &event("opened", "me/shop", 1));
    deliver(&hdesk, &served, "issue_comment", "2", &asking("visitor", "NONE"));
    assert!(model.requests().is_empty() && last_check().contains("cannot push"), "{}", last_check());
    assert_eq!(checks(&github).len(), 1);

    for _redelivered in 0..2 {
        deliver(&hdesk, &served, "issue_comment", "3", &asking("lin", "CONTRIBUTOR"));
    }
    let calls = model.requests().len();
    assert!(calls > 0 && checks(&github).len() == 2, "{:?}", checks(&github));

    let spent = review(&hdesk, &["app", "status"], 0)["tokens_today"].to_string();
    assert_ne!(spent, "0");
    hdesk.json(&["config", "set", "review.webhook_daily_tokens", &spent]);
    github.open(clean_pull("me/shop", 2));
    deliver(&hdesk, &served, "pull_request", "4", &event("opened", "me/shop", 2));
    assert_eq!((model.requests().len(), github.pull("me/shop#2").reviews.len()), (calls, 1));
    assert!(last_check().contains("used up"), "{}", last_check());
}

#[test]
fn a_draft_waits_and_a_failed_review_fails_its_check_until_it_is_redelivered() {
    let github = github_with(clean_pull("me/shop", 1).draft());
    let hdesk = as_app(&github);
    let served = Served::start(&hdesk);
    deliver(&hdesk, &served, "pull_request", "1", &event("opened", "me/shop", 1));
    assert!(checks(&github).is_empty());

    github.edit(PULL, |pull| pull.draft = false);
    github.fail("GET /files", 1, Fault::Refuse(403, "Not today"));
    for expected in [&["failure"][..], &["failure", "success"]] {
        deliver(&hdesk, &served, "pull_request", "2", &event("ready_for_review", "me/shop", 1));
        assert_eq!(checks(&github), expected);
    }
    assert_eq!(github.pull(PULL).reviews.len(), 1);
}

#[test]
fn the_sweep_reviews_what_no_delivery_announced() {
    let github = github_with(faulty_pull());
    let hdesk = as_app(&github);
    hdesk.json(&["config", "set", "review.webhook_repositories", "me/shop"]);
    hdesk.json(&["config", "set", "review.sweep", "true"]);
    let _served = Served::start(&hdesk);
    eventually("the check", || (checks(&github) == ["failure"]).then_some(()));
    assert_eq!(github.pull(PULL).reviews.len(), 1);
}

#[test]
fn the_users_own_sweep_keeps_a_strangers_fork_from_the_model_too() {
    let github = github_with(faulty_pull().by("visitor").from_fork());
    let model = claiming(Vec::new());
    let hdesk = using(as_app(&github).env("GITHUB_TOKEN", TOKEN), &model);
    let served = Served::start(&hdesk);
    deliver(&hdesk, &served, "pull_request", "1", &event("opened", "me/shop", 1));
    hdesk.json(&["config", "set", "review.sweep", "true"]);
    let db = rusqlite::Connection::open(hdesk.data_dir().join("hermes.db")).unwrap();
    let sql = "SELECT 1 FROM review_batches WHERE state != 'running'";
    eventually("the sweep", || db.query_row(sql, [], |row| row.get::<_, i64>(0)).ok());
    assert_eq!(model.requests().len(), 0);
}

#[test]
fn a_redelivery_leaves_a_waiting_request_as_it_is() {
    let github = github_with(faulty_pull().draft());
    let slow = FakeModel::start(|request| answer(request, &[]).after(Duration::from_secs(120)));
    let hdesk = using(as_app(&github), &slow);
    let mut served = Served::start(&hdesk);
    let send = |name: &str, guid: &str, payload: Value| {
        assert_eq!(outcome(delivery(&served, name, guid, payload.to_string(), WEBHOOK_SECRET)), "202");
    };
    for number in [2, 3] {
        github.open(clean_pull("me/shop", number));
        send("pull_request", &number.to_string(), event("opened", "me/shop", number));
    }
    eventually("both places to be taken", || (checks(&github).len() == 2).then_some(()));
    for _redelivered in 0..2 {
        send("issue_comment", "4", asking("lin", "MEMBER"));
    }
    served.process.kill();

    let model = claiming(Vec::new());
    let hdesk = using(hdesk, &model);
    let _served = Served::start(&hdesk);
    until_idle(&hdesk);
    assert_eq!(github.pull(PULL).reviews.len(), 1);
}

#[test]
fn a_link_creates_the_app_from_its_manifest_once() {
    let github = github_with(faulty_pull());
    let hdesk = Hdesk::new().env("GITHUB_API_URL", &github.url);
    let served = Served::start(&hdesk);
    hdesk.run(&["review", "app", "setup", "localhost:8787"]).exits(2);
    hdesk.run(&["review", "app", "setup", "desk.example", "--org", "../x"]).exits(2);
    let link = review(&hdesk, &["app", "setup", "desk.example/", "--org", "me"], 0);
    let state = text(&link["url"]).strip_prefix("https://desk.example/github/setup?state=").unwrap();

    // The address is only named. Every request goes to the server that this test started.
    let browser = Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
    let open = |path: String| browser.get(format!("{}/github/{path}", served.url)).send().unwrap();
    let page = open(format!("setup?state={state}")).text().unwrap();
    for expected in
        ["/organizations/me/settings/apps/new?state=", "&quot;https://desk.example/github/webhook&quot;"]
    {
        assert!(page.contains(expected), "{page}");
    }
    let done = |state: &str| open(format!("setup/done?code={MANIFEST_CODE}&state={state}"));
    assert_eq!((open("setup".into()).status().as_u16(), done("guess").status().as_u16()), (403, 403));
    assert_eq!(github.count(""), 0);
    assert_eq!(
        done(state).headers()["location"],
        "https://github.example/apps/shop-reviewer/installations/new"
    );
    assert_eq!(done(state).status(), 403);

    let status = review(&hdesk, &["app", "status"], 0);
    assert_eq!((&status["repositories"], &status["missing"]), (&json!(["me/*"]), &json!([])));
    deliver(&hdesk, &served, "pull_request", "1", &event("opened", "me/shop", 1));
    assert_eq!(github.pull(PULL).reviews[0]["user"]["login"], APP_LOGIN);
}
