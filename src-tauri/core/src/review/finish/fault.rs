//! What can go wrong while a person finishes a review.

use serde::Serialize;
use ts_rs::TS;

use crate::error::{Error, ErrorKind, Fault};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(in crate::review) enum FinishFault {
    NoText,
    BadPlace { text: String },
    NoSuchFile { path: String },
    NoSuchLines { place: String },
    RangeTooLong { limit: u32 },
    NoSuchComment { id: i64 },
    EditedElsewhere { text: String },
    TooManyComments { limit: usize },
    NoSuchThread { id: i64 },
    OnlyForPulls,
    NoWholeFile { path: String },
    FileChanged { path: String },
    ThreadsNeedToken,
    ThreadsUnread { cause: Error },
    ChecksUnread { cause: Error },
    DiscussionUnread { cause: Error },
    CannotResolve,
    ReplyUnconfirmed { cause: Error },
    NeedsUser,
    OwnPull,
    Closed,
    ReasonNeeded,
    BodyTooLong { limit: usize },
    NeverReviewed,
    EarlierCommitGone { commit: String },
    ShownWhole { files: Vec<String> },
    ComparisonCut,
    NotComparable { files: Vec<String> },
    OnlyForCheckouts,
    NoSuggestion,
    NotApplied,
    NotUtf8 { path: String },
    LinesChanged { path: String },
    NothingToFix,
    NotATokenKey { key: String },
    TokenNotSaved { cause: Error },
}

impl Fault for FinishFault {
    const AREA: &'static str = "finish";

    fn kind(&self) -> ErrorKind {
        match self {
            Self::ThreadsUnread { .. }
            | Self::ChecksUnread { .. }
            | Self::DiscussionUnread { .. }
            | Self::CannotResolve
            | Self::ReplyUnconfirmed { .. }
            | Self::EarlierCommitGone { .. }
            | Self::ShownWhole { .. }
            | Self::ComparisonCut
            | Self::NotComparable { .. }
            | Self::FileChanged { .. }
            | Self::LinesChanged { .. } => ErrorKind::Failed,
            Self::TokenNotSaved { cause } => cause.kind,
            _ => ErrorKind::Input,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn finish_faults_are_worded() {
        crate::error::assert_worded::<super::FinishFault>();
    }
}
