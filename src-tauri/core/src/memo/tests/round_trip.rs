//! Export, then import, is the identity.

use proptest::{prelude::*, sample::select};

use super::*;
use crate::memo::{category::Category, record::Record};

const REPEATS: [&str; 12] = [
    "2026-06-09",
    "2026-11-01",
    "every day",
    "every 3 days",
    "every Monday and Thursday",
    "every other Friday",
    "every month on the 30th",
    "the first Monday of every month",
    "the last day of every month",
    "every year on February 28",
    "每个工作日",
    "每年农历九月初九",
];

/// A text, the words for its time, and what is then done to the memo.
fn memos() -> impl Strategy<Value = Vec<(String, Option<String>, u8)>> {
    let when = (
        select(&REPEATS[..]),
        select(&["", " at 8am", " 2-4pm", " at 8am and 8pm"][..]),
        select(&["", " until 2028-03-01", " 5 times"][..]),
        select(&["", ", remind me 1 day before and 2 hours before", ", 10 min before"][..]),
    );
    let when = proptest::option::weighted(0.9, when.prop_map(|(a, b, c, d)| [a, b, c, d].concat()));
    proptest::collection::vec(("[a-z买😀]([a-z奶😀,;:\"\\\\#<*\n ]{0,90}[a-z])?", when, 0..6_u8), 1..8)
}

async fn filled(zone: &str, memos: Vec<(String, Option<String>, u8)>) -> App {
    let app = App::at("2026-05-20 10:15", zone);
    for (content, when, deed) in memos {
        let timing = Some(when.map_or(Timing::Never, Timing::Words));
        let id = app.add("a memo").await;
        app.change(id, MemoChange::Edit { content: Some(content), category: None, timing }).await;
        // Each is refused for a memo that it does not suit, which then stays as it is.
        let _refused = match deed {
            1 => app.memos.change(id, MemoChange::Done).await,
            2 => app.memos.change(id, MemoChange::Finish).await,
            3 => app.memos.skip(id).await,
            4 => app.memos.move_occurrence(id, None, "11pm".into()).await,
            _ => continue,
        };
    }
    app
}

/// A second app that has imported one file of the first's export, twice.
async fn copy_of(app: &App, zone: &str, file: &str) -> App {
    let (copy, folder) = (App::at("2026-05-20 10:15", zone), tempfile::tempdir().unwrap());
    let count = app.memos.export_all(folder.path()).await.unwrap();
    assert_eq!(copy.memos.import(&folder.path().join(file)).await.unwrap().imported, count);
    assert_eq!(copy.memos.import(&folder.path().join(file)).await.unwrap().skipped, count);
    copy
}

async fn records(app: &App) -> Vec<Record> {
    app.memos.query(|db, _| Record::select(db, "ORDER BY id", [])).await.unwrap()
}

/// All that a calendar can say.
async fn outline(app: &App) -> Vec<(Vec<String>, Category, bool, Vec<Moment>)> {
    let mut all = Vec::new();
    for Record { id, content, category, done_at, .. } in records(app).await {
        let words = content.split_whitespace().map(str::to_owned).collect();
        all.push((words, category, done_at.is_some(), app.memos.timeline(id).await.unwrap().firings));
    }
    all
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_export_imports_with_nothing_lost(memos in memos(), zone in select(&[SHANGHAI, "America/New_York"][..])) {
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let app = filled(zone, memos).await;
            assert_eq!(records(&copy_of(&app, zone, "memos.json").await).await, records(&app).await);
            assert_eq!(outline(&copy_of(&app, zone, "memos.ics").await).await, outline(&app).await);
        });
    }
}
