//! Memos to and from files. Each format has a reader that gives rows of text, and `row` makes sense of them.

mod columns;
mod escape;
mod export;
mod icalendar;
mod import;
mod json;
mod markdown;
mod row;
mod saving;
mod table;
mod timestamp;

pub use export::ExportFormat;
pub use import::{ImportOptions, Imported};
use serde::Serialize;
use ts_rs::TS;

use crate::{Error, ErrorKind, error::Fault};

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum FileFault {
    TooLarge { limit_mb: u64 },
    TooMany { limit: usize },
    NotText,
    NoList,
    NoHeader,
    BadJson { line: usize },
    BadRow { line: usize },
    LongRow { line: usize },
    NoContent { line: usize },
    LongContent { line: usize, limit: usize },
    BadCategory { line: usize, value: String },
    BadFlag { line: usize, value: String },
    BadTime { line: usize, value: String },
    BadStatus { line: usize, value: String },
    StoppedPartWay { imported: usize, cause: Error },
}

impl Fault for FileFault {
    const AREA: &'static str = "memo_file";

    fn kind(&self) -> ErrorKind {
        if matches!(self, Self::StoppedPartWay { .. }) { ErrorKind::Failed } else { ErrorKind::Input }
    }
}

/// Gives the line of each byte offset, for offsets that only grow.
#[derive(Clone)]
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    fn line_at(&mut self, offset: usize) -> usize {
        let passed = self.text.as_bytes().get(self.offset..offset).unwrap_or_default();
        self.line += passed.iter().filter(|byte| **byte == b'\n').count();
        self.offset = offset.max(self.offset);
        self.line
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn file_faults_are_worded() {
        crate::error::assert_worded::<super::FileFault>();
    }
}
