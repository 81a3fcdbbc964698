//! What can go wrong in research.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, ErrorKind, Fault};

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum ResearchFault {
    EmptyText,
    TextTooLong { limit: usize },
    TooManyDocuments { limit: usize },
    TooManyUploads { limit: usize, limit_mb: usize },
    UploadUnreadable { name: String, cause: Error },
    NotWebAddress { address: String },
    NoTime { words: String },
    BadAddress { address: String },
    BadDomain { domain: String },
    BadTag { most: usize, limit: usize },
    BadPlan { sections: usize, questions: usize },
    NothingToRead,
    NoModel,
    NoGateway,
    NoSuchTask { id: i64 },
    NoSuchVersion { id: i64, version: u32 },
    NoSuchEvidence { number: u32 },
    NotFinished { id: i64, version: u32 },
    NoReport { id: i64 },
    Busy { id: i64 },
    OnlyVersion,
    Unchanged,
    NoPlanAwaited { id: i64 },
    NoSuchApproval,
    FilteredOut { url: String },
    TooOld { published: String },
    PageSaysLess,
    ReadWithWarning { address: String, cause: Error },
    SourceRefused { title: String, url: String, cause: Error },
    PageRefused { url: String, cause: Error },
    GoalRefused { cause: Error },
    EverySourceRefused,
    MayBeKnown { sentence: String },
    NotRewritten,
    NotJudged { cause: Error },
    NotRepaired { cause: Error },
    NotReadAgain { url: String, cause: Error },
    SourcesDisagree { what: String },
    NothingFound,
    NothingReadable { cause: Error },
    NothingRelevant { count: usize },
    BudgetSpent { budget: u32 },
    WindowTooSmall { window: usize },
    EmptyAnswer,
    Looped,
    NoAnswer,
    NoSuchAnswer { number: u32 },
    AnsweredMeanwhile,
    NothingCited,
    SectionUnwritten { section: String, cause: Error },
    QuestionSkipped { question: String, cause: Error },
}

impl Fault for ResearchFault {
    const AREA: &'static str = "research";

    fn kind(&self) -> ErrorKind {
        match self {
            Self::FilteredOut { .. }
            | Self::TooOld { .. }
            | Self::PageSaysLess
            | Self::ReadWithWarning { .. }
            | Self::SourceRefused { .. }
            | Self::PageRefused { .. }
            | Self::GoalRefused { .. }
            | Self::EverySourceRefused
            | Self::MayBeKnown { .. }
            | Self::NotRewritten
            | Self::NotJudged { .. }
            | Self::NotRepaired { .. }
            | Self::NotReadAgain { .. }
            | Self::SourcesDisagree { .. }
            | Self::NothingFound
            | Self::NothingReadable { .. }
            | Self::NothingRelevant { .. }
            | Self::BudgetSpent { .. }
            | Self::WindowTooSmall { .. }
            | Self::EmptyAnswer
            | Self::Looped
            | Self::NoAnswer
            | Self::AnsweredMeanwhile
            | Self::NothingCited
            | Self::SectionUnwritten { .. }
            | Self::QuestionSkipped { .. } => ErrorKind::Failed,
            _ => ErrorKind::Input,
        }
    }
}

/// The trimmed text, unless it is empty or has more than `limit` characters.
pub(super) fn required(text: &str, limit: usize) -> crate::Result<&str> {
    match text.trim() {
        "" => Err(ResearchFault::EmptyText.into()),
        text if text.chars().nth(limit).is_some() => Err(ResearchFault::TextTooLong { limit }.into()),
        text => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn research_faults_are_worded() {
        crate::error::assert_worded::<ResearchFault>();
    }
}
