//! How the database and the CPU time grow with the input.

use std::{fs, path::Path, time::Duration};

use hermes_core::Clock;
use hermes_fakes::{feishu::FakeFeishu, pdf::pdf};
use jiff::{ToSpan, ZonedDateTime};
use serde_json::{Value, json};

use crate::{data, percentile, process, row};

const GOALS: [&str; 8] = [
    "How is a reminder delivered?",
    "When is the database backed up?",
    "How are citations checked?",
    "What does a migration do first?",
    "How is a diff parsed?",
    "Where is a secret kept?",
    "Which errors are retried?",
    "How does search index Chinese?",
];

pub async fn measure(small: bool) {
    reports_on_one_folder(if small { 100_000 } else { 1_000_000 }).await;
    let (pages, reminders, runs) = if small { (20, 50, 1) } else { (300, 1000, 3) };
    tenfold("PDF pages", pages, runs, pdf_pages).await;
    tenfold("Overdue reminders", reminders, runs, overdue_reminders).await;
}

/// The text of the Rust files under `folder`, in the order of their names.
fn source_text(folder: &Path) -> String {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.retain(|path| path.is_dir() || path.extension().is_some_and(|extension| extension == "rs"));
    paths
        .iter()
        .map(|path| if path.is_dir() { source_text(path) } else { fs::read_to_string(path).unwrap() })
        .collect()
}

/// The folder holds the core's own source, since generated words would repeat themselves.
async fn reports_on_one_folder(characters: usize) {
    let (data, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let source = source_text(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src-tauri/core/src")));
    let letters: Vec<char> = source.chars().take(characters).collect();
    let mut size = 0;
    for (index, part) in letters.chunks(characters / 20).map(String::from_iter).enumerate() {
        size += part.len();
        fs::write(folder.path().join(format!("part-{index}.txt")), part).unwrap();
    }
    let desk = data::open(data.path(), Clock::default(), &[]).await;
    let db = rusqlite::Connection::open(data.path().join("hermes.db")).unwrap();
    let mut stored = Vec::new();
    for goal in GOALS {
        data::research(&desk, goal, folder.path()).await;
        let bytes = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
        stored.push(db.query_row(bytes, [], |row| row.get::<_, f64>(0)).unwrap());
    }
    let share = (stored[7] - stored[0]) / 7.0 / size as f64;
    let measured = format!("{share:.2} of the folder's {:.1} MB", size as f64 / 1e6);
    row("Eight reports on one folder: each further one adds", measured, "Under 0.2", share < 0.2);
}

/// Compares the median CPU time at `size` and at ten times that.
async fn tenfold(name: &str, size: u32, runs: usize, work: impl AsyncFn(u32) -> Duration) {
    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..runs {
        samples[0].push(work(size).await);
        samples[1].push(work(size * 10).await);
    }
    let [few, many] = samples.map(|samples| percentile(samples, 50));
    let measured = format!("{:.1}× ({few:.0} ms for {size}, {many:.0} ms for {})", many / few, size * 10);
    row(&format!("{name}: CPU at ten times the size"), measured, "12×", many <= 12.0 * few);
}

fn own_cpu() -> Duration {
    process::cpu(std::process::id())
}

/// A report with no model on one PDF, whose last page has the answer.
async fn pdf_pages(count: u32) -> Duration {
    let folder = tempfile::tempdir().unwrap();
    let line =
        |page: u32| format!("{}.", data::words(page, 60).replace(|letter: char| !letter.is_ascii(), ""));
    let mut pages: Vec<String> = (1..count).map(line).collect();
    pages.push("The lighthouse keeper counted forty puffins on the northern cliff.".into());
    let file = folder.path().join("long.pdf");
    fs::write(&file, pdf(&pages.iter().map(String::as_str).collect::<Vec<_>>())).unwrap();
    let desk = data::open(&folder.path().join("data"), Clock::default(), &[]).await;

    let before = own_cpu();
    let id = data::research(&desk, "How many puffins did the lighthouse keeper count?", &file).await;
    let spent = own_cpu() - before;
    let report = desk.research().report(id, None).await.unwrap();
    assert!(report.body.is_some_and(|body| body.contains("forty puffins")), "the last page was not read");
    spent
}

/// They all fall due while the computer is off, and are then sent to Feishu.
async fn overdue_reminders(count: u32) -> Duration {
    let (folder, feishu) = (tempfile::tempdir().unwrap(), FakeFeishu::start());
    let clock = Clock::manual(&ZonedDateTime::now() + (-i64::from(count + 600)).minutes());
    let variables = [("FEISHU_WEBHOOK_URL", &*feishu.webhook_url())];
    let desk = data::open(&folder.path().join("data"), clock.clone(), &variables).await;
    let memo = |n: u32| {
        let time =
            (clock.zoned().datetime() + i64::from(n + 60).minutes()).strftime("%Y-%m-%d %H:%M").to_string();
        json!({ "content": format!("errand {n}"), "needs_reminder": true, "remind_at": time })
    };
    let file = folder.path().join("memos.json");
    fs::write(&file, Value::from_iter((0..count).map(memo)).to_string()).unwrap();
    desk.memos().import(&file).await.unwrap();
    drop(desk);
    // Sending paces itself, so it needs a clock that runs.
    let desk = data::open(&folder.path().join("data"), Clock::default(), &variables).await;

    let sent = || feishu.texts().iter().map(|text| text.matches("errand ").count()).sum::<usize>();
    let before = own_cpu();
    for _ in 0..100 {
        desk.remind_once().await.unwrap();
        if sent() >= count as usize {
            break;
        }
    }
    assert_eq!(sent(), count as usize);
    own_cpu() - before
}
