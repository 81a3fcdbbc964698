//! Decides whether the figures and quoted words of a sentence occur in its evidence.

use super::{
    ClaimState, Missing, MissingKind,
    figures::{self, Amount, Figure, Hedge, Value, Weight},
    quote::{Folded, is_han},
    sentences::{Sentence, quotations},
    units::PERCENT,
};

/// How far from the source a rounded number may be: "1 million" is no way to say 1.4 million.
const ROUNDING: f64 = 0.05;
/// The same after "about", "over" or "nearly".
const HEDGED_ROUNDING: f64 = 0.2;

/// One quote, read once for all the sentences that cite it.
pub(super) struct Support<'a> {
    quote: &'a str,
    folded: Folded,
    figures: Vec<Figure>,
    /// Rows of a table, whose heading may hold the unit.
    is_table: bool,
}

impl<'a> Support<'a> {
    pub(super) fn read(quote: &'a str) -> Self {
        let is_table = quote.contains(['|', '\t']) || quote.contains("(%)") || quote.contains("（%）");
        Self { quote, folded: Folded::new(quote), figures: figures::read(quote), is_table }
    }
}

enum Finding {
    Found,
    /// Neither for nor against the sentence.
    Neutral,
    /// Not found, for what may be a harmless reason: the sentence cannot be called matched.
    Doubtful,
    Absent(MissingKind),
}

pub(super) fn compare(sentence: &Sentence, supports: &[&Support<'_>]) -> (ClaimState, Vec<Missing>) {
    let figures = figures::read(&sentence.prose);
    let stated = figures.iter().filter(|figure| figure.weight != Weight::Incidental);
    let of_figures =
        stated.map(|figure| (figure.text.as_str(), find_figure(figure, sentence.in_table, supports)));
    let of_words = quotations(&sentence.prose).into_iter().map(|span| {
        let mut words = sentence.prose[span].chars();
        words.next();
        words.next_back();
        (words.as_str(), find_words(words.as_str(), supports))
    });

    let (mut found, mut doubtful, mut missing) = (false, false, Vec::new());
    for (text, finding) in of_figures.chain(of_words) {
        match finding {
            Finding::Found => found = true,
            Finding::Neutral => {}
            Finding::Doubtful => doubtful = true,
            Finding::Absent(kind) => missing.push(Missing { kind, text: text.to_owned() }),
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
    } else if supports.iter().all(|support| in_chinese(support.quote) != in_chinese(words)) {
        // A translation, which only a model can judge.
        Finding::Doubtful
    } else {
        Finding::Absent(MissingKind::Words)
    }
}

fn find_figure(figure: &Figure, in_table: bool, supports: &[&Support<'_>]) -> Finding {
    let sources =
        || supports.iter().flat_map(|support| support.figures.iter().map(move |figure| (*support, figure)));
    let has_year = |year: f64| {
        sources().any(|(_, source)| match &source.value {
            Value::Date(date) => date.year.map(f64::from) == Some(year),
            Value::Amount(amount) => amount.number.value == year,
            Value::Name(_) => false,
        })
    };
    let (found, kind) = match &figure.value {
        Value::Name(name) => return find_name(name, supports),
        Value::Date(date) => {
            let agrees = |(_, source): (_, &Figure)| match source.value {
                Value::Date(source) if date.is_within_year_of(source) => match (date.year, source.year) {
                    (Some(year), None) => has_year(year.into()),
                    (year, other) => year.is_none() || year == other,
                },
                _ => false,
            };
            (sources().any(agrees), MissingKind::Date)
        }
        Value::Amount(amount)
            if amount.like_year && (amount.hedge == Hedge::Exact || amount.unit.is_some()) =>
        {
            (has_year(amount.number.value), MissingKind::Date)
        }
        Value::Amount(amount) => {
            let agrees = |(support, source): (&Support<'_>, &Figure)| match &source.value {
                // The 十 of 十分 must not vouch for a 10.
                Value::Amount(other) if source.weight != Weight::Incidental || other.number.value < 10.0 => {
                    states(amount, other, in_table || support.is_table)
                }
                _ => false,
            };
            (
                sources().any(agrees) || (amount.like_year && has_year(amount.number.value)),
                MissingKind::Number,
            )
        }
    };
    match (found, figure.weight) {
        (true, _) => Finding::Found,
        (false, Weight::Firm) => Finding::Absent(kind),
        (false, _) => Finding::Doubtful,
    }
}

/// A name proves nothing by being there, and a quote may call its subject "it". GPT-5 for GPT-4 is wrong.
fn find_name(name: &str, supports: &[&Support<'_>]) -> Finding {
    let stem = |name: &str| name.chars().take_while(char::is_ascii_alphabetic).collect::<String>();
    let digits = &name[stem(name).len()..];
    let mut finding = Finding::Doubtful;
    for figure in supports.iter().flat_map(|support| &support.figures) {
        match &figure.value {
            Value::Name(other) if other == name || other == digits => return Finding::Neutral,
            Value::Amount(_) if figure.text == digits => return Finding::Neutral,
            Value::Name(other) if stem(other) == stem(name) => finding = Finding::Absent(MissingKind::Number),
            _ => {}
        }
    }
    finding
}

/// Whether `claim` is a fair way to write `source`. In a table, the heading may hold the scale and unit.
fn states(claim: &Amount, source: &Amount, in_table: bool) -> bool {
    let units_agree = match (claim.unit, source.unit) {
        (Some(mine), Some(theirs)) => mine == theirs,
        (Some(PERCENT), None) | (None, Some(PERCENT)) => in_table,
        _ => true,
    };
    let (value, actual) = (claim.number.value, source.number.value);
    let equal = |a: f64, b: f64| (a - b).abs() <= a.abs() * 1e-12;
    let one_is_bare = (claim.scale == 1.0) != (source.scale == 1.0);
    let same_digits = in_table && one_is_bare && equal(value / claim.scale, actual / source.scale);
    units_agree && (equal(value, actual) || same_digits || (!source.like_year && rounds_to(actual, claim)))
}

fn rounds_to(actual: f64, claim: &Amount) -> bool {
    let (value, written_step) = (claim.number.value, claim.number.step);
    // The place of the last digit that is not zero.
    let places = std::iter::successors(Some(written_step), |step| Some(step * 10.0)).take(16);
    let round_step = places.take_while(|step| *step <= value && (value / step).fract() == 0.0).last();
    let round_step = round_step.unwrap_or(written_step);
    let (step, limit) = match claim.hedge {
        // 12,000 reads as rounded; a plain 300 or 40% does not.
        Hedge::Exact if value >= 1000.0 && value / round_step >= 10.0 => (round_step, ROUNDING),
        Hedge::Exact => (written_step, ROUNDING),
        _ => (round_step, HEDGED_ROUNDING),
    };
    let steps = (actual - value) / step;
    let within = match claim.hedge {
        Hedge::Above => (0.0..1.0).contains(&steps),
        Hedge::Below => steps <= 0.0 && steps > -1.0,
        Hedge::Exact | Hedge::Near => steps.abs() <= 0.5 + 1e-9,
    };
    within && (actual - value).abs() <= actual * limit
}
