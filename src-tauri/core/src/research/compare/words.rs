//! The words of a line, in a script with spaces or without, and which of them changed.

use std::{
    collections::HashSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::LazyLock,
    time::{Duration, Instant},
};

use regex::Regex;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use ts_rs::TS;

/// After this long a diff settles for a coarser answer.
const PATIENCE: Duration = Duration::from_millis(500);

/// A marker, a number or a spaced word is one unit; so is each Chinese character.
static UNIT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)\[[0-9]+\]|[0-9]+(?:[.,][0-9]+)*|[\p{Latin}\p{Cyrillic}\p{Greek}]+|.")
        .expect("a valid pattern")
});

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/", rename = "DiffSpan")]
pub struct Span {
    pub text: String,
    pub changed: bool,
}

pub(super) fn plain(text: &str) -> Vec<Span> {
    vec![Span { text: text.to_owned(), changed: false }]
}

pub(super) fn diff(old: &[&str], new: &[&str]) -> Vec<similar::DiffOp> {
    capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(Instant::now() + PATIENCE))
}

fn units(text: &str) -> Vec<&str> {
    UNIT.find_iter(text).map(|unit| unit.as_str()).collect()
}

/// Both texts, with the words that differ marked.
pub(super) fn highlight(old: &str, new: &str) -> (Vec<Span>, Vec<Span>) {
    let (old, new) = (units(old), units(new));
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let operations = diff(&old, &new);
    for (index, operation) in operations.iter().enumerate() {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let (old_text, new_text) = (old[old_range].concat(), new[new_range].concat());
        // A lone space or 的 between two changes is chance, and would cut the highlight into confetti.
        let is_chance = index > 0 && index + 1 < operations.len() && old_text.chars().count() == 1;
        let changed = tag != DiffTag::Equal || is_chance;
        extend(&mut before, old_text, changed);
        extend(&mut after, new_text, changed);
    }
    (before, after)
}

fn extend(spans: &mut Vec<Span>, text: String, changed: bool) {
    match spans.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.changed == changed => last.text.push_str(&text),
        _ => spans.push(Span { text, changed }),
    }
}

/// Whether the words that both texts have come in the same order in each.
pub(super) fn are_in_same_order(one: &str, other: &str) -> bool {
    let shared = |text: &str, other: &str| {
        let (theirs, mut seen) = (HashSet::<&str>::from_iter(units(other)), HashSet::new());
        let words = units(text).into_iter().filter(|unit| unit.starts_with(char::is_alphabetic));
        Vec::from_iter(words.filter(|word| theirs.contains(word) && seen.insert(*word)).map(String::from))
    };
    let (mine, theirs) = (shared(one, other), shared(other, one));
    mine.len() > 2 && mine == theirs
}

/// The distinct words of a text, without its numbers and markers, as sorted hashes.
pub(super) struct Vocabulary(Vec<u64>);

impl Vocabulary {
    pub(super) fn of(text: &str) -> Self {
        let words = units(text).into_iter().filter(|unit| unit.starts_with(char::is_alphabetic));
        // Five letters are enough of a stem to make "produces" meet "production".
        let stems = words.map(|word| word.to_lowercase().chars().take(5).collect::<String>());
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let mut hashes: Vec<u64> = stems.map(|stem| hasher.hash_one(stem)).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    /// From 0 for no word in common to 1 for the same words.
    pub(super) fn likeness(&self, other: &Self) -> f32 {
        let shared = self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count();
        match self.0.len() + other.0.len() {
            0 => 1.0,
            total => 2.0 * shared as f32 / total as f32,
        }
    }
}

/// Pairs each old item with at most one new one, the likest first. Gives each new item's partner.
pub(super) fn pair(
    old: usize,
    new: usize,
    score: impl Fn(usize, usize) -> Option<f32>,
) -> Vec<Option<usize>> {
    /// Only this many items on each side of an item's own relative place are tried, to bound the time.
    const REACH: usize = 300;
    let mut candidates = Vec::new();
    for to in 0..new {
        let middle = to * old / new;
        let near = middle.saturating_sub(REACH)..old.min(middle + REACH);
        candidates.extend(near.filter_map(|from| Some((score(from, to)?, from, to))));
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut taken, mut partners) = (vec![false; old], vec![None; new]);
    for (_, from, to) in candidates {
        if !taken[from] && partners[to].is_none() {
            (taken[from], partners[to]) = (true, Some(from));
        }
    }
    partners
}
