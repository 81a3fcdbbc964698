//! What can go wrong in a review, apart from GitHub, the diff and `.hermes.yml`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, ErrorKind, Fault};

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(super) enum ReviewFault {
    NoSuchReview { id: i64 },
    NoSuchFinding { id: i64 },
    NoModel,
    WindowTooSmall { window: usize },
    GitMissing,
    NotACheckout { path: String, cause: String },
    UnknownBase { base: String },
    Git { cause: String },
    ChangeTooLarge { limit_mb: usize },
    FileTooLarge { path: String, limit_mb: usize },
    TextTooLong { limit: usize },
    HeadKeepsMoving { pull: String },
    FilesUnlisted { listed: usize, changed: u32 },
    ContentsMissing,
    MaskingFailed { cause: String },
    Unparsed { path: String, line: u32 },
    ShownAsBinary { path: String },
    Submodule { path: String, from: String, to: String },
    ContextUnread { cause: Error },
    CommitsUnread { cause: Error },
    ArchiveDamaged { cause: String },
    RepositoryTooLarge { count: usize },
    NotANotebook { path: String, cause: String },
    OnlyNamed { files: Vec<String> },
    HistoryUnread { cause: Error },
    SearchIncomplete { found: usize },
    AlreadyRunning,
    NotAPull,
    NotPostable,
    HeadMoved,
    PreviewStale,
    PostUnconfirmed { cause: Error },
    FeishuNotSetUp,
}

impl Fault for ReviewFault {
    const AREA: &'static str = "review";

    fn kind(&self) -> ErrorKind {
        match self {
            Self::NoSuchReview { .. }
            | Self::NoSuchFinding { .. }
            | Self::NoModel
            | Self::GitMissing
            | Self::NotACheckout { .. }
            | Self::UnknownBase { .. }
            | Self::ChangeTooLarge { .. }
            | Self::FileTooLarge { .. }
            | Self::TextTooLong { .. }
            | Self::NotAPull
            | Self::NotPostable
            | Self::FeishuNotSetUp => ErrorKind::Input,
            _ => ErrorKind::Failed,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn review_faults_are_worded() {
        crate::error::assert_worded::<super::ReviewFault>();
    }
}
