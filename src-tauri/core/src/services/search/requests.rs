//! Words a query as each provider wants it.

use jiff::civil::Date;
use reqwest::{RequestBuilder, header};
use serde_json::json;

use super::{Provider, Query, SearchFault, keywords::Keywords};
use crate::{services::http, settings::SearchProvider as Kind};

const COUNT: usize = 10;
const LONGEST_QUERY: usize = 380;
const LONGEST_AT_ZHIPU: usize = 70;

/// What to send for `text`, in the order to try until something is found. Empty if the provider can take none of it.
pub(super) fn wordings(provider: &Provider, text: &str) -> Vec<String> {
    let within = |most| match text.chars().count() <= most {
        true => vec![text.to_owned()],
        false => vec![Keywords::of(text).within(most)],
    };
    match provider.kind {
        // These two want every word to occur, which a whole question rarely does.
        Kind::Wikipedia => Keywords::of(text).narrowing(),
        Kind::Arxiv => Keywords::of(text).in_latin_script().narrowing(),
        Kind::Zhipu => within(LONGEST_AT_ZHIPU),
        Kind::Searxng | Kind::Tavily | Kind::Bocha => within(LONGEST_QUERY),
    }
}

/// `text` is one of the query's [`wordings`].
pub(super) fn build(
    provider: &Provider,
    query: &Query,
    text: &str,
    today: Date,
) -> Result<RequestBuilder, SearchFault> {
    let endpoint = &provider.endpoint;
    let range = |names| range(query.since, today, names);
    let post_with_key = |path: &str| match &provider.key {
        Some(key) => Ok(endpoint.client.post(endpoint.join(path)).bearer_auth(key.expose())),
        None => Err(SearchFault::NoKey { provider: provider.name() }),
    };
    Ok(match provider.kind {
        Kind::Searxng => {
            let is_route = endpoint.url.path().ends_with("/search");
            let mut url = if is_route { endpoint.url.clone() } else { endpoint.join("search") };
            url.set_query(None);
            let options = [
                ("language", query.language.as_deref()),
                ("time_range", range(["day", "month", "month", "year"])),
            ];
            endpoint
                .client
                .get(url)
                .query(&[("q", with_sites(text, query).as_str()), ("format", "json")])
                .query(&options)
        }
        Kind::Tavily => {
            let keyless =
                |_| endpoint.client.post(endpoint.join("search")).header("x-tavily-access-mode", "keyless");
            let mut body = json!({
                "query": text, "max_results": COUNT, "search_depth": "basic", "include_raw_content": "markdown",
                "include_domains": query.include_domains, "exclude_domains": query.exclude_domains,
            });
            if let Some(range) = range(["day", "week", "month", "year"]) {
                body["time_range"] = range.into();
            }
            post_with_key("search").unwrap_or_else(keyless).json(&body)
        }
        Kind::Bocha => {
            let freshness = range(["oneDay", "oneWeek", "oneMonth", "oneYear"]).unwrap_or("noLimit");
            let mut body = json!({ "query": text, "count": COUNT, "summary": true, "freshness": freshness });
            for (name, domains) in [("include", &query.include_domains), ("exclude", &query.exclude_domains)]
            {
                if !domains.is_empty() {
                    body[name] = domains.join("|").into();
                }
            }
            post_with_key("web-search")?.json(&body)
        }
        Kind::Zhipu => post_with_key("web_search")?.json(&json!({
            "search_query": text, "search_engine": "search_std", "search_intent": false,
            "count": COUNT, "content_size": "high",
            "search_recency_filter": range(["oneDay", "oneWeek", "oneMonth", "oneYear"]).unwrap_or("noLimit"),
        })),
        Kind::Wikipedia => {
            let contact =
                if provider.contact.is_empty() { "desktop research app" } else { &provider.contact };
            let fixed = [
                ("action", "query"),
                ("list", "search"),
                ("format", "json"),
                ("formatversion", "2"),
                ("srlimit", "5"),
            ];
            let request = endpoint.client.get(provider.wiki(query.language.as_deref()).join("w/api.php"));
            request
                .query(&fixed)
                .query(&[("srsearch", text)])
                .header(header::USER_AGENT, format!("{} ({contact})", http::USER_AGENT))
        }
        Kind::Arxiv => {
            let term = |word: &str| match word.chars().all(char::is_alphanumeric) {
                true => format!("all:{word}"),
                false => format!("all:\"{word}\""),
            };
            let search = text.split(' ').map(term).collect::<Vec<_>>().join(" AND ");
            let parameters =
                [("search_query", search.as_str()), ("max_results", "5"), ("sortBy", "relevance")];
            endpoint.client.get(endpoint.join("api/query")).query(&parameters)
        }
    })
}

/// The name of the shortest of a day, a week, a month and a year that reaches back to `since`.
fn range(since: Option<Date>, today: Date, names: [&'static str; 4]) -> Option<&'static str> {
    let days = today.duration_since(since?).as_hours() / 24;
    [1, 7, 30, 365].into_iter().zip(names).find(|(most, _)| days < *most).map(|(_, name)| name)
}

fn with_sites(text: &str, query: &Query) -> String {
    // SearXNG takes a word that starts with `!` for a command, and may answer it with a redirect.
    let words = text.split_whitespace().map(|word| word.trim_start_matches(['!', ':']).to_owned());
    let included =
        query.include_domains.iter().map(|domain| format!("site:{domain}")).collect::<Vec<_>>().join(" OR ");
    let excluded = query.exclude_domains.iter().map(|domain| format!("-site:{domain}"));
    words.chain([included]).chain(excluded).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
