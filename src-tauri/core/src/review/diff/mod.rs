//! A change as files, hunks and numbered lines, read from a unified diff.

mod parse;
mod paste;
mod paths;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use parse::{parse, parse_patch};

use crate::error::{ErrorKind, Fault};

/// How git writes a submodule's content, before the commit's id.
pub(super) const SUBMODULE: &str = "Subproject commit ";

/// The largest diff that is read.
pub const MAX_BYTES: usize = 64 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
pub struct FileDiff {
    /// The path after the change; for a removed file, the path it had.
    pub path: String,
    /// The earlier path of a renamed or copied file.
    pub old_path: Option<String>,
    pub status: FileStatus,
    pub binary: bool,
    pub hunks: Vec<Hunk>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum FileStatus {
    Added,
    Modified,
    Removed,
    Renamed,
    Copied,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Hunk {
    pub old_start: u32,
    pub new_start: u32,
    /// What follows the second `@@`: usually the first line of the enclosing function.
    pub heading: String,
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Line {
    pub kind: LineKind,
    /// The line's number before the change, unless it was added.
    pub old: Option<u32>,
    /// The line's number after the change, unless it was removed.
    pub new: Option<u32>,
    /// Without the marker and the line ending.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum LineKind {
    Context,
    Added,
    Removed,
}

impl LineKind {
    /// What starts such a line in a diff.
    pub(crate) fn marker(self) -> &'static str {
        match self {
            Self::Context => " ",
            Self::Added => "+",
            Self::Removed => "-",
        }
    }
}

impl FileDiff {
    /// A file that is new as a whole, such as one that git does not track yet.
    pub(crate) fn added(path: &str, text: &str) -> Self {
        let line = |(number, text): (u32, &str)| Line {
            kind: LineKind::Added,
            old: None,
            new: Some(number),
            text: text.to_owned(),
        };
        let lines: Vec<Line> = (1..).zip(text.lines()).map(line).collect();
        let hunk = Hunk { old_start: 0, new_start: 1, heading: String::new(), lines };
        let hunks = if hunk.lines.is_empty() { Vec::new() } else { vec![hunk] };
        Self { path: path.to_owned(), old_path: None, status: FileStatus::Added, binary: false, hunks }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.hunks.iter().flat_map(|hunk| &hunk.lines)
    }

    /// Each added line with its number in the new file.
    pub fn added_lines(&self) -> impl Iterator<Item = (u32, &str)> {
        let added = self.lines().filter(|line| line.kind == LineKind::Added);
        added.filter_map(|line| Some((line.new?, line.text.as_str())))
    }

    pub fn additions(&self) -> usize {
        self.added_lines().count()
    }

    pub fn deletions(&self) -> usize {
        self.lines().filter(|line| line.kind == LineKind::Removed).count()
    }

    /// The hunk that shows this line of the new file.
    pub fn hunk_at(&self, line: u32) -> Option<&Hunk> {
        self.hunks.iter().find(|hunk| hunk.lines.iter().any(|shown| shown.new == Some(line)))
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum DiffFault {
    TooLarge { limit_mb: usize },
    NotADiff,
    BadHunkHeader { line: usize },
    HunkWithoutFile { line: usize },
    HunkCutShort { line: usize, header_line: usize },
    HunkTooLong { line: usize, header_line: usize },
    Combined { line: usize },
    ContextFormat { line: usize },
    HunkNotRead { line: usize },
    HunksMissing { line: usize },
    HunkUnmarked { line: usize },
}

impl Fault for DiffFault {
    const AREA: &'static str = "diff";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}
