//! What a quote's source says around it: the text on each side, its headings and table, its title and its date.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::table::Table;
use crate::research::Source;

/// How many bytes on each side of a quote belong to its surroundings.
const REACH: usize = 600;
/// How far back a heading is looked for, in bytes.
const HEADING_REACH: usize = 200_000;

#[derive(Debug, Clone, Default)]
pub(crate) struct Context {
    /// The title, the file's name, the headings above the quote and the prose beside it.
    pub(super) text: String,
    /// As `YYYY-MM-DD`.
    pub(super) published: Option<String>,
    pub(super) tables: Vec<Table>,
}

impl Context {
    /// Of the quote at `range` of a source's stored `text`.
    pub(crate) fn of(source: &Source, text: &str, range: Range<usize>) -> Self {
        let path = ["file:", "upload:"].into_iter().find_map(|scheme| source.url.strip_prefix(scheme));
        let name = path.and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let name = percent_decode_str(name).decode_utf8_lossy();
        let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem).replace('_', " ");
        let around = Self::within(text, range);
        Self {
            text: format!("{}\n{stem}\n{}", source.title, around.text),
            published: source.published.clone(),
            ..around
        }
    }

    pub(super) fn within(text: &str, range: Range<usize>) -> Self {
        let (Some(before), Some(_)) = (text.get(..range.start), text.get(range.end..)) else {
            return Self::default();
        };
        let mut level = usize::MAX;
        let headings = last(before, HEADING_REACH).lines().rev().filter(|line| {
            let depth = line.len() - line.trim_start_matches('#').len();
            let is_above = (1..level).contains(&depth) && line[depth..].starts_with(' ');
            level = if is_above { depth } else { level };
            is_above
        });
        let (earlier, later) = Self::beside(text, range.clone());
        // The other rows of a table are about other things.
        let beside = earlier.lines().chain(later.lines()).filter(|line| !line.contains('|'));
        let lines: Vec<&str> = headings.chain(beside).collect();
        Self { text: lines.join("\n"), published: None, tables: Table::around(text, range) }
    }

    /// The text on each side of `range`.
    pub(crate) fn beside(text: &str, range: Range<usize>) -> (&str, &str) {
        let (before, after) =
            (text.get(..range.start).unwrap_or_default(), text.get(range.end..).unwrap_or_default());
        // A number that the reach cuts in two would be read as another.
        let in_number = |c: char| c.is_ascii_alphanumeric() || ".,".contains(c);
        let (mut earlier, mut later) = (last(before, REACH), &after[..after.floor_char_boundary(REACH)]);
        if earlier.len() < before.len() {
            earlier = earlier.trim_start_matches(in_number);
        }
        if later.len() < after.len() {
            later = later.trim_end_matches(in_number);
        }
        (earlier, later)
    }
}

fn last(text: &str, bytes: usize) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(bytes))..]
}
