//! Searches and fetches, each as a saved step, and stores every page that is read.

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Result,
    research::{
        Activity, Happening, Origin, SourceId,
        fault::ResearchFault,
        language::ReportLanguage,
        rows::{
            sources::{self, NewPage},
            timeline::Spot,
        },
        run::Run,
    },
    services::{documents::Document, search::Query},
};

/// A search result.
#[derive(Serialize, Deserialize)]
pub(super) struct Lead {
    pub url: String,
    title: String,
    snippet: String,
    /// The whole page, where the search service sends it.
    text: Option<String>,
    published: Option<String>,
}

/// The results that pass the run's filters, best first.
pub(super) async fn search(run: &Run, spot: Spot, text: &str) -> Result<Vec<Lead>> {
    let filters = &run.brief().filters;
    let search = async {
        run.doing(spot, Activity::Searching);
        let query = Query {
            text: text.to_owned(),
            // The plan chooses each query's language for its sources, whatever the report's is.
            language: ReportLanguage::choose("", text).search_code(),
            since: filters.since,
            include_domains: filters.include_domains.clone(),
            exclude_domains: filters.exclude_domains.clone(),
        };
        let (hits, failures) = run.services.search.find(&query).await.inspect_err(|error| {
            run.tell(spot, Happening::SearchFailed { query: text.to_owned(), error: error.clone() });
        })?;
        failures.into_iter().for_each(|error| run.tell(spot, Happening::Warning { error }));
        let leads = hits.into_iter().map(|hit| Lead {
            url: hit.url,
            title: hit.title,
            snippet: hit.snippet,
            text: hit.text,
            published: hit.published,
        });
        let leads: Vec<Lead> =
            leads.filter(|lead| filters.allow(&lead.url, lead.published.as_deref())).collect();
        run.tell(spot, Happening::Searched { query: query.text, count: leads.len() as u32 });
        Ok(leads)
    };
    run.step("search", text.to_lowercase(), search).await
}

/// Reads `leads` side by side. A page that cannot be read is represented by its snippet, or by why not.
pub(super) async fn follow(run: &Run, spot: Spot, leads: &[Lead]) -> Result<Vec<Result<SourceId>>> {
    let mut reads = Vec::new();
    for lead in leads {
        reads.push(run.step("page", &lead.url, read(run, spot, &lead.url, Some(lead))));
    }
    try_join_all(reads).await
}

/// Reads an address that the user gave.
pub(super) async fn visit(run: &Run, spot: Spot, url: &str) -> Result<Result<SourceId>> {
    run.step("given page", url, read(run, spot, url, None)).await
}

/// The outer error ends the run; the inner one is only this page's.
async fn read(run: &Run, spot: Spot, url: &str, lead: Option<&Lead>) -> Result<Result<SourceId, Error>> {
    let (task, address) = (run.version.task, url.to_owned());
    if let Some(stored) = run.context.store.read(move |db| sources::fetched(db, task, &address)).await? {
        return Ok(Ok(stored));
    }
    let from_lead = |text: &str| Document {
        url: url.to_owned(),
        title: lead.map(|lead| lead.title.clone()).unwrap_or_default(),
        text: text.to_owned(),
        page_starts: Vec::new(),
    };
    run.doing(spot, Activity::Reading);
    let fetched = match lead.and_then(|lead| lead.text.as_deref()).filter(|text| !text.trim().is_empty()) {
        Some(text) => Ok(from_lead(text)),
        None => run.services.pages.fetch(url, run.brief().allow_private_hosts).await,
    };
    let (mut document, snippet_only) = match fetched {
        Ok(document) => {
            run.tell(spot, Happening::Read { url: document.url.clone(), title: document.title.clone() });
            (document, false)
        }
        Err(error) => {
            run.tell(spot, Happening::Unread { url: url.to_owned(), error: error.clone() });
            match lead.map(|lead| lead.snippet.trim()).filter(|snippet| !snippet.is_empty()) {
                Some(snippet) => (from_lead(snippet), true),
                None => return Ok(Err(error)),
            }
        }
    };
    if let Some(lead) = lead {
        if !run.brief().filters.allow(&document.url, None) {
            return Ok(Err(ResearchFault::FilteredOut { url: document.url }.into()));
        }
        if document.title.trim().is_empty() {
            document.title.clone_from(&lead.title);
        }
    }
    let origin = if lead.is_some() { Origin::Search } else { Origin::User };
    let published = lead.and_then(|lead| lead.published.clone());
    let page = NewPage { document, asked_url: url.to_owned(), origin, snippet_only, published };
    let now = run.context.clock.now();
    run.context.store.write(move |tx| sources::store(tx, task, &page, now)).await.map(Ok)
}
