//! An HTML page as Markdown, with its title and date.

mod article;
mod links;
mod metadata;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::LazyLock;

use dom_query::{Document as Page, NodeRef};
pub(super) use metadata::declared_encoding;
use regex::Regex;

use super::{Document, blocks::weight, one_line};

/// Parsing time grows with the square of the depth, so deeper markup is only stripped of its tags.
const DEEPEST: usize = 400;
/// Below this depth an element is reduced to its text, so that walking the page cannot overflow the stack.
const DEEPEST_WALKED: usize = 120;
const UNSEEN: &str = "title, script, style, noscript, template, svg, iframe, select, textarea, audio, video, rt, rp, \
    button:not([aria-expanded]), .katex-html";
const HIDDEN: &str =
    "[hidden]:not([hidden=until-found]), [style*='display:none'], [style*='display: none'], dialog";
const NAVIGATION: &str = "nav, footer, [role=navigation]";

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(/?)([a-zA-Z][\w-]*)[^<>]*>").expect("a valid pattern"));

/// The page's article, without the site around it.
pub(super) fn read(html: &str) -> Document {
    let page = parse(html);
    let (title, published) = (page.select_single("title").text().to_string(), metadata::published(&page));
    let body = visible_body(&page);
    let links = links::to_sources(&page);
    let text = body.map(|body| {
        page.select(NAVIGATION).remove();
        writer::markdown(&article::find(&page, body))
    });
    Document { title, published, links, text: text.unwrap_or_default(), ..Document::default() }
}

/// All that a chapter or a piece of HTML shows.
pub(super) fn whole(html: &str) -> String {
    visible_body(&parse(html)).map(|body| writer::markdown(&body)).unwrap_or_default()
}

pub(crate) fn parse(html: &str) -> Page {
    if depth(html) > DEEPEST { Page::from(flatten(html)) } else { Page::from(html) }
}

/// A page of frames has none.
fn visible_body(page: &Page) -> Option<NodeRef<'_>> {
    let body = page.body()?;
    page.select(UNSEEN).remove();
    let mut level = vec![body];
    for _ in 0..DEEPEST_WALKED {
        level = level.iter().flat_map(NodeRef::element_children).collect();
    }
    level.iter().for_each(|deep| deep.set_text(deep.text()));
    let all = weight(&body.text());
    for hidden in page.select(HIDDEN).nodes() {
        // A page that is hidden as a whole waits for a script to show it.
        if weight(&hidden.text()) * 2 > all {
            hidden.remove_attrs(&["hidden", "style"]);
        } else if !hidden.descendants_it().any(|inner| inner.has_name("math")) {
            hidden.remove_from_parent();
        }
    }
    Some(body)
}

/// A snippet without its highlighting and entities.
pub(crate) fn plain(fragment: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"</?(?:b|i|em|strong|span|mark|p|br|a)\b[^<>]*>").expect("a valid pattern")
    });
    let text = MARKUP.replace_all(fragment, "");
    if !text.contains('&') {
        return one_line(&text);
    }
    one_line(&Page::from(text.replace('<', "&lt;")).select("body").text())
}

/// Roughly how deep elements nest, leaving out those that need no end tag.
fn depth(html: &str) -> usize {
    const UNCLOSED: [&str; 19] = [
        "p", "li", "dt", "dd", "tr", "td", "th", "option", "br", "hr", "img", "input", "meta", "link",
        "source", "wbr", "col", "area", "path",
    ];
    let mut open: Vec<&str> = Vec::new();
    for (_, [slash, name]) in TAG.captures_iter(html).map(|tag| tag.extract()) {
        if !slash.is_empty() {
            open.truncate(open.iter().rposition(|other| *other == name).unwrap_or(open.len()));
        } else if !UNCLOSED.iter().any(|unclosed| unclosed.eq_ignore_ascii_case(name)) {
            open.push(name);
        }
        if open.len() > DEEPEST {
            break;
        }
    }
    open.len()
}

fn flatten(html: &str) -> String {
    let keep = |tag: &regex::Captures| match tag[2].to_lowercase().as_str() {
        "title" | "script" | "style" | "p" | "br" => tag[0].to_owned(),
        _ => " ".to_owned(),
    };
    TAG.replace_all(html, keep).into_owned()
}
