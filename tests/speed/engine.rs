//! The core's figures: reading and saving a memo, every search and list, and memory over a simulated week.

use std::{path::Path, time::Instant};

use hermes_core::{
    Clock, Desk, Result,
    memo::{MemoChange, MemoView, NewMemo, category::Category},
    research::{Status, TaskFilter},
};
use jiff::{ToSpan, ZonedDateTime};

use crate::{data, percentile, process, verdict};

const SENTENCES: [&str; 6] = [
    "周六下午三点去取快递",
    "明天下午三点和客户开需求评审会，提前半小时提醒我",
    "每个工作日早上9点半站会",
    "中秋节前一天给家里打电话",
    "dentist appointment every other Friday at 10:30am",
    "notes on why SQLite 3.45 made JSONB faster https://example.com/jsonb",
];
const SEARCHES: [&str; 10] =
    ["电池", "奶", "C++", "battery", "成本 会议 cache", "mig", "GPT-5 论文", "nowhere", "没有的词", "4321"];
const RUNS: usize = 100;

/// The 95th percentile, in milliseconds.
async fn time<T>(work: impl AsyncFn(usize) -> Result<T>) -> f64 {
    let mut samples = Vec::new();
    for run in 0..RUNS {
        let started = Instant::now();
        work(run).await.unwrap();
        samples.push(started.elapsed());
    }
    percentile(samples, 95)
}

async fn pages(desk: &Desk) -> Vec<(&'static str, f64)> {
    let (memos, research, reviews) = (desk.memos(), desk.research(), desk.reviews());
    let words = |run: usize| SEARCHES[run % SEARCHES.len()];
    let mut deep = None;
    for _ in 0..20 {
        deep = memos.page(MemoView::Done, deep).await.unwrap().next;
    }
    let filtered = |search: &str, status| TaskFilter {
        search: search.into(),
        status,
        limit: Some(60),
        ..Default::default()
    };
    vec![
        ("Today", time(async |_| desk.today().await).await),
        ("Palette search", time(async |run| desk.search(words(run), 6).await).await),
        ("Memos: counts", time(async |_| memos.counts().await).await),
        ("Memos: all", time(async |_| memos.page(MemoView::All, None).await).await),
        ("Memos: upcoming", time(async |_| memos.page(MemoView::Upcoming, None).await).await),
        ("Memos: overdue", time(async |_| memos.page(MemoView::Overdue, None).await).await),
        (
            "Memos: a category",
            time(async |_| memos.page(MemoView::Category(Category::Idea), None).await).await,
        ),
        ("Memos: done, page 21", time(async |_| memos.page(MemoView::Done, deep).await).await),
        (
            "Memos: search",
            time(async |run| memos.page(MemoView::Search(words(run).into()), None).await).await,
        ),
        ("Memos: a question", time(async |_| memos.ask("这周的工作待办有哪些".into()).await).await),
        ("Research: library", time(async |_| research.list(filtered("", None)).await).await),
        (
            "Research: by status",
            time(async |_| research.list(filtered("", Some(Status::Failed))).await).await,
        ),
        ("Research: search", time(async |run| research.list(filtered(words(run), None)).await).await),
        ("Review: inbox", time(async |_| reviews.inbox().await).await),
        ("Review: history", time(async |_| reviews.list(None, 50).await).await),
        ("Review: search", time(async |run| reviews.search(words(run), 50).await).await),
    ]
}

pub async fn measure(tenth: &Path, full: &Path) {
    let small = pages(&data::open(tenth, Clock::default(), &[]).await).await;
    let desk = data::open(full, Clock::default(), &[]).await;
    println!("\n| 95th percentile, ms | A tenth | Full | Target |\n|---|---|---|---|");
    for ((name, large), (_, small)) in pages(&desk).await.into_iter().zip(small) {
        println!(
            "| {name} | {small:.1} | {large:.1} | {} |",
            verdict(large <= 5.0 || large <= 30f64.min(3.0 * small))
        );
    }

    // What follows writes, so it works on a copy.
    let copy = tempfile::tempdir_in(full.parent().unwrap()).unwrap();
    desk.back_up(copy.path().join("hermes.db")).await.unwrap();
    let clock = Clock::manual(ZonedDateTime::now());
    let desk = data::open(copy.path(), clock.clone(), &[]).await;
    let (reader, now) = (desk.memos().reader().await.unwrap(), clock.zoned());
    let sentence = |run: usize| SENTENCES[run % SENTENCES.len()];
    let read = time(async |run| reader.read(sentence(run), &now)).await;
    let save = time(async |run| {
        desk.memos().add(NewMemo { content: sentence(run).into(), ..Default::default() }).await
    })
    .await;
    println!("| Reading a memo | | {read:.2} | {} |", verdict(read <= 1.0));
    println!("| Saving a memo | | {save:.1} | {} |\n", verdict(save <= 20.0));
    week(&desk, &clock).await;
}

/// A tick for each minute, and each quarter of an hour the due reminders are finished and the screens read.
/// Three more weeks follow, to tell a cache that fills from a leak.
async fn week(desk: &Desk, clock: &Clock) {
    let mut resident = Vec::new();
    for minute in 1..=4 * 7 * 24 * 60 {
        clock.set(&clock.zoned() + 1.minute());
        desk.remind_once().await.unwrap();
        if minute % 15 == 0 {
            for memo in desk.memos().due(100).await.unwrap() {
                desk.memos().change(memo.id, MemoChange::Done).await.unwrap();
            }
            desk.memos()
                .add(NewMemo { content: data::words(minute, 6), ..Default::default() })
                .await
                .unwrap();
            desk.today().await.unwrap();
            desk.search(&data::words(minute, 1), 6).await.unwrap();
        }
        if minute % (24 * 60) == 0 {
            resident.push(process::memory(std::process::id(), "Rss:"));
        }
    }
    let growth = resident[6] - resident[0];
    println!("Simulated days, resident MiB at the end of each: {resident:.1?}");
    println!("Growth in the first week: {growth:.1} MiB ({})\n", verdict(growth < 2.0));
}
