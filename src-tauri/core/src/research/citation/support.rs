//! One piece of evidence, read once for all the sentences that cite it.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Context,
    clauses::{self, Clause},
    figures::{self, Figure, pattern},
    quote::Folded,
    table::{Labels, Terms, terms},
    units::{self, Unit},
};
use crate::research::passages::keywords;

static NAMES_A_SCALE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)thousand|[mb]illion|\b(?:000s?|[kmb]|[mb]n)\b|[千万亿]"));
/// The number of a note on a web page, as in `cranes.[3]`.
static NOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"([^ \n])\[[0-9]{1,3}\]"));
static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.!?]\s+[A-Z]|。|\n\s*[-*#\n]"));
static CLAUSE_END: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[.!?,]\s|[;。、或而\n]|然后|\b(?:and|or|but|while|whereas|otherwise)\b"));
const OTHER_YEARS: [(&str, i32); 6] =
    [("last year", -1), ("去年", -1), ("前年", -2), ("next year", 1), ("明年", 1), ("上年", -1)];

pub(super) struct Support<'a> {
    pub quote: &'a str,
    pub folded: Folded,
    /// The figures of the quote.
    pub facts: Vec<Fact>,
    /// The figures of its title, headings and surroundings.
    pub nearby: Vec<Figure>,
    pub published: Vec<Figure>,
    /// With a table, the units that are named in it or near it.
    pub units: Vec<Unit>,
    pub context: &'a str,
    labels: Vec<Labels>,
    /// The words of each sentence of the quote, outside its tables.
    sentences: Vec<Terms>,
    clauses: Vec<Terms>,
}

pub(super) struct Fact {
    pub figure: Figure,
    pub cell: Option<Cell>,
    /// It stands in a table whose heading may hold its percent sign, or its scale.
    pub may_lack_percent: bool,
    pub may_lack_scale: bool,
    /// Outside a table, which of the quote's sentences and clauses it stands in.
    sentence: usize,
    clause: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Cell {
    pub table: usize,
    pub row: usize,
    pub column: usize,
}

impl<'a> Support<'a> {
    pub(super) fn read(quote: &'a str, context: Option<&'a Context>) -> Self {
        let alone = context.is_none().then(|| Context::within(quote, 0..quote.len()));
        let tables = context.or(alone.as_ref()).map_or(&[][..], |context| &context.tables);
        let around = context.map_or("", |context| &context.text);
        let (mut prose, mut facts) = (quote.to_owned(), Vec::new());
        for (index, table) in tables.iter().enumerate().rev() {
            if prose.get(table.in_quote.clone()).is_some() {
                prose.replace_range(table.in_quote.clone(), &format!("\n{}\n", table.header.join(" ; ")));
            }
            let may_lack_scale =
                NAMES_A_SCALE.is_match(around) || table.header.iter().any(|it| NAMES_A_SCALE.is_match(it));
            for row in table.quoted.clone() {
                for column in 0..table.rows[row].len() {
                    let cell = Some(Cell { table: index, row, column });
                    let fact = |figure| Fact {
                        figure,
                        cell,
                        may_lack_percent: true,
                        may_lack_scale,
                        sentence: 0,
                        clause: 0,
                    };
                    facts.extend(table.figures(row, column).into_iter().map(fact));
                }
            }
        }
        let is_table = prose.contains(['|', '\t']) || prose.contains("(%)") || prose.contains("（%）");
        let published = context.and_then(|context| context.published.as_deref()).unwrap_or_default();
        let (year, lower) =
            (published.get(..4).and_then(|year| year.parse::<i32>().ok()), quote.to_lowercase());
        for (words, shift) in OTHER_YEARS {
            prose.extend(year.filter(|_| lower.contains(words)).map(|year| format!("\nin {}", year + shift)));
        }
        let prose = NOTE.replace_all(&prose, "$1");
        let narrowed = figures::narrowed(&prose);
        let split = |end: &Regex| -> (Vec<Terms>, Vec<usize>) {
            let ends: Vec<usize> =
                end.find_iter(&narrowed).map(|it| it.start()).chain([narrowed.len()]).collect();
            (
                [0].iter()
                    .chain(&ends)
                    .zip(&ends)
                    .map(|(start, end)| terms(&narrowed[*start..*end]))
                    .collect(),
                ends,
            )
        };
        let ((sentences, sentence_ends), (clauses, clause_ends)) = (split(&SENTENCE_END), split(&CLAUSE_END));
        let fact = |figure: Figure| {
            let [sentence, clause] = [&sentence_ends, &clause_ends]
                .map(|ends| ends.partition_point(|end| *end <= figure.range.start));
            Fact {
                figure,
                cell: None,
                may_lack_percent: is_table,
                may_lack_scale: is_table,
                sentence,
                clause,
            }
        };
        facts.extend(figures::read(&prose).into_iter().map(fact));
        Self {
            quote,
            folded: Folded::new(quote),
            facts,
            sentences,
            clauses,
            nearby: figures::read(&NOTE.replace_all(around, "$1")),
            published: figures::read(published),
            units: if is_table || !tables.is_empty() {
                units::named_in(&format!("{prose} {around}"))
            } else {
                Vec::new()
            },
            context: around,
            labels: tables.iter().map(|table| table.labels()).collect(),
        }
    }

    /// Whether the sentence gives `figure` to another row or column than that of `fact`. `is_stated` tells
    /// whether the sentence also has the value of some other fact.
    pub(super) fn is_elsewhere(
        &self,
        fact: &Fact,
        figure: &Figure,
        clauses: &[Clause],
        is_stated: impl Fn(&Fact) -> bool,
    ) -> bool {
        let Some(cell) = fact.cell else { return false };
        let labels = &self.labels[cell.table];
        // A figure cannot vouch for its own row by being its name, and the words beside it in its cell name no other.
        let own = labels.cell(cell.row, cell.column).filter(|_| cell.column > 0);
        let is_name = |word: &String| labels.cell(cell.row, 0).is_some_and(|name| name.contains(word));
        let is_own = |word: &String| {
            word.starts_with(char::is_alphabetic) && !is_name(word) && own.is_some_and(|it| it.contains(word))
        };
        let words = |clause: &Clause| -> Terms {
            let is_number = |word: &String| word.starts_with(|c: char| c.is_ascii_digit());
            clause
                .words
                .iter()
                .filter(|word| (cell.column > 0 || !is_number(word)) && !is_own(word))
                .cloned()
                .collect()
        };
        let nearest = |names: fn(&Labels, &Terms) -> bool| {
            clauses::leading_to(clauses, figure)
                .map(words)
                .enumerate()
                .find(|(_, words)| names(labels, words))
        };
        // A name in an earlier clause may have had its own figure there.
        let is_settled = |back: usize, other: Cell| {
            back > 0 && self.facts.iter().any(|it| it.cell == Some(other) && is_stated(it))
        };
        let in_other_row = nearest(Labels::names_a_row).is_some_and(|(back, words)| {
            let rows = labels.better_rows(cell.row, &words);
            !rows.is_empty() && !rows.iter().any(|row| is_settled(back, Cell { row: *row, ..cell }))
        });
        let in_other_column = nearest(Labels::names_a_column).is_some_and(|(back, words)| {
            let columns = labels.better_columns(cell.column, &words);
            !columns.is_empty()
                && !columns.iter().any(|column| is_settled(back, Cell { column: *column, ..cell }))
        });
        in_other_row || in_other_column
    }

    /// Whether the words that go with `figure` are rather those of another sentence, clause or row than that of `fact`.
    /// `is_rival` tells whether a fact could have stood in its place.
    pub(super) fn fits_another_better(
        &self,
        fact: &Fact,
        figure: &Figure,
        clauses: &[Clause],
        is_rival: impl Fn(&Fact) -> bool,
    ) -> bool {
        let Some(clause) = clauses::leading_to(clauses, figure).next() else { return false };
        let mut words = &clause.words - &(&terms(&figure.text) | &terms(&fact.figure.text));
        words.retain(|word| !keywords(word).is_empty());
        let only_in = |one: &Terms, other: &Terms| {
            words.iter().filter(|it| one.contains(*it) && !other.contains(*it)).count()
        };
        let outweighs = |theirs: &Terms, mine: &Terms, least: usize| {
            only_in(theirs, mine) >= least + 2 * only_in(mine, theirs)
        };
        match fact.cell {
            None => self.facts.iter().filter(|other| other.cell.is_none() && is_rival(other)).any(|other| {
                let [theirs, mine] = [other, fact].map(|it| self.sentences.get(it.sentence));
                let in_sentence = theirs.zip(mine).is_some_and(|(theirs, mine)| outweighs(theirs, mine, 1));
                let [theirs, mine] = [other, fact].map(|it| self.clauses.get(it.clause));
                let in_clause = theirs
                    .zip(mine)
                    .is_some_and(|(theirs, mine)| only_in(theirs, mine) >= only_in(mine, theirs).max(1));
                in_sentence || (other.sentence == fact.sentence && in_clause)
            }),
            // Such a figure names its row, and the other cells say what it stands for.
            Some(cell) if cell.column == 0 => {
                let rows: Vec<Terms> = self.labels[cell.table].descriptions().collect();
                rows.iter().any(|theirs| outweighs(theirs, &rows[cell.row], 2))
            }
            Some(_) => false,
        }
    }

    /// Whether nothing in the sentence tells the row of `fact` from that of a rival, or its column from a rival's.
    pub(super) fn is_undecided(
        &self,
        fact: &Fact,
        figure: &Figure,
        clauses: &[Clause],
        is_rival: impl Fn(&Fact) -> bool,
    ) -> bool {
        let Some(cell) = fact.cell.filter(|cell| cell.column > 0) else { return false };
        let words = clauses.iter().flat_map(|clause| &clause.words).cloned().collect::<Terms>();
        let (labels, words) = (&self.labels[cell.table], &words - &terms(&figure.text));
        let is_beside = |other: &&Fact| {
            other.cell.is_some_and(|it| it.table == cell.table && it.row == cell.row && it.column > 0)
        };
        let mut rivals = self.facts.iter().filter(is_beside).filter(|it| is_rival(it));
        !labels.tells_row(cell.row, cell.column, &words)
            || rivals.any(|it| it.cell.is_some_and(|it| !labels.tells_column(cell.column, it.column, &words)))
    }
}
