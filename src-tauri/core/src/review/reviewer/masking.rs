//! Hides the secrets of a change, in the place where each was found and wherever else it stands.

use std::collections::BTreeSet;

use regex::Regex;

use crate::{
    redact::redact,
    review::{
        rules,
        source::{ChangedFile, mask_text},
    },
};

pub(super) const MASK: &str = "[hidden]";
/// A shorter value also occurs in ordinary code.
const SHORTEST_REPEAT: usize = 8;
const MOST_REPEATS: usize = 500;

/// The secrets found anywhere in a change, which are hidden wherever else they stand.
#[derive(Default)]
pub(super) struct KnownSecrets(Option<Regex>);

impl KnownSecrets {
    pub fn new(values: BTreeSet<String>) -> Self {
        // In reverse order a value comes before its own prefix.
        let any: Vec<String> = values.iter().rev().map(|value| regex::escape(value)).collect();
        Self((!any.is_empty()).then(|| Regex::new(&any.join("|")).ok()).flatten())
    }

    pub fn scrub(&self, text: &mut String) {
        if let Some(values) = self.0.as_ref().filter(|values| values.is_match(text)) {
            *text = values.replace_all(text, MASK).into_owned();
        }
        *text = redact(text);
    }

    pub fn mask_text(&self, text: &str) -> String {
        let mut text = mask_text(text);
        self.scrub(&mut text);
        text
    }

    pub fn mask_file(&self, path: &str, text: &str) -> String {
        let mut text = rules::mask_file(path, text);
        self.scrub(&mut text);
        text
    }
}

/// Notes what masking took out of a line.
fn learn(values: &mut BTreeSet<String>, raw: &str, masked: &str) {
    let mut kept = masked.split(MASK).peekable();
    let Some(mut rest) = kept.next().and_then(|start| raw.strip_prefix(start)).filter(|_| raw != masked)
    else {
        return;
    };
    while let Some(next) = kept.next() {
        let split =
            if kept.peek().is_some() { rest.split_once(next) } else { rest.strip_suffix(next).zip(Some("")) };
        let Some((value, after)) = split else { return };
        if (SHORTEST_REPEAT..1000).contains(&value.len()) && values.len() < MOST_REPEATS {
            values.insert(value.to_owned());
        }
        rest = after;
    }
}

pub(super) fn mask(file: &mut ChangedFile, values: &mut BTreeSet<String>) {
    let raw = file.diff.clone();
    rules::mask_diff(&mut file.diff);
    raw.lines().zip(file.diff.lines()).for_each(|(raw, masked)| learn(values, &raw.text, &masked.text));
    if let Some(text) = &mut file.text {
        let masked = rules::mask_file(&raw.path, text);
        text.lines().zip(masked.lines()).for_each(|(raw, masked)| learn(values, raw, masked));
        *text = masked;
    }
}
