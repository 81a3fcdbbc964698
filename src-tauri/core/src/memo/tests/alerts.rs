//! Several alerts for one event, and repeats that end.

use super::*;

/// Wakes at each firing time until none is left, and counts the messages.
async fn run_out(app: &App, id: MemoId) -> usize {
    while let Some(next) = app.memos.timeline(id).await.unwrap().firings.first() {
        app.clock().set(next.in_zone(&app.clock().zone()));
        app.tick().await;
        assert!(app.feishu.texts().len() < 20, "it does not end");
    }
    app.feishu.texts().len()
}

#[tokio::test]
async fn a_repeat_with_an_end_fires_exactly_its_count_across_daylight_saving() {
    for start in ["2026-03-06 00:00", "2026-10-30 00:00"] {
        for (text, count) in [
            ("pill every day at 2:30am for 4 days", 4),
            ("pill every day at 1:30am, repeat 3 times", 3),
            ("连续三天晚上11点吃药，提前一小时和十分钟提醒", 6),
        ] {
            let app = App::at(start, "America/New_York");
            let id = app.add(text).await;
            assert_eq!(run_out(&app, id).await, count, "{text} from {start}");
            assert!(app.change(id, MemoChange::Done).await.done_at.is_some());
        }
    }
}

#[tokio::test]
async fn a_snooze_leaves_the_later_alert() {
    let app = App::new();
    let id = app.add("Flight 2026-05-25 2pm, remind me 1 day before and 2 hours before").await;
    assert_eq!(app.sent_at("2026-05-24 14:00").await.len(), 1);
    app.change(id, MemoChange::Snooze { minutes: None }).await;
    assert_eq!(run_out(&app, id).await, 3);
    assert_eq!(app.remind_at(id).await, "05-25 12:00 +08");
}

#[tokio::test]
async fn finishing_an_occurrence_silences_its_other_alerts_only() {
    let app = App::new();
    let id = app.add("每周一9点例会，提前一天和一小时提醒").await;
    assert_eq!(app.sent_at("2026-05-24 09:00").await.len(), 1);
    let event_at = app.memos.timeline(id).await.unwrap().event_at;
    assert_eq!(event_at, Some((&local("2026-05-25 09:00", SHANGHAI)).into()));
    app.change(id, MemoChange::Done).await;
    app.another().tick().await;
    assert_eq!(app.remind_at(id).await, "05-31 09:00 +08");
    app.memos.skip(id).await.unwrap();
    assert_eq!(app.remind_at(id).await, "06-07 09:00 +08");
}
