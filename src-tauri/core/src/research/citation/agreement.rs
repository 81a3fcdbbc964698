//! Whether one figure is a fair way to write another.

use super::{
    amounts::{Amount, Hedge},
    figures::{Figure, Value, Weight},
    notation::is_same_version,
};

/// How far from the source a rounded number may be: "1 million" is no way to say 1.4 million.
const ROUNDING: f64 = 0.05;
/// The same after "about", "over" or "nearly".
const HEDGED_ROUNDING: f64 = 0.2;

/// What the heading of a table may hold in place of its cells.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Unsaid {
    pub percent: bool,
    pub scale: bool,
}

/// The letters of a name such as GPT-4, and what follows them.
pub(super) fn stem_and_digits(name: &str) -> (&str, &str) {
    name.split_at(name.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(name.len()))
}

pub(super) fn year(figure: &Figure) -> Option<f64> {
    match &figure.value {
        Value::Date(date) => date.year.map(f64::from),
        Value::Amount(amount) => amount.like_year.then_some(amount.number.value),
        Value::Name(_) => None,
    }
}

pub(super) fn is_time(figure: &Figure) -> bool {
    matches!(figure.value, Value::Date(_)) || year(figure).is_some()
}

/// A date whose source gives no year agrees here, and its year is to be looked for apart.
pub(super) fn agrees(claim: &Figure, source: &Figure, unsaid: Unsaid) -> bool {
    match (&claim.value, &source.value) {
        (Value::Date(mine), Value::Date(theirs)) => {
            mine.is_within_year_of(*theirs) && mine.year.zip(theirs.year).is_none_or(|(a, b)| a == b)
        }
        (Value::Name(mine), Value::Name(theirs)) => {
            let ((stem, digits), (other_stem, other_digits)) =
                (stem_and_digits(mine), stem_and_digits(theirs));
            let is_bare = |stem| ["", "v"].contains(&stem);
            let is_series = is_bare(stem) && is_bare(other_stem) && is_same_version(digits, other_digits);
            is_series
                || digits == other_digits && (stem == other_stem || is_bare(stem) || is_bare(other_stem))
        }
        (Value::Name(name), Value::Amount(_)) => match stem_and_digits(name) {
            ("" | "v", digits) => is_same_version(digits, &source.text),
            (_, digits) => digits == source.text,
        },
        (Value::Amount(_), Value::Name(name)) => match stem_and_digits(name) {
            ("" | "v", digits) => {
                claim.text.contains('.') && is_same_version(&claim.text, digits) || claim.text == digits
            }
            (stem, digits) => claim.text == digits && (stem == claim.before || digits.len() > 2),
        },
        (Value::Amount(mine), _) if mine.like_year && year(source) == year(claim) => true,
        // The 1980s.
        (Value::Amount(mine), _) if mine.like_year && claim.after == "s" => {
            year(source).is_some_and(|year| (0.0..10.0).contains(&(year - mine.number.value)))
        }
        (Value::Amount(mine), Value::Amount(theirs)) => {
            if mine.is_version || theirs.is_version {
                return is_same_version(&claim.text, &source.text)
                    || states_exactly(claim, mine, source, theirs);
            }
            // The 十 of 十分 must not vouch for a 10.
            let is_a_number = source.weight != Weight::Incidental || theirs.number.value < 10.0;
            let is_a_year = mine.like_year && (mine.hedge == Hedge::Exact || mine.unit.is_some());
            is_a_number
                && if is_a_year {
                    mine.number.value == theirs.number.value
                } else {
                    states(mine, theirs, unsaid)
                }
        }
        _ => false,
    }
}

/// What was taken for a version may be a quantity whose unit only one side gives.
fn states_exactly(claim: &Figure, mine: &Amount, source: &Figure, theirs: &Amount) -> bool {
    (claim.text.starts_with(&source.text) || source.text.starts_with(&claim.text))
        && mine.number == theirs.number
        && states(mine, theirs, Unsaid::default())
}

/// Whether the two differ only in units that writers put for each other, or in one that the source leaves unsaid.
pub(super) fn is_near_miss(claim: &Figure, source: &Figure) -> bool {
    claim.amount().zip(source.amount()).is_some_and(|(mine, theirs)| {
        let is_confused = mine.unit.zip(theirs.unit).is_some_and(|(a, b)| a.is_confused_with(b));
        let unit = match mine.unit {
            Some(unit) if theirs.unit.is_none() && !unit.is_percent() && !theirs.is_version => {
                Some(unit.base())
            }
            unit => unit.filter(|_| is_confused),
        };
        unit.is_some() && states(mine, &Amount { unit, ..*theirs }, Unsaid::default())
    })
}

/// 86,400 for 86,399 is as likely a wrong limit as a rounding.
pub(super) fn is_off_by_one(claim: &Figure, source: &Figure) -> bool {
    claim.amount().zip(source.amount()).is_some_and(|(mine, theirs)| {
        mine.hedge == Hedge::Exact
            && mine.scale == 1.0
            && (mine.number.value - theirs.number.value).abs() == 1.0
    })
}

/// Whether `source` could stand where `claim` does: a date for a date, a length for a length.
pub(super) fn is_same_kind(claim: &Figure, source: &Figure) -> bool {
    match (&claim.value, &source.value) {
        _ if source.weight == Weight::Incidental => false,
        _ if is_time(claim) || is_time(source) => is_time(claim) && is_time(source),
        (Value::Name(mine), Value::Name(theirs)) => {
            stem_and_digits(mine).0.trim_start_matches('v')
                == stem_and_digits(theirs).0.trim_start_matches('v')
        }
        (Value::Amount(mine), Value::Amount(theirs)) => match (mine.unit, theirs.unit) {
            (Some(mine), Some(theirs)) => theirs.convert(1.0, mine).is_some(),
            (mine, theirs) => mine == theirs,
        },
        (Value::Amount(amount), Value::Name(name)) | (Value::Name(name), Value::Amount(amount)) => {
            amount.is_version && ["", "v"].contains(&stem_and_digits(name).0)
        }
        _ => false,
    }
}

fn states(claim: &Amount, source: &Amount, unsaid: Unsaid) -> bool {
    let periods = claim.period.zip(source.period).and_then(|(mine, theirs)| mine.convert(1.0, theirs));
    let (value, written) = (claim.number.value, source.number.value * periods.unwrap_or(1.0));
    let readings = match (claim.unit, source.unit) {
        (Some(mine), Some(theirs)) if mine != theirs && mine.is_confused_with(theirs) => [None, None],
        // 8K bytes.
        (Some(mine), Some(theirs)) if theirs.is_byte() && source.scale == 1000.0 => {
            [theirs.convert(written, mine), theirs.convert(written * 1.024, mine.as_binary())]
        }
        (Some(mine), Some(theirs)) => {
            [theirs.convert(written, mine), theirs.as_binary().convert(written, mine.as_binary())]
        }
        (Some(unit), None) | (None, Some(unit)) if unit.is_percent() && !unsaid.percent => [None, None],
        _ => [Some(written), None],
    };
    let one_is_bare = (claim.scale == 1.0) != (source.scale == 1.0);
    let fits = |actual: f64| {
        is_equal(value, actual)
            || unsaid.scale && one_is_bare && is_equal(value / claim.scale, actual / source.scale)
            || !source.like_year && rounds_to(actual, claim)
    };
    !claim.sign.contradicts(source.sign) && readings.into_iter().flatten().any(fits)
}

pub(super) fn is_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= a.abs() * 1e-12
}

pub(super) fn rounds_to(actual: f64, claim: &Amount) -> bool {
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
