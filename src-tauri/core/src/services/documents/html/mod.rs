//! The title and readable text of an HTML page.

mod metadata;

use std::sync::LazyLock;

use dom_smoothie::{Config, Readability, TextMode};
pub(super) use metadata::declared_encoding;
use regex::Regex;

use super::Document;

/// Parsing time grows with the square of the depth, so deeper markup is only stripped of its tags.
const DEEPEST: usize = 400;
const MOST_ELEMENTS: usize = 50_000;
const UNSEEN: &str = "script, style, noscript, template, svg, iframe, select, button, [hidden]";
const FURNITURE: &str = "nav, footer, aside, [role=navigation], sup.reference";

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(/?)([a-zA-Z][\w-]*)[^<>]*>").expect("a valid pattern"));

pub(super) fn read(html: &str) -> Document {
    let flattened = (depth(html) > DEEPEST).then(|| flatten(html));
    let config =
        Config { text_mode: TextMode::Formatted, max_elements_to_parse: MOST_ELEMENTS, ..Config::default() };
    let Ok(mut page) = Readability::new(flattened.as_deref().unwrap_or(html), None, Some(config)) else {
        return Default::default();
    };
    let title = page.doc.select_single("title").text().to_string();
    let published = metadata::published(&page.doc);
    page.doc.select(UNSEEN).remove();
    page.doc.select(FURNITURE).remove();
    let whole = page.doc.select("body").formatted_text().to_string();
    let (title, text) = match page.parse() {
        // On lists, tables and short pages the article finder keeps too little.
        Ok(article) if article.text_content.len() > (whole.len() / 5).max(500) => {
            (if title.trim().is_empty() { article.title } else { title }, article.text_content.to_string())
        }
        _ => (title, whole),
    };
    Document { title, text, published, ..Document::default() }
}

/// A snippet without its highlighting and entities.
pub(crate) fn plain(fragment: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"</?(?:b|i|em|strong|span|mark|p|br|a)\b[^<>]*>").expect("a valid pattern")
    });
    let text = MARKUP.replace_all(fragment, "");
    match text.contains('&').then(|| Readability::new(text.replace('<', "&lt;"), None, None)) {
        Some(Ok(page)) => super::one_line(&page.doc.select("body").text()),
        _ => super::one_line(&text),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_article_and_drops_what_surrounds_it() {
        for repeats in [1, 40] {
            let article = "<p>The tide, pulled by the moon, rises twice a day.</p>".repeat(repeats);
            let html = format!(
                "<title>Tides &amp; more</title><nav>Menu</nav><script>track()</script><main>{article}</main><footer>Legal</footer>"
            );
            let Document { title, text, .. } = read(&html);
            assert_eq!(title, "Tides & more");
            assert_eq!(
                text.trim(),
                vec!["The tide, pulled by the moon, rises twice a day."; repeats].join("\n\n")
            );
        }
    }

    #[test]
    fn endless_nesting_still_gives_its_text() {
        assert_eq!(read(&format!("{}deep", "<div>".repeat(20_000))).text, "deep");
    }

    #[test]
    fn a_snippet_loses_only_its_markup() {
        assert_eq!(plain("<span class=\"x\">R&amp;D</span> on Vec<T>\n&quot;a&quot;"), "R&D on Vec<T> \"a\"");
    }
}
