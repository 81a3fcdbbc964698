//! Hosted and local models as their providers really serve them, with the default settings.

use std::{
    fs,
    time::{Duration, Instant},
};

use hermes_fakes::model::{FakeModel, HOSTED_URL, Moderator, Quirks, Reply, Request, Thinking};
use serde_json::json;

use crate::hdesk::Hdesk;

const DIFF: &str =
    "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1,2 @@\n x = 1\n+tides = x + 1\n";
const QUICK: [&str; 7] =
    ["research", "run", "tidal range at Brest", "--docs", "tides.md", "--depth", "quick"];

fn answer(request: &Request) -> Reply {
    match request.text().contains("findings") && request.text().contains("a.py") {
        true => Reply::json(json!({ "summary": "Adds one.", "findings": [] })),
        false => Reply::text("# Tides\n\nThe tidal range at Brest reaches 7.3 metres [1]."),
    }
}

fn with_document(hdesk: Hdesk) -> Hdesk {
    fs::write(hdesk.home().join("tides.md"), "The tidal range at Brest reaches 7.3 metres.").unwrap();
    hdesk
}

fn local(model: &FakeModel) -> Hdesk {
    with_document(Hdesk::new().env("LLM_BASE_URL", &model.url))
}

fn hosted(model: &FakeModel) -> Hdesk {
    let hdesk = Hdesk::new().env("LLM_BASE_URL", HOSTED_URL);
    hdesk.run(&["config", "set", "model.proxy", model.proxy()]).exits(0);
    with_document(hdesk)
}

#[test]
fn a_model_that_reasons_unseen_answers_its_first_call_and_its_thinking_is_counted() {
    for way in [Thinking::Gemini, Thinking::OpenAi] {
        let model = FakeModel::with(Quirks { thinks: Some((way, 12_000)), ..Quirks::default() }, answer);
        let hdesk = hosted(&model);
        let report = hdesk.json(&QUICK);
        assert!(report["usage"]["output_tokens"].as_u64() > Some(12_000), "{}", report["usage"]);
        assert_eq!(model.requests().len(), 1);
        assert!(hdesk.run(&["doctor"]).exits(0).stdout.contains("128000 tokens"));
        local(&model).run(&["doctor"]).exits(0);
    }
}

#[test]
fn doctor_gives_the_listed_names_for_a_retired_one_and_warns_of_a_shutdown() {
    let listed = vec![json!({ "id": "ending", "shutdown_date": "2027-01-14" }), json!({ "id": "current" })];
    let model = FakeModel::with(Quirks { listed, ..Quirks::default() }, answer);
    let doctor = |name| local(&model).env("LLM_MODEL", name).run(&["doctor"]);
    assert!(doctor("retired").exits(3).stdout.contains("current, ending"));
    assert!(doctor("ending").exits(0).stdout.contains("shuts ending down on 2027-01-14"));
    assert!(!doctor("current").exits(0).stdout.contains("Warning"));
    let lenient = FakeModel::start(answer);
    let said = local(&lenient).env("LLM_MODEL", "retired").run(&["doctor"]).exits(0).stdout;
    assert!(said.contains("does not list it") && said.contains("fake-model"), "{said}");
}

#[test]
fn a_cold_ollama_gets_as_much_evidence_as_a_warm_one() {
    let model = FakeModel::with(Quirks { ollama_window: Some(32_768), ..Quirks::default() }, answer);
    let facts = (0..200).map(|n| {
        format!("The tidal range at Brest was {n}.{} metres on day {} of survey {}, as gauge {} recorded it at the quay.\n\n", n % 7, n * 3, n * 5, n * 11)
    });
    let facts: String = facts.collect();
    for _ in 0..2 {
        let hdesk = local(&model);
        fs::write(hdesk.home().join("tides.md"), &facts).unwrap();
        hdesk.json(&QUICK);
    }
    let asked: Vec<_> = model.requests().iter().map(|request| (request.tokens(), request.cap())).collect();
    assert_eq!(asked.first(), asked.last());
}

#[test]
fn a_moderated_diff_is_named_as_such_and_sent_once() {
    let quirks = Quirks { moderates: Some((Moderator::DeepSeek, "tides = x")), ..Quirks::default() };
    let model = FakeModel::with(quirks, answer);
    let outcome = local(&model).run_with_input(&["review", "diff", "-", "--json"], DIFF.as_bytes()).exits(3);
    assert!(outcome.stdout.contains("model.moderated"), "{outcome:?}");
    assert_eq!(model.requests().len(), 1);
}

#[test]
fn a_rate_limit_that_asks_for_a_second_is_waited_out_for_longer_than_five() {
    let started = std::sync::OnceLock::new();
    let model = FakeModel::start(move |request| {
        match started.get_or_init(Instant::now).elapsed() < Duration::from_secs(10) {
            true => Reply::rate_limited(1.0),
            false => answer(request),
        }
    });
    hosted(&model).json(&QUICK);
}

#[test]
fn a_busy_server_is_given_up_after_half_a_minute() {
    let model = FakeModel::start(|request| match request.index {
        // A client that never gives up must not hang the test.
        0..20 => Reply::error(503, "server busy, please try again.  maximum pending requests exceeded"),
        _ => answer(request),
    });
    let started = Instant::now();
    assert!(local(&model).run(&QUICK).exits(3).stderr.contains("server busy"));
    assert!(started.elapsed() >= Duration::from_secs(30));
}

#[test]
fn a_model_that_ignores_its_cap_is_stopped_with_or_without_a_budget() {
    let text: String = (0..20_000).map(|n| format!("The range was {n} metres [1]. ")).collect();
    for (never_streams, budget, most) in [
        (false, &["--token-budget", "5000"][..], 10_000),
        (true, &["--token-budget", "5000"], 10_000),
        (false, &[], 30_000),
    ] {
        let reply = Reply::text(&text);
        let model = FakeModel::with(Quirks { never_streams, ..Quirks::default() }, move |_| reply.clone());
        let report = local(&model).run(&[&QUICK, budget, &["--json"]].concat()).exits(3).json();
        assert_eq!(report["error"]["code"], "model.overran");
        assert!(report["usage"]["output_tokens"].as_u64().unwrap() < most, "{}", report["usage"]);
    }
}
