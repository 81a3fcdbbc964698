//! Turns the words that a model has copied into a range of a stored page.

use super::corpus::RankedPassage;
use crate::research::{Chooser, citation::find_quote, passages::whole_sentences, rows::sources::Quote};

/// In bytes. Anything shorter is found in some page by chance.
const SHORTEST_QUOTE: usize = 12;
const LONGEST_QUOTE: usize = 1500;

/// Finds the model's words in a passage that it was shown, or running on from one into the next.
pub(super) fn locate(excerpt: &str, shown: &[RankedPassage]) -> Option<Quote> {
    let excerpt = match excerpt.trim().strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim(),
        _ => excerpt.trim(),
    };
    if !(SHORTEST_QUOTE..=LONGEST_QUOTE).contains(&excerpt.len()) {
        return None;
    }
    let within = |ranked: &RankedPassage, beyond: usize| {
        let (page, start) = (&ranked.indexed.page, ranked.range.start);
        let text = &page.text[start..page.text.ceil_char_boundary(ranked.range.end + beyond)];
        let found = whole_sentences(text, find_quote(text, excerpt)?);
        Some(page.quote(start + found.start..start + found.end, Chooser::Model))
    };
    [0, 2 * LONGEST_QUOTE]
        .into_iter()
        .find_map(|beyond| shown.iter().find_map(|ranked| within(ranked, beyond)))
}
