//! The day at a glance, the agenda and tags.

use super::*;

fn texts(entries: &[Entry]) -> Vec<&str> {
    entries.iter().map(|entry| entry.memo.content.as_str()).collect()
}

#[tokio::test]
async fn the_day_is_cut_by_whether_each_event_is_over() {
    let app = App::new();
    for text in ["call 11am", "workshop 11am-5pm", "今天交房租", "gym 7pm", "dentist Friday 3pm"] {
        app.add(text).await;
    }
    app.sent_at("2026-05-20 14:00").await;
    let Glance { overdue, now, later, next } = app.memos.glance().await.unwrap();
    assert_eq!(texts(&overdue), ["call 11am"]);
    assert_eq!(texts(&now), ["workshop 11am-5pm", "今天交房租"]);
    assert_eq!((texts(&later), texts(&next)), (vec!["gym 7pm"], vec!["dentist Friday 3pm"]));
}

#[tokio::test]
async fn the_agenda_lists_events_by_day_with_holidays_and_make_up_days() {
    let app = App::at("2026-09-28 10:00", SHANGHAI);
    app.add("flight Oct 2 2pm, remind me 3 days before").await;
    app.add("每个工作日9点打卡，共4次").await;
    app.sent_at("2026-09-29 15:00").await;
    let agenda = app.memos.agenda(None).await.unwrap();
    let line = |day: &AgendaDay| {
        let mark = day.holiday.as_deref().unwrap_or(if day.make_up { "work" } else { "-" });
        format!("{} {mark} {}", day.date.strftime("%m-%d"), day.entries.len())
    };
    let lines: Vec<String> = agenda.days.iter().map(line).collect();
    assert_eq!(lines[..3], ["09-30 - 1", "10-01 National Day 0", "10-02 National Day 1"]);
    assert_eq!(lines[8..], ["10-08 - 1", "10-09 - 1", "10-10 work 0"]);
}

#[tokio::test]
async fn the_pages_of_the_agenda_hold_each_occurrence_once_and_in_order() {
    let app = App::new();
    for text in [
        "drops every day at 8am and 8pm for 50 days",
        "b every day at 8am, 40 times",
        "c every hour for 30 days",
        "d June 9 8am",
    ] {
        app.add(text).await;
    }
    let (mut places, mut after) = (Vec::new(), None);
    loop {
        let page = app.memos.agenda(after).await.unwrap();
        places.extend(
            page.days.iter().flat_map(|day| &day.entries).map(|it| (it.event.unwrap().start, it.memo.id)),
        );
        after = page.next;
        if after.is_none() {
            break;
        }
    }
    assert!(places.is_sorted_by(|earlier, later| earlier < later));
    let count = |id| places.iter().filter(|place| place.1 == MemoId(id)).count();
    // Today is not in it, and the hourly one is there once a day.
    assert_eq!([1, 2, 3, 4].map(count), [98, 40, 29, 1]);
}

#[tokio::test]
async fn tags_are_counted_and_found_and_follow_the_text() {
    let app = App::new();
    let (milk, book) = (app.add("milk #Home").await, app.add("#books/history SPQR #monday").await);
    let plain = app.add("home and books").await;
    assert!(app.memos.get(book).await.unwrap().reminder.is_none());
    app.memos.tag(vec![milk, plain], "#home").await.unwrap();
    assert_eq!(app.view(MemoView::Search("#home".into())).await, ["home and books #home", "milk #Home"]);
    assert_eq!(app.view(MemoView::Search("#books spqr".into())).await.len(), 1);
    app.change(milk, MemoChange::Done).await;
    app.rewrite(book, "SPQR #rome").await;
    let tags: Vec<_> =
        app.memos.tags().await.unwrap().into_iter().map(|tag| (tag.name, tag.pending)).collect();
    assert_eq!(tags, [("home".to_owned(), 1), ("rome".to_owned(), 1)]);
    assert_eq!(app.memos.tag(vec![plain], "two words").await.unwrap_err().code, "memo.bad_tag");
}
