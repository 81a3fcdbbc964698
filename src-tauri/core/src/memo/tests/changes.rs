use super::{category::Category, *};

#[tokio::test]
async fn done_trashed_and_moved_memos_never_fire_the_old_reminder() {
    let app = App::new();
    let (done, trashed) = (app.add("明天9点甲").await, app.add("明天9点乙").await);
    let (moved, dropped) = (app.add("明天9点丙").await, app.add("明天9点丁").await);
    app.change(done, MemoChange::Done).await;
    app.change(trashed, MemoChange::Trash).await;
    app.rewrite(moved, "后天9点丙").await;
    app.change(dropped, MemoChange::Edit { content: None, category: None, timing: Some(Timing::Never) })
        .await;
    assert!(app.sent_at("2026-05-21 09:00").await.is_empty());
    for id in [done, trashed] {
        app.change(id, MemoChange::Restore).await;
    }
    assert_eq!(app.view(MemoView::Overdue).await.len(), 2);
    assert_eq!(app.sent_at("2026-05-22 09:00").await, ["提醒：后天9点丙"]);
}

#[tokio::test]
async fn mending_a_typo_does_not_move_tomorrow() {
    let app = App::new();
    let id = app.add("明天下午三点开汇").await;
    app.sleep_until("2026-05-21 08:00");
    app.rewrite(id, "明天下午三点开会").await;
    assert_eq!(app.remind_at(id).await, "05-21 15:00 +08");
    app.rewrite(id, "开会").await;
    assert_eq!(app.remind_at(id).await, "");
}

#[tokio::test]
async fn done_on_a_repeat_finishes_one_occurrence() {
    let app = App::new();
    let id = app.add("每天9点吃药").await;
    app.sent_at("2026-05-21 09:00").await;
    for (change, next) in [
        (MemoChange::Done, "05-22 09:00 +08"),
        (MemoChange::Acknowledge, "05-22 09:00 +08"),
        (MemoChange::Done, "05-22 09:00 +08"),
    ] {
        assert_eq!(app.change(id, change).await.done_at, None);
        app.another().tick().await;
        assert_eq!(app.remind_at(id).await, next);
    }
    app.sleep_until("2026-05-22 08:30");
    app.change(id, MemoChange::Done).await;
    assert_eq!(app.remind_at(id).await, "05-23 09:00 +08", "a tick ahead of time finishes that day's");
    assert!(app.change(id, MemoChange::Finish).await.done_at.is_some());
    assert!(app.sent_at("2026-05-23 09:00").await.is_empty());
}

#[tokio::test]
async fn a_snooze_fires_again_and_leaves_the_series_alone() {
    let app = App::new();
    let (once, daily) = (app.add("明天9点开会").await, app.add("每天9点吃药").await);
    app.sent_at("2026-05-21 09:00").await;
    app.change(once, MemoChange::Snooze { minutes: None }).await;
    app.change(daily, MemoChange::Snooze { minutes: Some(30) }).await;
    assert_eq!(app.memos.due(9).await.unwrap(), []);
    assert_eq!(app.sent_at("2026-05-21 09:10").await, ["提醒：明天9点开会"]);
    assert_eq!(app.sent_at("2026-05-21 09:30").await, ["提醒：每天9点吃药"]);
    app.change(once, MemoChange::SnoozeUntilTomorrow).await;
    for id in [once, daily] {
        assert_eq!(app.remind_at(id).await, "05-22 09:00 +08");
    }
}

#[tokio::test]
async fn undo_restores_the_memo_and_sends_nothing_twice() {
    let app = App::new();
    let id = app.add("明天9点开会").await;
    app.sent_at("2026-05-21 09:00").await;
    let before = app.memos.get(id).await.unwrap();
    let first = app.memos.change(id, MemoChange::Snooze { minutes: None }).await.unwrap().undo;
    app.rewrite(id, "别的事").await;
    assert_eq!(app.memos.undo(None).await.unwrap().content, "明天9点开会");
    assert_eq!(app.memos.undo(first).await.unwrap(), before);
    assert_eq!(app.view(MemoView::Search("开会".into())).await.len(), 1);
    assert!(app.sent_at("2026-05-21 09:30").await.is_empty());
    assert_eq!(app.memos.undo(None).await.unwrap_err().code, "memo.nothing_to_undo");
}

#[tokio::test]
async fn a_corrected_category_teaches_every_process_until_it_is_undone() {
    let (app, text) = (App::new(), "给猫买猫粮");
    let other = app.another();
    let id = app.add(text).await;
    let unaided = other.memos.read(text.into()).await.unwrap().category;
    app.change(id, MemoChange::Edit { content: None, category: Some(Category::Idea), timing: None }).await;
    assert_eq!(other.memos.read(text.into()).await.unwrap().category, Category::Idea);
    app.memos.undo(None).await.unwrap();
    assert_eq!(other.memos.read(text.into()).await.unwrap().category, unaided);
}

#[tokio::test]
async fn a_chosen_first_time_keeps_the_repeat_that_the_text_names() {
    let app = App::new();
    let timing = Some(Timing::At("2026-05-20 10:14".parse().unwrap()));
    let id = app
        .memos
        .add(NewMemo { content: "每天8点吃药".into(), timing, ..NewMemo::default() })
        .await
        .unwrap()
        .id;
    assert_eq!(app.sent_at("2026-05-20 10:15").await, ["提醒：每天8点吃药"]);
    assert_eq!(app.remind_at(id).await, "05-21 08:00 +08");
}

#[tokio::test]
async fn bad_requests_change_nothing() {
    let app = App::new();
    let id = app.add("明天9点开会").await;
    let edit = |content: &str, words: &str| MemoChange::Edit {
        content: Some(content.into()),
        category: None,
        timing: Some(Timing::Words(words.into())),
    };
    for (id, change, code) in [
        (id, edit(" \n", "明天"), "memo.empty"),
        (id, edit(&"长".repeat(20_001), "明天"), "memo.too_long"),
        (id, edit("别的事", "随便"), "memo.no_time_in"),
        (id, MemoChange::Snooze { minutes: Some(0) }, "memo.bad_snooze"),
        (MemoId(99), MemoChange::Done, "memo.not_found"),
    ] {
        assert_eq!(app.memos.change(id, change).await.unwrap_err().code, code);
    }
    assert_eq!(app.view(MemoView::Upcoming).await, ["明天9点开会"]);
}

#[tokio::test]
async fn undo_leaves_what_was_changed_since() {
    let app = App::new();
    let id = app.add("明天9点开会").await;
    let undoable = async |change| app.memos.change(id, change).await.unwrap().undo;
    let edit = |content: Option<&str>, category| MemoChange::Edit {
        content: content.map(Into::into),
        category,
        timing: None,
    };
    let filed = undoable(edit(None, Some(Category::Idea))).await;
    let rewritten = undoable(edit(Some("明天9点开周会"), None)).await;
    app.sent_at("2026-05-21 09:00").await;
    let memo = app.memos.undo(filed).await.unwrap();
    assert_eq!((memo.content.as_str(), memo.category), ("明天9点开周会", Category::Work));
    assert!(memo.reminder.unwrap().due, "it has fired since");

    app.rewrite(id, "明天9点开月会").await;
    assert_eq!(app.memos.undo(rewritten).await.unwrap_err().code, "memo.changed_since");
    assert_eq!(app.memos.undo(None).await.unwrap().content, "明天9点开周会");
    // As a change that an earlier release recorded.
    let forget = |tx: &crate::store::Tx| Ok(tx.execute("UPDATE memo_undo SET changed = NULL", [])?);
    app.memos.context.store.write(forget).await.unwrap();
    assert_eq!(app.memos.undo(rewritten).await.unwrap().content, "明天9点开会");
}
