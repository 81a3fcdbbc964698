//! Reads objects and lists. An answer that is read again is asked for with its ETag, since a 304 costs no quota.

use std::{
    any::Any,
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use http::{HeaderMap, header};
use serde::de::DeserializeOwned;
use url::Url;

use super::{
    GithubFault, Session,
    session::{Answer, JSON},
};
use crate::{Error, Result, sync::lock};

const PAGE_SIZE: usize = 100;
const MOST_PAGES: usize = 100;
/// Counted as the answers came. Only the fields that we read are kept, which is far less.
const MOST_BYTES_KEPT: usize = 16 << 20;
const BYTES_PER_ENTRY: usize = 1 << 10;

/// An answer, with the ETag that asks whether all of it is still the same.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tagged<T> {
    pub value: T,
    pub etag: Option<String>,
    size: usize,
}

impl<T> Tagged<T> {
    pub(super) fn new(value: T, answer: &Answer) -> Self {
        let etag = answer.headers.get(header::ETAG).and_then(|etag| etag.to_str().ok());
        Self { value, etag: etag.map(str::to_owned), size: answer.body.len() }
    }
}

/// A list across organisations.
pub(crate) struct Listed<T> {
    pub value: T,
    /// Set if GitHub left out organisations that the token is not authorised for.
    pub withheld: Option<Error>,
}

/// One token's latest answers, in memory only. The oldest goes first.
#[derive(Default)]
pub(super) struct Kept {
    answers: HashMap<String, (Arc<dyn Any + Send + Sync>, usize)>,
    order: VecDeque<String>,
    bytes: usize,
}

impl Kept {
    fn insert(&mut self, key: &str, answer: Arc<dyn Any + Send + Sync>, size: usize) {
        self.bytes += size;
        match self.answers.insert(key.to_owned(), (answer, size)) {
            Some((_, replaced)) => self.bytes -= replaced,
            None => self.order.push_back(key.to_owned()),
        }
        while self.bytes > MOST_BYTES_KEPT
            && let Some(oldest) = self.order.pop_front()
        {
            self.bytes -= self.answers.remove(&oldest).map_or(0, |(_, size)| size);
        }
    }
}

impl Session {
    pub(super) fn parse<T: DeserializeOwned>(&self, answer: &Answer) -> Result<T> {
        serde_json::from_slice(&answer.body).map_err(|_| self.unexpected())
    }

    pub(super) fn unexpected(&self) -> Error {
        GithubFault::Unexpected { host: self.endpoint.host() }.into()
    }

    pub(super) fn recall<T: Clone + 'static>(&self, key: &str) -> Option<Tagged<T>> {
        lock(&self.account.kept).answers.get(key)?.0.downcast_ref::<Tagged<T>>().cloned()
    }

    pub(super) fn keep<T: Clone + Send + Sync + 'static>(&self, key: &str, answer: &Tagged<T>) {
        lock(&self.account.kept).insert(key, Arc::new(answer.clone()), answer.size + BYTES_PER_ENTRY);
    }

    /// Every row, or `None` if the list is as it was at `etag`.
    pub(super) async fn rows_since<T: DeserializeOwned>(
        &self,
        url: Url,
        what: &str,
        etag: Option<&str>,
    ) -> Result<Option<Tagged<Vec<T>>>> {
        let url = paged(url);
        let first = self.get_since(&url, JSON, what, etag).await?;
        if first.is_unchanged() {
            return Ok(None);
        }
        let tag = Tagged::new((), &first);
        let pages = self.pages_from::<Vec<T>>(first, url, what).await?.value;
        // An ETag covers one page. A full one stays the same when a row is added after it.
        let covers_all = matches!(&pages[..], [only] if only.len() < PAGE_SIZE);
        let (etag, size) = (tag.etag.filter(|_| covers_all), tag.size);
        Ok(Some(Tagged { value: pages.into_iter().flatten().collect(), etag, size }))
    }

    /// Every page from `url` on.
    pub(super) async fn pages<T: DeserializeOwned>(&self, url: Url, what: &str) -> Result<Listed<Vec<T>>> {
        let url = paged(url);
        self.pages_from(self.get(&url, JSON, what).await?, url, what).await
    }

    async fn pages_from<T: DeserializeOwned>(
        &self,
        mut answer: Answer,
        mut url: Url,
        what: &str,
    ) -> Result<Listed<Vec<T>>> {
        let (mut pages, mut withheld) = (Vec::new(), None);
        loop {
            pages.push(self.parse(&answer)?);
            withheld = withheld.or(withheld_by_single_sign_on(&answer.headers));
            let Some(link) = next_link(&answer.headers) else { return Ok(Listed { value: pages, withheld }) };
            if pages.len() == MOST_PAGES {
                return Err(GithubFault::TooManyPages { what: what.to_owned() }.into());
            }
            // Only the path is taken: behind a proxy, a server links to a name that we may not reach or trust.
            let next = url.join(link).map_err(|_| self.unexpected())?;
            url.set_path(next.path());
            url.set_query(next.query());
            answer = self.get(&url, JSON, what).await?;
        }
    }
}

fn paged(mut url: Url) -> Url {
    url.query_pairs_mut().append_pair("per_page", &PAGE_SIZE.to_string());
    url
}

fn next_link(headers: &HeaderMap) -> Option<&str> {
    let links = headers.get(header::LINK)?.to_str().ok()?.split('<');
    links
        .filter_map(|link| link.split_once('>'))
        .find(|(_, rest)| rest.contains("rel=\"next\""))
        .map(|(url, _)| url)
}

/// From `X-GitHub-SSO: partial-results; organizations=21955855,20582480`.
fn withheld_by_single_sign_on(headers: &HeaderMap) -> Option<Error> {
    let rest = headers.get("x-github-sso")?.to_str().ok()?.trim().strip_prefix("partial-results")?;
    let organisations = rest.split_once('=').map_or("?", |(_, ids)| ids).trim().replace(',', ", ");
    Some(GithubFault::SingleSignOnWithheld { organisations }.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_answers_make_room() {
        let mut kept = Kept::default();
        for key in ["a", "b", "b", "c"] {
            kept.insert(key, Arc::new(()), MOST_BYTES_KEPT / 2);
        }
        assert_eq!(
            (kept.order, kept.answers.len(), kept.bytes),
            (["b".into(), "c".into()].into(), 2, MOST_BYTES_KEPT)
        );
    }
}
