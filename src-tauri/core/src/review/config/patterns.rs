//! Lists of paths, written as in `.gitignore`.

use std::sync::LazyLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::Regex;

/// The last pattern that covers a file, or a folder above it, decides. So `!` always takes files back, where git
/// would not look inside an ignored folder.
#[derive(Debug, Clone, Default)]
pub(super) struct Patterns(Vec<Gitignore>);

impl Patterns {
    pub fn add(&mut self, pattern: &str) -> Result<(), ignore::Error> {
        let (negation, bare) = pattern.split_at(usize::from(pattern.starts_with('!')));
        // Git takes the first for a name that no path has, and the second for a comment.
        let line = match bare.strip_prefix("./") {
            Some(rest) => format!("{negation}/{rest}"),
            None if pattern.starts_with('#') => format!("\\{pattern}"),
            None => pattern.to_owned(),
        };
        self.0.push(GitignoreBuilder::new(".").allow_unclosed_class(false).add_line(None, &line)?.build()?);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(at, _)| (&path[..at], true));
        let places: Vec<(&str, bool)> = folders.chain([(path, false)]).collect();
        let verdict = |pattern: &Gitignore| {
            let mut matches = places.iter().map(|(place, is_folder)| pattern.matched(place, *is_folder));
            matches.find(|found| !found.is_none()).map(|found| found.is_ignore())
        };
        self.0.iter().rev().find_map(verdict).unwrap_or(false)
    }
}

/// Whether a valid pattern is more likely a slip, which matches nothing: several on one line, a Windows path,
/// full-width signs or quotes, a dash that was meant to start an item, or a path above the repository.
pub(super) fn looks_mistaken(pattern: &str) -> bool {
    static SLIP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[,;，；、]|[*/]\s|\s\*|\\[\w*.]|[“”‘’＊／！]|^-|^\.\./|^\w:/").expect("a valid pattern")
    });
    // Commas belong between braces and brackets.
    let pieces =
        pattern.split(['{', '[']).map(|piece| piece.split_once(['}', ']']).map_or(piece, |(_, after)| after));
    SLIP.is_match(&pieces.collect::<Vec<_>>().join("+"))
}
