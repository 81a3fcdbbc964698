//! The diff by claim: did the new version say something else, or only say it differently?

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::words::{self, Span, Vocabulary};
use crate::research::citation::{self, Claim};

/// How alike the words of two sentences must be for them to be one claim.
const SAME_CLAIM: f32 = 0.6;
/// What the same figures, and a piece of evidence in common, each add to that likeness.
const SHARED: f32 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum ClaimChangeKind {
    Added,
    Dropped,
    FigureChanged,
    Reworded,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct ClaimChange {
    pub kind: ClaimChangeKind,
    /// Empty for an added claim.
    pub old: Vec<Span>,
    /// Empty for a dropped claim.
    pub new: Vec<Span>,
    /// The figures that only one of the two has, as it spells them.
    pub old_figures: Vec<String>,
    pub new_figures: Vec<String>,
}

struct Statement {
    text: String,
    words: Vocabulary,
    /// Spellings by value, so that 1.2万 and 12,000 are one figure.
    figures: BTreeMap<String, String>,
    cited: Vec<u32>,
    negated: bool,
}

impl Statement {
    fn of(claim: &Claim) -> Self {
        let text = citation::without_markers(&claim.text);
        let is_negation =
            |word: &str| matches!(word, "not" | "no" | "never" | "cannot") || word.ends_with("n't");
        Self {
            words: Vocabulary::of(&text),
            figures: citation::figures_of(&text).into_iter().collect(),
            cited: citation::find_markers(&claim.text)
                .into_iter()
                .flat_map(|marker| marker.numbers)
                .collect(),
            negated: text.to_lowercase().split_whitespace().any(is_negation)
                || ["不能", "不会", "不是", "并不", "并非", "没有", "尚未", "并未", "未能", "无法"]
                    .iter()
                    .any(|word| text.contains(word)),
            text,
        }
    }

    fn likeness(&self, other: &Self) -> Option<f32> {
        if self.text == other.text {
            return Some(f32::MAX);
        }
        let same_figures = !self.figures.is_empty() && self.figures.keys().eq(other.figures.keys());
        let same_evidence = self.cited.iter().any(|number| other.cited.contains(number));
        let score = self.words.likeness(&other.words)
            + SHARED * f32::from(u8::from(same_figures) + u8::from(same_evidence));
        // A sentence turned into its opposite is not "only reworded".
        (score >= SAME_CLAIM && self.negated == other.negated).then_some(score)
    }

    fn figures_not_in(&self, other: &Self) -> Vec<String> {
        let own = self.figures.iter().filter(|(value, _)| !other.figures.contains_key(*value));
        own.map(|(_, spelling)| spelling.clone()).collect()
    }
}

/// Which rewordings count as changes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rewordings {
    All,
    /// Other words that rest on new evidence may say something else, such as "fell" for "rose".
    OfNewEvidence,
}

/// The changes, and how many claims stayed as they were.
pub(super) fn compare(old: &[Claim], new: &[Claim], rewordings: Rewordings) -> (Vec<ClaimChange>, u32) {
    let [old, new] = [old, new].map(|claims| claims.iter().map(Statement::of).collect::<Vec<_>>());
    let partners = words::pair(old.len(), new.len(), |from, to| old[from].likeness(&new[to]));
    let change =
        |kind, old, new| ClaimChange { kind, old, new, old_figures: Vec::new(), new_figures: Vec::new() };
    let (mut changes, mut unchanged) = (Vec::new(), 0);
    for (after, partner) in new.iter().zip(&partners) {
        match partner.map(|from| &old[from]) {
            None => changes.push(change(ClaimChangeKind::Added, Vec::new(), words::plain(&after.text))),
            Some(before) if before.text == after.text => unchanged += 1,
            Some(before) => {
                let (old_figures, new_figures) = (before.figures_not_in(after), after.figures_not_in(before));
                let same_figures = old_figures.is_empty() && new_figures.is_empty();
                let same_evidence = after.cited.iter().all(|number| before.cited.contains(number));
                if same_figures && same_evidence && rewordings == Rewordings::OfNewEvidence {
                    unchanged += 1;
                    continue;
                }
                let kind =
                    if same_figures { ClaimChangeKind::Reworded } else { ClaimChangeKind::FigureChanged };
                let (old, new) = words::highlight(&before.text, &after.text);
                changes.push(ClaimChange { kind, old, new, old_figures, new_figures });
            }
        }
    }
    for (_, before) in old.iter().enumerate().filter(|(from, _)| !partners.contains(&Some(*from))) {
        changes.push(change(ClaimChangeKind::Dropped, words::plain(&before.text), Vec::new()));
    }
    (changes, unchanged)
}
