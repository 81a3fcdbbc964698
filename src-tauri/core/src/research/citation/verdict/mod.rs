//! Decides whether the figures and quoted words of a sentence are borne out by its evidence.

use super::{
    ClaimState, Missing, MissingKind,
    agreement::{self, Unsaid, agrees},
    arithmetic::{self, Derived, Input},
    clauses::{self, Clause},
    figures::{self, Figure, Value, Weight},
    quote::{find_quote, is_han},
    sentences::{Sentence, quotations},
    support::{Fact, Support},
    units::YEAR,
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
        figures: &figures,
        clauses: clauses::split(sentence, &figures),
        supports,
        goal,
    };
    let of_figures = figures.iter().zip(comparison.findings()).map(|(figure, finding)| {
        let is_date = matches!(figure.value, Value::Date(_)) || agreement::year(figure).is_some();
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
        for (index, figure) in self.figures.iter().enumerate() {
            if matches!(findings[index], Finding::Absent | Finding::Doubtful) {
                findings[index] =
                    match arithmetic::derive(figure, &self.sentence.prose, &self.inputs(figure, &findings)) {
                        Derived::Yes => Finding::Found,
                        Derived::Perhaps => Finding::Doubtful,
                        Derived::No => findings[index],
                    };
            }
        }
        findings
    }

    fn facts(&self) -> impl Iterator<Item = (&Support<'_>, &Fact)> {
        self.supports.iter().flat_map(|support| support.facts.iter().map(move |fact| (*support, fact)))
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

    /// Whether `fact` has the figure's value, and yet may be about something else.
    fn is_unsure(&self, support: &Support<'_>, fact: &Fact, figure: &Figure) -> bool {
        let is_rival =
            |other: &Fact| agreement::is_same_kind(figure, &other.figure) && !self.is_stated(other);
        self.is_elsewhere(support, fact, figure)
            || differs_in_unit(figure, fact, support)
            || support.is_undecided(fact, figure, &self.clauses, is_rival)
            || support.fits_another_better(fact, figure, &self.clauses, is_rival)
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
        let near = self.supports.iter().flat_map(|support| support.nearby.iter().chain(&support.published));
        let mut all = [source].into_iter().chain(self.facts().map(|(_, fact)| &fact.figure)).chain(near);
        all.any(|known| agreement::year(known) == Some(year))
    }

    /// The context vouches only for a figure that is used as it is there, and that displaces none of the quote's.
    fn in_context(&self, figure: &Figure) -> Finding {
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
        let rivals: Vec<&Figure> = unused.map(|(_, fact)| &fact.figure).collect();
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
        let around = self.supports.iter().flat_map(|support| support.nearby.iter().chain(&support.published));
        let known =
            around.map(|it| (it, Finding::Found)).chain(self.goal.iter().map(|it| (it, Finding::Neutral)));
        let known: Vec<_> = known
            .filter(|(it, _)| agrees(figure, it, Unsaid::default()) && self.has_year(figure, it))
            .collect();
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

    /// The amounts that `figure` may have been calculated from.
    fn inputs(&self, figure: &Figure, findings: &[Finding]) -> Vec<Input<'_>> {
        let settled = self
            .figures
            .iter()
            .zip(findings)
            .filter(|(_, it)| matches!(it, Finding::Found | Finding::Neutral));
        let shown: Vec<&Figure> = settled.map(|(figure, _)| figure).collect();
        let mut inputs = Vec::new();
        for (support, fact) in self.facts().filter(|(_, fact)| fact.figure.weight != Weight::Incidental) {
            let is_shown = shown.iter().any(|it| self.states(it, fact));
            if let Some(amount) =
                fact.figure.amount().filter(|_| is_shown || !self.is_elsewhere(support, fact, figure))
            {
                inputs.push(Input { figure: &fact.figure, amount, cell: fact.cell, is_shown });
            }
        }
        for figure in shown.into_iter().filter(|it| !self.facts().any(|(_, fact)| self.states(it, fact))) {
            inputs.extend(figure.amount().map(|amount| Input { figure, amount, cell: None, is_shown: true }));
        }
        // Years make a span of years, and nothing else.
        let is_span = figure.amount().is_some_and(|amount| amount.unit == Some(YEAR) && !amount.like_year);
        inputs.retain(|input| !input.amount.is_version && (is_span || !input.amount.like_year));
        inputs.sort_by_key(|input| !input.is_shown);
        inputs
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
