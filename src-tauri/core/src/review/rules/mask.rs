//! Hides secrets before text goes to the model, the database or a comment. Lines keep their numbers.

use std::collections::BTreeSet;

use super::secrets::{self, Kind};
use crate::review::diff::FileDiff;

const MASK: &str = "[hidden]";
/// Searching every line for more values than this would make a file of keys slow to review.
const MAX_REPEATED_VALUES: usize = 100;

/// Masks text of no known file, such as a description or a model's answer.
pub(crate) fn mask_secrets(text: &str) -> String {
    mask_file("", text)
}

/// Masks a file's text in the same way as `mask_diff` masks its lines.
pub(crate) fn mask_file(path: &str, text: &str) -> String {
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    mask_lines(path, lines.iter_mut().collect());
    lines.join("\n")
}

/// Masks added, removed and unchanged lines alike.
pub(crate) fn mask_diff(file: &mut FileDiff) {
    let texts = file.hunks.iter_mut().flat_map(|hunk| {
        let heading = Some(&mut hunk.heading).filter(|heading| !heading.is_empty());
        heading.into_iter().chain(hunk.lines.iter_mut().map(|line| &mut line.text))
    });
    mask_lines(&file.path, texts.collect());
}

fn mask_lines(path: &str, mut lines: Vec<&mut String>) {
    let found = secrets::find(path, &lines.iter().map(|line| line.as_str()).collect::<Vec<_>>());
    let mut values = BTreeSet::new();
    for secret in found.into_iter().rev() {
        let line = &mut lines[secret.line];
        if secret.kind != Kind::KeyMaterial && values.len() < MAX_REPEATED_VALUES {
            values.insert(line[secret.at.clone()].to_owned());
        }
        line.replace_range(secret.at, MASK);
    }
    // The same value may stand elsewhere with nothing to tell it by.
    for line in lines {
        for value in values.iter().rev() {
            if line.contains(value) {
                *line = line.replace(value, MASK);
            }
        }
    }
}
