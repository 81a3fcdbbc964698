//! Which pages are first-hand and which repeat another: the first are read sooner, and quoted in place of copies.

use std::{collections::HashSet, sync::Arc};

use url::Url;

use super::{corpus::IndexedPage, reading::SearchHit};
use crate::research::{
    Origin, SourceId,
    passages::{Passage, Words, keywords},
    rows::sources::Page,
};

/// Public bodies, universities, standards and papers. Each is a host's ending.
const FIRST_HAND: &str = "gov mil edu int gov.cn gov.uk gov.hk gov.tw gov.au gov.sg gc.ca go.jp go.kr gouv.fr \
    europa.eu edu.cn edu.hk edu.tw edu.au ac.cn ac.uk ac.jp ac.kr un.org oecd.org imf.org worldbank.org iso.org \
    ietf.org rfc-editor.org w3.org whatwg.org unicode.org doi.org arxiv.org";
/// Portals that carry others' articles, and sites on which anyone may retell them.
const SECOND_HAND: &str = "msn.com yahoo.com flipboard.com medium.com quora.com scribd.com baijiahao.baidu.com \
    wenku.baidu.com zhidao.baidu.com sohu.com 163.com toutiao.com csdn.net jianshu.com 360doc.com docin.com";
/// By how many places a result moves up or down. More would set aside the search's own sense of what is relevant.
const PLACES: usize = 5;
/// In bytes. Pages share shorter passages without copying each other.
const SHORTEST_COPY: usize = 60;
/// The share of a question's words that the sentence around a link must have.
const ON_THE_QUESTION: f32 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    FirstHand,
    Ordinary,
    SecondHand,
}

/// `subject` is lower-case words. A site that is named by one of them is the subject's own.
fn standing(address: &str, subject: &[String]) -> Standing {
    let host = Url::parse(address).ok().and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default();
    let is_among = |list: &str| list.split(' ').any(|end| host == end || host.ends_with(&format!(".{end}")));
    let mut names = host.rsplit('.').skip(1).skip_while(|name| ["com", "org", "co", "net"].contains(name));
    if names.next().is_some_and(|name| subject.iter().any(|word| word == name)) || is_among(FIRST_HAND) {
        Standing::FirstHand
    } else if is_among(SECOND_HAND) {
        Standing::SecondHand
    } else {
        Standing::Ordinary
    }
}

pub(super) fn first_hand_first(hits: Vec<SearchHit>, query: &str) -> Vec<SearchHit> {
    let subject = keywords(query);
    let mut placed: Vec<(usize, SearchHit)> = hits.into_iter().enumerate().collect();
    placed.sort_by_cached_key(|(rank, hit)| rank + PLACES * standing(&hit.url, &subject) as usize);
    placed.into_iter().map(|(_, hit)| hit).collect()
}

/// The passages of fetched pages, by source and start, that a page nearer to the origin has too.
pub(super) fn copied_passages(pages: &[Arc<IndexedPage>]) -> HashSet<(SourceId, usize)> {
    let mut fetched: Vec<&IndexedPage> = pages.iter().map(|it| &**it).collect();
    fetched.retain(|it| it.page.source.origin == Origin::Search);
    let addresses: HashSet<&str> = fetched.iter().map(|it| it.page.source.url.as_str()).collect();
    fetched.sort_by_cached_key(|it| {
        let (source, credited) = (&it.page.source, sources_named_by(&it.page, &Words::of("")));
        let credits = (credited.iter().any(|url| addresses.contains(url.as_str())), !credited.is_empty());
        let date = (source.published.is_none(), source.published.clone());
        (source.snippet_only, credits, standing(&source.url, &[]), date, source.url.clone())
    });
    fetched.dedup_by_key(|it| it.page.source.id);
    let (mut earlier, mut copied) = (HashSet::<&str>::new(), HashSet::new());
    for IndexedPage { page, passages } in fetched {
        let text_of = |passage: &Passage| &page.text[passage.range.clone()];
        let is_copy = |passage: &&Passage| {
            text_of(passage).len() >= SHORTEST_COPY && earlier.contains(text_of(passage))
        };
        copied.extend(passages.iter().filter(is_copy).map(|it| (page.source.id, it.range.start)));
        earlier.extend(passages.iter().map(text_of));
    }
    copied
}

/// The addresses that `page` gives as the source of all of it, or of something that bears on `question`.
pub(super) fn sources_named_by(page: &Page, question: &Words) -> Vec<String> {
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
    // What the user's own files link to is nobody else's business.
    let Some(own) = Url::parse(&page.source.url).ok().filter(is_web) else { return Vec::new() };
    let mut addresses = Vec::new();
    for link in &page.links {
        let bears = link.words.is_empty() || question.share_in(&Words::of(&link.words)) >= ON_THE_QUESTION;
        let Some(mut url) = own.join(&link.address).ok().filter(|_| bears) else { continue };
        url.set_fragment(None);
        // A credit often leads only to the publisher's front page.
        let is_article = url.path() != "/" || url.query().is_some();
        if is_web(&url) && is_article && url != own {
            addresses.push(url.into());
        }
    }
    addresses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subjects_own_site_and_public_bodies_come_before_portals() {
        let hits = [
            "https://www.sohu.com/a/1",
            "https://blog.example/sqlite",
            "https://sqlite.fans.example/wal",
            "https://www.sqlite.org/wal.html",
            "https://www.stats.gov.cn/a",
            "https://notgov.example/a",
        ];
        let ordered = first_hand_first(hits.map(|url| SearchHit::bare(url.to_owned())).into(), "SQLite WAL");
        let places = ordered.iter().map(|hit| hits.iter().position(|url| *url == hit.url).unwrap());
        assert_eq!(Vec::from_iter(places), [3, 4, 1, 2, 0, 5]);
    }
}
