//! A figure that is not in the quote, and may come from its surroundings or the goal.

use super::{Comparison, Finding, SMALL_WORDS, has_unit};
use crate::research::citation::{
    agreement::{self, Unsaid, agrees},
    clauses,
    figures::{Figure, Value, Weight},
    setting::Setting,
    support::Fact,
};

/// Whose words a sentence has, when its figure stands beside the quote and another in the quote.
enum Retold {
    Neighbour,
    Quote,
}

impl Comparison<'_> {
    /// The context vouches only for a figure that is used as it is there, and that displaces none of the quote's.
    pub(super) fn in_context(&self, figure: &Figure) -> Finding {
        // Once the sentence has its value from a table, the other cells are no candidates for a further figure.
        let is_value = |fact: &Fact| fact.cell.is_some_and(|cell| cell.column > 0);
        let has_value = self.facts().any(|(_, fact)| is_value(fact) && self.is_stated(fact));
        let is_candidate = |fact: &Fact| !has_value || !is_value(fact);
        let unused = self.facts().filter(|(support, fact)| {
            agreement::is_same_kind(figure, &fact.figure)
                && is_candidate(fact)
                && !self.is_stated(fact)
                && !self.is_elsewhere(support, fact, figure)
        });
        let unused: Vec<&Fact> = unused.map(|(_, fact)| fact).collect();
        let rivals: Vec<&Figure> = unused.iter().map(|fact| &fact.figure).collect();
        let is_name = matches!(figure.value, Value::Name(_));
        let otherwise = match is_name {
            // A quote may call its subject "it". GPT-5 for GPT-4 is wrong.
            true if self.facts().any(|(_, fact)| agreement::is_same_kind(figure, &fact.figure)) => {
                Finding::Absent
            }
            false if figure.weight == Weight::Firm => Finding::Absent,
            // "Three weeks" for two is no count of the writer's own.
            false if has_unit(figure) && !rivals.is_empty() => Finding::Absent,
            _ => Finding::Doubtful,
        };
        let known = self.around().map(|it| (it, Finding::Found));
        let known = known.chain(self.goal.iter().map(|it| (it, Finding::Neutral)));
        let known: Vec<_> = known
            .filter(|(it, _)| agrees(figure, it, Unsaid::default()) && self.has_year(figure, it))
            .collect();
        let otherwise = match self.retold(figure, &unused) {
            Some(Retold::Neighbour) => Finding::Doubtful,
            Some(Retold::Quote) => return otherwise,
            None => otherwise,
        };
        if known.is_empty() || rivals.iter().any(|rival| takes_the_place_of(figure, rival)) {
            return otherwise;
        }
        match known.iter().find(|(known, _)| is_used_alike(figure, known)) {
            _ if is_name && rivals.is_empty() => Finding::Neutral,
            Some((known, finding))
                if rivals.is_empty() || shares_a_word(figure, known) && !has_unit(figure) =>
            {
                *finding
            }
            None if !rivals.is_empty() && !is_name => otherwise,
            _ => Finding::Doubtful,
        }
    }

    fn retold(&self, figure: &Figure, rivals: &[&Fact]) -> Option<Retold> {
        let words = clauses::words_with(&self.clauses, figure);
        let nearby = self.supports.iter().flat_map(|support| &support.nearby);
        let places: Vec<&Setting> =
            nearby.filter(|(known, _)| agrees(figure, known, Unsaid::default())).map(|(_, it)| it).collect();
        if places.is_empty() || rivals.is_empty() || rivals.iter().any(|it| it.cell.is_some()) {
            None
        } else if places.iter().any(|place| rivals.iter().all(|it| place.outweighs(&it.setting, &words, 1))) {
            Some(Retold::Neighbour)
        } else {
            let is_retold = |rival: &&Fact| places.iter().all(|it| rival.setting.outweighs(it, &words, 2));
            (has_unit(figure) && rivals.iter().any(is_retold)).then_some(Retold::Quote)
        }
    }
}

fn shares_a_word(a: &Figure, b: &Figure) -> bool {
    let tells = |mine: &str, theirs: &str| {
        mine == theirs && !mine.is_empty() && !SMALL_WORDS.split(' ').any(|it| it == mine)
    };
    tells(&a.before, &b.before) || tells(&a.after, &b.after)
}

fn is_used_alike(figure: &Figure, known: &Figure) -> bool {
    let is_plain = |it: &Figure| it.amount().is_some_and(|amount| !amount.like_year && !amount.is_version);
    !is_plain(figure)
        || !is_plain(known)
        || has_unit(figure) && has_unit(known)
        || shares_a_word(figure, known)
}

/// Whether `rival` stands in its quote where `figure` does in the sentence.
fn takes_the_place_of(figure: &Figure, rival: &Figure) -> bool {
    shares_a_word(figure, rival) || !figure.before.is_empty() && figure.before == rival.before
}
