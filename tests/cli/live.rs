//! Checks against real servers, which the environment names as it does for `hdesk`. They run on request:
//! `cargo test --workspace --test cli live -- --ignored --test-threads 1`. A tiny model will do, since they ask
//! only that the work finishes.

use std::path::Path;

use crate::hdesk::Hdesk;

/// An `hdesk` that knows the endpoints whose variables start with `prefixes`. The first must be set.
fn with_endpoints(prefixes: &[&str]) -> Hdesk {
    let needed = format!("{}_BASE_URL", prefixes[0]);
    assert!(std::env::var(&needed).is_ok(), "set {needed}");
    let chosen = std::env::vars().filter(|(name, _)| prefixes.iter().any(|prefix| name.starts_with(prefix)));
    chosen.fold(Hdesk::new(), |hdesk, (name, value)| hdesk.env(&name, &value))
}

fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

#[test]
#[ignore = "needs a model"]
fn every_endpoint_passes_its_check() {
    with_endpoints(&["LLM", "EMBEDDING", "HERMES", "SEARXNG"]).run(&["doctor"]).exits(0);
}

#[test]
#[ignore = "needs a model"]
fn standard_research_over_a_folder_finishes() {
    let docs = repository().join("docs");
    let arguments = [
        "research",
        "run",
        "How are citations checked?",
        "--depth",
        "standard",
        "--docs",
        docs.to_str().unwrap(),
    ];
    assert_eq!(with_endpoints(&["LLM", "EMBEDDING"]).json(&arguments)["status"], "done");
}

#[test]
#[ignore = "needs a model"]
fn a_review_finishes() {
    let diff = "--- a/mean.py\n+++ b/mean.py\n@@ -1,2 +1,2 @@\n def mean(xs):\n-    return sum(xs) / len(xs)\n+    return sum(xs) / (len(xs) - 1)\n";
    let arguments = ["review", "diff", "-", "--require-model", "--json"];
    assert_eq!(with_endpoints(&["LLM"]).run_with_input(&arguments, diff.as_bytes()).json()["complete"], true);
}

#[test]
#[ignore = "needs a gateway"]
fn deep_research_on_a_gateway_finishes_with_sources() {
    let report = with_endpoints(&["HERMES"]).json(&[
        "research",
        "run",
        "Why are there two tides a day?",
        "--depth",
        "deep",
    ]);
    assert!(report["sources"][0]["url"].is_string(), "{report}");
}
