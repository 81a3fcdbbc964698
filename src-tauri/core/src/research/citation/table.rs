//! Tables in a source, and whether a sentence speaks of the row and column that a figure stands in.

use std::{collections::HashSet, ops::Range};

use super::{
    figures::{self, Figure},
    units,
};
use crate::text::{self, Run};

/// How many rows on each side of a quote a sentence may be found to name instead.
const ROWS_BESIDE: usize = 100;
/// How many rows back a header is looked for.
const LONGEST_TABLE: usize = 50_000;
/// A cell with more words describes its row, and does not name it.
const LONGEST_LABEL: usize = 8;
const FILLERS: [&str; 14] =
    ["the", "of", "in", "on", "at", "to", "for", "per", "and", "or", "by", "is", "no", "with"];

pub(super) type Terms = HashSet<String>;

#[derive(Debug, Clone)]
pub(super) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Which rows the quote covers.
    pub quoted: Range<usize>,
    /// The bytes of the quote that lie in the table.
    pub in_quote: Range<usize>,
}

/// The words that name each row and column of a table.
pub(super) struct Labels {
    rows: Vec<Vec<Terms>>,
    columns: Vec<Vec<Terms>>,
    /// The words of every cell, by row and column.
    cells: Vec<Vec<Terms>>,
    /// The first cell of each row, and each header, in lower case.
    pub row_names: Vec<String>,
    pub column_names: Vec<String>,
}

/// Words in lower case and the singular, whole decimals, and Chinese pairs.
pub(super) fn terms(text: &str) -> Terms {
    let mut terms = Terms::new();
    for run in text::runs(text) {
        match run {
            Run::Word(word)
                if word.chars().all(|c| c.is_ascii_digit()) || FILLERS.contains(&word.as_str()) => {}
            Run::Word(word) => {
                terms.insert(word.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(&word).into());
            }
            Run::Ideographs(one) if one.len() == 1 => terms.extend([one[0].to_string()]),
            Run::Ideographs(many) => terms.extend(text::pairs(&many)),
        }
    }
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != '.').map(|it| it.trim_matches('.'));
    terms.extend(numbers.filter(|it| !it.is_empty()).map(String::from));
    terms
}

pub(crate) fn cells(line: &str) -> Vec<String> {
    let line = unquoted(line).trim_end().replace("\\|", "¦");
    let inner = line.strip_prefix('|').unwrap_or(&line);
    inner.strip_suffix('|').unwrap_or(inner).split('|').map(|cell| cell.trim().to_owned()).collect()
}

pub(crate) fn is_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && unquoted(line).chars().all(|c| "|-: \r\n".contains(c))
}

/// A table may stand in a block quote.
fn unquoted(line: &str) -> &str {
    Some(line.trim_start_matches(['>', ' '])).filter(|row| row.starts_with('|')).unwrap_or(line.trim_start())
}

/// As `MB/s` or `ms/file`. A single letter is more often a name, and `Min` a minimum.
fn is_unit(word: &str) -> bool {
    let symbol = word.split('/').next().unwrap_or(word);
    let is_whole = units::leading(symbol).is_some_and(|(_, length)| length == symbol.len());
    is_whole && (word.len() > 1 || word == "%") && !word.eq_ignore_ascii_case("min")
}

impl Table {
    /// The Markdown tables of `text` that the bytes `quote` reach into.
    pub(super) fn around(text: &str, quote: Range<usize>) -> Vec<Self> {
        let line_start = text[..quote.start].rfind('\n').map_or(0, |at| at + 1);
        let above = text[..line_start].split_inclusive('\n').rev().take_while(|line| line.contains('|'));
        let mut at = line_start - above.take(LONGEST_TABLE).map(str::len).sum::<usize>();
        let (mut lines, mut beyond) = (Vec::new(), 0);
        for line in text[at..].split_inclusive('\n') {
            beyond += usize::from(at >= quote.end);
            if beyond > ROWS_BESIDE || beyond > 0 && !line.contains('|') {
                break;
            }
            lines.push((at..at + line.len(), line));
            at += line.len();
        }
        let table = |block: &[(Range<usize>, &str)]| {
            let rule = block.iter().position(|(_, line)| is_rule(line))?;
            let (header, rows) = (&block[rule.checked_sub(1)?], &block[rule + 1..]);
            let first = rows.partition_point(|(bytes, _)| bytes.end <= quote.start);
            let end = rows.partition_point(|(bytes, _)| bytes.start < quote.end);
            let skipped = first.saturating_sub(ROWS_BESIDE);
            let inside = |at: usize| at.clamp(quote.start, quote.end) - quote.start;
            (first < end).then(|| Self {
                header: cells(header.1),
                rows: rows[skipped..].iter().map(|(_, line)| cells(line)).collect(),
                quoted: first - skipped..end - skipped,
                in_quote: inside(header.0.start)..inside(rows[end - 1].0.end),
            })
        };
        lines.split(|(_, line)| !line.contains('|')).filter_map(table).collect()
    }

    /// The figures of a cell. A bare number takes the unit and scale that its header gives.
    pub(super) fn figures(&self, row: usize, column: usize) -> Vec<Figure> {
        let cell = &self.rows[row][column];
        let header = figures::narrowed(self.header.get(column).map_or("", String::as_str));
        // Accounts put a loss in brackets. A single digit there is a note's mark.
        let is_number =
            |it: &&str| it.len() > 1 && it.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
        let loss = cell.strip_prefix('(').and_then(|it| it.strip_suffix(')')).filter(is_number);
        let cell = &loss.map_or_else(|| cell.clone(), |it| format!("-{it}"));
        let is_bare = cell.chars().all(|c| c.is_ascii_digit() || "-−.,".contains(c));
        let unit = header
            .rsplit_once(['(', '['])
            .map(|(_, unit)| unit.trim_end_matches([')', ']']).trim_start_matches("in "));
        let unit = unit.or_else(|| header.rsplit(' ').next().filter(|word| is_unit(word)));
        match unit.filter(|unit| is_bare && !unit.starts_with(|c: char| c.is_ascii_digit())) {
            Some(unit) => match unit.trim_start_matches("US").strip_prefix(['$', '€', '£']) {
                Some(scale) => {
                    let currency = &unit[..unit.len() - scale.len()];
                    figures::read(&format!("{currency}{cell}{}", scale.trim()))
                }
                None => {
                    let all = figures::read(&format!("{cell} {unit}"));
                    all.into_iter().filter(|it| it.range.start < cell.len()).collect()
                }
            },
            None => figures::read(cell),
        }
    }

    pub(super) fn labels(&self) -> Labels {
        let has_letters = |cell: &str| {
            cell.starts_with(|c: char| !c.is_ascii_digit()) && cell.contains(char::is_alphabetic)
        };
        let of_row = |row: &Vec<String>| {
            let named = row.iter().enumerate().filter(|(column, cell)| *column == 0 || has_letters(cell));
            // Within a label it is an article. At its end, as in "Pit A", it is a name.
            named
                .map(|(_, cell)| terms(&cell.replace(" a ", " ")))
                .filter(|terms| terms.len() <= LONGEST_LABEL)
                .collect()
        };
        let of_column = |(column, header): (usize, &String)| {
            let has_digits = |row: &Vec<String>| {
                row.get(column).is_some_and(|cell| cell.contains(|c: char| c.is_ascii_digit()))
            };
            // The first column's header says what every row is, so a sentence may use it with any column.
            let holds_figures = column > 0 && self.rows[self.quoted.clone()].iter().any(has_digits);
            let name = header.split(['(', '（']).next().unwrap_or_default();
            let bracketed = terms(&header[name.len()..]).into_iter().filter(|term| term.len() > 3);
            Vec::from_iter(holds_figures.then(|| terms(name).into_iter().chain(bracketed).collect()))
        };
        let plain = |cell: &String| figures::narrowed(cell).trim_matches(['`', '*']).to_ascii_lowercase();
        Labels {
            row_names: self.rows.iter().map(|row| row.first().map(plain).unwrap_or_default()).collect(),
            column_names: self.header.iter().map(plain).collect(),
            rows: self.rows.iter().map(of_row).collect(),
            columns: self.header.iter().enumerate().map(of_column).collect(),
            cells: self.rows.iter().map(|row| row.iter().map(|cell| terms(cell)).collect()).collect(),
        }
    }
}

impl Labels {
    pub(super) fn names_a_row(&self, words: &Terms) -> bool {
        self.rows.iter().any(|labels| is_named(labels, words))
    }

    pub(super) fn names_a_column(&self, words: &Terms) -> bool {
        self.columns.iter().any(|labels| is_named(labels, words))
    }

    /// The rows that `words` name better than they do `row`.
    pub(super) fn better_rows(&self, row: usize, words: &Terms) -> Vec<usize> {
        let mut rows = better(&self.rows, row, words);
        // Of rows that share as much with `words`, one whose whole name is among them is meant.
        let is_called =
            |row: usize| self.cell(row, 0).is_some_and(|name| !name.is_empty() && name.is_subset(words));
        if let Some(mine) = self.rows.get(row).map(|labels| shared(labels, words)).filter(|_| !is_called(row))
        {
            let as_good =
                |other: &usize| is_called(*other) && shared(&self.rows[*other], words).is_superset(&mine);
            rows.extend((0..self.rows.len()).filter(as_good));
        }
        rows
    }

    /// Whether `words` have something of `row` that each row with another value in `column` lacks, and do not call
    /// such a row by its name in place of `row`.
    pub(super) fn tells_row(&self, row: usize, column: usize, words: &Terms) -> bool {
        let (mine, name) = (shared(&self.cells[row], words), shared(&self.cells[row][..1], words));
        let is_as_good =
            |other: &[Terms]| shared(other, &mine).is_superset(&mine) && other[0].is_superset(&name);
        let is_called =
            |other: &[Terms]| name.is_empty() && !other[0].is_empty() && other[0].is_subset(words);
        let mut others = self.cells.iter().filter(|other| other.get(column) != self.cell(row, column));
        !others.any(|other| is_as_good(other) || is_called(other))
    }

    /// Whether `words` have something of the header of `column` that the header of `other` lacks.
    pub(super) fn tells_column(&self, column: usize, other: usize, words: &Terms) -> bool {
        let of = |column: usize| self.columns.get(column).map(|it| shared(it, words)).unwrap_or_default();
        column == other || !of(other).is_superset(&of(column))
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> Option<&Terms> {
        self.cells.get(row)?.get(column)
    }

    /// The words of each row, without those of its first cell.
    pub(super) fn descriptions(&self) -> impl Iterator<Item = Terms> {
        self.cells.iter().map(|row| row.iter().skip(1).flatten().cloned().collect())
    }

    pub(super) fn better_columns(&self, column: usize, words: &Terms) -> Vec<usize> {
        if column == 0 { Vec::new() } else { better(&self.columns, column, words) }
    }
}

/// Whether at least half of some label is among `words`.
fn is_named(labels: &[Terms], words: &Terms) -> bool {
    labels.iter().any(|label| !label.is_empty() && label.intersection(words).count() * 2 >= label.len())
}

fn shared(labels: &[Terms], words: &Terms) -> Terms {
    labels.iter().flat_map(|it| it.intersection(words)).cloned().collect()
}

/// Those that share with `words` all that `own` does, and more.
fn better(all: &[Vec<Terms>], own: usize, words: &Terms) -> Vec<usize> {
    let Some(mine) = all.get(own).map(|labels| shared(labels, words)) else { return Vec::new() };
    let is_better = |labels: &[Terms]| {
        is_named(labels, words) && {
            let theirs = shared(labels, words);
            theirs.len() > mine.len() && theirs.is_superset(&mine)
        }
    };
    (0..all.len()).filter(|other| is_better(&all[*other])).collect()
}
