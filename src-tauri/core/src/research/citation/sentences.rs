//! Splits Markdown into sentences, Chinese or English, each with its markers and its place in the source.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{
    literal,
    markers::{Marker, find_markers, without_markers},
    tidy::source_lists,
};

/// A full stop after one of these does not end a sentence.
const ABBREVIATIONS: &[&str] = &[
    "mr", "mrs", "ms", "dr", "prof", "st", "vs", "fig", "eq", "approx", "ca", "cf", "al", "inc", "ltd", "co",
    "corp", "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec", "vol", "pp",
];

pub(super) struct Sentence {
    pub text: String,
    /// What is compared with the evidence: the text without its markers and code.
    pub prose: String,
    pub cited: Vec<u32>,
    pub range: Range<usize>,
    /// For a row of a table, the cells of its header.
    pub header: Option<Vec<String>>,
}

/// The Markdown dialect of reports.
pub(crate) fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS)
}

pub(super) fn split(markdown: &str) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut block = Block::default();
    let (mut in_code, mut in_marker_link) = (false, false);
    let (formulas, mut header) = (literal::formulas(markdown), Vec::new());
    for (event, range) in parser(markdown).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::End(TagEnd::Link) => in_marker_link = false,
            _ if in_code || in_marker_link => {}
            Event::Start(Tag::Link { .. }) => {
                let source = &markdown[range.clone()];
                if let Some(marker) = find_markers(source).first().filter(|marker| marker.range.start == 0) {
                    block.push(&source[marker.range.clone()], range);
                    in_marker_link = true;
                }
            }
            Event::InlineHtml(html) if html.trim_end_matches(['>', '/', ' ']).eq_ignore_ascii_case("<br") => {
                block.push(" ", range)
            }
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
                let start = block.text.len();
                block.push(&text, range);
                block.hide_formulas(start, &formulas, markdown);
            }
            Event::Code(code) => {
                // A lone number or version is set as code only for its looks.
                if !literal::is_figure(&code) {
                    block.code.push(block.text.len()..block.text.len() + code.len());
                }
                block.push(&code, range);
            }
            Event::SoftBreak => block.push("\n", range),
            Event::End(TagEnd::TableCell) => block.push(" | ", range.end..range.end),
            Event::End(end @ (TagEnd::Heading(_) | TagEnd::TableHead)) => {
                if end == TagEnd::TableHead {
                    header = block.text.split('|').map(String::from).collect();
                }
                sentences.extend(block.take_whole(None).filter(|heading| !heading.cited.is_empty()));
            }
            Event::End(TagEnd::TableRow) => sentences.extend(block.take_whole(Some(&header))),
            Event::End(TagEnd::Paragraph) if is_label(&markdown[range]) => block = Block::default(),
            Event::HardBreak
            | Event::Start(Tag::List(_) | Tag::Paragraph | Tag::Heading { .. } | Tag::Table(_))
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock) => {
                sentences.extend(std::mem::take(&mut block).sentences());
            }
            _ => {}
        }
    }
    let lists = source_lists(markdown);
    sentences.retain(|sentence| !lists.iter().any(|list| list.contains(&sentence.range.start)));
    sentences
}

/// A bold line that stands in for a heading.
fn is_label(paragraph: &str) -> bool {
    let inner = paragraph.trim().strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    inner.is_some_and(|inner| !inner.contains(['*', '.', '。']) && find_markers(inner).is_empty())
}

/// The plain text of one paragraph, list item, heading or table row.
#[derive(Default)]
struct Block {
    text: String,
    /// For each byte of `text`, the bytes of the source that it came from.
    origins: Vec<Range<usize>>,
    code: Vec<Range<usize>>,
}

impl Block {
    fn push(&mut self, text: &str, source: Range<usize>) {
        self.text.push_str(text);
        if text.len() == source.len() {
            self.origins.extend(source.map(|at| at..at + 1));
        } else {
            self.origins.resize(self.text.len(), source);
        }
    }

    /// Treats as code what came from a formula, from byte `start` on. One that has only numbers stays prose.
    fn hide_formulas(&mut self, start: usize, formulas: &[Range<usize>], markdown: &str) {
        for (at, c) in self.text[start..].char_indices() {
            let (at, origin) = (start + at, self.origins[start + at].start);
            let formula = formulas.get(formulas.partition_point(|formula| formula.end <= origin));
            if let Some(formula) = formula.filter(|formula| formula.contains(&origin))
                && (c == '$' || !literal::is_in_numbers(&markdown[formula.clone()]))
            {
                self.code.push(at..at + c.len_utf8());
            }
        }
    }

    /// The text with its code blanked out, byte for byte.
    fn prose(&self) -> String {
        let mut prose = self.text.clone();
        for code in &self.code {
            prose.replace_range(code.clone(), &"_".repeat(code.len()));
        }
        prose
    }

    fn take_whole(&mut self, header: Option<&[String]>) -> Option<Sentence> {
        let block = std::mem::take(self);
        block.sentence(&block.prose(), 0..block.text.len(), header)
    }

    fn sentences(self) -> Vec<Sentence> {
        let prose = self.prose();
        let mut start = 0;
        let ends = sentence_ends(&prose).into_iter().chain([prose.len()]);
        ends.filter_map(|end| self.sentence(&prose, std::mem::replace(&mut start, end)..end, None)).collect()
    }

    fn sentence(&self, prose: &str, within: Range<usize>, header: Option<&[String]>) -> Option<Sentence> {
        let padding = |c: char| c.is_whitespace() || c == '|';
        let start = within.end - prose[within.clone()].trim_start_matches(padding).len();
        let end = start + prose[start..within.end].trim_end_matches(padding).len();
        let mut cited = Vec::new();
        for number in find_markers(&prose[start..end]).into_iter().flat_map(|marker| marker.numbers) {
            if !cited.contains(&number) {
                cited.push(number);
            }
        }
        let prose = without_markers(&prose[start..end]).replace("**", "").replace("{,}", ",");
        let introduces = prose.ends_with([':', '：']);
        if cited.is_empty() && (introduces || !prose.chars().any(char::is_alphabetic)) {
            return None;
        }
        let text = self.text[start..end].replace("**", "").replace('\n', " ");
        let range = self.origins.get(start)?.start..self.origins.get(end.checked_sub(1)?)?.end;
        // The row begins after any empty cells.
        let skipped = self.text[within.start..start].matches('|').count();
        let header = header.map(|header| header.iter().skip(skipped).cloned().collect());
        Some(Sentence { text, prose, cited, range, header })
    }
}

/// Where sentences end, after their closing marks and any markers that follow those.
fn sentence_ends(text: &str) -> Vec<usize> {
    let markers = find_markers(text);
    let quotations = quotations(text);
    let (mut ends, mut closed) = (Vec::<usize>::new(), 0);
    for (at, c) in text.char_indices() {
        let start = ends.last().copied().unwrap_or(0);
        if at < start.max(closed) || !matches!(c, '.' | '!' | '?' | '。' | '！' | '？' | '\n') {
            continue;
        }
        if c == '\n' {
            // One cited statement a line, with no full stop, is a list without its bullets.
            let cited = markers.binary_search_by_key(&at, |marker| marker.range.end).is_ok();
            ends.extend((cited && !text[at + 1..].starts_with(char::is_lowercase)).then_some(at));
            continue;
        }
        closed = text.len() - text[at..].trim_start_matches(is_closing).len();
        let end = after_markers(text, closed, &markers);
        let quotation = quotations.get(quotations.partition_point(|quotation| quotation.end <= at));
        let quoting = quotation.is_some_and(|quotation| quotation.start < at && quotation.end > closed);
        if end > closed || (!quoting && (!c.is_ascii() || ends_english(&text[start..at], c, &text[end..]))) {
            ends.push(end);
        }
    }
    ends
}

fn is_closing(c: char) -> bool {
    ".!?。！？\"'”’」』)）*".contains(c)
}

fn after_markers(text: &str, mut end: usize, markers: &[Marker]) -> usize {
    loop {
        let next = text.len() - text[end..].trim_start_matches([' ', '\u{3000}']).len();
        let Ok(index) = markers.binary_search_by_key(&next, |marker| marker.range.start) else { return end };
        end = text.len() - text[markers[index].range.end..].trim_start_matches(['.', '。']).len();
    }
}

fn ends_english(before: &str, mark: char, after: &str) -> bool {
    let Some(next) = after.trim_start().chars().next() else { return true };
    if before.ends_with([']', '】']) {
        return true;
    }
    if !after.starts_with(|c: char| c.is_whitespace() || super::quote::is_han(c)) {
        return false;
    }
    let word = before.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '.').next().unwrap_or_default();
    let is_initials = !word.is_empty()
        && word.split('.').all(|part| part.len() == 1 && part.chars().all(|c| c.is_ascii_alphabetic()));
    let is_short = is_initials
        || ABBREVIATIONS.contains(&word.to_ascii_lowercase().as_str())
        || (word == "No" && next.is_ascii_digit());
    !next.is_lowercase() && (mark != '.' || !is_short)
}

/// The spans between paired quotation marks, marks included.
pub(super) fn quotations(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut open: Option<(usize, char)> = None;
    let mut last = ' ';
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let is_apostrophe =
            matches!(c, '\'' | '’') && text[end..].starts_with(|c: char| c.is_ascii_alphanumeric());
        match (open, c) {
            (Some((start, closer)), _) if c == closer && !is_apostrophe => {
                spans.push(start..end);
                open = None;
            }
            (None | Some((_, '\'' | '’')), '“') => open = Some((at, '”')),
            (None, '‘') => open = Some((at, '’')),
            (None, '「') => open = Some((at, '」')),
            (None, '『') => open = Some((at, '』')),
            // After a digit or a letter these are inches and apostrophes.
            (None | Some((_, '\'')), '"') if !last.is_ascii_digit() => open = Some((at, c)),
            (None, '\'') if last == ' ' => open = Some((at, c)),
            _ => {}
        }
        last = c;
    }
    spans
}
