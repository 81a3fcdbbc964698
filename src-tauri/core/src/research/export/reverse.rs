//! Takes out of an exported report what code put in, so that an edited export can be saved as a version.

use std::sync::LazyLock;

use regex::Regex;

use super::numbering;
use crate::{Language, research::citation::without_source_list};

static NOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r" \(⚠ (?:[^()\n]|\([^()\n]*\))*\)|（⚠ (?:[^（）\n]|（[^（）\n]*）)*）")
        .expect("a valid pattern")
});

/// The summary of the check in either language, line for line: a section of the user's own by that name stays.
static SUMMARY: LazyLock<Regex> = LazyLock::new(|| {
    let in_language = |language: Language| {
        let line = |key| {
            let counts = [("count", "COUNT"), ("supported", "COUNT"), ("total", "COUNT")];
            regex::escape(&language.text(key, &counts)).replace("COUNT", r"\d+")
        };
        let [title, checked, rated, judged] =
            ["export.check", "export.check_meaning", "export.verdicts_meaning", "export.judged"].map(line);
        format!(r"## {title}\s+(?:{checked}|{rated})(?:\s+- .+: \d+ \(\d+%\))+(?:\s+{judged})?\s*")
    };
    Regex::new(&[Language::En, Language::Zh].map(in_language).join("|")).expect("escaped text")
});

pub(crate) fn body_of(markdown: &str) -> String {
    numbering::restored(&without_source_list(&NOTE.replace_all(&SUMMARY.replace_all(markdown, ""), "")))
}
