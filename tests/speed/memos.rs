//! Reading a memo, and the agenda among 100,000 memos of which 5,000 repeat.

use std::{fs, time::Instant};

use hermes_core::{Clock, memo::Listing};
use serde_json::json;

use crate::{
    data::{self, Amount},
    percentile, row,
};

const SENTENCES: [&str; 8] = [
    "周六下午三点去取快递",
    "每天早晚八点滴眼药水 连用5天",
    "明早9点打疫苗，下午2点家长会，晚上7点聚餐",
    "【12306】订单E123456，1月28日G7012次05车08F号，上海站07:48开，检票口6A",
    "flight sat 0640 remind me 3h before and the night before",
    "tues n thurs 6pm spanish class until apr 1",
    "Reminder: you have an appointment on 24/03/2090 at 10:40. To cancel, reply C or call the surgery.",
    "notes on why SQLite 3.45 made JSONB faster https://example.com/jsonb",
];
const REPEATS: [&str; 5] =
    ["every day", "every Tuesday", "every working day", "every month on the 12th", "every other Friday"];

pub async fn measure(small: bool) {
    let (all, repeating, runs) = if small { (1000, 50, 16) } else { (100_000, 5000, 200) };
    let folder = tempfile::tempdir().unwrap();
    data::build(folder.path(), Amount { memos: all - repeating, reports: 0, reviews: 0 }).await;
    let desk = data::open(folder.path(), Clock::default(), &[]).await;
    let memos = desk.memos();
    let repeat = |n: u32| {
        let content = format!(
            "{} #{n}, {} at {:02}:{:02}",
            data::words(n, 2),
            REPEATS[n as usize % 5],
            13 + n % 9,
            n % 60
        );
        json!({ "content": content, "category": "life", "needs_reminder": true })
    };
    let file = folder.path().join("repeats.json");
    fs::write(&file, serde_json::to_vec(&(0..repeating).map(repeat).collect::<Vec<_>>()).unwrap()).unwrap();
    memos.import(&file).await.unwrap();
    let latest = memos.list(Listing { limit: Some(repeating as usize), ..Listing::default() }).await.unwrap();
    assert!(latest.iter().all(|memo| memo.reminder.as_ref().is_some_and(|it| it.repeat_text.is_some())));

    let (reader, now) = (memos.reader().await.unwrap(), desk.clock().zoned());
    let [mut reading, mut first, mut paging, mut glance] = [const { Vec::new() }; 4];
    let mut after = None;
    for run in 0..runs {
        let started = Instant::now();
        reader.read_fully(SENTENCES[run % SENTENCES.len()], &now).unwrap();
        reading.push(started.elapsed());
        let started = Instant::now();
        memos.agenda(None).await.unwrap();
        first.push(started.elapsed());
        let started = Instant::now();
        after = memos.agenda(after).await.unwrap().next;
        paging.push(started.elapsed());
        let started = Instant::now();
        memos.glance().await.unwrap();
        glance.push(started.elapsed());
    }
    for (name, samples, target) in [
        ("Reading a hurried memo with its firings and parts", reading, 1.0),
        ("The agenda's first page, with 5,000 repeats", first, 30.0),
        ("The agenda's first 200 pages, each", paging, 30.0),
        ("The day at a glance", glance, 30.0),
    ] {
        let measured = percentile(samples, 95);
        row(name, format!("{measured:.2} ms (95th percentile)"), format!("{target} ms"), measured <= target);
    }
}
