//! GitHub's refusals, as the real window tells them.

use hermes_fakes::github::{self, FakeGithub, Fault, Pull};

use crate::harness::{App, ENTER};

#[test]
fn each_refusal_shows_its_cause_and_settings_are_changed_one_by_one() {
    let github = FakeGithub::start();
    github.open(Pull::new("me/shop", 1, "Fix the payment log").file(
        "pay.py",
        "",
        "logger.info('%s paid %s', name)\n",
    ));
    github.set_file("me/shop", ".hermes.yml", "review:\n  labels: true\n");
    github.world().single_sign_on.push("acme".into());
    github.fail("POST /reviews", 1, Fault::Refuse(403, "Unable to create comment because issue is locked"));
    github.fail("POST /labels", 1, Fault::Refuse(403, "Resource not accessible by personal access token"));
    github.fail("POST /statuses", 2, Fault::Refuse(403, "Resource not accessible by personal access token"));
    let app = App::start(&[("GITHUB_API_URL", &github.url), ("GITHUB_TOKEN", github::TOKEN)]);
    app.click("PR review");
    app.sees("need single sign-on");

    app.click("Choose repositories");
    app.click("Settings for me/shop");
    app.click("Commit status");
    let change = |change| {
        app.call("review_change_repo_settings", serde_json::json!({ "repo": "me/shop", "change": change }))
    };
    change(serde_json::json!({ "watched": true }));
    app.click("Save");
    app.click("Done");
    let settings = &change(serde_json::json!({}))["settings"];
    assert!(settings["watched"] == true && settings["commit_status"] == true, "{settings}");

    app.click("Fix the payment log");
    app.click("Start review");
    app.click("Preview and post");
    app.sees("Automated review of");
    app.click("Post to GitHub");
    app.sees("because issue is locked");
    app.inspect("github-refused-en-light");
    app.click("Post to GitHub");
    app.sees("has its review on GitHub");
    app.sees("Grant it statuses=write");
    app.click("Cancel");
    app.sees("The label bug was not added");
    app.inspect("github-warnings-en-light");
    app.look("zh", "dark");
    app.sees("未能添加标签 bug");
    app.inspect("github-warnings-zh-dark");
}

#[test]
fn the_github_app_is_set_up_in_settings() {
    let app = App::start(&[]);
    app.click("Settings");
    app.click("GitHub");
    app.type_in("Public address", "localhost:8787");
    app.click("Continue on GitHub");
    app.sees("GitHub cannot reach “localhost:8787”");
    app.inspect("github-app-new-en-light");

    app.type_in("App ID", &format!("4711{ENTER}"));
    app.type_in("Repositories to review", &format!("shop{ENTER}"));
    app.sees("Reviews are posted as GitHub App 4711");
    app.sees("No webhook secret is set");
    app.sees("is neither OWNER/REPO nor OWNER/*");
    app.look("zh", "dark");
    app.sees("还没有收到事件");
    app.inspect("github-app-set-zh-dark");
}

#[test]
fn the_apps_reviews_are_in_the_inbox_with_no_token() {
    let github = FakeGithub::start();
    github.open(Pull::new("me/shop", 1, "Fix the payment log").file(
        "pay.py",
        "",
        "logger.info('%s %s', a)\n",
    ));
    let key = github::app::app_key();
    let mut app = App::start(&[
        ("GITHUB_API_URL", &github.url),
        ("GITHUB_APP_ID", github::app::APP_ID),
        ("GITHUB_APP_PRIVATE_KEY", &key),
    ]);
    app.set("review.webhook_repositories", "me/shop");
    app.set("review.sweep", "true");
    // The sweep starts with the app.
    app.quit_and_reopen();
    app.go("review", None);
    app.sees("Fix the payment log");
    app.stops_seeing("Connect GitHub for your inbox");
    app.click("Fix the payment log");
    app.sees("pay.py");
    app.inspect("github-app-inbox-en-light");
    app.go("settings", Some("agents"));
    app.sees("mcp");
    app.inspect("agents-en-light");
}
