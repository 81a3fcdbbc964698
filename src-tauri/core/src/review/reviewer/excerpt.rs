//! Cuts a change into pieces that fit the model's window, and lays each out with as much context as it may have.

use std::{
    collections::{BTreeSet, HashSet},
    ops::RangeInclusive,
    sync::LazyLock,
};

use regex::Regex;

use crate::{
    review::{
        diff::{Hunk, LineKind},
        finding::digest,
        rules,
        source::ChangedFile,
    },
    services::openai::{clip_to_tokens, estimate_tokens},
};

/// A longer line is shown in parts if it was added, and otherwise cut.
const LONGEST_LINE_TOKENS: usize = 500;
const LONGEST_FUNCTION_LINES: usize = 150;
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
    /// Of its text, in which only repeated lines have numbers, so that a rebase usually keeps it.
    pub key: String,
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

/// Splits between hunks where it can. `salt` stands for everything else that shapes the model's answer.
pub(super) fn pieces(index: usize, file: &ChangedFile, most_tokens: usize, salt: &str) -> Vec<Piece> {
    let heading = estimate_tokens(&file.diff.path) + 10;
    let fresh = || Piece { file: index, rows: Vec::new(), key: String::new(), tokens: heading };
    let (mut pieces, mut piece) = (Vec::new(), fresh());
    let repeated = repeated_lines(file);
    for (number, hunk) in file.diff.hunks.iter().enumerate() {
        let rows = rows_of(number, hunk, LONGEST_LINE_TOKENS.min(most_tokens / 2), &repeated);
        let separator = estimate_tokens(&hunk.heading) + 2;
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
    for piece in &mut pieces {
        let text: String = piece.rows.iter().map(Row::shown).collect();
        piece.key = digest(&[salt, &file.diff.path, &text]);
    }
    pieces
}

impl Row {
    fn shown(&self) -> String {
        let number = if self.is_repeated { format!("  [line {}]", self.at) } else { String::new() };
        format!("{}{}{number}\n", self.kind.marker(), self.text.trim_end())
    }
}

/// What added context may still cost: `chars` for the whole review, `tokens` in this call's window.
pub(super) struct Allowance {
    pub chars: usize,
    pub tokens: usize,
}

impl Piece {
    /// Keeps one unchanged line on each side of a change, in place of three.
    pub fn tighten(&mut self) {
        let changed: Vec<bool> = self.rows.iter().map(|row| row.kind != LineKind::Context).collect();
        let mut keep = (0..changed.len())
            .map(|at| changed[at.saturating_sub(1)..changed.len().min(at + 2)].contains(&true));
        self.rows.retain(|_| keep.next() == Some(true));
    }

    /// Adds the rest of each function that holds a change, shortest first, while the allowance lasts.
    pub fn widen(&mut self, file: &ChangedFile, allowance: &mut Allowance) {
        let Some(text) = file.text.as_deref().filter(|_| allowance.chars > 0) else { return };
        let lines: Vec<&str> = text.lines().collect();
        let mut shown: BTreeSet<u32> =
            self.rows.iter().filter(|row| row.kind != LineKind::Removed).map(|row| row.at).collect();
        if shown.len() >= lines.len() {
            return;
        }
        let changed: Vec<u32> =
            self.rows.iter().filter(|row| row.kind != LineKind::Context).map(|row| row.at).collect();
        let mut functions: Vec<RangeInclusive<u32>> =
            rules::enclosing_functions(&file.diff.path, text, &changed);
        functions.sort_by_key(|function| function.end() - function.start());
        for function in
            functions.into_iter().filter(|function| function.clone().count() <= LONGEST_FUNCTION_LINES)
        {
            let row = |at: u32| {
                let text = lines.get(at as usize - 1)?.to_string();
                Some(Row {
                    kind: LineKind::Context,
                    at,
                    text,
                    hunk: None,
                    is_part: false,
                    is_repeated: false,
                })
            };
            let rows: Vec<Row> = function.filter(|at| !shown.contains(at)).filter_map(row).collect();
            let chars: usize = rows.iter().map(|row| row.text.chars().count() + 2).sum();
            let tokens: usize = rows.iter().map(tokens_of).sum();
            if chars <= allowance.chars && tokens <= allowance.tokens {
                (allowance.chars, allowance.tokens) = (allowance.chars - chars, allowance.tokens - tokens);
                shown.extend(rows.iter().map(|row| row.at));
                self.rows.extend(rows);
            }
        }
        self.rows.sort_by_key(|row| (row.at, row.kind != LineKind::Removed));
    }

    pub fn render(&self, file: &ChangedFile) -> String {
        render(file, self.rows.iter())
    }

    /// Only the rows within `reach` lines of `line`.
    pub fn render_around(&self, file: &ChangedFile, line: u32, reach: u32) -> String {
        render(file, self.rows.iter().filter(|row| row.at.abs_diff(line) <= reach))
    }
}

fn render<'a>(file: &ChangedFile, rows: impl Iterator<Item = &'a Row>) -> String {
    let (mut text, mut expected, mut last_hunk) = (format!("File: {}\n", file.diff.path), 1, None);
    for row in rows {
        if row.at != expected && !(row.is_part && row.at + 1 == expected) {
            let heading =
                row.hunk.filter(|_| row.hunk != last_hunk).map_or("", |hunk| &file.diff.hunks[hunk].heading);
            text += format!("@@ {heading}").trim_end();
            text.push('\n');
        }
        text += &row.shown();
        (expected, last_hunk) = (row.at + u32::from(row.kind != LineKind::Removed), row.hunk.or(last_hunk));
    }
    text
}
