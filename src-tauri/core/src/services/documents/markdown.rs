//! Markdown as it is stored: what a reader sees, without front matter, comments, emphasis marks and addresses.

use std::{ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::{Document, blocks, date, html};

/// A part of the source, and what stands for it.
type Edit = (Range<usize>, String);

pub(super) fn read(source: &str) -> Document {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let (fields, body) = front_matter(&source).unwrap_or(("", source.as_str()));
    let field = |name: &str| {
        let (_, value) = fields
            .lines()
            .filter_map(|line| line.split_once([':', '=']))
            .find(|(key, _)| key.trim_end().eq_ignore_ascii_case(name))?;
        Some(value.trim().trim_matches(['"', '\''])).filter(|value| !value.starts_with(['>', '|']))
    };
    Document {
        title: field("title").unwrap_or_default().to_owned(),
        published: ["date", "published", "pubdate", "created"]
            .into_iter()
            .filter_map(field)
            .find_map(date::parse),
        text: apply(body, [link_edits(body), markup_edits(body)].concat()),
        ..Document::default()
    }
}

/// YAML between `---` or TOML between `+++`, and the rest. A rule above ordinary text is neither.
fn front_matter(source: &str) -> Option<(&str, &str)> {
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*(?:---|\+\+\+)[ \t]*\n((?:#.*\n|\n)*[\w-]+ *[:=](?s:.*?)\n)(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|$)")
            .expect("a valid pattern")
    });
    let found = BLOCK.captures(source)?;
    Some((found.get(1)?.as_str(), &source[found[0].len()..]))
}

/// Links and images become their words. An address that is itself the text stays.
pub(crate) fn without_links(markdown: &str) -> String {
    apply(markdown, link_edits(markdown))
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES)
}

fn link_edits(markdown: &str) -> Vec<Edit> {
    let parser = parser(markdown);
    let cut = |range| (range, String::new());
    let mut edits: Vec<Edit> =
        parser.reference_definitions().iter().map(|(_, definition)| cut(definition.span.clone())).collect();
    // For each open link, the extent of its words so far.
    let mut links: Vec<Option<Range<usize>>> = Vec::new();
    for (event, range) in parser.into_offset_iter() {
        if let Event::End(TagEnd::Link | TagEnd::Image) = event {
            let words = links.pop().flatten().unwrap_or(range.end..range.end);
            let (before, label) = (&markdown[..range.start], &markdown[words.clone()]);
            let follows_word = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '.');
            // The digits of a note's mark would join the number before them.
            if follows_word && label.parse::<u16>().is_ok() {
                edits.push((range.clone(), format!("[^{label}]")));
            } else {
                edits.extend([cut(range.start..words.start), cut(words.end..range.end)]);
            }
        }
        if let Some(words) = links.last_mut() {
            words.get_or_insert(range.clone()).end = range.end;
        }
        if let Event::Start(Tag::Link { .. } | Tag::Image { .. }) = event {
            links.push(None);
        }
    }
    edits
}

fn markup_edits(markdown: &str) -> Vec<Edit> {
    let (mut edits, mut raised_from) = (Vec::new(), None);
    let cut = |range| (range, String::new());
    for (event, range) in parser(markdown).into_offset_iter() {
        let (before, source) = (&markdown[..range.start], &markdown[range.clone()]);
        match event {
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) => {
                // Not in 2*3*4 or __init__, whose writer meant the marks.
                let is_name = source.starts_with("__") && !source.contains(' ') && source.is_ascii();
                if !is_name && !before.ends_with(|c: char| c.is_ascii_alphanumeric()) {
                    let marks = if tag == Tag::Strong { 2 } else { 1 };
                    edits.extend([cut(range.start..range.start + marks), cut(range.end - marks..range.end)]);
                }
            }
            Event::Start(Tag::Heading { level, .. }) if !source.starts_with('#') => {
                if let Some(underline) = source.trim_end().rfind('\n') {
                    let marks = format!("{} ", "#".repeat(level as usize));
                    let end = range.start + source.trim_end().len();
                    edits.extend([(range.start..range.start, marks), cut(range.start + underline..end)]);
                }
            }
            Event::Start(Tag::HtmlBlock) => edits.push((range, html::whole(source) + "\n")),
            Event::Text(text) if source.starts_with('&') && source != &*text => {
                edits.push((range, text.to_string()))
            }
            Event::InlineHtml(_) => {
                let name = source
                    .trim_start_matches(['<', '/'])
                    .split([' ', '>', '/', '\n'])
                    .next()
                    .unwrap_or_default();
                match (name.to_lowercase().as_str(), source.starts_with("</")) {
                    ("sup", false) => raised_from = Some(range),
                    ("sup", true) => edits.extend(raised_from.take().map(|open| {
                        let inner = &markdown[open.end..range.start];
                        let label = html::plain(&without_links(inner));
                        let is_link = inner.contains("](") || inner.contains("href");
                        (
                            open.start..range.end,
                            if is_link { blocks::note_mark(&label) } else { blocks::superscript(&label) },
                        )
                    })),
                    ("br", _) => edits.push((range, " ".to_owned())),
                    (
                        "a" | "b" | "i" | "u" | "em" | "strong" | "span" | "font" | "img" | "kbd" | "mark"
                        | "sub",
                        _,
                    ) => {
                        edits.push(cut(range));
                    }
                    // Any other is more likely a placeholder or a type, as in Vec<T>.
                    (name, _) => edits.extend(name.starts_with("!--").then(|| cut(range))),
                }
            }
            _ => {}
        }
    }
    edits
}

/// Of edits that overlap, the one that starts first is made.
fn apply(markdown: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut text, mut at) = (String::with_capacity(markdown.len()), 0);
    for (range, replacement) in edits {
        if range.start >= at && range.end >= range.start {
            text.extend([&markdown[at..range.start], replacement.as_str()]);
            at = range.end;
        }
    }
    text + &markdown[at..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_gives_the_title_and_date_and_is_no_text() {
        for source in [
            "---\r\ntitle: \"Tides: a guide\"\r\ndate: 2020-05-17 10:00\r\norder: 40\r\n---\r\nTwo a day.",
            "+++\ntitle = 'Tides: a guide'\ndate = 2020-05-17\n+++\nTwo a day.",
        ] {
            let Document { title, published, text, .. } = read(source);
            assert_eq!(
                (&*title, published.as_deref(), &*text),
                ("Tides: a guide", Some("2020-05-17"), "Two a day.")
            );
        }
        assert!(read("---\nTwo a day.\n\n---\nOr one.").text.contains("Two a day."));
    }

    #[test]
    fn markup_that_a_reader_does_not_see_is_left_out() {
        for (source, text) in [
            ("It is **7 m**<!-- was 6 --> _high_ &amp; wet.", "It is 7 m high & wet."),
            ("2*3*4 in __init__ of Vec<T>", "2*3*4 in __init__ of Vec<T>"),
            ("4 × 10<sup>5</sup> and 19<sup>[2](#n)</sup>", "4 × 10⁵ and 19[^2]"),
            ("**Tides**\n=====\n\n<!-- 55 -->\n<p align=center>Two <b>a</b> day</p>", "# Tides\n\nTwo a day"),
            ("```html\n<!-- **kept** -->\n```", "```html\n<!-- **kept** -->\n```"),
        ] {
            assert_eq!(blocks::tidy(&read(source).text), text);
        }
    }

    #[test]
    fn links_and_images_become_their_words() {
        for (markdown, text) in [
            ("See [the **tide** table](https://a.example/v8_(x) \"t\").", "See the **tide** table."),
            ("[![Chart](c-1200.png)](big.png) ![](x.png)done", "Chart done"),
            ("[Brest][b] <https://a.example>\n\n[b]: https://b.example/77", "Brest https://a.example\n\n"),
            ("It has 19[3](#note) cranes, [12](x) idle.", "It has 19[^3] cranes, 12 idle."),
            ("`a[0](1)` and load[3]", "`a[0](1)` and load[3]"),
        ] {
            assert_eq!(without_links(markdown), text);
        }
    }
}
