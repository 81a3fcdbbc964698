//! Each depth from goal to report, and the options that shape a run.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use hermes_fakes::model::{Ending, Quirks, Reply};
use serde_json::{Value, json};

use super::stage::{Call, GOAL, Stage, author, evidence_in, items, kinds, text};
use crate::hdesk::Hdesk;

const NOTES: &str = "# 电池笔记\n\n2024 年，固态电池的成本降到每千瓦时 1200 元。量产预计在 2027 年开始。\n\n# 杂记\n\n周末去了公园。\n";

fn with_notes(hdesk: Hdesk) -> Hdesk {
    fs::create_dir(hdesk.home().join("notes")).unwrap();
    fs::write(hdesk.home().join("notes/电池.md"), NOTES).unwrap();
    fs::write(hdesk.home().join("notes/broken.pdf"), "%PDF-1.4 and nothing more").unwrap();
    hdesk
}

#[test]
fn standard_plans_researches_and_drafts_and_is_there_afterwards() {
    let stage = Stage::new(author);
    let report = stage.run(&[]).exits(0).json();
    assert_eq!(
        stage.calls(),
        [Call::Plan, Call::Quotes, Call::Quotes, Call::Quotes, Call::Draft, Call::Judge]
    );
    assert_eq!((&report["version"], &report["status"]), (&json!(1), &json!("done")));
    assert_eq!(report["usage"]["calls"], 6);
    assert!(items(&report["claims"]).all(|claim| claim["check"] == "matched"), "{report}");
    // Evidence is numbered in the plan's order.
    let first_words = |at: usize| text(&report["evidence"][at]["quote"]).to_owned();
    assert!(first_words(0).contains("cost") && first_words(5).contains("wildlife"), "{report}");
    for source in items(&report["sources"]) {
        assert!(text(&report["markdown"]).contains(text(&source["url"])) && source["snippet_only"] == false);
    }
    assert_eq!(stage.hdesk.json(&["research", "show", "1"]), report);

    let page = stage.hdesk.json(&["research", "source", "1", "1"]);
    assert_eq!(page["quote"], report["evidence"][0]["quote"]);
    assert!(text(&page["after"]).contains("Engineers"), "{page}");
    let timeline = stage.timeline();
    let research = &timeline["phases"][1];
    assert_eq!(research["tools"], json!([["search", 3], ["fetch", 12]]));
    assert!(items(&research["branches"]).all(|it| it["state"] == "done" && it["quotes"] == 2), "{research}");
    assert!(stage.hdesk.run(&["research", "timeline", "1"]).exits(0).stdout.contains("Draft finished"));
}

#[test]
fn quick_searches_the_goal_and_calls_the_model_once() {
    let stage = Stage::new(author);
    let report = stage.run(&["--depth", "quick"]).exits(0).json();
    assert_eq!((stage.calls(), stage.searches()), (vec![Call::Draft], vec![GOAL.to_owned()]));
    assert!(items(&report["claims"]).any(|claim| claim["check"] == "matched"));
}

#[test]
fn deep_feeds_failed_checks_to_the_critique_and_settles_every_point() {
    let stage = Stage::new(|request| match Call::of(request) {
        Call::Draft => {
            Reply::text("# Tides\n\nThe barrage had 999 turbines [1].\n\nFish avoid all 77 blades [2].")
        }
        Call::Revise => {
            let (number, newest) = evidence_in(request).pop().unwrap();
            Reply::text(format!("# Tides\n\n{newest} [{number}]\n\nFish avoid all 77 blades [2]."))
        }
        _ => author(request),
    });
    let report = stage.run(&["--depth", "deep"]).exits(0).json();
    let ends: Vec<String> = items(&report["critique"])
        .map(|it| format!("{} {}", text(&it["critic"]), text(&it["outcome"])))
        .collect();
    assert_eq!(ends, ["editor researched", "editor unresolved", "check fixed", "check unresolved"]);
    assert!(stage.prompt(Call::Critique).contains("Point 1: ") && stage.prompt(Call::Revise).contains("999"));
    assert!(text(&report["body"]).contains("maintenance"), "{report}");
    assert_eq!(items(&report["judgements"]).count(), 2);
    assert!(items(&stage.timeline()["phases"]).all(|phase| phase["state"] == "done"));
}

#[test]
fn a_question_searches_again_for_what_is_missing_and_five_run_at_once() {
    let stage = Stage::new(|request| match Call::of(request) {
        Call::Plan => {
            let question = |n| json!({ "question": format!("Question {n}?"), "query": format!("topic{n}") });
            Reply::json(
                json!({ "sections": ["A", "B", "C"], "questions": (1..=9).map(question).collect::<Vec<_>>() }),
            )
        }
        Call::Quotes => {
            let findings = [json!({ "quote": evidence_in(request)[0].1 })];
            Reply::json(json!({ "findings": findings, "next_query": "turbines" }))
                .after(Duration::from_millis(700))
        }
        _ => author(request),
    });
    stage.run(&[]).exits(0);
    assert_eq!(stage.searches().len(), 7, "six questions, and one search that they all ask for next");
    assert_eq!(stage.calls().iter().filter(|call| **call == Call::Quotes).count(), 12);
    assert!((2..=5).contains(&stage.model.most_at_once()), "{}", stage.model.most_at_once());
}

#[test]
fn with_no_model_it_gives_a_labelled_digest_of_the_users_files() {
    let hdesk = with_notes(Hdesk::new());
    let report = hdesk.json(&["research", "run", "固态电池的成本", "--docs", "notes"]);
    let markdown = text(&report["markdown"]);
    assert!(
        markdown.contains("未使用模型") && markdown.contains("1200 元") && !markdown.contains("公园"),
        "{markdown}"
    );
    assert!(items(&report["claims"]).all(|claim| claim["check"] == "matched"), "{report}");
    assert!(text(&report["skipped"][0]["path"]).ends_with("broken.pdf"));
    assert_eq!(report["usage"]["calls"], 0);
}

#[test]
fn no_evidence_means_no_report_and_a_reason() {
    let hdesk = with_notes(Hdesk::new());
    let failed = hdesk.run(&["research", "run", "volcanoes", "--docs", "notes", "--json"]).exits(3);
    assert_eq!((&failed.json()["status"], &failed.json()["markdown"]), (&json!("failed"), &Value::Null));
    assert!(failed.stderr.contains("No evidence was found"), "{}", failed.stderr);

    // Looking again finds what has been added since.
    fs::write(hdesk.home().join("notes/etna.txt"), "Volcanoes such as Etna erupted 12 times.").unwrap();
    assert_eq!(hdesk.json(&["research", "resume", "1"])["status"], "done");

    let stage = Stage::new(author);
    stage.run(&["--include-domain", "elsewhere.example"]).exits(3);
    assert_eq!((stage.calls(), stage.fetches()), (vec![Call::Plan], 0));
}

#[test]
fn bad_input_is_refused_before_anything_is_saved() {
    let hdesk = with_notes(Hdesk::new());
    let long = "x".repeat(8001);
    for args in [
        &["run", " ", "--docs", "notes"][..],
        &["run", &long, "--docs", "notes"],
        &["run", "tides", "--docs", "missing"],
        &["run", "tides", "--docs", "ftp://example.org/a"],
        &["run", "tides", "--docs", "notes", "--engine", "hermes"],
        &["run", "tides"],
        &["show", "1"],
        &["resume", "1"],
        &["follow-up", "1", "more"],
    ] {
        hdesk.run(&[&["research"], args].concat()).exits(2);
    }
    assert_eq!(hdesk.json(&["research", "list"]), json!([]));
}

#[test]
fn private_pages_are_only_snippets_unless_allowed() {
    let stage = Stage::new(author);
    let report = stage.hdesk.json(&["research", "run", GOAL]);
    assert_eq!(stage.fetches(), 0);
    assert!(items(&report["sources"]).all(|source| source["snippet_only"] == true), "{report}");
}

#[test]
fn each_phase_may_have_its_own_model_and_the_report_its_own_language() {
    let stage = Stage::new(author);
    stage.hdesk.json(&["config", "set", "research.research_model", "cheap"]);
    stage.run(&["--model", "draft=strong", "--language", "zh"]).exits(0);
    let requests = stage.model.requests();
    let names: Vec<&str> = requests.iter().map(|request| request.model()).collect();
    assert_eq!(names, ["usual", "cheap", "cheap", "cheap", "strong", "strong"]);
    assert!(stage.prompt(Call::Draft).contains("Write in Chinese"));
}

#[test]
fn the_budget_holds_across_branches_and_can_be_raised() {
    for budget in [5000, 9000, 14_000] {
        let stage = Stage::new(author);
        let report = stage.run(&["--depth", "deep", "--token-budget", &budget.to_string()]).exits(0).json();
        let spent = ["input_tokens", "output_tokens"].map(|key| report["usage"][key].as_u64().unwrap());
        assert!(spent[0] + spent[1] <= budget, "{spent:?} of {budget}");
        assert!(items(&report["critique"]).all(|point| !point["outcome"].is_null()));
    }
    let stage = Stage::new(author);
    assert_eq!(
        stage.run(&["--token-budget", "500"]).exits(3).json()["error"]["code"],
        "research.budget_spent"
    );
    assert_eq!(stage.calls(), []);
    assert_eq!(stage.hdesk.json(&["research", "resume", "1", "--token-budget", "0"])["status"], "done");
}

#[test]
fn continuing_a_long_answer_stops_at_the_budget_and_goes_on_when_it_is_raised() {
    const BUDGET: u64 = 12_000;
    let is_brief = Arc::new(AtomicBool::new(false));
    let brief = is_brief.clone();
    let stage = Stage::new(move |request| match Call::of(request) {
        Call::Draft if !brief.load(Ordering::Relaxed) => {
            let words = (0..request.body["max_tokens"].as_u64().unwrap() / 2)
                .map(|n| n + request.index as u64 * 10_000);
            Reply::text(words.map(|n| format!("w{n:06} ")).collect::<String>()).ending(Ending::Length)
        }
        _ => author(request),
    });
    let failed = stage.run(&["--token-budget", &BUDGET.to_string()]).exits(3).json();
    assert_eq!(failed["error"]["code"], "research.budget_spent");
    let drafts = stage.model.requests().into_iter().filter(|request| Call::of(request) == Call::Draft);
    let most: u64 = drafts.map(|it| it.tokens() as u64 + it.body["max_tokens"].as_u64().unwrap()).sum();
    assert!(most <= BUDGET, "{most}");

    is_brief.store(true, Ordering::Relaxed);
    assert_eq!(stage.hdesk.json(&["research", "resume", "1", "--token-budget", "0"])["status"], "done");
}

#[test]
fn a_weak_model_with_a_small_window_finishes_section_by_section() {
    let quirks = Quirks { window: Some(4096), ..Quirks::default() };
    let stage = Stage::with(quirks, |request| match Call::of(request) {
        Call::Plan => Reply::json(json!({ "sections": ["Tides", "tides", "3"], "questions": [] })),
        Call::Quotes => {
            Reply::json(json!({ "findings": [{ "quote": "Tides are said to be costly, more or less." }] }))
        }
        Call::Draft if request.text().contains("text of \"Tides\"") => {
            Reply::text("<section>\n".repeat(60)).ending(Ending::Hang)
        }
        Call::Draft if request.text().contains("\"Main findings\"") => {
            Reply::text("and so on and so on").ending(Ending::Length)
        }
        Call::Draft => Reply::text("## Tides\n\nTides are strong."),
        _ => author(request),
    });
    let report = stage.run(&[]).exits(0).json();
    let body = text(&report["body"]);
    assert_eq!(body.matches("\n## ").count(), 3, "{body}");
    assert!(!body.contains("and so on") && body.contains("could not write this section"), "{body}");
    assert!(
        body.contains("## Tides\n\nTides are strong."),
        "a loop is broken off and asked for again: {body}"
    );
    assert_eq!(report["warnings"][0]["code"], "research.section_unwritten");
    assert!(items(&report["evidence"]).all(|evidence| evidence["chosen_by"] == "code"));
    let told = kinds(&stage.timeline());
    for kind in ["plan_completed", "quotes_dropped", "passages_chosen"] {
        assert!(told.contains(&kind.to_owned()), "{kind} in {told:?}");
    }
}

#[test]
fn every_prompt_of_a_deep_run_and_its_follow_up_fits_a_small_window() {
    for truncates_silently in [false, true] {
        let stage =
            Stage::with(Quirks { window: Some(4096), truncates_silently, ..Quirks::default() }, author);
        let paragraph = |n| {
            format!(
                "Tidal cost and output at site {n} came to {n}00 units. {}\n\n",
                "潮汐发电很稳定。".repeat(9)
            )
        };
        fs::write(stage.hdesk.home().join("long.md"), (1..400).map(paragraph).collect::<String>()).unwrap();
        stage.run(&["--depth", "deep", "--docs", "long.md"]).exits(0);
        stage.hdesk.json(&["research", "follow-up", "1", "Add Korea"]);
        stage.hdesk.json(&["research", "ask", "1", "What does it cost?"]);
        let too_long = stage.model.requests().into_iter().filter(|request| {
            request.tokens() + request.body["max_tokens"].as_u64().unwrap() as usize > 4096
        });
        assert!(truncates_silently || too_long.count() == 0);
    }
}

#[test]
fn without_a_terminal_the_plan_is_not_waited_for() {
    let stage = Stage::new(author);
    stage.run(&["--review-plan"]).exits(0);
    assert!(kinds(&stage.timeline()).contains(&"plan_accepted".to_owned()));
}
