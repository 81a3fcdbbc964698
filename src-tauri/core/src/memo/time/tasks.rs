//! Where a sentence with several timed tasks comes apart.

use std::ops::Range;

use super::folded;

const SEPARATORS: &str = ",|;|。|\n|. |and|then|also|然后|还有|另外";

/// The words between the tasks whose times are at `times`, in order. Times with no such word between stay together.
pub(super) fn cuts(text: &str, times: &[Range<usize>]) -> Vec<Range<usize>> {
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
        let cut = if is_time_first { found.last() } else { found.first() };
        cuts.extend(cut.map(|cut| time.end + cut.start..time.end + cut.end));
    }
    cuts
}
