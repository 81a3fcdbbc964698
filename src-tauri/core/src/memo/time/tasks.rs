//! Where a sentence with several timed tasks comes apart.

use std::ops::Range;

use super::folded;

const SEPARATORS: &str = ",|;|。|\n|. |+|&|and|then|also|plus|然后|还有|另外|接着|之后";

/// The words between the tasks whose times are at `times`, in order. Only a text that `is_typed` is cut
/// where no word or sign parts them.
pub(super) fn cuts(text: &str, times: &[Range<usize>], is_typed: bool) -> Vec<Range<usize>> {
    let mut cuts: Vec<Range<usize>> = Vec::new();
    for (time, next) in times.iter().zip(times.iter().skip(1)) {
        let Some(between) = text.get(time.end..next.start) else { continue };
        let mut found: Vec<Range<usize>> =
            SEPARATORS.split('|').flat_map(|word| folded::occurrences(between, word)).collect();
        found.sort_by_key(|range| range.start);
        // ", and then" is one separator.
        found.dedup_by(|later, earlier| {
            let touches = between.get(earlier.end..later.start).is_none_or(|gap| gap.trim().is_empty());
            if touches {
                earlier.end = later.end;
            }
            touches
        });
        // A task ends soon after a time that closes it, and just before a time that opens the next.
        let opening = &text[cuts.last().map_or(0, |cut| cut.end)..time.start];
        let is_time_first = opening.chars().filter(|c| c.is_alphanumeric()).count() <= 2;
        if found.is_empty() && is_typed && folded::has_words(between) {
            // Chinese has a space only between phrases.
            let spaces = folded::occurrences(between.trim_end(), " ")
                .filter(|space| !between.is_ascii() && space.start > 0);
            found.extend(spaces.filter(|_| !is_time_first || !between.ends_with(' ')));
            let edge = if is_time_first || !between.is_ascii() { between.len() } else { 0 };
            found.extend(found.is_empty().then_some(edge..edge));
        }
        let cut = if is_time_first { found.last() } else { found.first() };
        cuts.extend(cut.map(|cut| time.end + cut.start..time.end + cut.end));
    }
    cuts
}
