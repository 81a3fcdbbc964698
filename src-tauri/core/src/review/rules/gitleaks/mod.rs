//! Providers' key formats from Gitleaks. `gitleaks.toml` is the default configuration of its release 8.30.1, under
//! the MIT licence beside it. To update, replace the file.

use std::{
    ops::Range,
    sync::{LazyLock, OnceLock},
};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::{has_word, secret_formats::is_random, secret_names::is_placeholder, secrets::Kind};

/// A rule with one of these in its id is about what our own code judges with its context, or about no secret.
const LEFT_OUT: &str = "generic jwt curl id public pub test";
const SHORTEST: usize = 16;

#[derive(Deserialize)]
struct File {
    rules: Vec<Format>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Format {
    id: String,
    #[serde(default)]
    regex: String,
    /// For some files only; these rules span lines.
    path: Option<String>,
    #[serde(default)]
    keywords: Vec<String>,
    #[serde(default)]
    entropy: f64,
    secret_group: Option<usize>,
    #[serde(default)]
    allowlists: Vec<Allowlist>,
    /// The pattern and its exceptions, once a keyword has turned up.
    #[serde(skip)]
    compiled: OnceLock<(Regex, Vec<Regex>)>,
}

#[derive(Deserialize)]
struct Allowlist {
    #[serde(default)]
    regexes: Vec<String>,
}

struct Formats {
    list: Vec<Format>,
    keywords: AhoCorasick,
    /// The format of each keyword.
    owners: Vec<usize>,
}

static FORMATS: LazyLock<Formats> = LazyLock::new(|| {
    let File { rules: mut list } = toml::from_str(include_str!("gitleaks.toml")).expect("a test reads it");
    list.retain(|format| {
        format.path.is_none() && format.id != "private-key" && !has_word(&format.id, LEFT_OUT)
    });
    let owners = list.iter().enumerate().flat_map(|(at, format)| vec![at; format.keywords.len()]).collect();
    let all = list.iter().flat_map(|format| &format.keywords);
    let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(all).expect("a test builds it");
    Formats { list, keywords, owners }
});

/// Where the line holds a key. One that only a provider's name nearby gives away is `Named`.
pub(super) fn keys(line: &str) -> Vec<(Range<usize>, Kind)> {
    let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && !"_-.~+/".contains(c));
    if !words.any(|word| is_random(word, SHORTEST)) {
        return Vec::new();
    }
    let formats: &'static Formats = &FORMATS;
    let mut named: Vec<usize> = formats
        .keywords
        .find_overlapping_iter(line)
        .map(|found| formats.owners[found.pattern().as_usize()])
        .collect();
    named.sort_unstable();
    named.dedup();
    named.into_iter().flat_map(|at| formats.list[at].find(line)).collect()
}

impl Format {
    fn compiled(&self) -> &(Regex, Vec<Regex>) {
        // Go's classes are ASCII, and so they compile many times faster.
        let compile =
            |pattern: &String| RegexBuilder::new(pattern).unicode(false).build().expect("a test compiles it");
        let exceptions = self.allowlists.iter().flat_map(|list| &list.regexes);
        self.compiled.get_or_init(|| (compile(&self.regex), exceptions.map(compile).collect()))
    }

    fn find(&'static self, line: &str) -> Vec<(Range<usize>, Kind)> {
        let (pattern, exceptions) = self.compiled();
        let key = |found: regex::bytes::Captures| {
            let whole = found.get(0)?;
            // A first group that is shorter than any key is only part of the pattern.
            let group = found.get(self.secret_group.unwrap_or(1)).filter(|group| group.len() >= SHORTEST);
            let at = group.unwrap_or(whole).range();
            let (before, secret) = (line.get(..at.start)?, line.get(at.clone())?);
            // Inside base64 data, any prefix turns up by chance.
            let in_data = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '+')
                || (before.ends_with('/') && !before.contains("://"));
            let is_real = !in_data
                && entropy(secret) > self.entropy
                && is_random(secret, SHORTEST)
                && !is_placeholder(secret)
                && !secret.contains("_test_")
                && !exceptions.iter().any(|exception| exception.is_match(secret.as_bytes()));
            let lower = secret.to_ascii_lowercase();
            let tells_itself = self.keywords.iter().any(|keyword| lower.contains(keyword));
            is_real.then_some((at, if tells_itself { Kind::Key(&self.id) } else { Kind::Named }))
        };
        pattern.captures_iter(line.as_bytes()).filter_map(key).collect()
    }
}

/// Shannon's, in bits a character.
fn entropy(text: &str) -> f64 {
    let mut bytes = text.as_bytes().to_vec();
    bytes.sort_unstable();
    let shares = bytes.chunk_by(|one, other| one == other).map(|run| run.len() as f64 / text.len() as f64);
    shares.map(|share| -share * share.log2()).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_format_compiles() {
        let formats = &super::FORMATS.list;
        assert!(formats.len() > 180, "{}", formats.len());
        assert!(
            formats.iter().all(|format| !format.compiled().0.is_match(b"") && !format.keywords.is_empty())
        );
    }
}
