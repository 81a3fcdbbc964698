//! Markdown as it is stored: what a reader sees, without the addresses of links and images.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A part of the source, and what stands for it.
type Edit = (Range<usize>, String);

/// Links and images become their words. An address that is itself the text stays.
#[cfg_attr(not(test), allow(dead_code))]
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

/// Of edits that overlap, the one that starts first is made.
fn apply(markdown: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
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
