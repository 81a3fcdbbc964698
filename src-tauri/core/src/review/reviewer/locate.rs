//! Finds the lines that the model quoted. Models misjudge line numbers, but they copy well.

use super::excerpt::Row;
use crate::review::{
    diff::{FileDiff, LineKind},
    rules::MASK,
};

/// A shorter quote counts only if it is a whole line.
const SHORTEST_PART: usize = 6;
const MOST_LINES: usize = 12;

/// Ordered by how likely a quote found there is the one meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Added,
    Removed,
    Unchanged,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Spot {
    pub place: Place,
    pub line: u32,
    pub end_line: u32,
    pub code: String,
    /// Whether the quote is exactly these lines of the new file, so that they can be replaced.
    pub exact: bool,
}

pub(super) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}

impl Spot {
    /// How far it is from the line that the model named, if it named one.
    pub fn distance(&self, hint: Option<u32>) -> u32 {
        hint.map_or(0, |hint| self.line.saturating_sub(hint).max(hint.saturating_sub(self.end_line)))
    }

    /// The lines that a comment on it can have, and whether one hunk of `diff` shows them all.
    pub fn lines_in(&self, diff: &FileDiff) -> (u32, u32, bool) {
        // Lines removed at the end of a hunk have no line after them to hang a comment on.
        let before = self.line.saturating_sub(1).max(1);
        let falls_off = self.place == Place::Removed && diff.hunk_at(self.line).is_none();
        let (line, end_line) = if falls_off { (before, before) } else { (self.line, self.end_line) };
        let hunk = diff.hunk_at(line);
        let in_one_hunk =
            hunk.zip(diff.hunk_at(end_line)).is_some_and(|(first, last)| std::ptr::eq(first, last));
        (line, if hunk.is_some() && !in_one_hunk { line } else { end_line }, in_one_hunk)
    }
}

/// `hint` only picks among places that fit the quote equally well.
pub(super) fn locate(quote: &str, hint: Option<u32>, rows: &[Row]) -> Option<Spot> {
    let lines: Vec<&str> =
        quote.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("```")).collect();
    let side = |left_out: LineKind| {
        Side::new(rows.iter().filter(|row| row.kind != left_out).cloned().collect(), hint)
    };
    let (new, old) = (side(LineKind::Removed), side(LineKind::Added));
    // Models often keep the diff's markers, or quote both versions of a line.
    let unmarked = |lines: &[&str], other: char| -> String {
        lines
            .iter()
            .filter(|line| !line.starts_with(other))
            .map(|line| squeeze(line.strip_prefix(['+', '-']).unwrap_or(line)))
            .collect()
    };
    let find = |lines: &[&str]| {
        let plain = squeeze(&lines.concat());
        let on_old_side = [old.find(&plain), old.find(&unmarked(lines, '+'))].into_iter().flatten();
        let spots = [new.find(&plain), new.find(&unmarked(lines, '-'))].into_iter().flatten();
        spots
            .chain(on_old_side.filter(|spot| spot.place == Place::Removed))
            .min_by_key(|spot| (!spot.exact && spot.place == Place::Unchanged, spot.place))
    };
    // A quote with a gap or one misremembered line still says where, though not what to replace.
    let by_its_best_line = || {
        let found: Vec<Spot> = lines.iter().filter_map(|line| find(&[line])).collect();
        let enough = lines.len() > 1 && found.len() * 2 >= lines.len();
        let best = found.into_iter().filter(|spot| enough && squeeze(&spot.code).len() >= 2 * SHORTEST_PART);
        best.min_by_key(|spot| (spot.place, std::cmp::Reverse(spot.code.len())))
            .map(|spot| Spot { exact: false, ..spot })
    };
    // The prompt may hide a value that only a file outside the change showed to be a secret.
    let by_what_is_not_hidden = || {
        let part = quote.split(MASK).max_by_key(|part| part.len()).filter(|_| quote.contains(MASK))?;
        find(&[part.trim()]).map(|spot| Spot { exact: false, ..spot })
    };
    find(&lines).or_else(by_its_best_line).or_else(by_what_is_not_hidden)
}

/// The added line `at`, if the quote differs from it only in spaces and punctuation.
pub(super) fn locate_misquoted(quote: &str, at: u32, rows: &[Row]) -> Option<Spot> {
    let letters = |text: &str| text.replace(|c: char| c.is_whitespace() || ";,'\"`".contains(c), "");
    let row = rows.iter().find(|row| row.at == at && row.kind == LineKind::Added)?;
    (letters(&row.text) == letters(quote)).then_some(())?;
    locate(&row.text, Some(at), rows).map(|spot| Spot { exact: false, ..spot })
}

pub(super) fn locate_in_file(quote: &str, hint: Option<u32>, text: &str) -> Option<Spot> {
    let rows: Vec<Row> = (1..).zip(text.lines()).map(|(at, line)| Row::unchanged(at, line)).collect();
    locate(quote, hint, &rows)
}

/// One version of the code without its white space, so that a quote matches however it was wrapped or indented.
struct Side {
    rows: Vec<Row>,
    text: String,
    spans: Vec<std::ops::Range<usize>>,
    hint: Option<u32>,
}

impl Side {
    fn new(rows: Vec<Row>, hint: Option<u32>) -> Self {
        let (mut text, mut spans, mut last) = (String::new(), Vec::new(), 0);
        for row in &rows {
            if row.at > last + 1 && row.kind != LineKind::Removed {
                text.push('\n');
            }
            let start = text.len();
            text += &squeeze(&row.text);
            spans.push(start..text.len());
            last = row.at;
        }
        Self { rows, text, spans, hint }
    }

    fn find(&self, quote: &str) -> Option<Spot> {
        if !quote.contains(char::is_alphanumeric) {
            return None;
        }
        let spot = |(start, _): (usize, &str)| {
            let end = start + quote.len();
            let first = self.spans.partition_point(|span| span.end <= start);
            let last = self.spans.partition_point(|span| span.end < end);
            let whole = self.spans[first].start == start && self.spans[last].end == end;
            let rows = &self.rows[first..=last.min(first + MOST_LINES - 1)];
            let has = |kind| rows.iter().any(|row| row.kind == kind);
            let place = if has(LineKind::Added) {
                Place::Added
            } else if has(LineKind::Removed) {
                Place::Removed
            } else {
                Place::Unchanged
            };
            let end_line = if place == Place::Removed { rows[0].at } else { rows[rows.len() - 1].at };
            (whole || quote.len() >= SHORTEST_PART).then(|| Spot {
                place,
                line: rows[0].at,
                end_line,
                code: rows.iter().map(|row| row.text.as_str()).collect::<Vec<_>>().join("\n"),
                exact: whole
                    && !rows.iter().any(|row| row.is_part)
                    && place != Place::Removed
                    && last - first < MOST_LINES,
            })
        };
        self.text.match_indices(quote).filter_map(spot).min_by_key(|spot| {
            (spot.distance(self.hint) > 0, spot.place, !spot.exact, spot.distance(self.hint))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::{diff, reviewer::excerpt, source::ChangedFile};

    #[test]
    fn finds_a_quote_as_models_write_it() {
        let text = "--- a/a.py\n+++ b/a.py\n@@ -10,4 +10,5 @@\n def pay(order):\n-    check(order.owner)\n     user = find(order)\n\
            +    total = sum(order.items,\n+                start=user.credit)\n     return total\n";
        let file = ChangedFile::bare(diff::parse(text).unwrap().remove(0));
        let piece = excerpt::pieces(0, &file, 1000).remove(0);
        for (quote, expected) in [
            ("total = sum(order.items,", Some((12, 12, true))),
            ("+    total = sum(order.items,\n+   start=user.credit)", Some((12, 13, true))),
            ("total = sum(order.items, start=user.credit)", Some((12, 13, true))),
            ("```python\nuser.credit\n```", Some((13, 13, false))),
            ("-    check(order.owner)", Some((11, 11, false))),
            ("user = find(order)\n...\nstart=user.credit)", Some((13, 13, false))),
            ("return total", Some((14, 14, true))),
            ("total = order.sum()", None),
            ("user", None),
            ("", None),
        ] {
            let found = locate(quote, None, &piece.rows).map(|spot| (spot.line, spot.end_line, spot.exact));
            assert_eq!(found, expected, "{quote}");
        }
    }
}
