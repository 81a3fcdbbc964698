//! Hides secrets before text goes to the model, the database or a comment: where each was found, and wherever else
//! its value stands. Lines keep their numbers.

use std::{collections::BTreeSet, ops::Range};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::secrets::{self, Kind, Secret};
use crate::{
    Result,
    redact::redact,
    review::{
        diff::{FileDiff, LineKind},
        fault::ReviewFault,
    },
};

pub(crate) const MASK: &str = "[hidden]";
/// The last line of a private key may be a few letters, which also occur in ordinary code.
const SHORTEST_KEY_LINE: usize = 8;
const SHORTEST_DISTINCT: usize = 10;

/// The values of the secrets in some texts.
#[derive(Default)]
pub(crate) struct SecretValues(BTreeSet<String>);

impl SecretValues {
    pub fn learn_text(&mut self, path: &str, text: &str) {
        self.learn(path, &text.split('\n').collect::<Vec<_>>());
    }

    /// Reads each version by itself, since the other's lines can stand between a name and its value.
    pub fn learn_diff(&mut self, file: &FileDiff) {
        for other in [LineKind::Added, LineKind::Removed] {
            let lines = file.lines().filter(|line| line.kind != other).map(|line| line.text.as_str());
            self.learn(&file.path, &lines.collect::<Vec<_>>());
        }
        file.hunks.iter().for_each(|hunk| self.learn_text(&file.path, &hunk.heading));
    }

    /// Takes over the values that are too long to be a word of ordinary code as well.
    pub fn add_long(&mut self, other: Self) {
        self.0.extend(other.0.into_iter().filter(|value| value.len() >= SHORTEST_DISTINCT));
    }

    fn learn(&mut self, path: &str, lines: &[&str]) {
        self.add(lines, &secrets::find(path, lines));
    }

    fn add(&mut self, lines: &[&str], found: &[Secret]) {
        let shortest = |secret: &Secret| if secret.kind == Kind::KeyMaterial { SHORTEST_KEY_LINE } else { 1 };
        let long_enough = found.iter().filter(|secret| secret.at.len() >= shortest(secret));
        self.0.extend(long_enough.map(|secret| lines[secret.line][secret.at.clone()].to_owned()));
    }
}

/// Masks the secrets that a text shows to be secrets, those that were found elsewhere, and our own keys.
#[derive(Default, Clone)]
pub(crate) struct KnownSecrets(Option<AhoCorasick>);

impl KnownSecrets {
    pub fn new(values: &SecretValues) -> Result<Self> {
        // This kind grows only with the values' length.
        let build = || AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(&values.0);
        let finder = (!values.0.is_empty()).then(build).transpose();
        Ok(Self(finder.map_err(|cause| ReviewFault::MaskingFailed { cause: cause.to_string() })?))
    }

    /// For text of no known file, such as a description or a model's answer.
    pub fn mask_text(&self, text: &str) -> String {
        self.mask_file("", text)
    }

    pub fn mask_file(&self, path: &str, text: &str) -> String {
        self.mask_and_learn(path, text).0
    }

    /// The masked text, and the secrets that it showed to be secrets.
    pub fn mask_and_learn(&self, path: &str, text: &str) -> (String, SecretValues) {
        let (lines, values) = self.masked(path, &text.split('\n').collect::<Vec<_>>());
        (lines.join("\n"), values)
    }

    /// Masks the known values, and looks for no others.
    pub fn hide_repeats(&self, text: &str) -> String {
        let repeats = self.0.iter().flat_map(|finder| finder.find_overlapping_iter(text));
        hide(text, repeats.map(|repeat| repeat.range()).collect())
    }

    /// Masks added, removed and unchanged lines alike.
    pub fn mask_diff(&self, file: &mut FileDiff) {
        let texts = file.hunks.iter_mut().flat_map(|hunk| {
            let heading = Some(&mut hunk.heading).filter(|heading| !heading.is_empty());
            heading.into_iter().chain(hunk.lines.iter_mut().map(|line| &mut line.text))
        });
        let texts: Vec<&mut String> = texts.collect();
        let (masked, _) =
            self.masked(&file.path, &texts.iter().map(|text| text.as_str()).collect::<Vec<_>>());
        texts.into_iter().zip(masked).for_each(|(text, masked)| *text = masked);
    }

    fn masked(&self, path: &str, lines: &[&str]) -> (Vec<String>, SecretValues) {
        let (found, mut values) = (secrets::find(path, lines), SecretValues::default());
        values.add(lines, &found);
        let Ok(own) = Self::new(&values) else { return (vec![MASK.to_owned(); lines.len()], values) };
        let mut found = found.into_iter().peekable();
        let mask = |(index, line): (usize, &&str)| {
            let told =
                std::iter::from_fn(|| found.next_if(|secret| secret.line == index)).map(|secret| secret.at);
            let repeats = self.0.iter().chain(&own.0).flat_map(|finder| finder.find_overlapping_iter(*line));
            redact(&hide(line, told.chain(repeats.map(|repeat| repeat.range())).collect()))
        };
        (lines.iter().enumerate().map(mask).collect(), values)
    }
}

/// Places that overlap become one mask, so that no part of either is left.
fn hide(line: &str, mut places: Vec<Range<usize>>) -> String {
    places.sort_by_key(|place| place.start);
    let (mut masked, mut done) = (String::new(), 0);
    for place in places {
        if place.start >= done {
            masked.extend([&line[done..place.start], MASK]);
        }
        done = done.max(place.end);
    }
    masked + &line[done..]
}

/// Masks text that belongs to no change.
pub(crate) fn mask_secrets(text: &str) -> String {
    KnownSecrets::default().mask_text(text)
}
