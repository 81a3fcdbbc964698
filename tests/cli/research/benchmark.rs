//! With scripted delays, how near a run comes to its critical path, and how little a follow-up fetches.
//!
//! `cargo test --workspace --test cli research::benchmark -- --ignored --nocapture`

use std::time::{Duration, Instant};

use hermes_fakes::model::Request;

use super::stage::{Call, Stage, author};

const SEARCH: f64 = 1.0;
const PAGE: f64 = 1.5;

fn seconds(call: Call) -> f64 {
    match call {
        Call::Plan | Call::Quotes | Call::Judge | Call::Critique | Call::Settle => 3.0,
        Call::Draft | Call::Revise => 10.0,
    }
}

#[test]
#[ignore = "a benchmark of about a minute and a half"]
fn wall_time_against_the_critical_path() {
    let question = SEARCH + PAGE + seconds(Call::Quotes);
    let standard = seconds(Call::Plan) + question + seconds(Call::Draft);
    // The last judging and the settling of points run side by side.
    let further =
        [Call::Judge, Call::Critique, Call::Revise, Call::Settle].map(seconds).iter().sum::<f64>() + question;
    let quick = SEARCH + PAGE + seconds(Call::Draft);
    for (depth, critical_path) in [("quick", quick), ("standard", standard), ("deep", standard + further)] {
        let delayed =
            |request: &Request| author(request).after(Duration::from_secs_f64(seconds(Call::of(request))));
        let stage = Stage::new(delayed);
        stage.web.delay(Duration::from_secs_f64(SEARCH), Duration::from_secs_f64(PAGE));
        let began = Instant::now();
        stage.run(&["--depth", depth]).exits(0);
        let wall = began.elapsed().as_secs_f64();
        println!(
            "{depth}: {wall:.2} s for a critical path of {critical_path:.1} s: {:.3}×",
            wall / critical_path
        );
    }

    for depth in ["quick", "standard", "deep"] {
        let stage = Stage::new(author);
        stage.run(&["--depth", depth]).exits(0);
        let first = (stage.searches().len(), stage.fetches());
        stage.hdesk.json(&["research", "follow-up", "1", "Add Korea"]);
        let second = (stage.searches().len() - first.0, stage.fetches() - first.1);
        println!("{depth}: (searches, fetches) of v1 {first:?}, of a small follow-up {second:?}");
    }
}
