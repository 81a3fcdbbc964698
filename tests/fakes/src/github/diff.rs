//! The patch of two texts as GitHub gives it: bare hunks with three lines of context.

use std::ops::RangeInclusive;

const CONTEXT: usize = 3;

#[derive(Default)]
pub(super) struct Patch {
    pub text: String,
    pub additions: usize,
    pub deletions: usize,
    /// The lines of the new file that each hunk shows.
    pub hunks: Vec<RangeInclusive<u64>>,
    /// The same for the old file.
    pub old_hunks: Vec<RangeInclusive<u64>>,
}

pub(super) fn patch(before: &str, after: &str) -> Patch {
    let steps = steps(&before.lines().collect::<Vec<_>>(), &after.lines().collect::<Vec<_>>());
    let is_shown = |at: &usize| {
        steps[at.saturating_sub(CONTEXT)..steps.len().min(at + CONTEXT + 1)]
            .iter()
            .any(|(mark, _)| *mark != ' ')
    };
    let count = |steps: &[(char, &str)], but: char| steps.iter().filter(|(mark, _)| *mark != but).count();
    let (mut patch, mut lines) = (Patch::default(), Vec::new());
    for run in (0..steps.len()).filter(is_shown).collect::<Vec<_>>().chunk_by(|one, next| one + 1 == *next) {
        let (earlier, hunk) = (&steps[..run[0]], &steps[run[0]..=run[run.len() - 1]]);
        let [(old_start, old), (new_start, new)] =
            ['+', '-'].map(|but| (count(earlier, but) + usize::from(count(hunk, but) > 0), count(hunk, but)));
        lines.push(format!("@@ -{old_start},{old} +{new_start},{new} @@"));
        lines.extend(hunk.iter().map(|(mark, line)| format!("{mark}{line}")));
        patch.old_hunks.push(old_start as u64..=((old_start + old) as u64).saturating_sub(1));
        patch.hunks.push(new_start as u64..=((new_start + new) as u64).saturating_sub(1));
    }
    (patch.additions, patch.deletions) = (steps.len() - count(&steps, '+'), steps.len() - count(&steps, '-'));
    Patch { text: lines.join("\n"), ..patch }
}

/// By the longest common subsequence.
fn steps<'a>(old: &[&'a str], new: &[&'a str]) -> Vec<(char, &'a str)> {
    let mut common = vec![vec![0u32; new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            common[i][j] = if old[i] == new[j] {
                common[i + 1][j + 1] + 1
            } else {
                common[i + 1][j].max(common[i][j + 1])
            };
        }
    }
    let (mut steps, mut i, mut j) = (Vec::new(), 0, 0);
    while i < old.len() || j < new.len() {
        let step = match (old.get(i), new.get(j)) {
            (Some(one), Some(other)) if one == other => (' ', *one),
            (Some(one), other) if other.is_none() || common[i + 1][j] >= common[i][j + 1] => ('-', *one),
            _ => ('+', new[j]),
        };
        (i, j) = (i + usize::from(step.0 != '+'), j + usize::from(step.0 != '-'));
        steps.push(step);
    }
    steps
}
