//! The words that a figure stands among in its source, which tell it from the other figures there.

use std::{ops::Range, rc::Rc, sync::LazyLock};

use regex::Regex;

use super::{
    figures::{self, Figure, Weight, pattern},
    qualifiers::Qualifiers,
    table::{Terms, terms},
};

static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.!?]\s+[A-Z]|。|\n\s*[-*#\n]"));
static CLAUSE_END: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[.,]\s|[!?;。、或而\n]|然后|\b(?:and|or|but|while|whereas|otherwise)\b"));
/// How many bytes after a figure may say what it counts.
const TAIL: usize = 30;

#[derive(Clone)]
pub(super) struct Setting {
    sentence: Rc<Terms>,
    clause: Rc<Terms>,
    /// What follows it, up to the next figure: "unique words".
    tail: Terms,
    pub qualifiers: Qualifiers,
}

/// `figures` were read from `text`.
pub(super) fn of_each(text: &str, figures: Vec<Figure>) -> Vec<(Figure, Setting)> {
    if figures.is_empty() {
        return Vec::new();
    }
    let text = figures::narrowed(text);
    let split = |end: &Regex| -> Vec<(Range<usize>, Rc<Terms>)> {
        let edges = [0].into_iter().chain(end.find_iter(&text).map(|it| it.start())).chain([text.len()]);
        let edges: Vec<usize> = edges.collect();
        edges.windows(2).map(|it| (it[0]..it[1], Rc::new(terms(&text[it[0]..it[1]])))).collect()
    };
    let (sentences, clauses) = (split(&SENTENCE_END), split(&CLAUSE_END));
    let numbers = figures.iter().filter(|it| it.weight == Weight::Firm);
    let starts: Vec<usize> = numbers.map(|it| it.range.start).collect();
    let with_setting = |figure: Figure| {
        let [sentence, clause] = [&sentences, &clauses].map(|parts| {
            let before = parts.partition_point(|(range, _)| range.end <= figure.range.start);
            &parts[before.min(parts.len() - 1)]
        });
        let next = starts.get(starts.partition_point(|start| *start < figure.range.end));
        let end = next.map_or(clause.0.end, |next| clause.0.end.min(*next));
        let end = text.floor_char_boundary(end.min(figure.range.end + TAIL));
        let tail = terms(text.get(figure.range.end..end).unwrap_or_default());
        let qualifiers = Qualifiers::of(&text[clause.0.clone()]);
        (figure, Setting { sentence: sentence.1.clone(), clause: clause.1.clone(), tail, qualifiers })
    };
    figures.into_iter().map(with_setting).collect()
}

fn only_in(one: &Terms, other: &Terms, words: &Terms) -> usize {
    words.iter().filter(|it| one.contains(*it) && !other.contains(*it)).count()
}

/// Whether `theirs` alone has `least` more of `words` than twice those that `mine` alone has.
pub(super) fn outweighs(theirs: &Terms, mine: &Terms, words: &Terms, least: usize) -> bool {
    only_in(theirs, mine, words) >= least + 2 * only_in(mine, theirs, words)
}

impl Setting {
    /// Whether `words` are clearly those of this sentence and not of the other's.
    pub(super) fn outweighs(&self, other: &Self, words: &Terms, least: usize) -> bool {
        outweighs(&self.sentence, &other.sentence, words, least)
    }

    pub(super) fn shares_its_clause_with(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.clause, &other.clause)
    }

    /// Whether `words` have anything that stands with this figure and not with the other.
    pub(super) fn is_told_from(&self, other: &Self, words: &Terms) -> bool {
        let pairs =
            [(&*self.sentence, &*other.sentence), (&self.clause, &other.clause), (&self.tail, &other.tail)];
        pairs.into_iter().any(|(mine, theirs)| only_in(mine, theirs, words) > 0)
    }

    /// Whether `words` may as well be about this figure as about the other, which is in the same text.
    pub(super) fn rivals(&self, other: &Self, words: &Terms) -> bool {
        let is_as_near = |theirs: &Terms, mine: &Terms| {
            only_in(theirs, mine, words) >= only_in(mine, theirs, words).max(1)
        };
        match Rc::ptr_eq(&self.sentence, &other.sentence) {
            true => is_as_near(&self.clause, &other.clause) || outweighs(&self.tail, &other.tail, words, 1),
            false => self.outweighs(other, words, 1) || outweighs(&self.clause, &other.clause, words, 1),
        }
    }
}
