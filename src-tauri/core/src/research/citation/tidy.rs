//! Takes out of a model's text what only code may write: the list of sources, and addresses nobody read.

use std::{ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, LinkType, Tag};
use regex::Regex;

use super::{literal, markers::find_markers, sentences::parser, with_indexes_as_code};
use crate::Language;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static LIST_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    let english = "sources?(?: cited| used| list)?|references?|bibliography|citations|works cited|footnotes";
    let chinese = "参考(?:文献|资料|来源|链接)?|(?:资料|信息|引用)?来源(?:列表)?|引用(?:文献)?";
    pattern(&format!(r"(?i)^[#*_ ]*(?:[0-9一二三四五六七八九十]+[.、] ?)?(?:{english}|{chinese})[*_:： ]*$"))
});
static LIST_ENTRY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:[-*+] |[0-9]+[.)、]|\\?[\[【]|<?https?://)|^\s{2,}\S"));
/// `[1]: …` or `[1] Title, https://…` on a line of its own, under no title.
static LONE_ENTRY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:[-*] )?[\[【]\^?[0-9]+[\]】](?::|.*https?://[!-~]+\s*$)"));
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?i)(?:https?://|(?-u:\b)www\.)[!#-&(-;=?-Z^_a-z~]+"#));

/// A model's report, ready to check and store: with no source list of its own, every marker written `[n]`,
/// no images, and no address for which `was_read` is false. `language` is the report's.
pub(crate) fn tidy(markdown: &str, language: Language, was_read: &dyn Fn(&str) -> bool) -> String {
    let text = with_indexes_as_code(&without_unread_links(&without_source_list(markdown), was_read));
    let text = with_bars_escaped(&text);
    let code = code_spans(&text);
    let in_prose = |range: &Range<usize>| !overlaps(&code, range);
    let mut edits = shifted_digits(&text);
    edits.retain(|(range, _)| in_prose(range));
    for marker in find_markers(&text).into_iter().filter(|marker| in_prose(&marker.range)) {
        edits.push((marker.range, marker.numbers.iter().map(|number| format!("[{number}]")).collect()));
    }
    for found in ADDRESS.find_iter(&text).filter(|found| in_prose(&found.range())) {
        let address = without_trailing_punctuation(found.as_str());
        // The pattern stops at Chinese, which may be the rest of the address or the rest of the sentence.
        let longest = text[found.start()..].split([' ', '\n', ')', '>', '，', '。', '）']).next();
        if !was_read(address) && !longest.is_some_and(was_read) {
            edits.push((
                found.start()..found.start() + address.len(),
                language.text("claim.unread_link", &[]),
            ));
        }
    }
    with_markers_in_rows(&apply_edits(&text, edits)).trim().to_owned()
}

/// A report shows no HTML, so `10<sup>6</sup>` is written 10⁶.
fn shifted_digits(markdown: &str) -> Vec<(Range<usize>, String)> {
    static SHIFTED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"<sup>(?<up>[-−+0-9n]+)</sup>|<sub>(?<down>[-−+0-9n]+)</sub>"));
    let edit = |parts: regex::Captures<'_>| {
        let forms = if parts.name("up").is_some() {
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺ⁿ"
        } else {
            "₀₁₂₃₄₅₆₇₈₉₋₋₊ₙ"
        };
        let form = |c: char| Some("0123456789-−+n".chars().zip(forms.chars()).find(|it| it.0 == c)?.1);
        let plain = parts.iter().skip(1).flatten().flat_map(|it| it.as_str().chars());
        (parts.get_match().range(), plain.filter_map(form).collect())
    };
    SHIFTED.captures_iter(markdown).map(edit).collect()
}

/// In a row of a table, a bar ends the cell even within code.
fn with_bars_escaped(markdown: &str) -> String {
    let mut edits = Vec::new();
    let tables = parser(markdown).into_offset_iter().filter(|it| matches!(it.0, Event::Start(Tag::Table(_))));
    for row in tables.flat_map(|(_, table)| markdown[table].lines()) {
        let start = row.as_ptr().addr() - markdown.as_ptr().addr();
        // A lone backtick in each of two cells is no code.
        let is_code = |code: &str| code.starts_with('`') && !code.ends_with(" `") && !code.starts_with("` ");
        for span in literal::spans(row).into_iter().filter(|span| is_code(&row[span.clone()])) {
            let escaped = row[span.clone()].replace("\\|", "|").replace('|', "\\|");
            edits.push((start + span.start..start + span.end, escaped));
        }
    }
    apply_edits(markdown, edits)
}

/// A table drops what stands after a row's last bar.
fn with_markers_in_rows(markdown: &str) -> String {
    static AFTER_ROW: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^(?<row> *\|.*?) *\| *(?<markers>(?:\[[0-9]+\] *)+)$"));
    let code = code_spans(markdown);
    let moved = AFTER_ROW.captures_iter(markdown).filter_map(|parts| {
        let range = parts.get_match().range();
        let is_code = overlaps(&code, &(range.start..range.start + 1));
        (!is_code).then(|| (range, format!("{} {} |", &parts["row"], parts["markers"].trim_end())))
    });
    apply_edits(markdown, moved.collect())
}

pub(crate) fn without_source_list(markdown: &str) -> String {
    let edits = source_lists(markdown).into_iter().map(|list| (list, String::new())).collect();
    let text = apply_edits(markdown, edits);
    text.trim_end().trim_end_matches("\n---").trim_end().to_owned()
}

/// Where the text lists its sources. A section of prose that happens to be called "Sources" is not one.
pub(super) fn source_lists(markdown: &str) -> Vec<Range<usize>> {
    let code = code_spans(markdown);
    let mut lists: Vec<Range<usize>> = Vec::new();
    let (mut title, mut in_list, mut end) = (None, false, 0);
    for line in markdown.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let line = line.trim_end();
        if line.is_empty() {
            continue;
        }
        if overlaps(&code, &(start..start + 1)) {
            (title, in_list) = (None, false);
        } else if LIST_TITLE.is_match(line) {
            (title, in_list) = (Some(start), false);
        } else if (in_list || title.is_some()) && (LIST_ENTRY.is_match(line) || line.contains("://")) {
            match (title.take(), lists.last_mut()) {
                (None, Some(list)) => list.end = end,
                (title, _) => lists.push(title.unwrap_or(start)..end),
            }
            in_list = true;
        } else {
            (title, in_list) = (None, false);
            lists.extend(LONE_ENTRY.is_match(line).then_some(start..end));
        }
    }
    lists
}

/// Links become their text unless they lead to a page that was read; images and linked markers always do.
fn without_unread_links(markdown: &str, was_read: &dyn Fn(&str) -> bool) -> String {
    let mut edits = Vec::new();
    for (event, range) in parser(markdown).into_offset_iter() {
        let source = &markdown[range.clone()];
        let label =
            || source.rsplit_once("](").and_then(|(label, _)| label.split_once('[')).map(|(_, label)| label);
        let replacement = match event {
            Event::Start(Tag::Image { link_type: LinkType::Inline, .. }) => label(),
            Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) => {
                match find_markers(source).first().filter(|marker| marker.range.start == 0) {
                    Some(marker) => Some(&source[marker.range.clone()]),
                    None => label().filter(|_| !was_read(&dest_url)),
                }
            }
            Event::Start(Tag::Link { link_type: LinkType::Autolink, dest_url, .. })
                if !was_read(&dest_url) =>
            {
                Some(source.trim_matches(['<', '>']))
            }
            _ => None,
        };
        edits.extend(replacement.map(|text| (range, text.to_owned())));
    }
    apply_edits(markdown, edits)
}

fn without_trailing_punctuation(mut address: &str) -> &str {
    loop {
        address = address.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '_']);
        match address.strip_suffix(')') {
            Some(rest) if address.matches(')').count() > address.matches('(').count() => address = rest,
            _ => return address,
        }
    }
}

fn code_spans(markdown: &str) -> Vec<Range<usize>> {
    let is_code = |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    parser(markdown).into_offset_iter().filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect()
}

pub(super) fn overlaps(sorted: &[Range<usize>], range: &Range<usize>) -> bool {
    sorted
        .get(sorted.partition_point(|span| span.end <= range.start))
        .is_some_and(|span| span.start < range.end)
}

/// Replaces each range; of two that overlap, the earlier wins.
pub(crate) fn apply_edits(text: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut result, mut from) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= from {
            result.extend([&text[from..range.start], &replacement]);
            from = range.end;
        }
    }
    result + &text[from..]
}
