//! Which words of a sentence go with each of its figures.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    figures::{self, Figure, pattern},
    qualifiers::Qualifiers,
    sentences::Sentence,
    table::{Terms, terms},
};
use crate::research::passages::keywords;

static BREAK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r", |[;、而]|\b(?:and|while|whereas|but|versus|vs|against|compared)\b| to "));

pub(super) struct Clause {
    range: Range<usize>,
    pub words: Terms,
    pub qualifiers: Qualifiers,
}

impl Clause {
    fn new(text: &str, range: Range<usize>) -> Self {
        Self { range, words: terms(text), qualifiers: Qualifiers::of(text) }
    }
}

/// Each holds a figure. Words without one go with the next, as in "Elm and Ash are 52 and 37 deep".
pub(super) fn split(sentence: &Sentence, figures: &[Figure]) -> Vec<Clause> {
    let text = figures::narrowed(&sentence.prose);
    if let Some(header) = &sentence.header {
        return cells(&text, header, figures);
    }
    let is_paired_by_order = text.contains("respectively") || text.contains("分别");
    // "From 310 in 2021 to 420 in 2022" has two clauses, and "from 310 to 420" one.
    let parts_a_change = |to: Range<usize>| {
        let is_range = figures.iter().any(|it| it.range.end == to.start && it.before != "in");
        !is_range && text[..to.start].contains("from ") && figures.iter().any(|it| it.range.start == to.end)
    };
    let breaks =
        BREAK.find_iter(&text).filter(|found| found.as_str() != " to " || parts_a_change(found.range()));
    let ends = breaks.map(|found| found.start()).filter(|_| !is_paired_by_order);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for end in ends {
        let splits_a_figure = figures.iter().any(|figure| figure.range.contains(&end));
        let has_figure =
            |range: Range<usize>| figures.iter().any(|figure| range.contains(&figure.range.start));
        if !splits_a_figure && has_figure(start..end) && has_figure(end..text.len()) {
            ranges.push(std::mem::replace(&mut start, end)..end);
        }
    }
    ranges.push(start..text.len());
    ranges.into_iter().map(|range| Clause::new(&text[range.clone()], range)).collect()
}

/// In a row of the report's own table, a cell goes with its header and with the cells that name the row.
fn cells(row: &str, header: &[String], figures: &[Figure]) -> Vec<Clause> {
    let mut start = 0;
    let ranges: Vec<Range<usize>> = row
        .split_inclusive('|')
        .map(|cell| {
            start += cell.len();
            start - cell.len()..start
        })
        .collect();
    let has_amount = |range: &Range<usize>| {
        figures.iter().any(|it| it.amount().is_some() && range.contains(&it.range.start))
    };
    let names = ranges.iter().filter(|range| range.start == 0 || !has_amount(range));
    let names: String = names.map(|range| &row[range.clone()]).collect();
    let clause = |(column, range): (usize, &Range<usize>)| {
        let header = header.get(column).map_or("", String::as_str);
        Clause::new(&format!("{names} {header} {}", &row[range.clone()]), range.clone())
    };
    ranges.iter().enumerate().map(clause).collect()
}

/// The clause of `figure`, and then those before it, nearest first.
pub(super) fn leading_to<'a>(
    clauses: &'a [Clause],
    figure: &Figure,
) -> impl Iterator<Item = &'a Clause> + use<'a> {
    let count = clauses.partition_point(|clause| clause.range.start <= figure.range.start);
    clauses[..count].iter().rev()
}

/// The words of the clause of `figure` that carry meaning, without its own.
pub(super) fn words_with(clauses: &[Clause], figure: &Figure) -> Terms {
    let (all, own) = (leading_to(clauses, figure).take(1).flat_map(|it| &it.words), terms(&figure.text));
    all.filter(|word| !own.contains(*word) && !keywords(word).is_empty()).cloned().collect()
}
