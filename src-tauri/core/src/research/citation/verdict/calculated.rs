//! A figure that follows from others, by a calculation that is written down or by one step that is not.

use super::{Comparison, Finding};
use crate::research::citation::{
    arithmetic::{self, Derived, Input},
    equation::{self, Outcome},
    figures::{Figure, Weight},
    support::Fact,
    units::YEAR,
};

/// A calculation may bring these with it, from the calendar, the units or a mean.
const CONSTANTS: &str = "2 3 4 7 8 12 24 30 52 60 365 1000 1,000 1024 1,024 3600 3,600";

impl Comparison<'_> {
    pub(super) fn work_out(&self, findings: &mut [Finding]) {
        let results = self.apply_equations(findings);
        for (index, figure) in self.figures.iter().enumerate().filter(|(index, _)| !results.contains(index)) {
            if matches!(findings[index], Finding::Absent | Finding::Doubtful) {
                // A result cannot vouch for what it was calculated from.
                let mut known = findings.to_vec();
                results.iter().filter(|at| **at > index).for_each(|at| known[*at] = Finding::Doubtful);
                findings[index] =
                    match arithmetic::derive(figure, &self.sentence.prose, &self.inputs(figure, &known)) {
                        Derived::Yes => Finding::Found,
                        Derived::Perhaps => Finding::Doubtful,
                        Derived::No => findings[index],
                    };
            }
        }
    }

    /// A calculation that is written down decides its result. Gives the indices of those results.
    fn apply_equations(&self, findings: &mut [Finding]) -> Vec<usize> {
        let equations = equation::find(&self.text, self.figures);
        for equation in &equations {
            findings[equation.result] = match equation.outcome {
                Outcome::Right => Finding::Found,
                Outcome::Perhaps => Finding::Doubtful,
                Outcome::Wrong => Finding::Absent,
            };
            let is_absent = |index: &usize| findings[*index] == Finding::Absent;
            for index in Vec::from_iter(equation.inputs.clone().filter(is_absent)) {
                let figure = &self.figures[index];
                let is_earlier = |it: &Figure| it.value.key() == figure.value.key();
                findings[index] = match figure.text.as_str() {
                    _ if equations
                        .iter()
                        .any(|it| it.result < index && is_earlier(&self.figures[it.result])) =>
                    {
                        Finding::Neutral
                    }
                    "1" | "100" | "100%" => Finding::Neutral,
                    text if CONSTANTS.split(' ').any(|it| it == text) => Finding::Doubtful,
                    _ => Finding::Absent,
                };
            }
        }
        equations.iter().map(|it| it.result).collect()
    }

    /// The amounts that `figure` may have been calculated from.
    fn inputs(&self, figure: &Figure, findings: &[Finding]) -> Vec<Input<'_>> {
        let settled = self
            .figures
            .iter()
            .zip(findings)
            .filter(|(_, it)| matches!(it, Finding::Found | Finding::Neutral));
        let shown: Vec<&Figure> = settled.map(|(figure, _)| figure).collect();
        let (mut inputs, compares) = (Vec::new(), self.text.contains(" than ") || self.text.contains('比'));
        // In a table, a number in words is part of a name.
        let is_quantity = |fact: &Fact| match fact.figure.weight {
            Weight::Firm => true,
            Weight::Soft => fact.cell.is_none(),
            Weight::Incidental => false,
        };
        for (support, fact) in self.facts().filter(|(_, fact)| is_quantity(fact)) {
            let is_shown = shown.iter().any(|it| self.states(it, fact));
            let row = fact.cell.map(|cell| &support.labels[cell.table].row_names[cell.row]);
            let is_compared =
                compares && row.is_some_and(|name| !name.is_empty() && self.text.contains(name));
            if let Some(amount) = fact
                .figure
                .amount()
                .filter(|_| is_shown || is_compared || !self.is_elsewhere(support, fact, figure))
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
