//! The pages that one question has to hand, and how it gets more: by a search, further results, and links to sources.

use std::{collections::HashSet, sync::Arc};

use super::{
    corpus::{self, Corpus, IndexedPage},
    provenance,
    reading::{self, SearchHit},
};
use crate::{
    Result,
    research::{Depth, passages::Words, rows::timeline::PhaseBranch, run::Run, run_config::RunConfig},
};

/// For each batch of results. A page that a link led to is not followed further.
const MOST_LINKS: usize = 3;

/// How many results of a question's first search are read.
pub(super) fn first_pages(config: &RunConfig) -> usize {
    let pages = match config.depth {
        Depth::Quick => 6,
        _ if !config.digest => return 4,
        Depth::Standard => 8,
        Depth::Deep => 12,
    };
    if config.request.is_empty() { pages } else { pages / 3 }
}

pub(super) struct Gatherer<'a> {
    run: &'a Run,
    at: PhaseBranch,
    question: &'a str,
    pub pages: Vec<Arc<IndexedPage>>,
    pub queries: Vec<String>,
    visited: HashSet<String>,
    /// The results of the last search that have not been read, best first.
    unread: Vec<SearchHit>,
    /// How many of `pages` have had their links looked at.
    looked_at: usize,
}

impl<'a> Gatherer<'a> {
    pub fn new(run: &'a Run, corpus: &Corpus, at: PhaseBranch, question: &'a str) -> Self {
        let (pages, visited) = (corpus.indexed_pages.clone(), HashSet::new());
        Self { run, at, question, pages, queries: Vec::new(), visited, unread: Vec::new(), looked_at: 0 }
    }

    /// Searches, and reads up to `most` results that this question has not read. Gives how many pages it gained.
    pub async fn search(&mut self, query: &str, most: usize) -> Result<usize> {
        self.queries.push(query.to_owned());
        if !self.run.config().search || query.is_empty() {
            return Ok(0);
        }
        self.unread = provenance::first_hand_first(reading::search(self.run, self.at, query).await?, query);
        self.read_more(most).await
    }

    pub fn has_more(&self) -> bool {
        self.unread.iter().any(|hit| !self.visited.contains(&hit.url))
    }

    /// Reads up to `most` further results, and the sources that they point to.
    pub async fn read_more(&mut self, most: usize) -> Result<usize> {
        let before = self.pages.len();
        let mut hits = std::mem::take(&mut self.unread);
        hits.retain(|hit| !self.visited.contains(&hit.url));
        self.unread = hits.split_off(most.min(hits.len()));
        self.read(&hits).await?;
        let linked = self.linked_sources();
        self.read(&linked).await?;
        self.looked_at = self.pages.len();
        Ok(self.pages.len() - before)
    }

    fn linked_sources(&self) -> Vec<SearchHit> {
        let asked = Words::of(self.queries.last().map_or(self.question, String::as_str));
        let named =
            self.pages[self.looked_at..].iter().flat_map(|it| provenance::sources_named_by(&it.page, &asked));
        let mut seen = self.visited.clone();
        let new = named.filter(|url| self.run.config().filters.allow(url, None) && seen.insert(url.clone()));
        new.take(MOST_LINKS).map(SearchHit::bare).collect()
    }

    async fn read(&mut self, hits: &[SearchHit]) -> Result<()> {
        for hit in hits {
            self.visited.insert(hit.url.clone());
        }
        // The timeline names each page that could not be read.
        let ids = reading::follow(self.run, self.at, hits).await?.into_iter().flatten().collect();
        self.pages.extend(corpus::open(self.run, ids).await?);
        Ok(())
    }
}
