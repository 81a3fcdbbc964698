//! How widely a question is researched: further results, disagreements, links to sources, and the critic's gaps.

use hermes_fakes::{
    model::Reply,
    web::{FakeWeb, Page},
};
use serde_json::json;

use super::stage::{Call, Stage, author, evidence_in, items, text};

/// For the question of cost, the model quotes `count` passages and sees this `disagreement`.
fn one_question(count: usize, disagreement: &'static str) -> Stage {
    let stage = Stage::new(move |request| match Call::of(request) {
        Call::Quotes if request.user().ends_with("How is cost affected?") => {
            let quotes =
                evidence_in(request).into_iter().take(count).map(|(_, quote)| json!({ "quote": quote }));
            let is_first = !request.user().contains("<already_found>");
            Reply::json(
                json!({ "findings": Vec::from_iter(quotes), "disagreement": if is_first { disagreement } else { "" } }),
            )
        }
        _ => author(request),
    });
    for site in 5..=7 {
        stage.web.page(
            &format!("/cost/{site}"),
            "On cost",
            &format!("The cost at site {site} was affected too."),
        );
    }
    stage
}

/// How often a Standard run had the model look at passages for that question.
fn rounds(stage: &Stage) -> usize {
    stage.run(&[]).exits(0);
    stage.model.requests().iter().filter(|request| request.user().ends_with("How is cost affected?")).count()
}

#[test]
fn more_results_are_read_where_the_answer_is_thin_or_disputed() {
    let settled = one_question(2, "");
    assert_eq!((rounds(&settled), settled.fetches()), (1, 12));
    assert!(!settled.prompt(Call::Draft).contains("found to disagree"));

    let thin = one_question(1, "");
    assert!(rounds(&thin) == 2 && thin.fetches() > 12 && thin.searches().len() == 3, "{}", thin.fetches());

    let dispute = "Site 1 gave 101 in 2019, and site 2 gave 102 in 2021.";
    let disputed = one_question(2, dispute);
    assert!(rounds(&disputed) == 2 && disputed.fetches() > 12);
    assert!(disputed.prompt(Call::Draft).contains(dispute));
    assert!(disputed.timeline().to_string().contains(dispute));
}

fn on(web: FakeWeb) -> Stage {
    let Stage { hdesk, model, .. } = Stage::new(author);
    Stage { hdesk: hdesk.env("SEARXNG_URL", &web.url), model, web }
}

#[test]
fn quick_reads_on_when_its_first_results_cannot_be_read_and_stays_one_call() {
    let web = FakeWeb::start();
    for dead in 0..6 {
        web.list(
            &web.serve(&format!("/gone/{dead}"), Page::status(404)),
            "Good tidal power",
            "How good is tidal power",
        );
    }
    web.page("/seventh", "Barrages", "Tidal barrages last 120 years.");
    let stage = on(web);
    let report = stage.run(&["--depth", "quick"]).exits(0).json();
    assert!(text(&report["body"]).contains("120 years"));
    assert_eq!(stage.calls(), [Call::Draft]);
}

#[test]
fn a_pages_source_is_followed_once_and_quoted_in_place_of_its_copy() {
    const FACT: &str =
        "Tidal power at the barrage came to 540 GWh in the year, which its keepers call a good result.";
    let html = |body: &str| Page::bytes("text/html; charset=utf-8", body.into());
    for depth in ["quick", "standard"] {
        let web = FakeWeb::start();
        let original = web
            .serve("/z/original", html(&format!("<p>{FACT}</p><p>Source: <a href=/further>a log</a></p>")));
        web.serve("/further", html("<p>Tidal power again.</p>"));
        let links = "<p>Source: <a href=/z/original>the keepers</a></p><p>See our <a href=/shop>shop</a>. \
            Cheese sells well, according to <a href=/cheese>a grocer</a>.</p>";
        web.list(&web.serve("/a/copy", html(&format!("<p>{FACT}</p>{links}"))), "Tidal power", "Tidal power");
        let stage = on(web);
        stage.run(&["--depth", depth]).exits(0);
        assert_eq!(stage.web.fetches(), ["/a/copy", "/z/original"]);
        let report = stage.hdesk.json(&["research", "show", "1"]);
        let quoted = items(&report["evidence"]).find(|it| it["quote"] == FACT).unwrap();
        assert_eq!(
            items(&report["sources"]).find(|it| it["id"] == quoted["source"]).unwrap()["url"],
            original
        );
    }
}

#[test]
fn every_gap_that_the_critic_names_is_researched_also_in_a_follow_up() {
    let stage = Stage::new(|request| match Call::of(request) {
        Call::Critique => {
            let gap = |n| json!({ "problem": format!("Gap {n} is open."), "query": format!("gap {n} of call {}", request.index) });
            Reply::json(json!({ "points": Vec::from_iter((0..11).map(gap)) }))
        }
        _ => author(request),
    });
    let gaps = || stage.searches().iter().filter(|query| query.starts_with("gap")).count();
    stage.run(&["--depth", "deep"]).exits(0);
    assert_eq!(gaps(), 11);
    stage.hdesk.json(&["research", "follow-up", "1", "Add Korea"]);
    assert_eq!(gaps(), 22);
}
