//! The numbers that an export shows for its citations. A report's own are those of its evidence, and have gaps.

use std::{ops::Range, sync::LazyLock};

use pulldown_cmark::{Event, Tag};
use regex::Regex;

use super::markdown::spans;
use crate::research::{Evidence, Report, citation};

/// A definition of a link that nothing uses, so no viewer shows it. Editors that format Markdown change its
/// brackets to quotation marks.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)\n{0,2}^\[//\]: +<?#>?\s+[("']evidence((?:\s[0-9]{1,6}=[0-9]{1,6})+)[)"'][ \t]*$"#)
        .expect("a valid pattern")
});

/// Where a citation stands, and its numbers.
type Marker = (Range<usize>, Vec<u32>);

/// Each number in the text, and the one that is shown for it, in the order shown.
pub(super) struct Numbering(Vec<(u32, u32)>);

impl Numbering {
    pub(super) fn unchanged(report: &Report) -> Self {
        let mut cited = cited(report).0;
        cited.sort_unstable();
        Self(cited.into_iter().map(|number| (number, number)).collect())
    }

    /// From 1, in order of first use. A citation of nothing keeps its number, which no other may then take.
    pub(super) fn by_first_use(report: &Report) -> Self {
        let (cited, dangling) = cited(report);
        Self(cited.into_iter().zip((1..).filter(|number| !dangling.contains(number))).collect())
    }

    /// The cited evidence, each with the number that is shown for it.
    pub(super) fn evidence<'a>(&self, report: &'a Report) -> Vec<(u32, &'a Evidence)> {
        let find = |own: u32| report.evidence.iter().find(|evidence| evidence.number == own);
        self.0.iter().filter_map(|(own, shown)| Some((*shown, find(*own)?))).collect()
    }

    pub(super) fn apply(&self, markdown: &str) -> String {
        let shown =
            |number: &u32| self.0.iter().find(|(own, _)| own == number).map_or(*number, |(_, shown)| *shown);
        let changed =
            markers(markdown).into_iter().filter(|(_, numbers)| numbers.iter().any(|it| shown(it) != *it));
        let edit =
            |(range, numbers): Marker| (range, numbers.iter().map(|it| format!("[{}]", shown(it))).collect());
        citation::apply_edits(markdown, changed.map(edit).collect())
    }

    /// The line from which [`restored`] gets the report's own numbers back, if any differs.
    pub(super) fn key(&self) -> Option<String> {
        let pairs: String = self.0.iter().map(|(own, shown)| format!(" {shown}={own}")).collect();
        self.0.iter().any(|(own, shown)| own != shown).then(|| format!("[//]: # (evidence{pairs})"))
    }
}

/// An export's text with the report's own numbers, and without the key to them.
pub(super) fn restored(markdown: &str) -> String {
    let Some(key) = KEY.captures(markdown) else { return markdown.to_owned() };
    let pair =
        |pair: &str| pair.split_once('=').and_then(|(shown, own)| shown.parse().ok().zip(own.parse().ok()));
    Numbering(key[1].split_whitespace().filter_map(pair).collect()).apply(&KEY.replace(markdown, ""))
}

/// In order of first use: the numbers that have evidence, and those that have none.
fn cited(report: &Report) -> (Vec<u32>, Vec<u32>) {
    let mut numbers = Vec::new();
    for number in
        markers(report.body.as_deref().unwrap_or_default()).into_iter().flat_map(|(_, numbers)| numbers)
    {
        if !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    numbers.into_iter().partition(|number| report.evidence.iter().any(|evidence| evidence.number == *number))
}

fn markers(markdown: &str) -> Vec<Marker> {
    let literal = spans(markdown, |event| matches!(event, Event::Start(Tag::CodeBlock(_))));
    let mut markers = citation::find_markers(markdown);
    markers.retain(|marker| !literal.iter().any(|span| span.contains(&marker.range.start)));
    markers.into_iter().map(|marker| (marker.range, marker.numbers)).collect()
}
