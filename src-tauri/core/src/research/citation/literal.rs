//! Code and formulas in Markdown, where `x[2]` is no citation.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::quote::is_han;

static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
    let source = r"^(?:\$\$[^$]+\$\$|\$[^$\s](?:[^$\n]*[^$\s])?\$|\\\([^\n]*?\\\)|(?s:\\\[.*?\\\]))";
    Regex::new(source).expect("a valid pattern")
});
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let source =
        r"^\$*[-v]?[0-9][0-9.,]*(?: ?\\times ?10\^\{?-?[0-9]+\}?|\^\{?-?[0-9]+\}?| ?[A-Za-z%]{1,3})?\$*$";
    Regex::new(source).expect("a valid pattern")
});
/// A calculation with numbers alone.
static SUM: LazyLock<Regex> = LazyLock::new(|| {
    let source = r"^(?:[-−+*/×÷0-9.,=≈(){}$ \n]|\\(?:times|cdot|div|approx|d?frac|left|right|[%$()\[\]]))+$";
    Regex::new(source).expect("a valid pattern")
});
/// Such as `\text{成本}`, where Chinese is part of a formula.
static ARGUMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\[a-z]+\{[^{}]*\}").expect("a valid pattern"));
/// In bytes. Bounds the search for a closing mark.
const LONGEST_FORMULA: usize = 2000;

/// Whether a piece of code or a formula is one number, with any unit or exponent.
pub(super) fn is_figure(text: &str) -> bool {
    FIGURE.is_match(text)
}

/// Whether a formula can be checked as prose is.
pub(super) fn is_in_numbers(formula: &str) -> bool {
    is_figure(formula) || SUM.is_match(formula) && (formula.contains('=') || formula.contains(r"\approx"))
}

pub(crate) fn formulas(text: &str) -> Vec<Range<usize>> {
    let mut spans = spans(text);
    spans.retain(|span| !text[span.clone()].starts_with('`'));
    spans
}

/// Both kinds, in order, with their marks. `text` may be any part of a document.
pub(super) fn spans(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find(['`', '$', '\\']).map(|at| from + at) {
        let rest = &text[start..];
        let ticks = rest.len() - rest.trim_start_matches('`').len();
        let length = if ticks > 0 { code_length(rest, ticks) } else { formula_length(rest) };
        spans.extend(length.map(|length| start..start + length));
        let is_escape = rest.starts_with("\\$") || rest.starts_with("\\`");
        from = start + length.unwrap_or(if is_escape { 2 } else { ticks.max(1) });
    }
    spans
}

fn code_length(text: &str, ticks: usize) -> Option<usize> {
    let (mark, rest) = text.split_at(ticks);
    let end = rest.find(mark)?;
    // Only a fence may hold an empty line.
    (ticks >= 3 || !rest[..end].contains("\n\n")).then_some(end + 2 * ticks)
}

fn formula_length(text: &str) -> Option<usize> {
    let found = FORMULA.find(&text[..text.floor_char_boundary(LONGEST_FORMULA)])?.as_str();
    let inner = found.trim_start_matches("\\[").trim_end_matches("\\]").trim_matches('$');
    let is_formula = if found.starts_with("\\[") {
        // `\[1\]` is a marker with its brackets escaped.
        inner.contains(['[', '=', '\\', '_'])
    } else if found.starts_with("$$") || found.starts_with('\\') {
        true
    } else {
        // Between two prices, as in "$5[1] or US$6", lies no formula.
        let is_price =
            inner.starts_with(|c: char| c.is_ascii_digit()) && !inner.contains(['\\', '^', '=', '_']);
        !is_price
            && !ARGUMENT.replace_all(inner, "").chars().any(is_han)
            && !text[found.len()..].starts_with(|c: char| c.is_ascii_digit())
    };
    is_formula.then_some(found.len())
}
