//! Two figures of a sentence that are both in the source, each in the other's place.

use super::{
    figures::Figure,
    support::{Fact, Support},
};

/// A figure of the sentence, and the fact that has its value.
pub(super) type Stated<'a> = (&'a Figure, &'a Fact);

/// These say which end of a change a figure is, whatever its place in the sentence.
const ENDS: [&str; 6] = ["from", "to", "从", "由", "至", "到"];

/// `sentence` is narrowed and in lower case.
pub(super) fn are_exchanged(one: Stated, other: Stated, support: &Support<'_>, sentence: &str) -> bool {
    match one.1.cell.zip(other.1.cell) {
        None => have_each_others_words(one, other),
        Some((mine, theirs)) if mine.table == theirs.table && mine.column > 0 && theirs.column > 0 => {
            let labels = &support.labels[mine.table];
            let names = match (mine.row == theirs.row, mine.column == theirs.column) {
                (false, true) => [mine.row, theirs.row].map(|row| labels.row_names.get(row)),
                (true, false) => [mine.column, theirs.column].map(|column| labels.column_names.get(column)),
                _ => return false,
            };
            let [mine, theirs] = names.map(|name| only_place(name?, sentence));
            mine.zip(theirs).is_some_and(|names| is_listed_otherwise(one.0, other.0, names))
        }
        Some(_) => false,
    }
}

/// "Python 15.4 and PostgreSQL 3.11", or "from 650 to 500".
fn have_each_others_words((figure, fact): Stated, (other, its_fact): Stated) -> bool {
    let is_crossed = |word: fn(&Figure) -> &str| {
        let (mine, theirs) = (word(figure), word(other));
        let tells = |word: &str| word.len() > 3 || ENDS.contains(&word);
        mine != theirs
            && [mine, theirs].into_iter().all(tells)
            && [mine, theirs] == [word(&its_fact.figure), word(&fact.figure)]
    };
    is_crossed(|it| &it.before) || is_crossed(|it| &it.after)
}

fn only_place(name: &str, sentence: &str) -> Option<usize> {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let mut places = sentence.match_indices(name).map(|(at, _)| at).filter(|at| {
        name.len() > 1
            && !sentence[..*at].ends_with(is_letter)
            && !sentence[at + name.len()..].starts_with(is_letter)
    });
    places.next().filter(|_| places.next().is_none())
}

/// In "Elm and Ash are 52 and 37 deep", both names stand on one side of both figures, and go by their order.
fn is_listed_otherwise(figure: &Figure, other: &Figure, (name, other_name): (usize, usize)) -> bool {
    let (mine, theirs) = (figure.range.start, other.range.start);
    let are_apart = name.max(other_name) < mine.min(theirs) || name.min(other_name) > mine.max(theirs);
    let is_a_change = [figure, other].iter().any(|it| ENDS.contains(&it.before.as_str()));
    are_apart && !is_a_change && name != other_name && (name < other_name) != (mine < theirs)
}
