//! Searches and fetches, each as a saved step, and stores every page that is read.

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    research::{
        Activity, EventKind, Origin, SourceId,
        fault::ResearchFault,
        language::ReportLanguage,
        rows::{
            sources::{self, NewPage},
            timeline::PhaseBranch,
        },
        run::Run,
    },
    services::{documents::Document, search::Query},
};

/// A search result.
#[derive(Serialize, Deserialize)]
pub(super) struct SearchHit {
    pub url: String,
    title: String,
    snippet: String,
    /// The whole page, where the search service sends it.
    text: Option<String>,
    published: Option<String>,
}

/// The results that pass the run's filters, best first.
pub(super) async fn search(run: &Run, at: PhaseBranch, text: &str) -> Result<Vec<SearchHit>> {
    let filters = &run.config().filters;
    let search = async {
        run.doing(at, Activity::Searching);
        let query = Query {
            text: text.to_owned(),
            // The plan chooses each query's language for its sources, whatever the report's is.
            language: ReportLanguage::choose("", text).search_code(),
            since: filters.since,
            include_domains: filters.include_domains.clone(),
            exclude_domains: filters.exclude_domains.clone(),
        };
        let (hits, failures) = run.services.search.find(&query).await.inspect_err(|error| {
            run.add_event(at, EventKind::SearchFailed { query: text.to_owned(), error: error.clone() });
        })?;
        failures.into_iter().for_each(|error| run.add_event(at, EventKind::Warning { error }));
        let hits = hits.into_iter().map(|hit| SearchHit {
            url: hit.url,
            title: hit.title,
            snippet: hit.snippet,
            text: hit.text,
            published: hit.published,
        });
        let hits: Vec<SearchHit> =
            hits.filter(|hit| filters.allow(&hit.url, hit.published.as_deref())).collect();
        run.add_event(at, EventKind::Searched { query: query.text, count: hits.len() as u32 });
        Ok(hits)
    };
    run.step("search", text.to_lowercase(), search).await
}

/// Reads `hits` side by side. A page that cannot be read is represented by its snippet, or by why not.
pub(super) async fn follow(run: &Run, at: PhaseBranch, hits: &[SearchHit]) -> Result<Vec<Result<SourceId>>> {
    let mut reads = Vec::new();
    for hit in hits {
        reads.push(run.step("page", &hit.url, read(run, at, &hit.url, Some(hit))));
    }
    try_join_all(reads).await
}

/// Reads an address that the user gave.
pub(super) async fn visit(run: &Run, at: PhaseBranch, url: &str) -> Result<Result<SourceId>> {
    run.step("given page", url, read(run, at, url, None)).await
}

/// The outer error ends the run; the inner one is only this page's.
async fn read(
    run: &Run,
    at: PhaseBranch,
    url: &str,
    hit: Option<&SearchHit>,
) -> Result<Result<SourceId, Error>> {
    let (task, address) = (run.version.task, url.to_owned());
    if let Some(stored) = run.context.store.read(move |db| sources::fetched(db, task, &address)).await? {
        return Ok(Ok(stored));
    }
    let from_hit = |text: &str| Document {
        url: url.to_owned(),
        title: hit.map(|hit| hit.title.clone()).unwrap_or_default(),
        text: text.to_owned(),
        ..Document::default()
    };
    run.doing(at, Activity::Reading);
    let fetched = match hit.and_then(|hit| hit.text.as_deref()).filter(|text| !text.trim().is_empty()) {
        Some(text) => Ok(from_hit(text)),
        None => run.services.pages.fetch(url, run.config().allow_private_hosts).await,
    };
    let (mut document, snippet_only) = match fetched {
        Ok(document) => {
            run.add_event(at, EventKind::Read { url: document.url.clone(), title: document.title.clone() });
            (document, false)
        }
        Err(error) => {
            run.add_event(at, EventKind::Unread { url: url.to_owned(), error: error.clone() });
            match hit.map(|hit| hit.snippet.trim()).filter(|snippet| !snippet.is_empty()) {
                Some(snippet) => (from_hit(snippet), true),
                None => return Ok(Err(error)),
            }
        }
    };
    if let Some(hit) = hit {
        if !run.config().filters.allow(&document.url, None) {
            return Ok(Err(ResearchFault::FilteredOut { url: document.url }.into()));
        }
        if document.title.trim().is_empty() {
            document.title.clone_from(&hit.title);
        }
    }
    let origin = if hit.is_some() { Origin::Search } else { Origin::User };
    let published = hit.and_then(|hit| hit.published.clone());
    let page = NewPage { document, asked_url: url.to_owned(), origin, snippet_only, published };
    let now = run.context.clock.now();
    run.context.store.write(move |tx| sources::store(tx, task, &page, now)).await.map(Ok)
}
