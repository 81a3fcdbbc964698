//! Makes the diff of two versions of a file ourselves, so that it depends on nobody's git settings.

use std::time::{Duration, Instant};

use similar::{Algorithm, ChangeTag, DiffOp};

use super::{ChangedFile, as_text, notebook};
use crate::{
    Decoded, Encoding, Result,
    review::diff::{FileDiff, FileStatus, Hunk, Line, LineKind},
};

const CONTEXT_LINES: usize = 3;
/// Past this the diff is still right, only longer than it need be.
const PATIENCE: Duration = Duration::from_secs(2);

/// Line endings are not compared, since a checkout may convert them. A notebook is compared by its code cells.
pub(in crate::review) fn compare(
    path: &str,
    old_path: Option<String>,
    status: FileStatus,
    old: &[u8],
    new: &[u8],
    encoding: Option<Encoding>,
) -> Result<ChangedFile> {
    let mut diff = FileDiff { path: path.to_owned(), old_path, status, binary: false, hunks: Vec::new() };
    if old == new {
        return Ok(ChangedFile::bare(diff));
    }
    let Some(Decoded { text, guess }) = as_text(path, new, encoding)? else {
        return Ok(ChangedFile::bare(FileDiff { binary: true, ..diff }));
    };
    let reviewed =
        |text: String| if notebook::is_notebook(path) { notebook::code_cells(path, &text) } else { Ok(text) };
    let text = reviewed(text)?;
    if status == FileStatus::Added {
        return Ok(ChangedFile {
            diff: FileDiff::added(path, &text),
            text: Some(text),
            on_github: false,
            guess,
        });
    }
    // If the old version is no text, every line is new, which hides nothing.
    let old_text = as_text(path, old, encoding)
        .ok()
        .flatten()
        .and_then(|old| reviewed(old.text).ok())
        .unwrap_or_default();
    let (old, new): (Vec<&str>, Vec<&str>) = (old_text.lines().collect(), text.lines().collect());
    let steps =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + PATIENCE));
    diff.hunks =
        similar::group_diff_ops(steps, CONTEXT_LINES).iter().map(|steps| hunk(steps, &old, &new)).collect();
    Ok(ChangedFile { diff, text: Some(text), on_github: false, guess })
}

fn hunk(steps: &[DiffOp], old: &[&str], new: &[&str]) -> Hunk {
    let number = |index: Option<usize>| index.map(|index| index as u32 + 1);
    let line = |change: similar::Change<&str>| Line {
        kind: match change.tag() {
            ChangeTag::Equal => LineKind::Context,
            ChangeTag::Insert => LineKind::Added,
            ChangeTag::Delete => LineKind::Removed,
        },
        old: number(change.old_index()),
        new: number(change.new_index()),
        text: change.value().to_owned(),
    };
    let lines: Vec<Line> = steps.iter().flat_map(|step| step.iter_changes(old, new)).map(line).collect();
    let old_start = lines.iter().find_map(|line| line.old).unwrap_or(0);
    let new_start = lines.iter().find_map(|line| line.new).unwrap_or(0);
    // As git does: the nearest line above that starts in the first column.
    let mut above = new.iter().take(new_start.saturating_sub(1) as usize).rev().take(500);
    let heading = above.find(|line| line.starts_with(char::is_alphabetic)).filter(|line| line.len() <= 200);
    Hunk { old_start, new_start, heading: heading.map(|line| line.to_string()).unwrap_or_default(), lines }
}
