//! Passages and evidence as a prompt shows them, and what that costs.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::Part;
use crate::{
    research::{
        Source, SourceId,
        citation::{with_indexes_as_code, without_markers},
        prose,
        rows::evidence::SourcedEvidence,
    },
    services::openai::estimate_tokens,
};

/// What a model needs to weigh a source. Not its address, which the model would be tempted to write.
fn label(source: &Source) -> String {
    let host = Url::parse(&source.url).ok().and_then(|url| url.host_str().map(str::to_owned));
    let mut facts = vec![host.unwrap_or_else(|| "the reader's file".to_owned())];
    facts.extend(source.published.as_ref().map(|date| date.chars().take(10).collect()));
    facts.extend(source.snippet_only.then(|| "search snippet only".to_owned()));
    format!("Source: {} ({})", prose::clip(&without_markers(&source.title), 80), facts.join(", "))
}

/// A passage or a quote as a prompt shows it.
pub(in crate::research) struct Line<'a> {
    pub number: u32,
    pub source: &'a Source,
    pub place: &'a str,
    pub text: String,
}

/// One line `[n] text` for each, under lines that name the source and the place in it wherever they change.
pub(in crate::research) fn numbered<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Vec<Part> {
    let mut last = None;
    let part = |Line { number, source, place, text }: Line<'a>| {
        let before = last.replace((source.id, place));
        let mut lines = String::new();
        if before.is_none_or(|(id, _)| id != source.id) {
            lines += &format!("\n{}\n", label(source));
        }
        if before != Some((source.id, place)) && !place.is_empty() {
            lines += &format!("Under: {}\n", without_markers(place));
        }
        Part { sources: vec![source.id], text: format!("{lines}[{number}] {}\n", prose::one_line(&text)) }
    };
    lines.into_iter().map(part).collect()
}

/// Counts what [`numbered`] spends on lines in reading order, where each source and place is named once.
#[derive(Default)]
pub(in crate::research) struct Tally {
    tokens: usize,
    sources: HashSet<SourceId>,
    places: HashSet<(SourceId, String)>,
}

impl Tally {
    /// Counts the line, unless that would make more than `limit`.
    pub fn add(&mut self, source: &Source, place: &str, text: &str, limit: usize) -> bool {
        let key = (source.id, place.to_owned());
        let of_source =
            if self.sources.contains(&source.id) { 0 } else { estimate_tokens(&label(source)) + 2 };
        let of_place =
            if place.is_empty() || self.places.contains(&key) { 0 } else { estimate_tokens(place) + 4 };
        let tokens = self.tokens + of_source + of_place + estimate_tokens(&prose::one_line(text)) + 6;
        if tokens <= limit {
            self.tokens = tokens;
            self.sources.insert(source.id);
            self.places.insert(key);
        }
        tokens <= limit
    }
}

/// Those of `wanted`, most wanted first, that fit in `tokens`. They come source by source, in reading order.
pub(in crate::research) fn fitting<'a>(
    wanted: impl IntoIterator<Item = &'a SourcedEvidence>,
    tokens: usize,
) -> Vec<&'a SourcedEvidence> {
    let mut tally = Tally::default();
    let fits = |it: &&SourcedEvidence| tally.add(&it.source, &it.place, &it.evidence.quote, tokens);
    let mut chosen: Vec<&SourcedEvidence> = wanted.into_iter().filter(fits).collect();
    chosen.sort_by_key(|item| item.evidence.number);
    let mut first_numbers = HashMap::new();
    for item in &chosen {
        first_numbers.entry(item.source.id).or_insert(item.evidence.number);
    }
    chosen.sort_by_key(|item| (first_numbers[&item.source.id], item.evidence.start));
    chosen
}

/// A page's own footnote marks are left out, or the model would copy them as citations.
pub(in crate::research) fn evidence(evidence: &[&SourcedEvidence]) -> Vec<Part> {
    numbered(evidence.iter().map(|it| Line {
        number: it.evidence.number,
        source: &it.source,
        place: &it.place,
        text: without_markers(&with_indexes_as_code(&it.evidence.quote)),
    }))
}
