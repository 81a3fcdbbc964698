//! What changed between two versions: line by line, and claim by claim.

mod claims;
mod lines;
mod words;

#[cfg(test)]
mod tests;

use serde::Serialize;
use ts_rs::TS;

use self::claims::Rewordings;
pub use self::{
    claims::{ClaimChange, ClaimChangeKind},
    lines::{LineChange, LineKind},
    words::Span,
};
use super::citation;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Comparison {
    /// Every line of both versions, in reading order.
    pub lines: Vec<LineChange>,
    /// The claims that differ: those of the new version in its order, then the dropped ones.
    pub claims: Vec<ClaimChange>,
    pub unchanged_claims: u32,
}

/// Compares the Markdown of two versions.
pub(crate) fn compare(old: &str, new: &str) -> Comparison {
    let (claims, unchanged_claims) =
        claims::compare(&citation::check(old, &[]), &citation::check(new, &[]), Rewordings::All);
    Comparison { lines: lines::compare(old, new), claims, unchanged_claims }
}

/// The claims that were added, dropped or changed, without those that were only put in other words.
pub(crate) fn news(old: &str, new: &str) -> Vec<ClaimChange> {
    claims::compare(&citation::check(old, &[]), &citation::check(new, &[]), Rewordings::OfNewEvidence).0
}
