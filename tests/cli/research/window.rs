//! How much of the sources the model gets to see.

use std::fs;

use hermes_fakes::model::{FakeModel, Quirks, Reply, Request};
use serde_json::Value;

use super::stage::{Call, Stage, author, evidence_in, items, text};

/// Shares no word with the goal or the plan.
const HIDDEN: &str = "Its sluices are made of greenheart.";

const UNKNOWN: &str = "The sources do not say what the sluices are made of.";

/// Knows what the sluices are made of only if it is shown.
fn honest(request: &Request) -> Reply {
    let shown = evidence_in(request).into_iter().find(|(_, text)| text.contains("greenheart"));
    match (Call::of(request), shown) {
        (Call::Revise, Some((number, _))) => {
            let prompt = request.user();
            let draft = prompt.split_once("<draft>").unwrap().1.split_once("</draft>").unwrap().0;
            Reply::text(draft.replace(UNKNOWN, &format!("{HIDDEN} [{number}]")))
        }
        (Call::Draft, Some((number, _))) => Reply::text(format!("# Tides\n\n{HIDDEN} [{number}]")),
        (Call::Draft | Call::Revise, None) => Reply::text(format!("# Tides\n\nIt has a cost [1]. {UNKNOWN}")),
        _ => author(request),
    }
}

/// A file of `paragraphs` about tidal power, of 45 tokens each, with [`HIDDEN`] far from any of them.
fn stage_with(window: usize, paragraphs: usize) -> Stage {
    let stage = Stage::with(Quirks { window: Some(window), slots: Some(8), ..Quirks::default() }, honest);
    let paragraph = |n| {
        format!(
            "Good tidal power has a cost, an output and some effect on the wildlife around it, as the keepers of the barrage wrote in their ledger number {n}.\n\n"
        )
    };
    let aside = "A path runs along the bank, past the old mill and the orchard, and comes out by the church on the far hill.\n\n";
    let text: String = (0..paragraphs).map(paragraph).collect();
    let text = format!("{text}{aside}{aside}## Works\n\n{HIDDEN}\n\n## Walks\n\n{aside}");
    fs::write(stage.hdesk.home().join("barrage.md"), text).unwrap();
    stage
}

fn run(stage: &Stage, depth: &str, more: &[&str]) -> Value {
    stage.run(&[&["--docs", "barrage.md", "--docs-only", "--depth", depth], more].concat()).exits(0).json()
}

fn last_prompt_tokens(stage: &Stage) -> usize {
    stage.model.requests().last().unwrap().tokens()
}

#[test]
fn sources_that_fit_are_read_whole_and_only_what_is_cited_stays() {
    for depth in ["quick", "standard", "deep"] {
        let stage = stage_with(128_000, 700);
        let report = run(&stage, depth, &[]);
        let prompt = stage.prompt(Call::Draft);
        assert_eq!(prompt.matches("ledger number").count(), 700, "{depth}: each once");
        assert_eq!(report["claims"][0]["quotes"][0], HIDDEN);
        assert!(items(&report["evidence"]).count() < 40);

        let number = report["claims"][0]["evidence"][0].to_string();
        assert_eq!(stage.hdesk.json(&["research", "source", "1", &number])["quote"], HIDDEN);
        let next = stage.hdesk.json(&["research", "follow-up", "1", "Shorter, please"]);
        assert_eq!(next["claims"][0]["evidence"], report["claims"][0]["evidence"]);
    }
}

#[test]
fn quick_takes_about_32_000_tokens_of_more_spread_over_the_goal_in_one_call() {
    let stage = stage_with(64_000, 1500);
    let rows: String = (0..400).map(|n| format!("| Pier {n} | {n} |\n")).collect();
    let table =
        format!("# Survey\n\n## Moorings\n\n| Place | Berths |\n|---|---|\n{rows}| Lighthouse | 77 |\n");
    fs::write(stage.hdesk.home().join("survey.md"), table).unwrap();
    let goal = "How good is tidal power in cost, output and wildlife? What about the lighthouse?";
    stage.hdesk.json(&[
        "research",
        "run",
        goal,
        "--docs",
        "barrage.md",
        "--docs",
        "survey.md",
        "--docs-only",
        "--depth",
        "quick",
    ]);
    assert_eq!(stage.calls(), [Call::Draft]);
    assert!((30_000..46_000).contains(&last_prompt_tokens(&stage)), "{}", last_prompt_tokens(&stage));
    let prompt = stage.prompt(Call::Draft);
    let before_the_row = prompt.split_once("| Lighthouse | 77 |").unwrap().0;
    assert!(
        before_the_row
            .rsplit("Under: ")
            .next()
            .unwrap()
            .starts_with("Survey > Moorings > | Place | Berths |")
    );
}

#[test]
fn what_a_draft_calls_unknown_is_looked_up_in_the_stored_text() {
    for (window, depth) in [(16_000, "standard"), (32_000, "deep"), (4096, "standard")] {
        let stage = stage_with(window, 600);
        let report = run(&stage, depth, &[]);
        assert!(!stage.prompt(Call::Draft).contains("greenheart"));
        assert!(text(&report["body"]).contains(HIDDEN), "{window}: {}", report["body"]);
    }
}

#[test]
fn a_budget_cuts_the_sources_and_still_pays_for_every_phase() {
    let stage = stage_with(128_000, 1000);
    let report = run(&stage, "deep", &["--token-budget", "100000"]);
    assert!(
        stage.calls().into_iter().skip_while(|call| *call != Call::Critique).any(|call| call == Call::Revise)
    );
    assert_eq!(items(&report["warnings"]).count(), 0, "{}", report["warnings"]);
    assert!(report["usage"]["input_tokens"].as_u64().unwrap() < 100_000);
}

#[test]
fn a_rewrite_that_loses_the_report_is_not_used() {
    let Stage { hdesk, web, .. } = stage_with(16_000, 600);
    let model =
        FakeModel::with(Quirks { window: Some(16_000), ..Quirks::default() }, |request| {
            match Call::of(request) {
                Call::Revise => Reply::text("Greenheart."),
                _ => honest(request),
            }
        });
    let report = run(&Stage { hdesk: hdesk.env("LLM_BASE_URL", &model.url), model, web }, "standard", &[]);
    assert!(text(&report["body"]).contains(UNKNOWN));
    assert_eq!(report["warnings"][0]["code"], "research.not_rewritten");
}

#[test]
fn no_evidence_has_a_number_that_reads_as_a_year() {
    let stage = stage_with(128_000, 0);
    let notes: String = (0..2000).map(|n| format!("# {n}\n\nTidal power.\n\n")).collect();
    fs::write(stage.hdesk.home().join("barrage.md"), notes).unwrap();
    run(&stage, "quick", &[]);
    let numbers: Vec<u32> = evidence_in(&stage.model.requests()[0]).into_iter().map(|it| it.0).collect();
    assert!(numbers.len() == 2000 && !numbers.iter().any(|number| (1900..2100).contains(number)));
}
