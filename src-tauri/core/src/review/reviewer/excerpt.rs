//! Cuts a change into pieces that fit the model's window, and lays each out.

use std::{collections::HashSet, sync::LazyLock};

use regex::Regex;

use super::prompt::status;
use crate::{
    review::{
        diff::{FileStatus, Hunk, LineKind},
        source::ChangedFile,
    },
    services::openai::{clip_to_tokens, estimate_tokens},
};

/// A longer line is shown in parts if it was added, and otherwise cut.
const LONGEST_LINE_TOKENS: usize = 500;
/// Of a deleted file the start is shown. What matters more is who still needs it.
const MOST_DELETED_TOKENS: usize = 3_000;
/// A line with fewer letters, such as `} else {`, is not quoted by itself.
const LEAST_NUMBERED_LETTERS: usize = 8;

#[derive(Debug, Clone)]
pub(super) struct Row {
    pub kind: LineKind,
    /// Its number in the new file; for a removed line, that of the line that follows it.
    pub at: u32,
    pub text: String,
    /// Its hunk among the file's; `None` for context that we added.
    pub hunk: Option<usize>,
    /// Whether its line is longer than `text`.
    pub is_part: bool,
    /// Whether the change adds the same text elsewhere in the file, so that the model is shown its number.
    pub is_repeated: bool,
}

/// A file's diff, or a part of a large one.
#[derive(Debug, Clone)]
pub(super) struct Piece {
    pub file: usize,
    pub rows: Vec<Row>,
    pub tokens: usize,
}

fn rows_of(index: usize, hunk: &Hunk, longest: usize, repeated: &HashSet<&str>) -> Vec<Row> {
    let mut next = hunk.lines.iter().find_map(|line| line.new).unwrap_or(hunk.new_start + 1);
    let mut rows = Vec::new();
    for line in &hunk.lines {
        let at = line.new.unwrap_or(next);
        next = line.new.map_or(next, |number| number + 1);
        let mut rest = line.text.as_str();
        loop {
            let part = clip_to_tokens(rest, longest);
            let is_part = part.len() < line.text.len();
            let is_repeated = line.kind == LineKind::Added && repeated.contains(part.trim());
            rows.push(Row {
                kind: line.kind,
                at,
                text: part.to_owned(),
                hunk: Some(index),
                is_part,
                is_repeated,
            });
            rest = &rest[part.len()..];
            if rest.is_empty() || line.kind != LineKind::Added {
                break;
            }
        }
    }
    rows
}

fn tokens_of(row: &Row) -> usize {
    estimate_tokens(&row.text) + if row.is_repeated { 6 } else { 1 }
}

/// The texts that the change adds to the file more than once.
fn repeated_lines(file: &ChangedFile) -> HashSet<&str> {
    let mut seen = HashSet::new();
    let is_quotable =
        |text: &&str| text.chars().filter(|c| c.is_alphanumeric()).count() >= LEAST_NUMBERED_LETTERS;
    file.diff
        .added_lines()
        .map(|(_, text)| text.trim())
        .filter(is_quotable)
        .filter(|text| !seen.insert(*text))
        .collect()
}

/// Code that the model copied, without the numbers of repeated lines.
pub(super) fn without_numbers(code: &str) -> String {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m) +\[line \d+\]$").expect("a valid pattern"));
    NUMBER.replace_all(code, "").into_owned()
}

/// Splits between hunks where it can.
pub(super) fn pieces(index: usize, file: &ChangedFile, most_tokens: usize) -> Vec<Piece> {
    let is_deleted = file.diff.status == FileStatus::Removed;
    let most_tokens = if is_deleted { most_tokens.min(MOST_DELETED_TOKENS) } else { most_tokens };
    let heading = estimate_tokens(&file.diff.path) + estimate_tokens(&status(&file.diff)) + 10;
    let fresh = || Piece { file: index, rows: Vec::new(), tokens: heading };
    let (mut pieces, mut piece) = (Vec::new(), fresh());
    let repeated = repeated_lines(file);
    for (number, hunk) in file.diff.hunks.iter().enumerate() {
        let rows = rows_of(number, hunk, LONGEST_LINE_TOKENS.min(most_tokens / 2), &repeated);
        let separator = estimate_tokens(&hunk.heading) + 6;
        if piece.tokens + separator + rows.iter().map(tokens_of).sum::<usize>() > most_tokens {
            pieces.push(std::mem::replace(&mut piece, fresh()));
        }
        piece.tokens += separator;
        for row in rows {
            if piece.tokens + tokens_of(&row) > most_tokens {
                pieces.push(std::mem::replace(&mut piece, fresh()));
            }
            piece.tokens += tokens_of(&row);
            piece.rows.push(row);
        }
    }
    pieces.push(piece);
    pieces.retain(|piece| piece.rows.iter().any(|row| row.kind != LineKind::Context));
    if is_deleted {
        pieces.truncate(1);
    }
    if pieces.is_empty() && is_worth_reading(file) {
        pieces.push(fresh());
    }
    pieces
}

/// A file that only moves or goes can still break those that import it.
pub(super) fn is_worth_reading(file: &ChangedFile) -> bool {
    !file.diff.hunks.is_empty() || matches!(file.diff.status, FileStatus::Renamed | FileStatus::Removed)
}

/// Of the whole diff.
pub(super) fn rows(file: &ChangedFile) -> Vec<Row> {
    let hunks = file.diff.hunks.iter().enumerate();
    hunks.flat_map(|(index, hunk)| rows_of(index, hunk, LONGEST_LINE_TOKENS, &HashSet::new())).collect()
}

impl Row {
    pub fn unchanged(at: u32, text: &str) -> Self {
        Self {
            kind: LineKind::Context,
            at,
            text: text.to_owned(),
            hunk: None,
            is_part: false,
            is_repeated: false,
        }
    }

    fn shown(&self) -> String {
        let number = if self.is_repeated { format!("  [line {}]", self.at) } else { String::new() };
        format!("{}{}{number}\n", self.kind.marker(), self.text.trim_end())
    }
}

impl Piece {
    /// Keeps one unchanged line on each side of a change, in place of three.
    pub fn tighten(&mut self) {
        let changed: Vec<bool> = self.rows.iter().map(|row| row.kind != LineKind::Context).collect();
        let mut keep = (0..changed.len())
            .map(|at| changed[at.saturating_sub(1)..changed.len().min(at + 2)].contains(&true));
        self.rows.retain(|_| keep.next() == Some(true));
    }

    /// Adds unchanged lines of its file, by their numbers.
    pub fn widen<'a>(&mut self, lines: impl Iterator<Item = (u32, &'a str)>) {
        self.rows.extend(lines.map(|(at, text)| Row::unchanged(at, text)));
        self.rows.sort_by_key(|row| (row.at, row.kind != LineKind::Removed));
    }

    pub fn render(&self, file: &ChangedFile) -> String {
        let (diff, mut expected, mut last_hunk) = (&file.diff, 1, None);
        let mut text = match diff.status {
            FileStatus::Modified => format!("File: {}\n", diff.path),
            _ => format!("File: {} ({})\n", diff.path, status(diff)),
        };
        for row in &self.rows {
            if row.at != expected && !(row.is_part && row.at + 1 == expected) {
                let heading =
                    row.hunk.filter(|_| row.hunk != last_hunk).map_or("", |hunk| &diff.hunks[hunk].heading);
                text += format!("@@ {} {heading}", row.at).trim_end();
                text.push('\n');
            }
            text += &row.shown();
            (expected, last_hunk) =
                (row.at + u32::from(row.kind != LineKind::Removed), row.hunk.or(last_hunk));
        }
        if diff.status == FileStatus::Removed && diff.deletions() > self.rows.len() {
            text += &format!("@@ {} more lines are deleted\n", diff.deletions() - self.rows.len());
        }
        text
    }
}
