use hermes_fakes::feishu::Fault;

use super::*;
use crate::{Route, Screen, outbox::DeliveryState};

const NOTHING: [&str; 0] = [];

#[tokio::test]
async fn a_reminder_fires_once_on_both_channels_and_stays_due_until_handled() {
    let app = App::new();
    let id = app.add("周六下午三点去取快递").await;
    assert_eq!(app.sent_at("2026-05-23 14:59:59").await, NOTHING);
    assert_eq!(app.sent_at("2026-05-23 15:00").await, ["提醒：周六下午三点去取快递"]);
    assert_eq!(app.sent_at("2026-05-24 15:00").await, NOTHING);
    let shown = app.desktop.shown.lock().unwrap().clone();
    assert_eq!(shown.len(), 1);
    assert_eq!((&shown[0].route, shown[0].actionable), (&Route::item(Screen::Memos, id), true));

    let due = app.memos.today().await.unwrap();
    assert_eq!(due[0].deliveries.iter().map(|it| it.state).collect::<Vec<_>>(), [DeliveryState::Sent; 2]);
    app.change(id, MemoChange::Acknowledge).await;
    assert_eq!(app.memos.due(9).await.unwrap(), []);
}

#[tokio::test]
async fn an_idle_tick_writes_nothing() {
    let app = App::new();
    app.add("每天早上8点吃药").await;
    app.tick().await;
    let written = || app.memos.context.store.write(|tx| Ok(tx.total_changes()));
    let before = written().await.unwrap();
    app.sent_at("2026-05-20 23:00").await;
    assert_eq!(written().await.unwrap(), before);
}

#[tokio::test]
async fn after_sleep_a_repeat_arrives_once_marked_late_and_goes_on() {
    let app = App::new();
    let id = app.add("每天早上8点吃药").await;
    assert_eq!(app.sent_at("2026-05-25 12:00").await, ["提醒：每天早上8点吃药\n（迟到的提醒，原定 08:00）"]);
    assert_eq!(app.remind_at(id).await, "05-26 08:00 +08");
    assert_eq!(app.sent_at("2026-05-26 08:00").await, ["提醒：每天早上8点吃药"]);
}

#[tokio::test]
async fn after_downtime_many_arrive_as_one_digest() {
    let app = App::new();
    let texts = [1, 2, 3, 4, 5].map(|hour| format!("明天下午{hour}点打电话"));
    for text in &texts {
        app.add(text).await;
    }
    let restarted = app.another();
    drop(app);
    let sent = restarted.sent_at("2026-05-22 09:00").await;
    assert!(sent.len() == 1 && texts.iter().all(|text| sent[0].contains(text)), "{sent:?}");
    assert_eq!(restarted.desktop.shown.lock().unwrap().len(), 1);
    assert_eq!(restarted.memos.due(9).await.unwrap().len(), 5);
}

#[tokio::test]
async fn a_crash_between_firing_and_sending_loses_nothing() {
    let app = App::new();
    app.add("明天9点开会").await;
    app.sleep_until("2026-05-21 09:00");
    app.memos.tick().await.unwrap();
    let restarted = app.another();
    drop(app);
    assert_eq!(restarted.sent_at("2026-05-21 09:01").await, ["提醒：明天9点开会"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_processes_deliver_each_occurrence_once() {
    let (app, days) = (App::new(), 21..=25);
    let other = app.another();
    app.add("每天9点站会").await;
    for day in days {
        app.sleep_until(&format!("2026-05-{day} 09:00"));
        tokio::join!(app.tick(), other.tick());
    }
    assert_eq!((app.feishu.texts().len(), app.desktop.shown.lock().unwrap().len()), (5, 5));
}

#[tokio::test]
async fn a_repeat_keeps_its_hour_through_both_daylight_saving_changes() {
    for (start, text, firings) in [
        (
            "2026-03-07 00:00",
            "stretch every day at 9am",
            ["03-07 09:00 -05", "03-08 09:00 -04", "03-09 09:00 -04"],
        ),
        (
            "2026-10-31 00:00",
            "stretch every day at 9am",
            ["10-31 09:00 -04", "11-01 09:00 -05", "11-02 09:00 -05"],
        ),
        // The hour that the clocks skip, and the one that they show twice.
        (
            "2026-03-07 00:00",
            "pill every day at 2:30am",
            ["03-07 02:30 -05", "03-08 03:30 -04", "03-09 02:30 -04"],
        ),
        (
            "2026-10-31 00:00",
            "pill every day at 1:30am",
            ["10-31 01:30 -04", "11-01 01:30 -04", "11-02 01:30 -05"],
        ),
    ] {
        let app = App::at(start, "America/New_York");
        let id = app.add(text).await;
        for (count, expected) in firings.into_iter().enumerate() {
            assert_eq!(app.remind_at(id).await, expected, "{text}");
            let at = app.memos.get(id).await.unwrap().reminder.unwrap().remind_at;
            for hours in [0, 1] {
                app.clock().set(Moment(at.0 + hours * 3_600_000).in_zone(&app.clock().zone()));
                app.another().tick().await;
                assert_eq!(app.feishu.texts().len(), count + 1, "{text} at {expected}");
            }
        }
    }
}

#[tokio::test]
async fn travel_moves_a_repeat_with_the_user_and_leaves_an_appointment() {
    let app = App::new();
    let (daily, once) = (app.add("每天9点吃药").await, app.add("周六下午三点开会").await);
    assert_eq!(app.sent_at("2026-05-21 09:00").await.len(), 1);
    app.clock().set(local("2026-05-21 07:00", "Europe/London"));
    assert_eq!(app.sent_at("2026-05-21 09:00").await, NOTHING, "that day has had its reminder");
    assert_eq!(app.remind_at(daily).await, "05-22 09:00 +01");
    assert_eq!(app.remind_at(once).await, "05-23 08:00 +01");

    app.clock().set(local("2026-05-22 12:00", "Asia/Tokyo"));
    assert_eq!(app.sent_at("2026-05-22 12:00").await.len(), 1, "flying east skips no day");
}

#[tokio::test]
async fn a_change_to_the_holiday_table_moves_a_working_day_repeat() {
    let app = App::new();
    let id = app.add("每个工作日9点打卡").await;
    app.tick().await;
    app.set("memo.holidays", "2026-05-21..2026-05-22 off").await;
    app.tick().await;
    assert_eq!(app.remind_at(id).await, "05-25 09:00 +08");
}

#[tokio::test]
async fn a_throttled_reminder_goes_out_later_unless_it_is_handled_or_in_its_new_words() {
    let app = App::new();
    app.feishu.fail(Fault::Throttled, 4);
    let mut ids = Vec::new();
    for text in ["明天9点甲", "明天9点乙", "明天9点丙", "明天9点丁"] {
        ids.push(app.add(text).await);
    }
    assert_eq!(app.sent_at("2026-05-21 09:00").await, NOTHING);
    assert_eq!(app.memos.get(ids[0]).await.unwrap().deliveries[1].state, DeliveryState::Retrying);
    app.change(ids[0], MemoChange::Done).await;
    app.change(ids[1], MemoChange::Trash).await;
    app.rewrite(ids[2], "明天9点戊").await;
    assert_eq!(app.sent_at("2026-05-21 09:00:05").await, ["提醒：明天9点戊", "提醒：明天9点丁"]);
    assert_eq!(app.desktop.shown.lock().unwrap().len(), 4);
}

#[tokio::test]
async fn a_reminder_can_repeat_until_done() {
    let app = App::new();
    app.set("memo.repeat_until_done_minutes", "15").await;
    let id = app.add("明天9点交房租").await;
    for (time, count) in [("09:00", 1), ("09:14", 0), ("09:15", 1), ("09:30", 1)] {
        assert_eq!(app.sent_at(&format!("2026-05-21 {time}")).await.len(), count, "{time}");
    }
    app.change(id, MemoChange::Done).await;
    assert_eq!(app.sent_at("2026-05-21 10:00").await, NOTHING);
}
