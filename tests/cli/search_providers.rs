//! Each search provider gets a query that it can answer, and what it sends is stored as plain text.

use hermes_fakes::web::{FakeWeb, KEY, SearchFault};

use crate::hdesk::{Hdesk, Outcome};

const ENGLISH: &str = "I would like you to help me understand the tidal range at Brest, with a focus on what it means \
    for sailors who arrive at night";
const CHINESE: &str = "请帮我详细调研一下钱塘江大潮的成因，以及它对航运有哪些影响？";
const FACT: &str = "The tidal range at Brest reaches 7.3 metres.";

fn research(provider: &str, web: &FakeWeb, goal: &str) -> Outcome {
    let hdesk = Hdesk::new();
    let set = |key: &str, value| hdesk.run(&["config", "set", &format!("search.{key}"), value]).exits(0);
    set("providers", provider);
    set("contact", "someone@example.org");
    set(&format!("{provider}_url"), &web.url);
    if provider == "zhipu" {
        set("zhipu_key", KEY);
    }
    hdesk.run(&["research", "run", goal, "--depth", "quick", "--allow-private-hosts", "--json"])
}

fn strict_web() -> FakeWeb {
    let web = FakeWeb::start();
    web.page("/wiki/Brest", "Brest", FACT);
    web.page("/wiki/Qiantang", "Qiantang", "钱塘江大潮的成因是天体引力和喇叭形的河口，潮差可达 8.9 米。");
    web.fail_searches(Some(SearchFault::WantsEveryWord));
    web
}

#[test]
fn wikipedia_and_arxiv_get_a_few_words_of_the_subject_and_then_fewer() {
    for (provider, goal, found) in [
        ("wikipedia", ENGLISH, "7.3 metres"),
        ("wikipedia", CHINESE, "8.9 米"),
        ("arxiv", ENGLISH, "7.3 metres"),
    ] {
        let web = strict_web();
        let report = research(provider, &web, goal).exits(0).json();
        assert!(report["markdown"].as_str().unwrap().contains(found), "{:?}", web.searches());
        assert!(web.searches().len() > 1 && !web.searches().concat().contains(" OR "));
    }
}

#[test]
fn arxiv_is_sent_no_chinese_and_says_so() {
    let web = strict_web();
    assert!(research("arxiv", &web, CHINESE).stdout.contains("search.no_words"));
    assert!(web.searches().is_empty());
    research("arxiv", &web, "调研一下 Brest 的潮差");
    assert_eq!(web.searches(), ["all:brest"]);
}

#[test]
fn zhipu_gets_seventy_characters_and_a_spent_balance_is_named_at_once() {
    let web = FakeWeb::start();
    web.page("/brest", "Brest", FACT);
    research("zhipu", &web, ENGLISH).exits(0);
    assert!(web.searches()[0].contains("tidal range brest"));
    web.fail_searches(Some(SearchFault::NoBalance));
    assert_eq!(research("zhipu", &web, "tides").exits(3).json()["error"]["code"], "search.quota");
    assert_eq!(web.searches().len(), 2);
}

#[test]
fn a_page_from_tavily_is_stored_without_links_and_images() {
    let web = FakeWeb::start();
    let page = "![](https://img.example/1987.png)\n\nThe [tidal range](https://a.example/wiki/Range_(2041)) at Brest reaches 7.3 metres.";
    web.list(&format!("{}/brest", web.url), "Brest", page);
    assert_eq!(
        research("tavily", &web, "tidal range at Brest").exits(0).json()["evidence"][0]["quote"],
        FACT
    );
}
