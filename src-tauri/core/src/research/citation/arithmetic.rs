//! Whether a figure follows from others by one step: a sum, a difference, a share, a change, a ratio or a mean.
//!
//! Among many numbers some pair gives almost any result. So a step counts only if the sentence shows its
//! inputs, or if its words name the step and there are few numbers to choose from.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    agreement::{is_equal, rounds_to},
    amounts::Amount,
    figures::{Figure, pattern},
    notation::Sign,
    support::Cell,
    units::{POINTS, Unit},
};

/// With more numbers than this to choose from, a result may be chance.
const FEW: usize = 4;
const MOST_INPUTS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Step {
    Sum,
    Difference,
    Share,
    Product,
    Quotient,
    Mean,
}

static CUES: LazyLock<[(Step, Regex); 6]> = LazyLock::new(|| {
    let change = r"\b(?:rose|ris(?:e|es|en)|gr[eo]w\w*|increas\w*|decreas\w*|fell|falls?|drop\w*|declin\w*|reduc\w*|gain\w*|add(?:s|ed)|los[ts]|sav\w+|cuts?|up|down|more|fewer|less|\w+er than|differ\w*|gap|chang\w*|remain\w*|rest|other|spans?)\b|[增减涨跌降升差多少比余剩]|提高|节省";
    [
        (
            Step::Sum,
            r"\b(?:total\w*|together|altogether|combined|in all|sum|makes?|both|plus)\b|[共总合]|累计",
        ),
        (Step::Difference, change),
        (Step::Share, r"\b(?:share|of|accounts?|makes? up)\b|[占率]"),
        (Step::Product, r"\b(?:total\w*|in all|times|amounts? to|comes? to)\b|[×共总]"),
        (Step::Quotient, r"\b(?:times|per|each|average|ratio)\b|fold|[0-9][x×]|[倍每均]"),
        (Step::Mean, r"\b(?:average\w*|mean)\b|平均|均值"),
    ]
    .map(|(step, words)| (step, pattern(&format!("(?i){}", words.replace(r"\w", "[a-z]")))))
});

/// These hold the words of a change, and name none.
static BOUND: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)[最至][多少]|\b(?:up to|(?:no|not) (?:more|less|fewer|[a-z]+er) than)\b"));

#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub figure: &'a Figure,
    pub amount: &'a Amount,
    pub cell: Option<Cell>,
    /// The sentence gives it too.
    pub is_shown: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Derived {
    No,
    Perhaps,
    Yes,
}

impl Input<'_> {
    /// In `unit`, if it measures the same. A number without a unit is taken as it is.
    fn value(&self, unit: Option<Unit>) -> Option<f64> {
        let value = self.amount.number.value * if self.amount.sign == Sign::Minus { -1.0 } else { 1.0 };
        match (self.amount.unit, unit) {
            (Some(own), Some(POINTS)) if own.is_percent() => Some(value),
            (Some(own), Some(unit)) => own.convert(value, unit),
            (Some(one), None) | (None, Some(one)) if one.is_percent() && self.cell.is_none() => None,
            _ => Some(value),
        }
    }

    fn is_start(&self) -> bool {
        ["from", "从", "由"].contains(&self.figure.before.as_str())
    }
}

pub(super) fn derive(figure: &Figure, sentence: &str, inputs: &[Input<'_>]) -> Derived {
    let Some(claim) = figure.amount().filter(|claim| !claim.is_version) else { return Derived::No };
    let inputs = &inputs[..inputs.len().min(MOST_INPUTS)];
    let without_bounds = BOUND.replace_all(sentence, "");
    let named: Vec<Step> =
        CUES.iter().filter(|(_, words)| words.is_match(&without_bounds)).map(|(step, _)| *step).collect();
    // "Rose to 150" gives a level, and no change.
    let is_level = ["to", "from", "至", "到", "从", "由"].contains(&figure.before.as_str());
    // "Rose 130%" is no way to say "rose to 130%".
    let is_change = matches!(claim.sign, Sign::Rise | Sign::Fall) && claim.unit.is_some_and(Unit::is_percent);
    let judge = |step: Step, result: f64, used: &[&Input<'_>]| {
        let fits = is_equal(claim.number.value, result.abs()) || rounds_to(result.abs(), claim);
        let is_named = named.contains(&step);
        // "75 drivers" is no sum of 27 drivers and 48 cutters, but "75 workers" is.
        let alike = used
            .iter()
            .filter(|it| !figure.after.is_empty() && (it.figure.after == figure.after || it.is_start()))
            .count();
        let is_other_noun = claim.unit.is_none() && !figure.after.is_empty() && alike == 0;
        let is_one_of_them = claim.unit.is_none()
            && (1..used.len()).contains(&alike)
            && matches!(step, Step::Sum | Step::Difference);
        let is_plain_sum = step == Step::Sum
            && is_other_noun
            && used.len() == inputs.len()
            && used.iter().all(|it| it.cell.is_none());
        if !fits
            || step == Step::Difference && is_level
            || step == Step::Sum && used.iter().any(|it| it.is_start())
            || step == Step::Share && is_change
        {
            Derived::No
        } else if used.iter().all(|it| it.is_shown) {
            if is_named || named.is_empty() { Derived::Yes } else { Derived::Perhaps }
        } else if is_one_of_them {
            if is_named { Derived::Perhaps } else { Derived::No }
        } else if is_plain_sum || is_named && (inputs.len() <= FEW || used.len() > 2) {
            Derived::Yes
        } else if is_named {
            Derived::Perhaps
        } else {
            Derived::No
        }
    };
    let mut best = Derived::No;
    for (index, a) in inputs.iter().enumerate() {
        if let Some(share) = a
            .value(claim.unit)
            .filter(|_| claim.unit.is_some_and(Unit::is_percent) && a.amount.unit == claim.unit)
        {
            let is_the_rest =
                ["remain", "rest", "other", "余", "剩"].iter().any(|word| sentence.contains(word));
            best = best.max(if is_the_rest {
                judge(Step::Difference, 100.0 - share, &[a])
            } else {
                Derived::No
            });
        }
        let others =
            inputs.iter().enumerate().filter(|(other, b)| *other != index && in_line(a.cell, b.cell));
        for (_, b) in others {
            let results = of_pair(claim, a, b).into_iter();
            best = results.map(|(step, result)| judge(step, result, &[a, b])).fold(best, Derived::max);
        }
    }
    for group in groups(inputs, claim.unit) {
        let sum: f64 = group.iter().filter_map(|it| it.value(claim.unit)).sum();
        best =
            best.max(judge(Step::Sum, sum, &group)).max(judge(Step::Mean, sum / group.len() as f64, &group));
    }
    best
}

fn in_line(a: Option<Cell>, b: Option<Cell>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a.row == b.row || a.column == b.column)
}

/// What can be had from `a` and `b`, with `a` as the start of any change.
fn of_pair(claim: &Amount, a: &Input<'_>, b: &Input<'_>) -> Vec<(Step, f64)> {
    let mut results = Vec::new();
    let may_change = |change: f64| {
        let is_opposed = if change > 0.0 {
            matches!(claim.sign, Sign::Fall | Sign::Minus)
        } else {
            claim.sign == Sign::Rise
        };
        !b.is_start() && !is_opposed
    };
    let is_percent = claim.unit.is_some_and(Unit::is_percent);
    let are_percents = [a, b].map(|it| it.amount.unit.is_some_and(Unit::is_percent));
    // Trucks and tonnes make no sum.
    let is_count = |it: &Input<'_>| {
        it.amount.unit.is_none() && it.figure.after.ends_with('s') && it.figure.after.len() > 3
    };
    let is_mixed = is_count(a) && b.amount.unit.is_some() || is_count(b) && a.amount.unit.is_some();
    let can_be_added = !is_mixed && (!is_percent || are_percents == [true; 2]);
    if let Some((x, y)) = a.value(claim.unit).zip(b.value(claim.unit)).filter(|_| can_be_added) {
        results.extend([(Step::Sum, x + y), (Step::Mean, (x + y) / 2.0)]);
        results.extend(may_change(y - x).then_some((Step::Difference, y - x)));
    }
    let (own, other) = (a.amount.number.value, b.amount.number.value);
    match (b.value(a.amount.unit), is_percent) {
        (Some(y), true) => {
            results.extend([(Step::Share, y / own * 100.0), (Step::Share, y / (own + y) * 100.0)]);
            results.extend(may_change(y - own).then_some((Step::Difference, (y - own) / own * 100.0)));
        }
        (Some(y), false) if claim.unit.is_none() => results.push((Step::Quotient, y / own)),
        _ => {}
    }
    if let Some(x) = a.value(claim.unit).filter(|_| !is_percent && !are_percents[0]) {
        match are_percents[1] {
            true => results.push((Step::Share, x * other / 100.0)),
            false => results.extend([(Step::Product, x * other), (Step::Quotient, x / other)]),
        }
    }
    results.retain(|(_, result)| result.is_finite() && *result != 0.0);
    results
}

/// The longer lists that are added up: all that fit the unit, all that the sentence shows, and each column.
fn groups<'a, 'b>(inputs: &'a [Input<'b>], unit: Option<Unit>) -> Vec<Vec<&'a Input<'b>>> {
    let fitting = || inputs.iter().filter(move |it| it.value(unit).is_some() && !it.amount.like_year);
    let mut groups: Vec<Vec<_>> = vec![fitting().collect(), fitting().filter(|it| it.is_shown).collect()];
    let mut columns: Vec<usize> = fitting().filter_map(|it| Some(it.cell?.column)).collect();
    columns.sort_unstable();
    columns.dedup();
    let in_column =
        |column| fitting().filter(|it| it.cell.is_some_and(|cell| cell.column == column)).collect();
    groups.extend(columns.into_iter().map(in_column));
    groups.retain(|group| group.len() > 2);
    groups
}
