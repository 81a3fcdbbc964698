//! What only the app does: reviews in the background, the sweep, auto-post, notifications and resuming.

use std::time::Duration;

use hermes_fakes::{
    feishu::FakeFeishu,
    github::{FakeGithub, Pull, TOKEN},
    model::{FakeModel, Reply},
};
use jiff::SignedDuration;

use super::{config::DismissReason, *};
use crate::{
    Clock, Route, Screen,
    jobs::{Failures, Runner},
};

const PULL: &str = "me/shop#1";
const FAULTY: &str = "cursor.execute(f\"DELETE FROM holds WHERE id = {key}\")\n";

struct App {
    reviews: Reviews,
    github: FakeGithub,
    _folder: tempfile::TempDir,
}

impl App {
    async fn start(variables: &[(&str, &str)]) -> Self {
        let github = FakeGithub::start();
        github.open(Pull::new("me/shop", 1, "Release holds").file("holds.py", "", FAULTY));
        github.open(Pull::new("me/site", 2, "Reword").file("about.txt", "Hi\n", "Hello\n"));
        let wednesday = "2026-05-27T10:00:00+08:00[+08:00]".parse().unwrap();
        let variables = [variables, &[("GITHUB_API_URL", &github.url), ("GITHUB_TOKEN", TOKEN)]].concat();
        let (folder, context) = Context::for_test(Clock::manual(wednesday), &variables);
        context.config.set("general.language", "en".into()).await.unwrap();
        Self { reviews: Reviews::new(context.clone(), Services::new(&context)), github, _folder: folder }
    }

    async fn set(&self, key: &str, value: &str) {
        self.reviews.context.config.set(key, value.into()).await.unwrap();
    }

    async fn tick_after(&self, hours: i64) {
        let clock = &self.reviews.context.clock;
        clock.set(clock.now().plus(SignedDuration::from_hours(hours)).in_zone(&clock.zone()));
        self.runner().run_due().await;
    }

    fn runner(&self) -> Runner {
        let mut runner = Runner::new(self.reviews.context.clone(), Failures::new(|_| {}));
        self.reviews.add_jobs(&mut runner);
        runner
    }

    async fn settle(&self) {
        until(async || !self.reviews.is_busy().await.unwrap()).await;
    }

    /// The title, body and route of everything in the outbox.
    async fn notices(&self) -> Vec<(String, String, Route)> {
        let all = self.reviews.read(|db, _| {
            let mut query = db.prepare("SELECT title, body, route FROM deliveries ORDER BY id")?;
            let notice =
                |row: &rusqlite::Row| Ok((row.get(0)?, row.get(1)?, serde_json::from_value(row.get(2)?)?));
            query.query_and_then([], notice)?.collect()
        });
        all.await.unwrap()
    }
}

async fn until(holds: impl AsyncFn() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), wait).await.expect("it happens in time");
}

fn slow_at_first() -> FakeModel {
    let delay = |index| Duration::from_secs(if index == 0 { 120 } else { 0 });
    FakeModel::start(move |request| Reply::text(r#"{"findings": []}"#).after(delay(request.index)))
}

#[tokio::test]
async fn a_batch_ends_with_one_notification_that_leads_to_the_worst_review() {
    let app = App::start(&[]).await;
    app.reviews.start_batch(BatchScope::default()).await.unwrap();
    app.settle().await;
    let [(title, body, route)] = &app.notices().await[..] else { panic!("one notification") };
    assert_eq!((title.as_str(), route), ("Reviewed 2 pull requests", &Route::item(Screen::Review, PULL)));
    assert!(body.starts_with("me/shop#1: 1 error · rules only\n"), "{body}");
    assert_eq!(app.github.count("POST"), 0);

    let [needy] = &app.reviews.needing_attention(9).await.unwrap()[..] else { panic!("one needs the user") };
    assert_eq!(app.reviews.diff(needy.review.as_ref().unwrap().id).await.unwrap()[0].path, "holds.py");
    assert_eq!(app.reviews.search("REWORD site", 9).await.unwrap()[0].subject, "me/site#2");
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(app.reviews.export_all(folder.path()).await.unwrap(), 2);
    assert!(std::fs::read_to_string(folder.path().join("reviews.jsonl")).unwrap().contains("SQL_INJECTION"));
}

#[tokio::test]
async fn the_sweep_is_optional_keeps_its_interval_speaks_only_of_news_and_posts_only_where_allowed() {
    let app = App::start(&[]).await;
    let automatic = RepoSettings { auto_post: true, ..RepoSettings::default() };
    app.reviews.set_repo_settings(&"me/shop".parse().unwrap(), automatic).await.unwrap();
    app.tick_after(0).await;
    assert_eq!(app.github.count("search"), 0);

    app.set("review.sweep", "true").await;
    let tally = async || {
        (app.notices().await.len(), app.github.count("POST me/shop"), app.github.count("POST me/site"))
    };
    app.tick_after(0).await;
    assert_eq!(tally().await, (1, 1, 0));
    app.tick_after(2).await;
    assert_eq!(tally().await, (1, 1, 0));
    app.github.push(PULL, "holds.py", "release(key)\n");
    app.tick_after(1).await;
    assert_eq!(tally().await, (1, 1, 0));
    app.tick_after(1).await;
    assert_eq!(tally().await, (2, 2, 0));
}

#[tokio::test]
async fn the_inbox_is_fetched_on_a_timer_and_a_new_request_is_told_once_if_that_is_wanted() {
    let app = App::start(&[]).await;
    let request = |number| Pull::new("acme/api", number, "Retry").by("lin").requesting("me");
    app.github.open(request(1));
    app.reviews.refresh().await.unwrap();
    app.tick_after(0).await;
    assert_eq!(app.github.count("search"), 3);

    app.github.open(request(2));
    app.tick_after(1).await;
    assert_eq!((app.reviews.inbox().await.unwrap().pulls.len(), app.notices().await.len()), (4, 0));

    app.set("review.notify_requests", "true").await;
    app.github.open(request(3));
    app.github.open(request(4).draft());
    app.tick_after(1).await;
    let charged = app.github.charged();
    app.tick_after(1).await;
    assert_eq!(app.github.charged() - charged, 3, "an unchanged inbox costs only its searches");
    let [(_, body, route)] = &app.notices().await[..] else { panic!("one notification") };
    assert_eq!((body.as_str(), route), ("acme/api#3: Retry", &Route::item(Screen::Review, "acme/api#3")));

    app.set("review.refresh_minutes", "0").await;
    app.tick_after(1).await;
    assert_eq!(app.github.count("search"), 12);
}

#[tokio::test]
async fn an_edit_that_began_from_an_older_text_is_refused() {
    let App { reviews, github: _github, _folder } = App::start(&[]).await;
    let review = reviews.run(Target::Pull { pull: PULL.into() }, &RunOptions::default()).await.unwrap();
    let (finding, place) = (&review.findings[0], "holds.py:1".parse().unwrap());
    let comment = reviews.add_comment(review.summary.id, place, "First").await.unwrap();
    for (text, refusal) in [("On the phone", None), ("At the desk", Some("finish.edited_elsewhere"))] {
        let (edit, was) = (Decision::Edit { message: text.into() }, finding.problem.message.clone());
        let reworded = reviews.triage_if_unchanged(finding.id, edit, Some(was)).await.map(drop);
        for outcome in [reworded, reviews.edit_comment(comment.id, text, Some("First".into())).await] {
            assert_eq!(outcome.err().map(|error| error.code).as_deref(), refusal);
        }
    }
    let folder = tempfile::tempdir().unwrap();
    reviews.export_all(folder.path()).await.unwrap();
    assert!(
        std::fs::read_to_string(folder.path().join("review-worksheets.json"))
            .unwrap()
            .contains("On the phone")
    );
}

#[tokio::test]
async fn stop_ends_a_batch_in_mid_call_without_a_notification() {
    let model = slow_at_first();
    let app = App::start(&[("LLM_BASE_URL", &model.url)]).await;
    app.reviews.start_batch(BatchScope::default()).await.unwrap();
    until(async || !model.requests().is_empty()).await;
    assert_eq!(
        app.reviews.start_batch(BatchScope::default()).await.unwrap_err().code,
        "review.already_running"
    );
    app.reviews.stop_batch().await.unwrap();
    app.settle().await;
    let batch = app.reviews.batch().await.unwrap().unwrap();
    assert_eq!((batch.state, &batch.items[1].state), (BatchState::Stopped, &ItemState::Waiting));
    assert_eq!(app.reviews.list(None, 9).await.unwrap()[0].outcome, Outcome::Stopped);
    assert!(app.notices().await.is_empty());
}

#[test]
fn a_review_and_a_batch_that_the_app_was_closed_on_are_taken_up_again() {
    for is_batch in [false, true] {
        let model = slow_at_first();
        let launch = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let app = launch().block_on(async {
            let app = App::start(&[("LLM_BASE_URL", &model.url)]).await;
            match is_batch {
                true => app.reviews.start_batch(BatchScope::default()).await.unwrap(),
                false => drop(app.reviews.start(Target::Pull { pull: PULL.into() }).await.unwrap()),
            }
            until(async || !model.requests().is_empty()).await;
            app
        });
        launch().block_on(async {
            assert_eq!(app.reviews.list(None, 9).await.unwrap()[0].outcome, Outcome::Interrupted);
            app.runner().start_as_app().await;
            let is_done = |review: ReviewSummary| review.outcome == Outcome::Findings;
            until(async || app.reviews.latest(PULL).await.unwrap().is_some_and(is_done)).await;
            app.settle().await;
            assert_eq!(app.notices().await.len(), usize::from(is_batch));
        });
    }
}

#[tokio::test]
async fn a_stale_preview_is_not_posted_and_last_weeks_dismissals_are_pushed_on_monday() {
    let feishu = FakeFeishu::start();
    let app = App::start(&[("FEISHU_WEBHOOK_URL", &feishu.webhook_url())]).await;
    let review = app.reviews.run(Target::Pull { pull: PULL.into() }, &RunOptions::default()).await.unwrap();
    let preview = app.reviews.preview(review.summary.id).await.unwrap();
    let dismiss = Decision::Dismiss { reason: DismissReason::RuleTooBroad, note: None };
    app.reviews.triage(review.findings[0].id, dismiss).await.unwrap();
    let refusal = app.reviews.post(review.summary.id, Some(&preview.token)).await.unwrap_err();
    assert_eq!((refusal.code.as_str(), app.github.count("POST")), ("review.preview_stale", 0));

    app.set("review.weekly_push", "true").await;
    app.tick_after(5 * 24).await;
    until(async || !app.notices().await.is_empty()).await;
    let (_, report, _) = app.notices().await.remove(0);
    assert!(report.contains("2026-05-25 to 2026-05-31") && report.contains("Rule too broad"), "{report}");
    let weeks = app.reviews.figures(3).await.unwrap().weeks;
    assert_eq!(weeks.iter().map(|week| week.rules.len()).collect::<Vec<_>>(), [0, 1, 0]);
}

#[tokio::test]
async fn the_weekly_report_waits_for_feishu_to_be_set_up_and_is_pushed_once() {
    let (feishu, app) = (FakeFeishu::start(), App::start(&[]).await);
    let review = app.reviews.run(Target::Pull { pull: PULL.into() }, &RunOptions::default()).await.unwrap();
    let dismiss = Decision::Dismiss { reason: DismissReason::RuleTooBroad, note: None };
    app.reviews.triage(review.findings[0].id, dismiss).await.unwrap();
    app.set("review.weekly_push", "true").await;
    app.tick_after(5 * 24).await;
    assert!(app.notices().await.is_empty());

    app.set("feishu.webhook_url", &feishu.webhook_url()).await;
    app.tick_after(0).await;
    assert_eq!(app.notices().await.len(), 1);
    // The outbox would hide a second push of the same text.
    let store = &app.reviews.context.store;
    store.write(|tx| Ok(tx.execute("DELETE FROM deliveries", [])?)).await.unwrap();
    app.tick_after(24).await;
    assert!(app.notices().await.is_empty());
}
