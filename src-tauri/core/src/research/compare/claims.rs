//! The diff by claim: did the new version say something else, or only say it differently?

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::words::{self, Span, Vocabulary};
use crate::research::{
    citation::{self, Claim},
    passages,
};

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
    /// The values of those that are no years, in order.
    sequence: Vec<String>,
    cited: Vec<u32>,
    quotes: Vec<String>,
    negated: bool,
}

impl Statement {
    fn of(claim: &Claim) -> Self {
        let text = citation::without_markers(&claim.text);
        let is_negation =
            |word: &str| matches!(word, "not" | "no" | "never" | "cannot") || word.ends_with("n't");
        let figures = citation::figures_of(&text);
        let is_year =
            |spelling: &str| spelling.get(..4).is_some_and(|it| matches!(it.parse(), Ok(1900..2100)));
        Self {
            words: Vocabulary::of(&text),
            sequence: figures.iter().filter(|it| !is_year(&it.1)).map(|it| it.0.clone()).collect(),
            figures: figures.into_iter().collect(),
            quotes: claim.quotes.clone(),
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

    /// Those that have changed places while the words kept theirs, as in "Elm has 9 and Ash has 6".
    fn figures_moved_in(&self, other: &Self) -> Vec<String> {
        let has_same_frame =
            self.sequence.len() == other.sequence.len() && words::are_in_same_order(&self.text, &other.text);
        let moved =
            self.sequence.iter().zip(&other.sequence).filter(|(own, theirs)| has_same_frame && own != theirs);
        moved.map(|(value, _)| self.figures[value].clone()).collect()
    }

    /// The sentence of its quotes that it retells, if its words show which.
    fn basis(&self) -> Option<&str> {
        let sentences = self.quotes.iter().flat_map(|quote| {
            passages::sentences(quote, 0..quote.len()).into_iter().map(move |range| &quote[range])
        });
        let rated = sentences.map(|sentence| (self.words.likeness(&Vocabulary::of(sentence)), sentence));
        rated.filter(|it| it.0 >= SAME_CLAIM).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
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
                let (mut old_figures, mut new_figures) =
                    (before.figures_not_in(after), after.figures_not_in(before));
                if old_figures.is_empty() && new_figures.is_empty() {
                    (old_figures, new_figures) =
                        (before.figures_moved_in(after), after.figures_moved_in(before));
                }
                let same_figures = old_figures.is_empty() && new_figures.is_empty();
                let same_evidence = after.cited.iter().all(|number| before.cited.contains(number))
                    || after.basis().is_some_and(|basis| before.quotes.iter().any(|it| it.contains(basis)));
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
