//! What a page says of itself: its encoding and its date.

use std::sync::LazyLock;

use dom_query::Document as Page;
use regex::{Regex, bytes};

use crate::{encoding::Encoding, services::documents::date};

/// Names of `meta` elements, in lower case and with the most exact first.
const DATE_NAMES: [&str; 18] = [
    "article:published_time",
    "og:published_time",
    "og:release_date",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dcterms.issued",
    "dc.date.issued",
    "parsely-pub-date",
    "pubdate",
    "publishdate",
    "publish-date",
    "publish_date",
    "published_time",
    "dcterms.created",
    "dcterms.date",
    "dc.date",
    "date",
];

pub(in crate::services::documents) fn declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    static LABEL: LazyLock<bytes::Regex> = LazyLock::new(|| {
        bytes::Regex::new(r#"(?i-u)<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)"#)
            .expect("a valid pattern")
    });
    let found = LABEL.captures(&bytes[..bytes.len().min(4096)])?;
    // As in a browser, an unknown label is no label.
    String::from_utf8_lossy(&found[1]).parse().ok()
}

pub(super) fn published(page: &Page) -> Option<String> {
    in_meta(page).or_else(|| in_json_ld(page)).or_else(|| in_markup(page)).or_else(|| in_words(page))
}

fn in_meta(page: &Page) -> Option<String> {
    let metas = page.select("meta[content]");
    let dates = metas.nodes().iter().filter_map(|meta| {
        let names = ["property", "name", "itemprop"].map(|key| meta.attr_or(key, "").to_lowercase());
        let rank = DATE_NAMES.iter().position(|known| names.iter().any(|name| name == known))?;
        Some((rank, date::parse(&meta.attr("content")?)?))
    });
    dates.min_by_key(|(rank, _)| *rank).map(|(_, date)| date)
}

/// By pattern, because the JSON of real pages is often not valid.
fn in_json_ld(page: &Page) -> Option<String> {
    static FIELD: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""datePublished"\s*:\s*"([^"]+)""#).expect("a valid pattern"));
    let scripts = page.select("script[type*='ld+json']").text();
    FIELD.captures_iter(&scripts).find_map(|found| date::parse(&found[1].replace('\\', "")))
}

/// Only where the page has one such date: several belong to a list of other articles.
fn in_markup(page: &Page) -> Option<String> {
    ["[itemprop=datePublished], time[pubdate], time.published", "article header time"].iter().find_map(
        |marks| {
            let marked = page.select(marks);
            let mut dates = (marked.nodes().iter())
                .filter_map(|node| date::parse(&node.attr("datetime").unwrap_or_else(|| node.text())));
            let first = dates.next()?;
            dates.all(|other| other == first).then_some(first)
        },
    )
}

/// A date that the page calls its own in so many words, if there is only one.
fn in_words(page: &Page) -> Option<String> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:发布时间|发布日期|发表时间|发稿时间|发表于|发布于|\bPublished(?: on)?|\bPosted(?: on)?)[:：\s]*(.{8,32})")
            .expect("a valid pattern")
    });
    let text = page.select("body").text();
    let mut dates = LABEL.captures_iter(&text).filter_map(|found| date::parse(&found[1]));
    let first = dates.next()?;
    dates.all(|other| other == first).then_some(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_dates_itself_in_any_of_the_usual_places() {
        for html in [
            r#"<meta name=date content=2024-01-01><meta property="article:published_time" content="2020-05-17T07:00:00Z">"#,
            r#"<meta name="PubDate" content="2020/05/17 09:30">"#,
            r#"<script type="application/ld+json">{"@graph": [{"datePublished": "2020-05-17",}]}</script>"#,
            r#"<article><header><time datetime="2020-05-17">Sunday</time></header></article>"#,
            r#"<span itemprop="datePublished">17 May 2020</span>"#,
            "<p>发布时间：2020年5月17日 09:30 来源：港务局",
        ] {
            assert_eq!(published(&Page::from(html)).as_deref(), Some("2020-05-17"), "{html}");
        }
        let list = "<article><header><time>2020-05-17</time></header></article>\
            <article><header><time>2019-01-02</time></header></article>";
        assert_eq!(published(&Page::from(list)), None);
    }
}
