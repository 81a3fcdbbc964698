//! The model judges every cited sentence in its context, and one that fails goes back once.

use std::fs;

use hermes_fakes::model::{Reply, Request};
use serde_json::{Value, json};

use super::stage::{Call, Stage, author, evidence_in, items, text};

const NOTES: &str = "---\ndate: 2021-06-01\n---\n# Port survey\n\n## Tidal docks\n\n\
    The figures below leave out the winter months, when the docks are drained and nobody is at work in them.\n\n\
    The north dock has 6 cranes. It does not take tankers. Its gate is 14 m wide, and was built of oak by the town.";

fn cited(request: &Request, text: &str) -> String {
    let (number, _) = evidence_in(request).into_iter().find(|(_, quote)| quote.contains("6 cranes")).unwrap();
    text.replace("[n]", &format!("[{number}]"))
}

/// Writes `draft`, knows that the dock takes no tankers, and repairs by replacing words.
fn stage(draft: &'static str, mends: &'static [(&'static str, &'static str)]) -> Stage {
    let stage = Stage::new(move |request| {
        let prompt = request.user();
        let each = |word: &str| {
            Vec::from_iter(prompt.lines().filter_map(|line| line.strip_prefix(word)?.split_once(": ")))
        };
        match Call::of(request) {
            Call::Quotes => Reply::json(json!({ "findings": [{ "quote": NOTES.rsplit('\n').next() }] })),
            Call::Draft => Reply::text(cited(request, draft)),
            Call::Judge => {
                let rule = |(number, text): (&str, &str)| {
                    let verdict = if text.contains("takes tankers") { "contradicted" } else { "supported" };
                    json!({ "statement": number.parse::<u32>().unwrap(), "verdict": verdict, "reason": "It takes none." })
                };
                Reply::json(json!({ "verdicts": Vec::from_iter(each("Statement ").into_iter().map(rule)) }))
            }
            Call::Repair => {
                let mend = |(number, text): (&str, &str)| {
                    let sentence =
                        mends.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
                    json!({ "number": number.parse::<u32>().unwrap(), "sentence": sentence })
                };
                Reply::json(json!({ "repairs": Vec::from_iter(each("Sentence ").into_iter().map(mend)) }))
            }
            _ => author(request),
        }
    });
    fs::write(stage.hdesk.home().join("notes.md"), NOTES).unwrap();
    stage
}

fn run(stage: &Stage) -> Value {
    stage.run(&["--docs", "notes.md", "--docs-only"]).exits(0).json()
}

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    items(list).map(|item| text(&item[field])).collect()
}

#[test]
fn a_failed_sentence_is_repaired_in_place_or_stays_marked() {
    let draft = "# Docks\n\n**The north dock** has 8 cranes [n]. It takes tankers [n]. Its gate is 40 m wide [n].\n\n\
        | Dock | Cranes |\n|---|---|\n| North | 8 cranes [n] |\n\nThat is all.";
    let stage =
        stage(draft, &[("8 cranes", "6 cranes"), ("takes tankers", "takes no tankers"), ("40 m", "41 m")]);
    let report = run(&stage);
    let number = &report["claims"][0]["evidence"][0];
    let expected = draft.replace("8 cranes", "6 cranes").replace("takes tankers", "takes no tankers");
    assert_eq!(report["body"], expected.replace("[n]", &format!("[{number}]")));
    assert_eq!(
        column(&report["claims"], "verdict"),
        ["supported", "supported", "not_supported", "supported", "not_checked"]
    );
    assert!(text(&report["claims"][2]["reason"]).contains("40 m"));
    assert_eq!(column(&report["critique"], "outcome"), ["fixed", "fixed", "unresolved", "fixed"]);
    assert_eq!(column(&report["critique"], "critic"), ["check", "judge", "check", "check"]);
    assert!(
        stage.calls().ends_with(&[Call::Draft, Call::Judge, Call::Repair, Call::Judge]),
        "{:?}",
        stage.calls()
    );
    assert_eq!(stage.hdesk.json(&["research", "show", "1"]), report);
}

#[test]
fn a_repair_that_drops_its_citation_or_breaks_its_row_is_not_used() {
    let draft = "# Docks\n\nIt has 8 cranes [n].\n\n| Dock | Gate |\n|---|---|\n| North | 40 m [n] |";
    let stage = stage(draft, &[("8 cranes [", "6 cranes [see "), ("North | 40 m", "North 14 m")]);
    let report = run(&stage);
    assert!(text(&report["body"]).contains("8 cranes") && text(&report["body"]).contains("| North | 40 m"));
    assert_eq!(column(&report["claims"], "verdict"), ["not_supported"; 2]);
}

#[test]
fn the_judge_sees_the_source_its_date_and_the_text_around_the_quote() {
    let stage = stage("# Docks\n\n| Dock | Cranes in 2021 |\n|---|---|\n| North | 6 [n] |", &[]);
    run(&stage);
    let prompt = stage.prompt(Call::Judge);
    for part in [
        "Port survey (the reader's file, 2021-06-01)",
        "Tidal docks",
        "winter months",
        "Cranes in 2021",
        "tidal power",
    ] {
        assert!(prompt.contains(part), "{part} in {prompt}");
    }
    assert!(!stage.calls().contains(&Call::Repair));
}

#[test]
fn a_model_that_cannot_judge_leaves_the_draft_unchecked_and_says_so() {
    let stage = Stage::new(|request| match Call::of(request) {
        Call::Judge => Reply::text("They all look fine to me."),
        _ => author(request),
    });
    let report = stage.run(&[]).exits(0).json();
    assert_eq!(report["warnings"][0]["code"], "research.not_judged");
    assert!(column(&report["claims"], "verdict").iter().all(|verdict| *verdict == "not_checked"));
}

#[test]
fn a_sentence_that_deeps_rewrite_brings_in_gets_its_one_repair_too() {
    let stage = Stage::new(|request| match Call::of(request) {
        Call::Revise => Reply::text("# Tides\n\nIts upkeep took 999 divers [1]."),
        Call::Repair => {
            Reply::json(json!({ "repairs": [{ "number": 1, "sentence": "It was measured in 2019 [1]." }] }))
        }
        _ => author(request),
    });
    let report = stage.run(&["--depth", "deep"]).exits(0).json();
    assert_eq!(report["body"], "# Tides\n\nIt was measured in 2019 [1].");
    assert_eq!(column(&report["critique"], "outcome").last(), Some(&"fixed"));
}
