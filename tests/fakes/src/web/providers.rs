//! The request and answer shapes of the search providers.

use std::{cmp::Reverse, collections::HashMap};

use axum::{
    Json, Router,
    extract::{Query, State},
    http::{HeaderMap, StatusCode},
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use serde_json::{Value, json};

use super::{KEY, Listing, SearchFault, Shared, escape};

type Parameters = Query<HashMap<String, String>>;

pub(super) fn router() -> Router<Shared> {
    Router::new()
        .route("/search", get(searxng).post(tavily))
        .route("/web-search", post(bocha))
        .route("/web_search", post(zhipu))
        .route("/w/api.php", get(wikipedia))
        .route("/api/query", get(arxiv))
}

fn refuse(status: u16) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(json!({ "detail": { "error": "Refused" } }))).into_response()
}

fn has_key(headers: &HeaderMap) -> bool {
    headers.get("authorization").is_some_and(|value| *value == format!("Bearer {KEY}"))
}

/// Answers `query` with the best ten listings, each shaped by `item` and all wrapped by `envelope`.
async fn answer<T, R: IntoResponse>(
    site: &Shared,
    query: Option<&str>,
    item: impl Fn(&Listing, String) -> T,
    envelope: impl FnOnce(Vec<T>) -> R,
) -> Response {
    let Some(query) = query.filter(|query| !query.is_empty()) else { return refuse(400) };
    let (mut listings, fault, delay) = {
        let mut site = site.lock().unwrap();
        site.searches.push(query.into());
        (site.listings.clone(), site.fault, site.search_delay)
    };
    tokio::time::sleep(delay).await;
    let query = query.to_lowercase();
    if let Some(SearchFault::WantsEveryWord) = fault {
        let words = query.split_whitespace().filter(|word| *word != "and");
        let words: Vec<&str> = words.map(|word| word.trim_start_matches("all:")).collect();
        listings.retain(|it| {
            words.iter().all(|word| format!("{} {}", it.title, it.text).to_lowercase().contains(word))
        });
    }
    let words = query.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() > 2);
    let terms: Vec<&str> = words.chain(query.matches(|c: char| !c.is_ascii())).collect();
    listings.sort_by_cached_key(|listing| {
        let text = format!("{} {}", listing.title, listing.text).to_lowercase();
        Reverse(terms.iter().filter(|term| text.contains(**term)).count())
    });
    match fault {
        Some(SearchFault::Status(status)) => refuse(status),
        Some(SearchFault::Captcha) => Html("<html><form id=\"challenge\"></form></html>").into_response(),
        Some(SearchFault::EnginesDown) => {
            Json(json!({ "results": [], "unresponsive_engines": [["google", "CAPTCHA"]] })).into_response()
        }
        Some(SearchFault::NoBalance) => {
            let error = json!({ "code": "1113", "message": "余额不足或无可用资源包,请充值。" });
            (StatusCode::TOO_MANY_REQUESTS, Json(json!({ "error": error }))).into_response()
        }
        None | Some(SearchFault::WantsEveryWord) => {
            let items = listings
                .iter()
                .take(10)
                .map(|listing| item(listing, listing.text.chars().take(160).collect()));
            envelope(items.collect()).into_response()
        }
    }
}

async fn searxng(site: State<Shared>, parameters: Parameters) -> Response {
    if parameters.get("format").is_none_or(|format| format != "json") {
        return refuse(403);
    }
    let item = |it: &Listing, snippet| json!({ "url": it.url, "title": it.title, "content": snippet, "publishedDate": null });
    let envelope = |results| Json(json!({ "results": results, "unresponsive_engines": [] }));
    answer(&site, parameters.get("q").map(String::as_str), item, envelope).await
}

async fn tavily(site: State<Shared>, headers: HeaderMap, body: Json<Value>) -> Response {
    let is_keyless = headers.contains_key("x-tavily-access-mode") && !headers.contains_key("authorization");
    if !is_keyless && !has_key(&headers) {
        return refuse(401);
    }
    let item = |it: &Listing, snippet| json!({ "url": it.url, "title": it.title, "content": snippet, "raw_content": it.text });
    answer(&site, body["query"].as_str(), item, |results| Json(json!({ "results": results }))).await
}

async fn bocha(site: State<Shared>, headers: HeaderMap, body: Json<Value>) -> Response {
    if !has_key(&headers) {
        return refuse(401);
    }
    let item = |it: &Listing, snippet| json!({ "url": it.url, "name": it.title, "snippet": snippet });
    let envelope = |pages| Json(json!({ "code": 200, "data": { "webPages": { "value": pages } } }));
    answer(&site, body["query"].as_str(), item, envelope).await
}

async fn zhipu(site: State<Shared>, headers: HeaderMap, body: Json<Value>) -> Response {
    if !has_key(&headers) {
        return refuse(401);
    }
    let is_too_long = body["search_query"].as_str().is_some_and(|query| query.chars().count() > 70);
    if is_too_long || !body["search_intent"].is_boolean() {
        return refuse(400);
    }
    let item = |it: &Listing, snippet| json!({ "link": it.url, "title": it.title, "content": snippet });
    let envelope = |mut results: Vec<Value>| {
        results.push(json!({ "link": "", "title": "A result without a link" }));
        Json(json!({ "search_result": results }))
    };
    answer(&site, body["search_query"].as_str(), item, envelope).await
}

async fn wikipedia(site: State<Shared>, headers: HeaderMap, parameters: Parameters) -> Response {
    if !headers.contains_key("user-agent") {
        return refuse(403);
    }
    let item = |it: &Listing, snippet: String| json!({ "title": it.title, "snippet": format!("<span class=\"searchmatch\">{}</span>", escape(&snippet)) });
    let envelope = |results| Json(json!({ "query": { "search": results } }));
    answer(&site, parameters.get("srsearch").map(String::as_str), item, envelope).await
}

async fn arxiv(site: State<Shared>, parameters: Parameters) -> Response {
    let item = |it: &Listing, snippet: String| {
        let (id, title, summary) = (it.url.replace("/pdf/", "/abs/"), escape(&it.title), escape(&snippet));
        format!(
            "<entry><id>{id}</id><title>{title}</title><summary>\n {summary}</summary><published>2025-01-02T00:00:00Z</published></entry>"
        )
    };
    let envelope = |entries: Vec<String>| {
        format!("<feed xmlns=\"http://www.w3.org/2005/Atom\"><title>Query</title>{}</feed>", entries.concat())
    };
    answer(&site, parameters.get("search_query").map(String::as_str), item, envelope).await
}
