//! Reading a memo, the agenda among 100,000 memos of which 5,000 repeat, and imports of as many.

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
    imports(all).await;
}

/// Into an empty data folder. Half of the rows have a time and an alert, and one in twenty repeats.
async fn imports(rows: u32) {
    let start = |n: u32| {
        jiff::civil::date(2090, 1, 1).at(9, 0, 0, 0) + jiff::SignedDuration::from_mins(5 * i64::from(n))
    };
    let rule = |n: u32| if n.is_multiple_of(20) { "FREQ=WEEKLY;INTERVAL=2" } else { "" };
    let task = |n: u32| {
        let time = if n.is_multiple_of(2) { format!("{}+0000", start(n)) } else { String::new() };
        format!("Inbox,{} {n},{time},-PT30M,{},0,Asia/Shanghai,false\n", data::words(n, 6), rule(n))
    };
    let entry = |n: u32| {
        let repeat = Some(rule(n)).filter(|rule| !rule.is_empty()).map(|rule| format!("RRULE:{rule}\r\n"));
        let time = format!(
            "DTSTART:{}\r\n{}BEGIN:VALARM\r\nTRIGGER:-PT30M\r\nEND:VALARM\r\n",
            start(n).strftime("%Y%m%dT%H%M%S"),
            repeat.unwrap_or_default()
        );
        let time = if n.is_multiple_of(2) { time } else { String::new() };
        format!("BEGIN:VTODO\r\nUID:{n}\r\nSUMMARY:{} {n}\r\n{time}END:VTODO\r\n", data::words(n, 6))
    };
    let (tasks, entries): (String, String) = ((0..rows).map(task).collect(), (0..rows).map(entry).collect());
    for (name, text) in [
        (
            "TickTick",
            format!("List Name,Title,Start Date,Reminder,Repeat,Status,Timezone,Is All Day\n{tasks}"),
        ),
        ("iCalendar", format!("BEGIN:VCALENDAR\r\n{entries}END:VCALENDAR\r\n")),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (desk, file) = (data::open(folder.path(), Clock::default(), &[]).await, folder.path().join(name));
        fs::write(&file, text).unwrap();
        let started = Instant::now();
        let outcome = desk.memos().import(&file).await.unwrap();
        let seconds = started.elapsed().as_secs_f64();
        assert_eq!((outcome.imported, outcome.notes), (rows as usize, Vec::new()));
        row(&format!("Importing {rows} rows of {name}"), format!("{seconds:.1} s"), "10 s", seconds <= 10.0);
    }
}
