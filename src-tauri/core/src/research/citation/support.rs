//! One piece of evidence, read once for all the sentences that cite it.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    Context, agreement,
    clauses::{self, Clause},
    figures::{self, Figure, Value, Weight, pattern},
    quote::Folded,
    setting::{self, Setting},
    table::{Labels, Terms, terms},
    units::{self, Unit},
};

static NAMES_A_SCALE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)thousand|[mb]illion|\b(?:000s?|[kmb]|[mb]n)\b|[千万亿]"));
/// The number of a note on a web page, as in `cranes.[3]`.
static NOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"([^ \n])\[[0-9]{1,3}\]"));
const OTHER_YEARS: [(&str, i32); 6] =
    [("last year", -1), ("去年", -1), ("前年", -2), ("next year", 1), ("明年", 1), ("上年", -1)];

pub(super) struct Support<'a> {
    pub quote: &'a str,
    pub folded: Folded,
    /// The figures of the quote.
    pub facts: Vec<Fact>,
    /// The figures of its title, headings and surroundings.
    pub nearby: Vec<(Figure, Setting)>,
    pub published: Vec<Figure>,
    /// With a table, the units that are named in it or near it.
    pub units: Vec<Unit>,
    pub context: &'a str,
    pub labels: Vec<Labels>,
}

pub(super) struct Fact {
    pub figure: Figure,
    pub cell: Option<Cell>,
    /// It stands in a table whose heading may hold its percent sign, or its scale.
    pub may_lack_percent: bool,
    pub may_lack_scale: bool,
    /// In its cell, or in the quote's prose.
    pub setting: Setting,
}

impl Fact {
    fn is_range_with(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.figure.range, &other.figure.range);
        let gap = mine.start.max(theirs.start).saturating_sub(mine.end.min(theirs.end));
        gap <= " to ".len() && self.setting.shares_its_clause_with(&other.setting)
    }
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
                    let fact = |(figure, setting)| Fact {
                        figure,
                        cell,
                        may_lack_percent: true,
                        may_lack_scale,
                        setting,
                    };
                    let in_cell = setting::of_each(&table.rows[row][column], table.figures(row, column));
                    facts.extend(in_cell.into_iter().map(fact));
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
        let fact = |(figure, setting)| Fact {
            figure,
            cell: None,
            may_lack_percent: is_table,
            may_lack_scale: is_table,
            setting,
        };
        facts.extend(setting::of_each(&prose, figures::read(&prose)).into_iter().map(fact));
        let beside = NOTE.replace_all(around, "$1");
        Self {
            quote,
            folded: Folded::new(quote),
            facts,
            nearby: setting::of_each(&beside, figures::read(&beside)),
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
        let itself = terms(&figure.text);
        let is_own = |word: &String| {
            (word.starts_with(char::is_alphabetic) || itself.contains(word))
                && !is_name(word)
                && own.is_some_and(|it| it.contains(word))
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
    /// `is_rival` tells whether a figure could have stood in its place.
    pub(super) fn fits_another_better(
        &self,
        fact: &Fact,
        figure: &Figure,
        clauses: &[Clause],
        is_rival: impl Fn(&Fact) -> bool,
        is_rival_nearby: impl Fn(&Figure) -> bool,
    ) -> bool {
        let words = &clauses::words_with(clauses, figure) - &terms(&fact.figure.text);
        let mut rivals = self.facts.iter().filter(|other| other.cell == fact.cell && is_rival(other));
        match fact.cell {
            None => {
                let mut nearby = self.nearby.iter().filter(|(other, _)| is_rival_nearby(other));
                rivals.any(|other| other.setting.rivals(&fact.setting, &words))
                    || nearby.any(|(_, other)| other.outweighs(&fact.setting, &words, 2))
            }
            // Such a figure names its row, and the other cells say what it stands for.
            Some(cell) if cell.column == 0 => {
                let rows: Vec<Terms> = self.labels[cell.table].descriptions().collect();
                rows.iter().any(|theirs| setting::outweighs(theirs, &rows[cell.row], &words, 2))
            }
            Some(_) => rivals.any(|other| other.setting.rivals(&fact.setting, &words)),
        }
    }

    /// Whether nothing in the sentence tells `fact` from a rival: by its words in prose, or by its row and column.
    pub(super) fn is_undecided(
        &self,
        fact: &Fact,
        figure: &Figure,
        clauses: &[Clause],
        is_rival: impl Fn(&Fact) -> bool,
    ) -> bool {
        let Some(cell) = fact.cell else {
            let mut words = &clauses::words_with(clauses, figure) - &terms(&fact.figure.text);
            // "In 2024, …" has its words in the rest of the sentence.
            if words.len() < 2 {
                words.extend(
                    clauses
                        .iter()
                        .flat_map(|it| &it.words)
                        .filter(|it| it.starts_with(char::is_alphabetic))
                        .cloned(),
                );
            }
            let is_in_prose = |it: &&Fact| it.cell.is_none() && it.figure.weight == Weight::Firm;
            let mut rivals = self.facts.iter().filter(is_in_prose).filter(|it| is_rival(it));
            // The years of a table's header are no rivals, nor is a date's own year.
            let is_dating = matches!(figure.value, Value::Date(_))
                || agreement::is_time(figure) && !self.labels.is_empty();
            return !is_dating
                && rivals
                    .any(|it| !fact.setting.is_told_from(&it.setting, &words) && !fact.is_range_with(it));
        };
        if cell.column == 0 {
            return false;
        }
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
