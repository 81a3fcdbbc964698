//! What a run is said to spend before it starts, against what it then spends.

use std::fs;

use hermes_fakes::model::{Quirks, Reply, Request};
use serde_json::Value;

use super::stage::{Call, GOAL, Stage, author};
use crate::hdesk::Hdesk;

fn tokens(usage: &Value) -> u64 {
    usage["input_tokens"].as_u64().unwrap() + usage["output_tokens"].as_u64().unwrap()
}

fn brief(request: &Request) -> Reply {
    match Call::of(request) {
        Call::Draft => Reply::text((1..=20).map(|n| format!("It has a cost [{n}].\n\n")).collect::<String>()),
        _ => author(request),
    }
}

#[test]
fn a_run_spends_between_the_least_and_the_most_of_its_estimate() {
    for (depth, paragraphs) in [("quick", 150), ("quick", 2500), ("standard", 150)] {
        let stage = Stage::with(Quirks { window: Some(64_000), slots: Some(8), ..Quirks::default() }, brief);
        let paragraph = |n| {
            format!(
                "Tidal power has a cost and an output, as the keepers of the barrage wrote down in their ledger number {n}.\n\n"
            )
        };
        fs::write(stage.hdesk.home().join("ledger.md"), (0..paragraphs).map(paragraph).collect::<String>())
            .unwrap();
        stage.hdesk.json(&["config", "set", "model.prices", r#"{"usual":{"input":2,"output":8}}"#]);
        let options = ["--docs", "ledger.md", "--docs-only", "--depth", depth];
        let estimate = stage.hdesk.json(&[&["research", "estimate", GOAL][..], &options].concat());
        assert_eq!((stage.calls(), stage.hdesk.json(&["research", "list"])), (vec![], Value::Array(vec![])));

        let (least, most) = (&estimate["least"], &estimate["most"]);
        let spent = &stage.run(&options).exits(0).json()["usage"];
        let input = |usage: &Value| usage["input_tokens"].as_u64().unwrap();
        assert!((input(least)..input(most)).contains(&input(spent)), "{depth}: {spent} against {estimate}");
        let price = (2 * input(most) + 8 * most["output_tokens"].as_u64().unwrap()) as f64 / 1e6;
        assert!((most["cost"].as_f64().unwrap() - price).abs() < 1e-9);
    }
}

#[test]
fn an_estimate_keeps_to_the_budget_and_says_what_it_cannot_know() {
    let stage = Stage::new(author);
    let estimate = |more: &[&str]| {
        stage.hdesk.json(&[&["research", "estimate", GOAL, "--depth", "deep"], more].concat())
    };
    assert!(
        tokens(&estimate(&[])["most"]) > 50_000
            && tokens(&estimate(&["--token-budget", "50000"])["most"]) <= 50_000
    );
    assert!(stage.hdesk.run(&["research", "estimate", GOAL]).exits(0).stdout.contains("no price"));
    stage.hdesk.run(&["research", "estimate", GOAL, "--docs", "missing"]).exits(2);
    assert_eq!(Hdesk::new().json(&["research", "estimate", GOAL])["most"]["calls"], 0);
}
