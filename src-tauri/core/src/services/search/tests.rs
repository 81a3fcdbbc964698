//! Each provider against a stand-in that speaks its protocol.

use std::time::Instant;

use hermes_fakes::web::{FakeWeb, KEY, SearchFault as Switch};
use jiff::ToSpan;

use super::*;
use crate::Clock;

async fn set_up(providers: &str) -> (tempfile::TempDir, FakeWeb, Search) {
    let web = FakeWeb::start();
    web.page("/pdf/1", "Tides & currents", "Two a day.");
    let (folder, context) = Context::for_test(Clock::manual(Clock::default().zoned()), &[]);
    context.config.set("search.providers", providers.into()).await.unwrap();
    for name in providers.split(',') {
        context.config.set(&format!("search.{name}_url"), web.url.as_str().into()).await.unwrap();
        if ["bocha", "zhipu"].contains(&name) {
            context.config.set(&format!("search.{name}_key"), KEY.into()).await.unwrap();
        }
    }
    (folder, web, Search::new(context))
}

fn query(text: &str) -> Query {
    Query { text: text.into(), language: Some("en".into()), ..Query::default() }
}

#[tokio::test]
async fn nothing_is_searched_by_default() {
    let (_folder, context) = Context::for_test(Clock::default(), &[]);
    assert!(!Search::new(context).is_set_up().await.unwrap());
}

#[tokio::test]
async fn every_provider_gives_plain_hits() {
    for provider in ["searxng", "tavily", "bocha", "zhipu", "wikipedia", "arxiv"] {
        let (_folder, web, search) = set_up(provider).await;
        let (hits, _) = search.find(&query("tides")).await.unwrap();
        let path = if provider == "wikipedia" { "/wiki/Tides_&_currents" } else { "/pdf/1" };
        let found: Vec<_> =
            hits.iter().map(|hit| (hit.url.clone(), hit.title.as_str(), hit.snippet.as_str())).collect();
        assert_eq!(found, [(format!("{}{path}", web.url), "Tides & currents", "Two a day.")], "{provider}");
    }
}

#[tokio::test]
async fn hits_are_merged_and_kept_for_some_hours() {
    let (_folder, web, search) = set_up("searxng,bocha").await;
    for _ in 0..2 {
        assert_eq!(search.find(&query("tides")).await.unwrap().0.len(), 1);
    }
    assert_eq!(web.searches().len(), 2);
    let clock = &search.context.clock;
    clock.set(clock.zoned().checked_add(7.hours()).unwrap());
    search.find(&query("tides")).await.unwrap();
    assert_eq!(web.searches().len(), 4);
}

#[tokio::test]
async fn a_blocked_search_is_an_error() {
    for (provider, switch, code) in [
        ("searxng", Switch::Status(403), "search.json_disabled"),
        ("searxng", Switch::Status(429), "search.rate_limited"),
        ("searxng", Switch::EnginesDown, "search.engines_down"),
        ("searxng", Switch::Captcha, "search.not_results"),
        ("arxiv", Switch::Captcha, "search.not_results"),
        ("tavily", Switch::Status(432), "search.quota"),
        ("zhipu", Switch::Status(401), "search.key_refused"),
    ] {
        let (_folder, web, search) = set_up(provider).await;
        web.fail_searches(Some(switch));
        assert_eq!(search.find(&query("tides")).await.unwrap_err().code, code, "{provider}");
    }
}

#[tokio::test]
async fn requests_beyond_a_burst_are_spaced_out() {
    let (_folder, _web, search) = set_up("bocha").await;
    let (queries, started) = (["a", "b", "c", "d", "e", "f"].map(query), Instant::now());
    futures::future::try_join_all(queries.iter().map(|query| search.find(query))).await.unwrap();
    assert!(started.elapsed() >= Duration::from_millis(700));
}
