//! Why a document gave no text, or not all of it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, ErrorKind, Fault};

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
pub(crate) enum DocumentFault {
    Unsupported,
    NotText,
    NoText,
    Damaged,
    TooLarge { limit_mb: usize },
    TooMany { files: usize, limit_mb: u64 },
    PdfScanned,
    PdfLocked,
    PdfUnreadable,
    Slow { seconds: u64 },
    UnpacksTooLarge { limit_mb: usize },
    TooMuchMemory { limit_mb: usize },
    Locked,
    PrivateKey,
    Folder,
    PagesScanned { pages: String },
    PagesUnread { pages: String },
    PagesIncomplete { pages: String },
    PartsUnread { count: usize, parts: String },
}

impl DocumentFault {
    /// Names the first few of `parts`, if there are any.
    pub(super) fn parts_unread(parts: &[String]) -> Option<Error> {
        let named = parts[..parts.len().min(10)].join(", ").chars().take(500).collect();
        (!parts.is_empty()).then(|| Self::PartsUnread { count: parts.len(), parts: named }.into())
    }
}

impl Fault for DocumentFault {
    const AREA: &'static str = "document";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Failed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn document_faults_are_worded() {
        crate::error::assert_worded::<DocumentFault>();
    }
}
