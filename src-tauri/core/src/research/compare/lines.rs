//! The diff by line. A rewritten line is followed by its rewrite, with the changed words marked in both.

use serde::Serialize;
use similar::DiffTag;
use ts_rs::TS;

use super::words::{self, Span, Vocabulary};

/// Lines less alike than this are different lines, and highlighting their words would be noise.
const REWRITE: f32 = 0.4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum LineKind {
    Same,
    Removed,
    Added,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct LineChange {
    pub kind: LineKind,
    pub spans: Vec<Span>,
}

impl LineChange {
    pub fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }
}

pub(super) fn compare(old: &str, new: &str) -> Vec<LineChange> {
    // Blank lines would anchor the diff between paragraphs that have nothing to do with each other.
    let [old, new] =
        [old, new].map(|text| text.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>());
    let mut changes = Vec::new();
    for operation in words::diff(&old, &new) {
        match operation.as_tag_tuple() {
            (DiffTag::Equal, same, _) => changes.extend(whole(LineKind::Same, &old[same])),
            (_, removed, added) => changes.extend(replaced(&old[removed], &new[added])),
        }
    }
    changes
}

fn whole(kind: LineKind, lines: &[&str]) -> impl Iterator<Item = LineChange> {
    lines.iter().map(move |line| LineChange { kind, spans: words::plain(line) })
}

fn replaced(old: &[&str], new: &[&str]) -> Vec<LineChange> {
    let [old_words, new_words] =
        [old, new].map(|lines| lines.iter().map(|line| Vocabulary::of(line)).collect::<Vec<_>>());
    let likeness = |from: usize, to: usize| {
        Some(old_words[from].likeness(&new_words[to])).filter(|score| *score >= REWRITE)
    };
    let (mut changes, mut old_done, mut new_done) = (Vec::new(), 0, 0);
    for (to, from) in words::pair(old.len(), new.len(), likeness).into_iter().enumerate() {
        let Some(from) = from.filter(|from| *from >= old_done) else { continue };
        changes.extend(whole(LineKind::Removed, &old[old_done..from]));
        changes.extend(whole(LineKind::Added, &new[new_done..to]));
        let (before, after) = words::highlight(old[from], new[to]);
        changes.push(LineChange { kind: LineKind::Removed, spans: before });
        changes.push(LineChange { kind: LineKind::Added, spans: after });
        (old_done, new_done) = (from + 1, to + 1);
    }
    changes.extend(whole(LineKind::Removed, &old[old_done..]));
    changes.extend(whole(LineKind::Added, &new[new_done..]));
    changes
}
