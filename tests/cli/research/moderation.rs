//! A provider whose moderation refuses a page, a file, a question or the goal.

use std::{
    fs,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use hermes_fakes::model::{Ending, FakeModel, Moderator, Quirks, Reply};
use serde_json::{Value, json};

use super::stage::{Call, Stage, author, items, text};

const WORD: &str = "kraken";

fn moderating(moderator: Moderator) -> Quirks {
    Quirks { slots: Some(8), moderates: Some((moderator, WORD)), ..Quirks::default() }
}

/// Takes the place of one of the first pages on cost.
fn add_refused_page(stage: &Stage, site: u32) -> String {
    let text =
        format!("How good tidal power is in cost, output and wildlife depends on {WORD} number {site}.");
    stage.web.page(&format!("/cost/{site}"), "On cost", &text)
}

fn sent_with_the_word(stage: &Stage) -> usize {
    stage.model.requests().iter().filter(|request| request.text().contains(WORD)).count()
}

fn refused_addresses(report: &Value) -> Vec<&str> {
    let refusals = items(&report["warnings"]).filter(|it| it["code"] == "research.source_refused");
    let mut addresses: Vec<&str> = refusals.map(|it| text(&it["params"]["url"])).collect();
    addresses.sort_unstable();
    addresses
}

#[test]
fn refused_pages_are_named_and_the_others_are_kept_at_every_depth() {
    for (moderator, depth) in
        Moderator::ALL.into_iter().zip(["quick", "standard", "deep"].into_iter().cycle())
    {
        let stage = Stage::with(moderating(moderator), author);
        let refused = [add_refused_page(&stage, 1), add_refused_page(&stage, 2)];
        let outcome = stage.run(&["--depth", depth]).exits(0);
        let report = outcome.json();
        assert_eq!(refused_addresses(&report), refused, "{depth}");
        assert!(refused.iter().all(|url| outcome.stderr.contains(url)), "{}", outcome.stderr);
        assert!(items(&report["sources"]).count() >= 4, "{report}");
        assert!(!report["evidence"].to_string().contains(WORD), "{report}");
        assert!(items(&report["claims"]).any(|claim| claim["check"] == "matched"), "{report}");
    }
}

#[test]
fn a_refused_file_is_in_no_later_prompt_until_the_endpoint_changes() {
    let is_down = Arc::new(AtomicBool::new(true));
    let down = is_down.clone();
    let stage = Stage::with(moderating(Moderator::DeepSeek), move |request| {
        match Call::of(request) == Call::Critique && down.load(Ordering::Relaxed) {
            true => Reply::error(401, "The key has lapsed"),
            false => author(request),
        }
    });
    fs::write(stage.hdesk.home().join("sea.md"), format!("The cost of tidal power in Korea is a {WORD}."))
        .unwrap();
    stage.run(&["--depth", "deep", "--docs", "sea.md"]).exits(3);
    assert_eq!(sent_with_the_word(&stage), 1, "the plan's prompt, which names one source");

    is_down.store(false, Ordering::Relaxed);
    assert_eq!(refused_addresses(&stage.hdesk.json(&["research", "resume", "1"])).len(), 1);
    stage.hdesk.json(&["research", "judge", "1"]);
    stage.hdesk.json(&["research", "ask", "1", "What is the cost in Korea?"]);
    let next = stage.hdesk.json(&["research", "follow-up", "1", "Add Korea"]);
    assert!(refused_addresses(&next)[0].ends_with("sea.md"));
    assert_eq!(sent_with_the_word(&stage), 1);

    let other = FakeModel::start(author);
    let hdesk = stage.hdesk.env("LLM_BASE_URL", &other.url);
    assert_eq!(hdesk.json(&["research", "follow-up", "1", "More on Korea"])["warnings"], json!([]));
    assert!(other.requests().iter().any(|request| request.text().contains(WORD)));
}

#[test]
fn a_finished_report_can_be_used_with_a_stricter_provider() {
    for command in [&["ask", "1", "What is the cost?"][..], &["judge", "1"], &["follow-up", "1", "Add Korea"]]
    {
        let stage = Stage::new(author);
        let url = add_refused_page(&stage, 1);
        assert!(text(&stage.run(&[]).exits(0).json()["body"]).contains(WORD));

        let strict = FakeModel::with(moderating(Moderator::DeepSeek), author);
        let hdesk = stage.hdesk.env("LLM_BASE_URL", &strict.url);
        let outcome = hdesk.run(&[&["research"], command].concat()).exits(0);
        assert!(outcome.stderr.contains(&url), "{command:?}: {}", outcome.stderr);
    }
}

#[test]
fn a_page_that_gets_the_answer_stopped_is_found_too() {
    let stage = Stage::new(|request| match request.text() {
        prompt if prompt.contains("one word OK") => Reply::text("OK"),
        prompt if prompt.contains(WORD) => Reply::text("# Half a").ending(Ending::Filtered),
        _ => author(request),
    });
    let url = add_refused_page(&stage, 1);
    let report = stage.run(&["--depth", "quick"]).exits(0).json();
    assert_eq!(refused_addresses(&report), [url]);
    assert!(!text(&report["body"]).contains("Half a"));
}

#[test]
fn a_refused_goal_ends_the_run_after_two_calls_and_blames_no_page() {
    for depth in ["quick", "deep"] {
        let stage = Stage::with(moderating(Moderator::DeepSeek), author);
        let goal = format!("Is tidal power safe from the {WORD}?");
        let outcome = stage
            .hdesk
            .run(&["research", "run", &goal, "--depth", depth, "--allow-private-hosts", "--json"])
            .exits(3);
        assert!(
            outcome.stderr.contains("refuses the goal") && outcome.stderr.contains("Content Exists Risk")
        );
        assert_eq!(outcome.json()["warnings"], json!([]));
        assert!(stage.model.requests().len() <= 2);
    }
}

#[test]
fn a_run_whose_only_source_is_refused_writes_nothing_and_names_it() {
    for depth in ["quick", "standard"] {
        let stage = Stage::with(moderating(Moderator::DeepSeek), author);
        fs::write(stage.hdesk.home().join("sea.md"), format!("The cost of tidal power is a {WORD}."))
            .unwrap();
        let outcome = stage.run(&["--depth", depth, "--docs", "sea.md", "--docs-only"]).exits(3);
        assert_eq!(outcome.json()["error"]["code"], "research.every_source_refused");
        assert!(outcome.stderr.contains("sea.md"), "{}", outcome.stderr);
    }
}
