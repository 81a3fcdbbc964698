//! Research: how near a run comes to its critical path, and what a large folder of documents costs.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use hermes_core::{
    Clock, Desk,
    research::{Depth, Status, TaskOptions},
};
use hermes_fakes::{
    author::{Call, GOAL, author, tidal_web},
    model::{self, FakeModel, Quirks, Request},
    pdf::{HELVETICA, pdf_drawing},
};

use crate::{data, row};

/// In seconds, like the next three.
const SEARCH: f64 = 0.5;
const PAGE: f64 = 0.75;
const JSON: f64 = 1.5;
const TEXT: f64 = 5.0;

pub async fn measure(small: bool) {
    large_folder(if small { 4 } else { 200 }).await;
    critical_paths(if small { 0.05 } else { 1.0 }).await;
}

/// The fakes wait `scale` times the seconds above.
async fn critical_paths(scale: f64) {
    let question = SEARCH + PAGE + JSON;
    // Plan, the questions side by side, the draft and its judging.
    let standard = JSON + question + TEXT + JSON;
    // The critique, its gaps and the rewrite. The last judging and the settling of points run side by side.
    let deep = standard + JSON + question + TEXT + JSON;
    let wait = move |seconds: f64| Duration::from_secs_f64(seconds * scale);
    for (depth, path) in
        [(Depth::Quick, SEARCH + PAGE + TEXT), (Depth::Standard, standard), (Depth::Deep, deep)]
    {
        let delayed = move |request: &Request| {
            author(request).after(wait(if matches!(Call::of(request), Call::Draft | Call::Revise) {
                TEXT
            } else {
                JSON
            }))
        };
        let writer = FakeModel::with(Quirks { slots: Some(8), ..Quirks::default() }, delayed);
        let (web, folder) = (tidal_web(), tempfile::tempdir().unwrap());
        web.delay(wait(SEARCH), wait(PAGE));
        let variables =
            [("LLM_BASE_URL", &*writer.url), ("LLM_MODEL", model::NAME), ("SEARXNG_URL", &*web.url)];
        let desk = data::open(folder.path(), Clock::default(), &variables).await;

        let began = Instant::now();
        let options = TaskOptions { depth: Some(depth), allow_private_hosts: true, ..Default::default() };
        let run = desk.research().start(GOAL, options).await.unwrap();
        let id = run.id;
        run.finish().await.unwrap();
        let (wall, path) = (began.elapsed().as_secs_f64(), path * scale);
        assert_eq!(desk.research().report(id, None).await.unwrap().status, Status::Done);
        let measured = format!("{:.3}× ({wall:.2} s for {path:.2} s)", wall / path);
        row(
            &format!("{depth:?} research: wall time over its critical path"),
            measured,
            "1.05×",
            wall <= 1.05 * path,
        );
    }
}

/// PDFs of 20 pages, each with 45 lines of 12 words.
async fn large_folder(documents: u32) {
    let (folder, store) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for document in 0..documents {
        let page = |page: u32| {
            let line = |line: u32| {
                let words = data::words((document * 20 + page) * 45 + line, 48);
                let words = Vec::from_iter(words.split(' ').filter(|word| word.is_ascii()).take(11));
                format!("({} d{document}p{page}.) Tj T* ", words.join(" "))
            };
            format!("BT /F 9 Tf 14 TL 50 740 Td {} ET", (0..45).map(line).collect::<String>())
        };
        let bytes = pdf_drawing(&Vec::from_iter((0..20).map(page)), HELVETICA, &[]);
        fs::write(folder.path().join(format!("{document}.pdf")), bytes).unwrap();
    }
    let desk = data::open(store.path(), Clock::default(), &[]).await;
    let last_page = format!("d{}p19", documents - 1);
    let (first, memory) = timed(&desk, &last_page, folder.path()).await;
    let (again, _) = timed(&desk, &last_page, folder.path()).await;
    let name = format!("{documents} PDFs of 20 pages");
    row(&format!("{name}: read, indexed and quoted"), format!("{first:.1} s"), "20 s", first <= 20.0);
    row(
        &format!("{name}: most memory, with the parsers'"),
        format!("{memory:.0} MB"),
        "300 MB",
        memory <= 300.0,
    );
    row(
        &format!("{name}: again, unchanged"),
        format!("{again:.1} s"),
        "A quarter of the first",
        again <= first / 4.0,
    );
}

/// The seconds of a report with no model, and the most megabytes that were resident meanwhile.
async fn timed(desk: &Desk, word: &str, folder: &Path) -> (f64, f64) {
    let (began, mut most) = (Instant::now(), 0.0_f64);
    let watch = async {
        loop {
            most = most.max(resident());
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    let id = tokio::select! {
        id = data::research(desk, word, folder) => id,
        id = watch => id,
    };
    let seconds = began.elapsed().as_secs_f64();
    let report = desk.research().report(id, None).await.unwrap();
    assert!(
        report.skipped.is_empty() && report.body.is_some_and(|body| body.contains(word)),
        "not all was read"
    );
    (seconds, most)
}

/// Of this process and its children, with the pages that they share counted once. A child may end at any moment.
fn resident() -> f64 {
    let read = |path: String| fs::read_to_string(path).unwrap_or_default();
    let threads = fs::read_dir("/proc/self/task").unwrap().flatten();
    let children: String =
        threads.map(|thread| read(format!("{}/children", thread.path().display()))).collect();
    let kib = |pid: &str| {
        let rollup = read(format!("/proc/{pid}/smaps_rollup"));
        rollup
            .lines()
            .find_map(|line| line.strip_prefix("Pss:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok())
    };
    children.split_whitespace().chain(["self"]).filter_map(kib).sum::<f64>() * 1024.0 / 1e6
}
