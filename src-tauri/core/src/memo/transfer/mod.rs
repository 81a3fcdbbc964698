//! Memos to and from files. Each reader gives `draft`s, which are previewed or saved.
//!
//! Lists in JSON, CSV and Markdown become `row`s of text, of which `fields` makes sense. Other apps' files have a
//! reader each, and share `when` and `rule` for their times.

mod columns;
mod draft;
mod escape;
mod export;
mod fields;
mod flomo;
mod ics;
mod import;
mod json;
mod markdown;
mod preview;
mod row;
mod rule;
mod saving;
mod sheet;
mod table;
mod ticktick;
mod timestamp;
mod todoist;
mod twins;
mod when;
mod whole;

pub use draft::ImportSource;
pub use export::ExportFormat;
pub(crate) use import::MemoFile;
pub use import::{ImportOptions, Imported};
pub use preview::{ImportPreview, PreviewRow};
pub use saving::{ImportId, PastImport, UndoneImport};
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
    NotCalendar,
    NotFlomo,
    NoImport,
    BadCalendar { line: usize },
    BadDetails { line: usize },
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
