//! Reads the page that flomo exports. Its memos have a time of writing and tags in the text, and no reminders.

use std::sync::LazyLock;

use dom_query::NodeRef;
use regex::Regex;

use super::{
    FileFault, LineCounter,
    draft::{Found, ImportSource, Importer, Loss, Task, in_parallel},
    row::MOST_ROWS,
    timestamp::Timestamps,
};
use crate::{memo::time::instant, services::documents::parse_html};

static MEMO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)<div\s[^<>]*class\s*=\s*(?:["'](?:[^"'<>]*\s)?memo["'\s]|memo[\s>])"#)
        .expect("a valid pattern")
});
const BLOCKS: [&str; 13] =
    ["p", "div", "li", "ul", "ol", "blockquote", "pre", "tr", "h1", "h2", "h3", "h4", "hr"];
/// Below this depth an element is reduced to its text.
const DEEPEST: usize = 40;

pub(super) fn is_page(text: &str) -> bool {
    let start = text.trim_start().chars().take(14).collect::<String>().to_lowercase();
    start.starts_with("<!doctype html")
        || start.starts_with("<html")
        || (start.starts_with('<') && MEMO.is_match(text))
}

pub(super) fn read(text: &str, importer: &Importer) -> Result<Found, FileFault> {
    let starts: Vec<usize> = MEMO.find_iter(text).map(|found| found.start()).take(MOST_ROWS + 1).collect();
    match starts.len() {
        0 => return Err(FileFault::NotFlomo),
        count if count > MOST_ROWS => return Err(FileFault::TooMany { limit: MOST_ROWS }),
        _ => {}
    }
    // Each is parsed alone, so that it keeps its line.
    let (mut lines, ends) = (LineCounter::new(text), starts.iter().copied().skip(1).chain([text.len()]));
    let memos = Vec::from_iter(
        starts.iter().zip(ends).map(|(start, end)| (lines.line_at(*start), &text[*start..end])),
    );
    let timestamps = importer.timestamps([].into_iter());
    let drafts = in_parallel(&memos, |(line, html)| importer.draft(task(*line, html, &timestamps, importer)));
    Ok(importer.found(ImportSource::Flomo, drafts, Vec::new()))
}

fn task(line: usize, html: &str, timestamps: &Timestamps, importer: &Importer) -> Task {
    let (page, zone) = (parse_html(html), importer.context.now.time_zone());
    let mut task = Task { line, ..Task::default() };
    let (mut time, mut files, mut content, mut transcript) = (String::new(), 0, String::new(), String::new());
    for node in page.root().descendants_it().filter(NodeRef::is_element) {
        if node.has_class("time") && time.is_empty() {
            time = node.text().trim().chars().take(60).collect();
        } else if node.has_class("content") && content.is_empty() {
            write_children(&node, 0, &mut content);
        } else if node.has_class("files") {
            // What was said in a recording.
            write_children(&node, 0, &mut transcript);
        }
        files += usize::from(["img", "audio", "video"].iter().any(|name| node.has_name(name)));
    }
    task.texts = vec![content, transcript];
    task.created_at = timestamps.parse(&time, zone).and_then(|(time, _)| instant(time, zone));
    task.lost.extend(task.created_at.is_none().then(|| Loss::new("date", &time)));
    task.lost.extend((files > 0).then(|| Loss::new("files", &files.to_string())));
    task
}

/// As plain text: a line for each paragraph and item, and a link's address after its words.
fn write_children(parent: &NodeRef<'_>, depth: usize, text: &mut String) {
    let mut number = 0;
    for node in parent.children() {
        if node.is_text() || depth > DEEPEST {
            let words = node.text().replace(['\n', '\t', '\u{a0}'], " ");
            text.push_str(if text.is_empty() || text.ends_with(['\n', ' ']) {
                words.trim_start()
            } else {
                &words
            });
            continue;
        }
        if ["script", "style", "audio", "video"].iter().any(|name| node.has_name(name)) {
            continue;
        }
        let is_block = BLOCKS.iter().any(|name| node.has_name(name));
        // An item's first paragraph stays on the line of its mark.
        if is_block && !(parent.has_name("li") && node.prev_element_sibling().is_none() && node.has_name("p"))
        {
            end_line(text);
        }
        if node.has_name("li") {
            number += 1;
            text.push_str(&if parent.has_name("ol") { format!("{number}. ") } else { "- ".to_owned() });
        }
        write_children(&node, depth + 1, text);
        if let Some(address) = node.attr("href").filter(|it| it.starts_with("http") && !text.ends_with(&**it))
        {
            text.push_str(&format!(" {address} "));
        }
        if is_block || node.has_name("br") {
            end_line(text);
        }
    }
}

fn end_line(text: &mut String) {
    text.truncate(text.trim_end_matches(' ').len());
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
}
