//! The parts of a report in which no character is Markdown or a citation: code and formulas.

use std::{ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, Tag};
use regex::Regex;

use crate::research::citation;

pub(super) fn code(markdown: &str) -> Vec<Range<usize>> {
    let is_code = |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    citation::parser(markdown)
        .into_offset_iter()
        .filter(|(event, _)| is_code(event))
        .map(|(_, range)| range)
        .collect()
}

/// TeX between its usual delimiters. The text between two prices is none.
pub(super) fn formulas(markdown: &str) -> Vec<Range<usize>> {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        let inline = r"\$[^\s$`0-9|\p{Co}](?:[^$`\n|\p{Co}]*[^\s$`|\p{Co}])?\$";
        let others = r"\$\$[^$`\p{Co}]+\$\$|\\\[[^`\p{Co}]+?\\\]|\\\([^`\n\p{Co}]+?\\\)";
        Regex::new(&format!("{others}|{inline}")).expect("a valid pattern")
    });
    let code = code(markdown);
    let is_formula = |found: &regex::Match| {
        let text = found.as_str();
        let is_math = text
            .trim_start_matches('\\')
            .trim_end_matches([']', ')'])
            .trim_end_matches('\\')
            .contains(['\\', '^', '_', '*', '=']);
        let is_price = markdown[found.end()..].starts_with(|c: char| c.is_ascii_digit());
        is_math && !is_price && !code.iter().any(|span| span.contains(&found.start()))
    };
    FORMULA.find_iter(markdown).filter(is_formula).map(|found| found.range()).collect()
}
