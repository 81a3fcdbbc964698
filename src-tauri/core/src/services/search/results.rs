//! Reads each provider's answer. One that is not a list of results is a block, never "nothing found".

use std::collections::HashMap;

use jiff::civil::Date;
use serde_json::Value;
use url::Url;

use super::{Hit, MOST_HITS, Provider, Query, SearchFault};
use crate::{
    services::{
        documents::{html, without_links},
        refusal::Refusal,
        xml::{self, Node},
    },
    settings::SearchProvider as Kind,
};

const LONGEST_TITLE: usize = 200;
const LONGEST_SNIPPET: usize = 4000;

pub(super) fn read(provider: &Provider, query: &Query, body: &[u8]) -> Result<Vec<Hit>, SearchFault> {
    let body = String::from_utf8_lossy(body);
    let not_results = || SearchFault::NotResults { provider: provider.name() };
    // arXiv answers in Atom. For the others, what is not JSON holds no list and is refused below.
    let json: Value = serde_json::from_str(&body).unwrap_or_default();
    let hits = match provider.kind {
        Kind::Searxng => listed(&json["results"], ["url", "title", "content", "publishedDate"]),
        Kind::Tavily => listed(&json["results"], ["url", "title", "content", "published_date"]),
        Kind::Zhipu => listed(&json["search_result"], ["link", "title", "content", "publish_date"]),
        Kind::Bocha => match json["code"].as_u64().or_else(|| json["code"].as_str()?.parse().ok()) {
            Some(200) => {
                listed(&json["data"]["webPages"]["value"], ["url", "name", "summary", "datePublished"])
                    .or(Some(Vec::new()))
            }
            Some(code) => return Err(SearchFault::of(provider, &Refusal::new(code as u16, &body))),
            None => None,
        },
        Kind::Wikipedia => listed(&json["query"]["search"], ["", "title", "snippet", ""]).map(|hits| {
            let wiki = provider.wiki(query.language.as_deref());
            let link = |hit: Hit| Hit {
                url: wiki.join(&format!("wiki/{}", hit.title.replace('%', "%25").replace(' ', "_"))).into(),
                ..hit
            };
            hits.into_iter().map(link).collect()
        }),
        Kind::Arxiv => papers(&body),
    };
    let is_page = |hit: &Hit| Url::parse(&hit.url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    let hits: Vec<Hit> =
        hits.ok_or_else(not_results)?.into_iter().filter(is_page).take(MOST_HITS).map(tidy).collect();
    match json["unresponsive_engines"].as_array() {
        Some(engines) if hits.is_empty() && !engines.is_empty() => Err(SearchFault::EnginesDown {
            engines: engines.iter().take(8).map(engine).collect::<Vec<_>>().join(", "),
        }),
        _ => Ok(hits),
    }
}

/// `names` are those of the address, the title, the snippet and the date.
fn listed(list: &Value, names: [&str; 4]) -> Option<Vec<Hit>> {
    let hit = |item: &Value| {
        let field = |name: &str| item[name].as_str().filter(|text| !text.trim().is_empty()).map(String::from);
        Hit {
            url: field(names[0]).unwrap_or_default(),
            title: field(names[1]).unwrap_or_default(),
            snippet: field(names[2]).or_else(|| field("snippet")).unwrap_or_default(),
            text: field("raw_content")
                .map(|page| without_links(&page))
                .filter(|page| !page.trim().is_empty()),
            published: field(names[3]),
        }
    };
    Some(list.as_array()?.iter().map(hit).collect())
}

/// Each paper is linked as its PDF, with the abstract to fall back on.
fn papers(atom: &str) -> Option<Vec<Hit>> {
    let (mut hits, mut is_feed) = (Vec::new(), false);
    let (mut fields, mut text) = (HashMap::new(), String::new());
    let walked = xml::walk(atom, |node| match node {
        Node::Open(name) => {
            is_feed |= name == "feed";
            text.clear();
        }
        Node::Text(piece) => text.push_str(piece),
        Node::Close("entry") => {
            let mut field = |name: &str| fields.remove(name).unwrap_or_default();
            let [id, title, snippet, published]: [String; 4] =
                ["id", "title", "summary", "published"].map(&mut field);
            let url = id.trim().replace("http://arxiv.org", "https://arxiv.org").replace("/abs/", "/pdf/");
            hits.push(Hit { url, title, snippet, text: None, published: Some(published) });
        }
        Node::Close(name) => drop(fields.insert(name.to_owned(), std::mem::take(&mut text))),
    });
    let is_error = hits.iter().any(|hit| hit.url.contains("/api/errors"));
    (walked.is_ok() && is_feed && !is_error).then_some(hits)
}

fn tidy(hit: Hit) -> Hit {
    let plain = |text: &str, most: usize| html::plain(&text.chars().take(most).collect::<String>());
    // A date of another form counts as none, and the page's own is used.
    let day = |text: String| Some(text.trim().get(..10)?.parse::<Date>().ok()?.to_string());
    Hit {
        title: plain(&hit.title, LONGEST_TITLE),
        snippet: plain(&without_links(&hit.snippet), LONGEST_SNIPPET),
        published: hit.published.and_then(day),
        ..hit
    }
}

/// SearXNG gives an engine as its name and a cause.
fn engine(engine: &Value) -> String {
    let parts = engine.as_array().map_or(std::slice::from_ref(engine), Vec::as_slice);
    parts.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(": ").chars().take(80).collect()
}
