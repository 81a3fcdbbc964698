//! Searches and fetches, each as a saved step, and stores every page that is read.

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Moment, Result,
    research::{
        Activity, EventKind, Origin, Source, SourceId,
        fault::ResearchFault,
        language::ReportLanguage,
        passages::Words,
        rows::{
            sources::{self, NewPage},
            timeline::PhaseBranch,
        },
        run::Run,
        run_config::{Filters, day_of},
    },
    services::{documents::Document, search::Query},
};

/// A snippet may add a date or a site's name to a page that it repeats.
const MOST_OF_A_SNIPPET: f32 = 0.6;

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

impl SearchHit {
    /// An address that a gateway found, of which nothing else is known.
    pub fn bare(url: String) -> Self {
        Self { url, title: String::new(), snippet: String::new(), text: None, published: None }
    }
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

/// Fetches a search result that is stored from an earlier version, unless this one has done that.
pub(super) async fn revisit(
    run: &Run,
    at: PhaseBranch,
    source: &Source,
    url: String,
) -> Result<Result<SourceId>> {
    let hit = SearchHit { title: source.title.clone(), ..SearchHit::bare(url) };
    run.step("page again", &hit.url, read(run, at, &hit.url, Some(&hit))).await
}

/// What was fetched before this is fetched again.
fn fresh_since(run: &Run) -> Moment {
    if run.config().rerun { run.version.created_at } else { Moment(0) }
}

/// The outer error ends the run; the inner one is only this page's.
async fn read(
    run: &Run,
    at: PhaseBranch,
    url: &str,
    hit: Option<&SearchHit>,
) -> Result<Result<SourceId, Error>> {
    let (task, address, since) = (run.version.task, url.to_owned(), fresh_since(run));
    if let Some(stored) =
        run.context.store.read(move |db| sources::fetched(db, task, &address, since)).await?
    {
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
    let published = match (hit.and_then(|hit| hit.published.clone()), &fetched) {
        (Some(given), _) if day_of(&given).is_some() => Some(given),
        (given, Ok(document)) => document.published.clone().or(given),
        (given, Err(_)) => given,
    };
    let reached = fetched.as_ref().map_or(url, |document| &document.url);
    if let Some(error) = hit.and_then(|_| filtered_out(&run.config().filters, reached, published.as_deref()))
    {
        run.add_event(at, EventKind::Unread { url: url.to_owned(), error: error.clone() });
        return Ok(Err(error));
    }
    let snippet = hit.map_or("", |hit| hit.snippet.trim());
    let fetched = fetched.and_then(|page| match says_less(&page, snippet) {
        true => Err(ResearchFault::PageSaysLess.into()),
        false => Ok(page),
    });
    let (mut document, snippet_only) = match fetched {
        Ok(document) => {
            run.add_event(at, EventKind::Read { url: document.url.clone(), title: document.title.clone() });
            pass_on_warnings(run, at, &document);
            (document, false)
        }
        Err(error) => {
            run.add_event(at, EventKind::Unread { url: url.to_owned(), error: error.clone() });
            if snippet.is_empty() {
                return Ok(Err(error));
            }
            (from_hit(snippet), true)
        }
    };
    document.published = published;
    if let Some(hit) = hit.filter(|_| document.title.trim().is_empty()) {
        document.title.clone_from(&hit.title);
    }
    let origin = if hit.is_some() { Origin::Search } else { Origin::User };
    let page = NewPage { document, asked_url: url.to_owned(), origin, snippet_only };
    let now = run.context.clock.now();
    run.context.store.write(move |tx| sources::store(tx, task, &page, now)).await.map(Ok)
}

/// Only the page itself shows where a redirect leads, and often when it was published.
fn filtered_out(filters: &Filters, url: &str, published: Option<&str>) -> Option<Error> {
    if !filters.allow(url, None) {
        return Some(ResearchFault::FilteredOut { url: url.to_owned() }.into());
    }
    let day = published.filter(|_| !filters.allow(url, published)).and_then(day_of)?;
    Some(ResearchFault::TooOld { published: day.to_string() }.into())
}

/// Whether the page is shorter than its snippet and lacks much of it, as the shell of a scripted page does.
fn says_less(page: &Document, snippet: &str) -> bool {
    let letters = snippet.chars().filter(|c| c.is_alphanumeric()).count();
    page.text.chars().filter(|c| c.is_alphanumeric()).take(letters).count() < letters
        && Words::of(snippet).share_in(&Words::of(&page.text)) < MOST_OF_A_SNIPPET
}

/// Shows a guess at a document's encoding, and what was not read of it.
pub(super) fn pass_on_warnings(run: &Run, at: PhaseBranch, document: &Document) {
    warnings_of(document).into_iter().for_each(|warning| run.warn(at, warning));
}

/// Each names the document.
pub(in crate::research) fn warnings_of(document: &Document) -> Vec<Error> {
    let named = |cause: Error| match cause.params.contains_key("path") {
        true => cause,
        false => ResearchFault::ReadWithWarning { address: document.url.clone(), cause }.into(),
    };
    document.warnings.iter().cloned().map(named).collect()
}
