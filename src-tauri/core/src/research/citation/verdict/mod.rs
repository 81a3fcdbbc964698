//! Decides whether the figures and quoted words of a sentence are borne out by its evidence.

mod borrowed;
mod calculated;

use super::{
    ClaimState, Missing, MissingKind,
    agreement::{self, Unsaid, agrees},
    clauses::{self, Clause},
    figures::{self, Figure, Value, Weight},
    order,
    quote::{find_quote, is_han},
    sentences::{Sentence, quotations},
    support::{Fact, Support},
};

/// Beside a number, these say nothing of what it counts.
const SMALL_WORDS: &str =
    "a an the of in on at to by for and or is was are were has have had with from 的 了 是 为 有 在 和";

#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Found,
    /// Neither for nor against the sentence.
    Neutral,
    /// Not found, for what may be a harmless reason: the sentence cannot be called matched.
    Doubtful,
    Absent,
}

/// A sentence beside all that it is compared with.
struct Comparison<'a> {
    sentence: &'a Sentence,
    /// Its prose, narrowed and in lower case. The figures' ranges are of this.
    text: String,
    figures: &'a [Figure],
    clauses: Vec<Clause>,
    supports: &'a [&'a Support<'a>],
    goal: &'a [Figure],
}

pub(super) fn compare(
    sentence: &Sentence,
    supports: &[&Support<'_>],
    goal: &[Figure],
) -> (ClaimState, Vec<Missing>) {
    let mut figures = figures::read(&sentence.prose);
    figures.retain(|figure| figure.weight != Weight::Incidental);
    let comparison = Comparison {
        sentence,
        text: figures::narrowed(&sentence.prose).to_ascii_lowercase(),
        figures: &figures,
        clauses: clauses::split(sentence, &figures),
        supports,
        goal,
    };
    let of_figures = figures.iter().zip(comparison.findings()).map(|(figure, finding)| {
        let is_date = agreement::is_time(figure);
        (figure.text.as_str(), if is_date { MissingKind::Date } else { MissingKind::Number }, finding)
    });
    let of_words = quotations(&sentence.prose).into_iter().map(|span| {
        let mut words = sentence.prose[span].chars();
        words.next();
        words.next_back();
        (words.as_str(), MissingKind::Words, find_words(words.as_str(), supports))
    });

    let (mut found, mut doubtful, mut missing) = (false, false, Vec::new());
    for (text, kind, finding) in of_figures.chain(of_words) {
        match finding {
            Finding::Found => found = true,
            Finding::Neutral => {}
            Finding::Doubtful => doubtful = true,
            Finding::Absent => missing.push(Missing { kind, text: text.to_owned() }),
        }
    }
    missing.dedup();
    let state = match (missing.is_empty(), found && !doubtful) {
        (false, _) => ClaimState::Mismatch,
        (true, true) => ClaimState::Matched,
        (true, false) => ClaimState::Unchecked,
    };
    (state, missing)
}

fn find_words(words: &str, supports: &[&Support<'_>]) -> Finding {
    let in_chinese = |text: &str| text.chars().any(is_han);
    if !words.chars().any(char::is_alphanumeric) {
        Finding::Neutral
    } else if supports.iter().any(|support| support.folded.find(support.quote, words).is_some()) {
        Finding::Found
    } else if supports.iter().any(|support| find_quote(support.context, words).is_some()) {
        Finding::Neutral
    } else if supports.iter().all(|support| in_chinese(support.quote) != in_chinese(words)) {
        // A translation, which only a model can judge.
        Finding::Doubtful
    } else {
        Finding::Absent
    }
}

impl Comparison<'_> {
    /// One for each figure: by the quotes, then by their context, and then by arithmetic on what was found.
    fn findings(&self) -> Vec<Finding> {
        let look_up = |figure| self.in_quotes(figure).unwrap_or_else(|| self.in_context(figure));
        let mut findings: Vec<Finding> = self.figures.iter().map(look_up).collect();
        self.work_out(&mut findings);
        findings
    }

    fn facts(&self) -> impl Iterator<Item = (&Support<'_>, &Fact)> {
        self.supports.iter().flat_map(|support| support.facts.iter().map(move |fact| (*support, fact)))
    }

    fn around(&self) -> impl Iterator<Item = &Figure> {
        self.supports.iter().flat_map(|it| it.nearby.iter().map(|(figure, _)| figure).chain(&it.published))
    }

    fn states(&self, figure: &Figure, fact: &Fact) -> bool {
        let in_table = self.sentence.header.is_some();
        let unsaid =
            Unsaid { percent: in_table || fact.may_lack_percent, scale: in_table || fact.may_lack_scale };
        agrees(figure, &fact.figure, unsaid)
    }

    fn is_stated(&self, fact: &Fact) -> bool {
        self.figures.iter().any(|figure| self.states(figure, fact))
    }

    fn is_elsewhere(&self, support: &Support<'_>, fact: &Fact, figure: &Figure) -> bool {
        support.is_elsewhere(fact, figure, &self.clauses, |other| self.is_stated(other))
    }

    /// Whether `figure` and another of the sentence have changed places.
    fn is_exchanged(&self, support: &Support<'_>, fact: &Fact, figure: &Figure) -> bool {
        let others =
            self.figures.iter().filter(|it| agreement::is_same_kind(figure, it) && !self.states(it, fact));
        others.into_iter().any(|other| {
            let mut its_facts = support.facts.iter().filter(|it| self.states(other, it)).peekable();
            its_facts.peek().is_some()
                && its_facts.all(|it| order::are_exchanged((figure, fact), (other, it), support, &self.text))
        })
    }

    /// Whether the number is the same, and the words that qualify it are not.
    fn is_qualified_otherwise(&self, fact: &Fact, figure: &Figure) -> bool {
        let Some((mine, theirs)) = figure.amount().zip(fact.figure.amount()) else { return false };
        let mut clause = clauses::leading_to(&self.clauses, figure).take(1);
        let is_step_for_level = ["by", "了"].contains(&figure.before.as_str())
            && ["to", "from", "至", "到"].contains(&fact.figure.before.as_str());
        // "300 K" for 300 °C, where the first is no unit that is known.
        let has_other_symbol = mine.unit.is_none()
            && theirs.unit.is_some()
            && figure.after.len() == 1
            && !SMALL_WORDS.split(' ').any(|it| it == figure.after);
        mine.number.value == theirs.number.value
            && !mine.like_year
            && (is_step_for_level
                || has_other_symbol
                || clause.any(|it| it.qualifiers.differ_from(&fact.setting.qualifiers)))
    }

    /// Whether `fact` has the figure's value, and yet may be about something else.
    fn is_unsure(&self, support: &Support<'_>, fact: &Fact, figure: &Figure) -> bool {
        let is_rival = |other: &Fact| {
            [figure, &fact.figure].iter().any(|it| agreement::is_same_kind(it, &other.figure))
                && !self.is_stated(other)
        };
        let is_rival_nearby = |other: &Figure| {
            agreement::is_same_kind(figure, other)
                && !self.figures.iter().any(|own| agrees(own, other, Unsaid::default()))
        };
        self.is_elsewhere(support, fact, figure)
            || differs_in_unit(figure, fact, support)
            || agreement::is_off_by_one(figure, &fact.figure)
            || self.is_qualified_otherwise(fact, figure)
            || support.is_undecided(fact, figure, &self.clauses, is_rival)
            || support.fits_another_better(fact, figure, &self.clauses, is_rival, is_rival_nearby)
    }

    /// `None` if no quote has it.
    fn in_quotes(&self, figure: &Figure) -> Option<Finding> {
        let agreeing: Vec<_> = self
            .facts()
            .filter(|(_, fact)| self.states(figure, fact) && self.has_year(figure, &fact.figure))
            .collect();
        if agreeing.is_empty() {
            let is_near = self.facts().any(|(_, fact)| agreement::is_near_miss(figure, &fact.figure));
            return is_near.then_some(Finding::Doubtful);
        }
        Some(match &figure.value {
            _ if agreeing.iter().all(|(support, fact)| self.is_exchanged(support, fact, figure)) => {
                Finding::Absent
            }
            _ if agreeing.iter().all(|(support, fact)| self.is_elsewhere(support, fact, figure)) => {
                if figure.weight == Weight::Firm || figure.amount().is_none() {
                    Finding::Absent
                } else {
                    Finding::Doubtful
                }
            }
            _ if agreeing.iter().all(|(support, fact)| self.is_unsure(support, fact, figure)) => {
                Finding::Doubtful
            }
            // A name proves nothing by being there, but a version does.
            Value::Name(name) if !name.contains('.') => Finding::Neutral,
            _ => Finding::Found,
        })
    }

    /// Whether the year of a date is given, if not by `source` then anywhere near.
    fn has_year(&self, figure: &Figure, source: &Figure) -> bool {
        let Some(year) = agreement::year(figure).filter(|_| matches!(figure.value, Value::Date(_))) else {
            return true;
        };
        let mut all = [source].into_iter().chain(self.facts().map(|(_, it)| &it.figure)).chain(self.around());
        all.any(|known| agreement::year(known) == Some(year))
    }
}

fn has_unit(figure: &Figure) -> bool {
    figure.amount().is_some_and(|amount| amount.unit.is_some() && !amount.like_year)
}

/// Whether the sentence gives a unit that the source does not, as in 1000 MB for 1000 pages. A table's may be nearby.
fn differs_in_unit(figure: &Figure, fact: &Fact, support: &Support<'_>) -> bool {
    let is_bare = fact.figure.amount().is_some_and(|amount| amount.unit.is_none() && !amount.like_year);
    let unit = figure.amount().and_then(|amount| amount.unit);
    let is_named = unit.is_some_and(|unit| unit.is_percent() || support.units.contains(&unit));
    has_unit(figure) && is_bare && !(fact.may_lack_percent && is_named)
}
