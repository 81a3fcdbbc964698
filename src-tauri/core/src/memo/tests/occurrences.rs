//! One occurrence of a repeat moved or skipped, its history, and one change to several memos.

use super::*;

fn at(time: &str) -> Moment {
    (&local(time, SHANGHAI)).into()
}

async fn next_firings(app: &App, id: MemoId, count: usize) -> Vec<String> {
    let firings = app.memos.timeline(id).await.unwrap().firings.into_iter().take(count);
    firings.map(|at| at.in_zone(&app.clock().zone()).strftime("%m-%d %H:%M").to_string()).collect()
}

fn retime(words: &str) -> MemoChange {
    MemoChange::Edit { content: None, category: None, timing: Some(Timing::Words(words.into())) }
}

#[tokio::test]
async fn a_moved_occurrence_takes_its_alert_along_and_leaves_the_others() {
    let app = App::new();
    let id = app.add("stand-up every Monday 9am, remind me 10 min before, 3 times").await;
    app.memos.move_occurrence(id, Some(at("2026-06-01 00:00")), "June 2".into()).await.unwrap();
    let undo = app.memos.move_occurrence(id, None, "4pm".into()).await.unwrap().undo;
    assert_eq!(next_firings(&app, id, 9).await, ["05-25 15:50", "06-02 08:50", "06-08 08:50"]);
    app.memos.undo(undo).await.unwrap();
    assert_eq!(next_firings(&app, id, 1).await, ["05-25 08:50"]);

    // One that has rung moves too, and rings again.
    assert_eq!(app.sent_at("2026-05-25 08:55").await.len(), 1);
    let moved = app.memos.move_occurrence(id, None, "+2 hours".into()).await.unwrap().memo;
    assert!(!moved.reminder.unwrap().due);
    assert_eq!(app.sent_at("2026-05-25 10:50").await.len(), 1);
    app.change(id, MemoChange::Done).await;
    assert_eq!(next_firings(&app, id, 9).await, ["06-02 08:50", "06-08 08:50"]);

    for (from, words, code) in [
        (Some(at("2026-06-03 00:00")), "4pm", "memo.no_occurrence"),
        (None, "June 8", "memo.occurrence_there"),
        (None, "soonish", "memo.no_time_in"),
    ] {
        assert_eq!(app.memos.move_occurrence(id, from, words.into()).await.unwrap_err().code, code);
    }
}

#[tokio::test]
async fn what_was_skipped_stays_skipped_through_a_new_hour() {
    let app = App::new();
    let id = app.add("pill every day at 8am").await;
    app.memos.skip(id).await.unwrap();
    app.memos.skip_from(id, Some(at("2026-05-23 00:00"))).await.unwrap();
    app.change(id, retime("7am")).await;
    assert_eq!(next_firings(&app, id, 2).await, ["05-22 07:00", "05-24 07:00"]);
}

#[tokio::test]
async fn the_history_tells_how_each_occurrence_went_and_follows_undo() {
    let app = App::new();
    let id = app.add("pill every day at 8am").await;
    let outcomes = async || -> Vec<Outcome> {
        app.memos.timeline(id).await.unwrap().history.iter().map(|past| past.outcome).collect()
    };
    app.sent_at("2026-05-21 08:00").await;
    app.sent_at("2026-05-22 08:00").await;
    app.change(id, MemoChange::Done).await;
    app.change(id, MemoChange::Done).await;
    app.memos.skip(id).await.unwrap();
    assert_eq!(outcomes().await, [Outcome::Skipped, Outcome::Done, Outcome::Missed]);
    app.memos.undo(None).await.unwrap();
    assert_eq!(outcomes().await, [Outcome::Done, Outcome::Missed]);
}

#[tokio::test]
async fn one_change_to_several_is_all_or_none_and_one_undo() {
    let app = App::new();
    let ids = vec![app.add("dentist Friday 3pm").await, app.add("bank tomorrow 10am").await];
    let times = async || [app.remind_at(ids[0]).await, app.remind_at(ids[1]).await];
    let with_missing = [ids.clone(), vec![MemoId(99)]].concat();
    assert_eq!(
        app.memos.change_many(with_missing, retime("June 1")).await.unwrap_err().code,
        "memo.not_found"
    );
    assert_eq!(times().await, ["05-22 15:00 +08", "05-21 10:00 +08"]);
    app.memos.change_many(ids.clone(), retime("June 1")).await.unwrap();
    assert_eq!(times().await, ["06-01 15:00 +08", "06-01 10:00 +08"]);
    app.memos.undo(None).await.unwrap();
    assert_eq!(times().await, ["05-22 15:00 +08", "05-21 10:00 +08"]);
}

#[tokio::test]
async fn an_edit_from_an_older_text_keeps_what_was_written_since() {
    let app = App::new();
    let id = app.add("buy milk").await;
    let edit = |text: &str| MemoChange::Edit { content: Some(text.into()), category: None, timing: None };
    app.memos.change_from(id, edit("buy tea"), Some("buy milk".into())).await.unwrap();
    let second = app.memos.change_from(id, edit("buy oats"), Some("buy milk".into())).await.unwrap();
    assert_eq!(second.memo.content, "buy tea\n\nbuy oats");
    assert_eq!(
        app.memos.change_from(id, edit("lost"), None).await.unwrap_err().code,
        "memo.no_starting_text"
    );
}
