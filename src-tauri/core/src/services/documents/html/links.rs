//! Finds the links by which a page points to its sources: "Source: …", 原文链接, "according to a study".

use std::sync::LazyLock;

use dom_query::{Document as Page, NodeRef};
use regex::Regex;

use crate::services::documents::{SourceLink, one_line};

const MOST_LOOKED_AT: usize = 2000;
const MOST_KEPT: usize = 12;
/// In bytes, of the words on each side of a link.
const REACH: usize = 240;

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i){}", source.replace(r"\b", r"(?-u:\b)"))).expect("a valid pattern")
}

/// What stands before a link to the page that this one repeats.
static CREDITS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\b(?:sources?|via|original) ?:|\b(?:originally|first) (?:published|appeared|posted)(?: [a-z]+){0,2}|\b(?:republished|reprinted|reposted|adapted|translated) from|(?:来源|出处|原文(?:链接|地址)?) ?[:：]|(?:转载|转|译)自)[ :：（(【《]*$",
    )
});
static IS_CREDIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:source|(?:read )?(?:the )?original(?: article| post| story)?|(?:阅读|查看)?原文(?:链接)?)$")
});
/// What stands before a link to the source of one statement.
static CITES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\b(?:according to|(?:reported|published|announced) (?:by|in)|data from)(?: the| an?)?|根据|援引|(?:^|[，。；])据)[ 《“]*$",
    )
});
static NAMES_A_SOURCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:study|paper|report|survey|announcement|statement|press release|filing|data ?set|specification|release notes)\b|报告|论文|公告|声明|白皮书|通知|公报",
    )
});

/// Those for the whole page first.
pub(super) fn to_sources(page: &Page) -> Vec<SourceLink> {
    let mut links: Vec<SourceLink> =
        page.select("a[href]").nodes().iter().take(MOST_LOOKED_AT).filter_map(read).collect();
    links.sort_by_key(|link| !link.words.is_empty());
    links.truncate(MOST_KEPT);
    links
}

fn read(link: &NodeRef) -> Option<SourceLink> {
    let address = link.attr("href").filter(|it| !it.starts_with('#') && it.len() < 2000)?.trim().to_owned();
    let mut earlier: Vec<String> = beside(link.prev_sibling(), NodeRef::prev_sibling);
    earlier.reverse();
    let (earlier, later) = (earlier.concat(), beside(link.next_sibling(), NodeRef::next_sibling).concat());
    let before = one_line(&earlier[earlier.ceil_char_boundary(earlier.len().saturating_sub(REACH))..]);
    let (label, after) = (link.text(), one_line(&later[..later.floor_char_boundary(REACH)]));
    let label = one_line(&label[..label.floor_char_boundary(REACH)]);
    if CREDITS.is_match(&before) || IS_CREDIT.is_match(&label) {
        return Some(SourceLink { address, words: String::new() });
    }
    // With no sentence around it, a link is an entry of a menu or a teaser.
    let is_in_prose = before.contains(char::is_alphabetic) || after.contains(char::is_alphabetic);
    let is_paper = ["doi.org/", "arxiv.org/"].iter().any(|site| address.contains(site));
    let cites = is_paper || CITES.is_match(&before) || NAMES_A_SOURCE.is_match(&label);
    (cites && is_in_prose).then(|| SourceLink { address, words: format!("{before} {label} {after}") })
}

/// The texts of the nearest few nodes on one side, up to the next link.
fn beside<'a>(first: Option<NodeRef<'a>>, next: fn(&NodeRef<'a>) -> Option<NodeRef<'a>>) -> Vec<String> {
    let nodes = std::iter::successors(first, next).take(3).take_while(|node| !node.has_name("a"));
    nodes.map(|node| node.text().to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credit_or_a_citation_is_told_from_other_links() {
        // Whether it is the source of the whole page, if it is a source at all.
        for (html, expected) in [
            ("<p><b>Source:</b> <a href=/a>Harbour Times</a></p>", Some(true)),
            ("<p>This story first appeared in <a href=/a>Harbour Times</a>.</p>", Some(true)),
            ("<p>本文转载自<a href=/a>港口日报</a></p>", Some(true)),
            ("<p><a href=/a>阅读原文</a></p>", Some(true)),
            ("<p>Tolls doubled, according to the <a href=/a>port</a>.</p>", Some(false)),
            ("<p>港务局的<a href=/a>年度报告</a>称运量翻倍。</p>", Some(false)),
            ("<p>It is open source <a href=/a>software</a>.</p>", None),
            ("<p>这些数据<a href=/a>很有用</a>。</p>", None),
            ("<li><a href=/a>Report a fault</a></li>", None),
            ("<p>Source: <a href=#notes>below</a></p>", None),
        ] {
            let links = to_sources(&Page::from(html));
            assert_eq!(links.first().map(|link| link.words.is_empty()), expected, "{html}");
        }
    }
}
