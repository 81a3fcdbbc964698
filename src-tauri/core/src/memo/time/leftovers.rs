//! Words that look like a time or a repeat, and that the reading did not use.

use std::ops::Range;

use super::{
    candidate::Candidate,
    folded,
    grammar::{self, Extent},
};

/// These say when, how often or until when, in a way that the grammar found no reading for.
const WORDS: &str = "until|till|til|except|every|twice|later|soon|asap|sometime|some time|in a bit|in a while|beforehand|\
    in advance|weekdays|fortnightly|alternate|after the|before the|first and|1st and|second and|2nd and|\
    每隔|每个|每逢|每次|提前|直到|为止|除了|除外|节假日|隔天|隔日|待会|待会儿|一会儿|一会|等会|等下|晚点|晚些|稍后|回头|过几天|过两天|\
    改天|尽快|饭前|饭后|这两天|这几天|第二天|次日|节前|节后|年前|年后|假期";

const RATES: &str = "两次|二次|三次|四次|2次|3次|4次";

/// Those of `text` that are outside `used`. `unsure` are expressions that were found and passed over.
pub(super) fn leftovers(
    text: &str,
    used: &[Range<usize>],
    unsure: &[&Candidate],
    has_hour: bool,
) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = unsure.iter().flat_map(|it| it.ranges.iter().cloned()).collect();
    let could_be_an_hour = |it: &grammar::LooseClock| match it.has_minutes {
        true => !has_hour || it.time.minute % 15 == 0,
        false => !has_hour && (it.ends_phrase || !used.is_empty()),
    };
    if !folded::mentions(text, grammar::MONEY) {
        found.extend(grammar::loose_clocks(text).into_iter().filter(could_be_an_hour).map(|it| it.range));
    }
    // 5m and 3d are as likely metres and dimensions, and a count matters only to a reminder.
    let extents = grammar::extents(text).into_iter().filter(|(range, extent, _)| match extent {
        Extent::For(length) => {
            let words = text[range.clone()].trim_end_matches(folded::is_letter);
            length.months < 12 && (range.len() - words.len() != 1 || !used.is_empty())
        }
        _ => !used.is_empty(),
    });
    found.extend(extents.map(|(range, ..)| range));
    found.extend(WORDS.split('|').flat_map(|word| folded::occurrences(text, word)));
    // 每天三次 says how often, and not when.
    let rates = RATES.split('|').filter(|_| !has_hour && !used.is_empty());
    found.extend(rates.flat_map(|rate| folded::occurrences(text, rate)));
    found.retain(|range| used.iter().all(|taken| !folded::overlap(taken, range)));
    found
}

/// In order, with those that overlap made one.
pub(super) fn tidied(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start < earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    ranges
}
