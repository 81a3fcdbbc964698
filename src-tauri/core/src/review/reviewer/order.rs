//! The order in which a person best reads a change.

use std::collections::{HashMap, HashSet};

use super::context::words::{Kind, declared, module_name, words};
use crate::review::{diff::FileStatus, source::ChangedFile};

/// Code before settings, tests, prose and deletions; within each, a file before those that use what it defines.
pub(super) fn reading_order(files: &[ChangedFile]) -> Vec<String> {
    let mut homes: HashMap<&str, usize> = HashMap::new();
    for (at, ChangedFile { diff, .. }) in files.iter().enumerate() {
        let shown = diff.lines().map(|line| line.text.as_str());
        let defined = shown.chain(diff.hunks.iter().map(|hunk| hunk.heading.as_str())).filter_map(declared);
        if Kind::of(&diff.path) == Kind::Code {
            homes.extend(defined.chain([module_name(&diff.path)]).map(|name| (name, at)));
        }
    }
    let needs = |at: usize| -> Vec<usize> {
        let used = files[at]
            .diff
            .lines()
            .flat_map(|line| words(&line.text))
            .filter_map(|word| homes.get(word).copied());
        let mut needs = Vec::from_iter(used.filter(|home| *home != at).collect::<HashSet<usize>>());
        needs.sort_unstable();
        needs
    };

    // Depth first, so that each file follows what it needs. In a circle, the first by name comes last.
    let (mut order, mut visited) = (Vec::new(), vec![false; files.len()]);
    let mut stack: Vec<(usize, bool)> = (0..files.len()).rev().map(|at| (at, false)).collect();
    while let Some((at, is_ready)) = stack.pop() {
        if is_ready {
            order.push(&files[at].diff);
        } else if !std::mem::replace(&mut visited[at], true) {
            stack.push((at, true));
            stack.extend(needs(at).into_iter().rev().map(|other| (other, false)));
        }
    }
    order.sort_by_cached_key(|diff| (diff.status == FileStatus::Removed, Kind::of(&diff.path)));
    order.into_iter().map(|diff| diff.path.clone()).collect()
}
