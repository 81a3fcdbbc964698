use super::{category::Category, record::Record, reminder::Reminder, time::Schedule, *};

#[tokio::test]
async fn each_list_has_its_memos_and_its_count() {
    let app = App::new();
    let mut ids = Vec::new();
    for text in ["今天下午三点开会", "今天上午11点取快递", "明天交周报", "买牛奶", "买酸奶🥛", "学C++"]
    {
        ids.push(app.add(text).await);
    }
    app.change(ids[4], MemoChange::Done).await;
    app.change(ids[5], MemoChange::Trash).await;
    app.sent_at("2026-05-20 12:00").await;
    let search = |words: &str| MemoView::Search(words.into());
    for (view, expected) in [
        (MemoView::Today, &["今天上午11点取快递", "今天下午三点开会"][..]),
        (MemoView::Overdue, &["今天上午11点取快递"]),
        (MemoView::Upcoming, &["明天交周报"]),
        (MemoView::Done, &["买酸奶🥛"]),
        (MemoView::Trash, &["学C++"]),
        (search("奶"), &["买酸奶🥛", "买牛奶"]),
        (search("快递"), &["今天上午11点取快递"]),
        (search("🥛"), &["买酸奶🥛"]),
        (search("c++"), &[]),
        (search("%"), &[]),
    ] {
        assert_eq!(app.view(view.clone()).await, expected, "{view:?}");
    }
    let counts = app.memos.counts().await.unwrap();
    assert_eq!(
        [counts.all, counts.today, counts.overdue, counts.upcoming, counts.done, counts.trash],
        [4, 2, 1, 1, 1, 1]
    );
    for (category, count) in counts.categories {
        assert_eq!(app.view(MemoView::Category(category)).await.len(), count as usize);
    }
    assert_eq!(app.memos.empty_trash().await.unwrap(), 1);
    assert_eq!(app.memos.counts().await.unwrap().trash, 0);
    assert!(app.add("新的").await > ids[5], "an id is never used again");
}

#[tokio::test]
async fn pages_hold_each_memo_once_also_where_times_are_equal() {
    let app = App::new();
    let context = app.memos.memo_context().await.unwrap();
    let fill = move |tx: &crate::store::Tx| {
        (0..300).try_for_each(|n| {
            let mut record = Record::new(format!("第{n}条"), Category::Life, context.moment());
            let day = if n % 3 == 0 { "2026-05-01 09:00" } else { "2026-06-01 09:00" };
            record.reminder =
                Reminder::new(Schedule::at(day.parse().unwrap()), &context.now, context.calendar());
            record.done_at = (n % 3 == 1).then_some(context.moment());
            record.insert(tx)
        })
    };
    app.memos.context.store.write(fill).await.unwrap();
    for (view, count) in [
        (MemoView::All, 200),
        (MemoView::Upcoming, 100),
        (MemoView::Overdue, 100),
        (MemoView::Done, 100),
        (MemoView::Search("条".into()), 300),
    ] {
        let (mut ids, mut after) = (Vec::new(), None);
        loop {
            let page = app.memos.page(view.clone(), after).await.unwrap();
            ids.extend(page.memos.iter().map(|memo| memo.id));
            after = page.next;
            if after.is_none() {
                break;
            }
        }
        let distinct = std::collections::HashSet::<_>::from_iter(&ids).len();
        assert_eq!((ids.len(), distinct), (count, count), "{view:?}");
    }
}

#[tokio::test]
async fn a_question_finds_pending_reminders_by_time_and_later_occurrences_of_repeats() {
    let app = App::new();
    for text in ["今晚8点看电影", "今天下午两点开会", "每天晚上9点吃药", "明天上午十点面试", "买牛奶"]
    {
        app.add(text).await;
    }
    app.change(app.add("今天下午四点取件").await, MemoChange::Done).await;
    for (question, expected) in [
        ("我今天有哪些提醒", &["今天下午两点开会", "今晚8点看电影", "每天晚上9点吃药"][..]),
        ("what's due tomorrow", &["明天上午十点面试", "每天晚上9点吃药"]),
    ] {
        assert_eq!(contents(app.memos.ask(question.into()).await.unwrap().memos), expected, "{question}");
    }
}
