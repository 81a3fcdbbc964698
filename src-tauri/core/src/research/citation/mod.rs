//! The code's check of a report: does each sentence cite evidence that exists, and do its numbers, dates and
//! quoted words follow from that evidence in its context? Pure functions; whether a quote *supports* a sentence
//! is a model's job.

mod agreement;
mod amounts;
mod arithmetic;
mod clauses;
mod context;
mod dates;
mod equation;
mod figures;
mod indexes;
mod literal;
mod markers;
mod notation;
mod numerals;
mod order;
mod qualifiers;
mod quote;
mod sentences;
mod setting;
mod support;
mod table;
mod tidy;
mod units;
mod verdict;

#[cfg(test)]
mod tests;

use std::{collections::HashMap, ops::Range};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use self::{
    context::Context,
    indexes::with_indexes_as_code,
    literal::formulas,
    markers::{find_markers, without_markers},
    quote::find_quote,
    sentences::parser,
    table::{cells, is_rule},
    tidy::{apply_edits, tidy, without_source_list},
};
use self::{sentences::Sentence, support::Support};

/// A piece of evidence as the model saw it: `[number] quote`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cited<'a> {
    pub number: u32,
    pub quote: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum ClaimState {
    /// Its numbers, dates and quoted words all occur in its evidence. This is "quote found", not "true".
    Matched,
    Mismatch,
    /// Cited, but with nothing that code can compare.
    Unchecked,
    UnknownSource,
    Uncited,
}

impl ClaimState {
    pub const ALL: [Self; 5] =
        [Self::Matched, Self::Unchecked, Self::Mismatch, Self::UnknownSource, Self::Uncited];

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Mismatch | Self::UnknownSource)
    }

    pub fn label(self, language: crate::Language) -> String {
        let key = match self {
            Self::Matched => "claim.state.matched",
            Self::Mismatch => "claim.state.mismatch",
            Self::Unchecked => "claim.state.unchecked",
            Self::UnknownSource => "claim.state.unknown_source",
            Self::Uncited => "claim.state.uncited",
        };
        language.text(key, &[])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum MissingKind {
    Number,
    Date,
    Words,
    Marker,
}

/// Something in a sentence that its evidence does not have.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Missing {
    pub kind: MissingKind,
    pub text: String,
}

impl Missing {
    pub fn message(&self, language: crate::Language) -> String {
        let key = match self.kind {
            MissingKind::Number => "claim.missing.number",
            MissingKind::Date => "claim.missing.date",
            MissingKind::Words => "claim.missing.words",
            MissingKind::Marker => "claim.missing.marker",
        };
        language.text(key, &[("text", &self.text)])
    }
}

/// A sentence of a report, or a row of one of its tables.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Claim {
    /// Without Markdown's formatting, with its markers.
    pub text: String,
    pub check: ClaimState,
    /// Why the check failed; empty otherwise.
    pub missing: Vec<Missing>,
    /// The cited numbers that exist, and their quotes in the same order.
    pub evidence: Vec<u32>,
    pub quotes: Vec<String>,
    /// Bytes of the Markdown.
    pub range: Range<usize>,
}

/// Every claim of `markdown`, in order. A source list at its end holds no claims.
pub(crate) fn check(markdown: &str, evidence: &[Cited<'_>]) -> Vec<Claim> {
    check_in_context(markdown, evidence, &HashMap::new(), "")
}

/// The same, given the context of each quote by its number, and the report's goal.
pub(crate) fn check_in_context(
    markdown: &str,
    evidence: &[Cited<'_>],
    contexts: &HashMap<u32, Context>,
    goal: &str,
) -> Vec<Claim> {
    let goal = figures::read(goal);
    let quotes: HashMap<u32, &str> = evidence.iter().map(|cited| (cited.number, cited.quote)).collect();
    let mut supports = HashMap::new();
    let judge = |sentence: Sentence| {
        let (known, unknown): (Vec<u32>, Vec<u32>) =
            sentence.cited.iter().partition(|number| quotes.contains_key(number));
        for number in &known {
            supports.entry(*number).or_insert_with(|| Support::read(quotes[number], contexts.get(number)));
        }
        let (check, missing) = if !unknown.is_empty() {
            let marker = |number| Missing { kind: MissingKind::Marker, text: format!("[{number}]") };
            (ClaimState::UnknownSource, unknown.iter().map(marker).collect())
        } else if known.is_empty() {
            (ClaimState::Uncited, Vec::new())
        } else {
            verdict::compare(
                &sentence,
                &known.iter().map(|number| &supports[number]).collect::<Vec<_>>(),
                &goal,
            )
        };
        Claim {
            text: sentence.text,
            check,
            missing,
            quotes: known.iter().map(|number| quotes[number].to_owned()).collect(),
            evidence: known,
            range: sentence.range,
        }
    };
    sentences::split(markdown).into_iter().map(judge).collect()
}

/// The numbers and dates of a sentence as `(value, spelling)`, where equal values are equal text.
pub(crate) fn figures_of(sentence: &str) -> Vec<(String, String)> {
    let figures = figures::read(&without_markers(sentence));
    let stated = figures.into_iter().filter(|figure| figure.weight != figures::Weight::Incidental);
    stated.map(|figure| (figure.value.key(), figure.text)).collect()
}
