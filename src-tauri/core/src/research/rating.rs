//! The one verdict that a reader gets on each sentence, made of code's check and the model's judgement.

use std::collections::HashMap;

use serde::{Serialize, Serializer, ser::SerializeStruct};
use ts_rs::TS;

use super::{
    Judgement, Report, Verdict, VersionKind,
    citation::{Claim, ClaimState},
    language::ReportLanguage,
};
use crate::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
#[non_exhaustive]
pub enum Support {
    Supported,
    Partly,
    NotSupported,
    NotChecked,
}

impl Support {
    pub fn label(self, language: Language) -> String {
        let key = match self {
            Self::Supported => "claim.verdict.supported",
            Self::Partly => "claim.verdict.partly",
            Self::NotSupported => "claim.verdict.not_supported",
            Self::NotChecked => "claim.verdict.not_checked",
        };
        language.text(key, &[])
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
#[non_exhaustive]
pub struct Rating {
    pub verdict: Support,
    /// In the report's language. Empty for a supported sentence.
    pub reason: String,
}

impl Rating {
    /// A figure that code finds wrong fails whatever the model says. One that it finds right proves too little.
    pub(super) fn of(claim: &Claim, judgement: Option<&Judgement>, language: Language) -> Self {
        let doubt = judgement.filter(|it| it.verdict != Verdict::Supported);
        let worded = |key: &str| language.text(key, &[]);
        let reason_or = |key: &str| {
            doubt.map(|it| it.reason.clone()).filter(|it| !it.is_empty()).unwrap_or_else(|| worded(key))
        };
        let (verdict, reason) = match (claim.check, judgement.map(|it| it.verdict)) {
            (ClaimState::Mismatch | ClaimState::UnknownSource, _) => {
                let missing = claim.missing.iter().map(|it| it.message(language));
                let reasons = missing.chain(doubt.map(|it| it.reason.clone()).filter(|it| !it.is_empty()));
                (Support::NotSupported, reasons.collect::<Vec<_>>().join(&worded("claim.reason.separator")))
            }
            (ClaimState::Uncited, _) => (Support::NotChecked, worded("claim.reason.uncited")),
            (_, Some(Verdict::Supported)) => (Support::Supported, String::new()),
            (_, Some(Verdict::Partly)) => (Support::Partly, reason_or("claim.reason.partly")),
            (_, Some(Verdict::Unsupported)) => (Support::NotSupported, reason_or("claim.reason.unsupported")),
            (_, Some(Verdict::Contradicted)) => {
                (Support::NotSupported, reason_or("claim.reason.contradicted"))
            }
            (ClaimState::Matched, None) => (Support::NotChecked, worded("claim.reason.figures_found")),
            (ClaimState::Unchecked, None) => (Support::NotChecked, worded("claim.reason.unjudged")),
        };
        Self { verdict, reason }
    }

    pub(crate) fn is_failure(&self) -> bool {
        matches!(self.verdict, Support::Partly | Support::NotSupported)
    }
}

/// One for each of `claims`.
pub(super) fn ratings(claims: &[Claim], judgements: &[Judgement], language: Language) -> Vec<Rating> {
    let judged: HashMap<u32, &Judgement> = judgements.iter().map(|it| (it.claim, it)).collect();
    (0..).zip(claims).map(|(index, claim)| Rating::of(claim, judged.get(&index).copied(), language)).collect()
}

impl Report {
    /// One for each of `claims`.
    pub fn ratings(&self) -> Vec<Rating> {
        let language = ReportLanguage::choose(&self.language, "").locale();
        let mut all = ratings(&self.claims, self.judgements.as_deref().unwrap_or_default(), language);
        // The sentences of a digest are its quotes.
        let is_verbatim = self.digest && self.kind != VersionKind::HandEdit;
        for (rating, claim) in all.iter_mut().zip(&self.claims).filter(|_| is_verbatim) {
            if rating.verdict == Support::NotChecked && !claim.evidence.is_empty() {
                *rating = Rating { verdict: Support::Supported, reason: String::new() };
            }
        }
        all
    }
}

/// A claim as JSON has it.
#[derive(Serialize, TS)]
#[ts(export, export_to = "research/")]
pub(super) struct RatedClaim {
    #[serde(flatten)]
    claim: Claim,
    #[serde(flatten)]
    rating: Rating,
}

/// For claims that no model has judged.
pub(super) fn serialize_rated<S: Serializer>(claims: &[Claim], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(claims.iter().map(|claim| {
        let rating = Rating::of(claim, None, ReportLanguage::choose("", &claim.text).locale());
        RatedClaim { claim: claim.clone(), rating }
    }))
}

/// Written out, because a claim's verdict takes the judgements beside it, and neither struct may gain a field.
impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rated = self.claims.iter().cloned().zip(self.ratings());
        let claims: Vec<RatedClaim> = rated.map(|(claim, rating)| RatedClaim { claim, rating }).collect();
        let mut fields = serializer.serialize_struct("Report", 19)?;
        fields.serialize_field("id", &self.id)?;
        fields.serialize_field("version", &self.version)?;
        fields.serialize_field("kind", &self.kind)?;
        fields.serialize_field("status", &self.status)?;
        fields.serialize_field("error", &self.error)?;
        fields.serialize_field("goal", &self.goal)?;
        fields.serialize_field("language", &self.language)?;
        fields.serialize_field("body", &self.body)?;
        fields.serialize_field("digest", &self.digest)?;
        fields.serialize_field("claims", &claims)?;
        fields.serialize_field("judgements", &self.judgements)?;
        fields.serialize_field("evidence", &self.evidence)?;
        fields.serialize_field("sources", &self.sources)?;
        fields.serialize_field("skipped", &self.skipped)?;
        fields.serialize_field("warnings", &self.warnings)?;
        fields.serialize_field("critique", &self.critique)?;
        fields.serialize_field("usage", &self.usage)?;
        fields.serialize_field("created_at", &self.created_at)?;
        fields.serialize_field("finished_at", &self.finished_at)?;
        fields.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::research::citation::{self, Cited};

    #[test]
    fn code_can_fail_a_sentence_and_only_the_model_can_pass_one() {
        for (sentence, judged, verdict, reason) in [
            ("It has 9 cranes [1].", Some(Verdict::Supported), Support::Supported, ""),
            ("It has 9 cranes [1].", None, Support::NotChecked, "figures"),
            ("It lacks 9 cranes [1].", Some(Verdict::Contradicted), Support::NotSupported, "otherwise"),
            ("It is busy [1].", Some(Verdict::Partly), Support::Partly, "part"),
            ("It has 8 cranes [1].", Some(Verdict::Supported), Support::NotSupported, "The figure 8"),
            ("It has 9 cranes [2].", None, Support::NotSupported, "[2]"),
            ("It has 9 cranes.", None, Support::NotChecked, "cites"),
        ] {
            let claims = citation::check(sentence, &[Cited { number: 1, quote: "It has 9 cranes." }]);
            let judgement = judged.map(|verdict| Judgement { claim: 0, verdict, reason: String::new() });
            let rating = Rating::of(&claims[0], judgement.as_ref(), Language::En);
            assert!(rating.verdict == verdict && rating.reason.contains(reason), "{sentence}: {rating:?}");
        }
    }
}
