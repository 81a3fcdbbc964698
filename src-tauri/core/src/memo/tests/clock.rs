//! A clock that is wrong for a while. Each pass is a new process, as with `hdesk remind --once`.

use hermes_fakes::feishu::Fault;

use super::*;

/// Expects that many messages from a pass at each time.
async fn passes(app: &App, expected: &[(&str, usize)]) {
    for (index, (time, count)) in expected.iter().enumerate() {
        let sent = app.another().sent_at(time).await;
        assert_eq!(sent.len(), *count, "pass {index}, at {time}: {sent:?}");
    }
}

#[tokio::test]
async fn a_repeat_goes_on_from_the_true_date() {
    for wrong in [&["2027-05-20 10:20"][..], &["2027-05-20 10:20", "2027-05-21 08:00", "2027-05-22 08:00"]] {
        let app = App::new();
        let id = app.add("每天早上8点吃药").await;
        passes(&app, &wrong.iter().map(|time| (*time, 1)).collect::<Vec<_>>()).await;
        passes(&app, &[("2026-05-20 10:30", 0)]).await;
        assert_eq!(app.remind_at(id).await, "05-21 08:00 +08");
        assert_eq!(app.memos.due(9).await.unwrap(), []);
        passes(&app, &[("2026-05-21 08:00", 1), ("2026-05-21 08:01", 0), ("2026-05-22 08:00", 1)]).await;
        passes(&app, &[("2027-05-20 08:00", 1), ("2027-05-21 08:00", 1)]).await;
    }
}

#[tokio::test]
async fn an_occurrence_that_passed_before_the_next_pass_still_arrives() {
    let app = App::new();
    app.add("每天早上8点吃药").await;
    passes(&app, &[("2027-05-20 10:20", 1), ("2026-05-21 12:00", 1), ("2026-05-21 12:01", 0)]).await;
}

#[tokio::test]
async fn a_reminder_that_came_early_comes_again_at_its_time() {
    // In the second, the wrong clock runs through 22:00 itself.
    for wrong in ["2026-05-20 23:00", "2026-05-20 22:00:01"] {
        let app = App::new();
        app.add("今晚10点关窗").await;
        passes(&app, &[(wrong, 1), ("2026-05-20 15:00", 0), ("2026-05-20 21:59:45", 0)]).await;
        passes(&app, &[("2026-05-20 22:00:15", 1), ("2026-05-20 23:30", 0)]).await;
        assert_eq!(app.desktop.shown.lock().unwrap().len(), 2);
    }
}

#[tokio::test]
async fn a_clock_that_falls_behind_and_returns_repeats_nothing_and_keeps_a_snooze() {
    for wrong in ["2026-05-21 01:05", "2000-01-01 00:00", "2026-05-21 08:58"] {
        let app = App::new();
        let (once, daily) = (app.add("明天9点开会").await, app.add("每天9点吃药").await);
        passes(&app, &[("2026-05-21 09:00:10", 2)]).await;
        app.change(once, MemoChange::Snooze { minutes: Some(30) }).await;
        app.change(daily, MemoChange::Done).await;
        passes(&app, &[(wrong, 0), ("2026-05-21 09:06", 0)]).await;
        assert_eq!(app.memos.due(9).await.unwrap(), []);
        passes(&app, &[("2026-05-21 09:31", 1), ("2026-05-22 09:00", 1)]).await;
    }
}

#[tokio::test]
async fn what_was_really_due_is_sent_once_though_the_wrong_clock_put_off_its_retry() {
    let app = App::new();
    app.add("今天11点开会").await;
    app.feishu.fail(Fault::Throttled, 1);
    passes(&app, &[("2027-05-20 11:00", 0), ("2026-05-20 11:01", 1), ("2026-05-20 11:02", 0)]).await;
    assert_eq!(app.desktop.shown.lock().unwrap().len(), 1);
}

#[tokio::test]
async fn a_missing_holiday_table_is_named_from_december() {
    for (now, year) in
        [("2026-12-31", None), ("2027-11-30", None), ("2027-12-01", Some(2028)), ("2028-03-01", Some(2028))]
    {
        let warning = App::at(now, SHANGHAI).memos.holiday_warning().await.unwrap();
        assert_eq!(warning.and_then(|warning| warning.params["year"].as_i64()), year, "{now}");
    }
}
