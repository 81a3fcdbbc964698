//! Why a document gave no text.

use serde::Serialize;
use ts_rs::TS;

use crate::error::{ErrorKind, Fault};

#[derive(Debug, Serialize, TS)]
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
}

impl Fault for DocumentFault {
    const AREA: &'static str = "document";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Failed
    }
}

#[test]
fn document_faults_are_worded() {
    crate::error::assert_worded::<DocumentFault>();
}
