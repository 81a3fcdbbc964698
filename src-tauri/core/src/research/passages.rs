//! Cuts pages into passages of a few sentences, and ranks texts against a question by their words (BM25).

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use super::outline::Outline;
use crate::text::terms;

/// In bytes, which hold about as much of Chinese as of English.
const USUAL_LENGTH: usize = 420;
const LONGEST_SENTENCE: usize = 1000;
/// A shorter paragraph is a label or a list item, and is read with its neighbours.
const STANDS_ALONE: usize = 90;

const STOP_WORDS: &str = "a about an and are as at be by can did do does for from has have how i in is it its me \
    my of on or please should than that the their there these this to was were what when where which who why will \
    with would 的 了 和 与 是 在 什么 如何 怎么 怎样 哪些 为什 是什 有哪 一下 是否 多少";

/// The words of a text that carry meaning, hashed and sorted.
#[derive(Debug, Default)]
pub(super) struct Words(Vec<u32>);

pub(super) fn keywords(text: &str) -> Vec<String> {
    static STOP: LazyLock<HashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    let mut words = terms(text);
    words.retain(|word| !STOP.contains(word.as_str()));
    words
}

/// Enough of an English word that its plural and tenses agree.
pub(super) fn stem(word: &str) -> &str {
    let cut = |ending: &&str| word.strip_suffix(ending).filter(|stem| stem.len() >= 3);
    ["ies", "ing", "ed", "es", "s", "e", "y"].iter().find_map(cut).unwrap_or(word)
}

/// FNV-1a of its stem, since hashes are stored and the standard one may change with the compiler.
pub(super) fn hash(word: &str) -> u32 {
    stem(word).bytes().fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Words {
    pub fn of(text: &str) -> Self {
        let mut hashes: Vec<u32> = keywords(text).iter().map(|word| hash(word)).collect();
        hashes.sort_unstable();
        Self(hashes)
    }

    fn count(&self, word: u32) -> usize {
        self.0[self.0.partition_point(|other| *other < word)..].partition_point(|other| *other == word)
    }

    /// Each word once, with how often it occurs.
    pub fn counts(&self) -> impl Iterator<Item = (u32, usize)> {
        self.0.chunk_by(|a, b| a == b).map(|run| (run[0], run.len()))
    }

    fn distinct(&self) -> impl Iterator<Item = u32> {
        self.counts().map(|(word, _)| word)
    }

    /// The share of these words that `text` has too.
    pub fn share_in(&self, text: &Self) -> f32 {
        let shared = self.distinct().filter(|word| text.count(*word) > 0).count();
        shared as f32 / self.distinct().count().max(1) as f32
    }
}

/// A score for each of `texts`: 0 where it has no word of `question`.
pub(super) fn scores(question: &Words, texts: &[&Words]) -> Vec<f32> {
    let total = texts.len() as f32;
    let usual_length = (texts.iter().map(|text| text.0.len()).sum::<usize>() as f32 / total).max(1.0);
    let mut scores = vec![0.0; texts.len()];
    for word in question.distinct() {
        let counts: Vec<f32> = texts.iter().map(|text| text.count(word) as f32).collect();
        let rarity = rarity(counts.iter().filter(|count| **count > 0.0).count(), texts.len());
        for ((score, count), text) in scores.iter_mut().zip(counts).zip(texts) {
            *score += rarity * saturated(count, text.0.len() as f32 / usual_length);
        }
    }
    scores
}

/// Of a word that `holders` of `total` texts have.
pub(super) fn rarity(holders: usize, total: usize) -> f32 {
    (1.0 + ((total - holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln()
}

/// What `count` uses of a word are worth in a text of `length` times the usual.
pub(super) fn saturated(count: f32, length: f32) -> f32 {
    count * 2.2 / (count + 0.6 * (1.0 + length))
}

/// Indices of `scores`, best first. Equals keep their order.
pub(super) fn best_first(scores: &[f32]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
    order
}

pub(super) struct Passage {
    pub range: Range<usize>,
    /// The headings above it, and the head of its table.
    pub place: String,
    /// With those of its place.
    pub words: Words,
}

/// No passage crosses a heading or one of `breaks`, which are where the pages of a PDF begin.
pub(super) fn split(text: &str, breaks: &[usize]) -> Vec<Passage> {
    let mut passages = Vec::new();
    let (outline, mut open) = (Outline::of(text), None::<Range<usize>>);
    let mut close = |open: &mut Option<Range<usize>>| {
        if let Some(range) = open.take().filter(|range| text[range.clone()].contains(char::is_alphanumeric)) {
            let place = outline.place(range.start);
            let words = Words::of(&format!("{place} {}", &text[range.clone()]));
            passages.push(Passage { words, place, range });
        }
    };
    let inner = breaks.iter().copied().filter(|at| text.is_char_boundary(*at));
    let mut edges: Vec<usize> = inner.chain([0, text.len()]).collect();
    edges.sort_unstable();
    for page in edges.windows(2) {
        for sentence in sentences(text, page[0]..page[1]) {
            if outline.has_heading_at(sentence.start) {
                close(&mut open);
                continue;
            }
            let is_full = open.as_ref().is_some_and(|open| {
                let new_paragraph = text[open.end..sentence.start].matches('\n').count() > 1;
                open.len() >= STANDS_ALONE && (new_paragraph || sentence.end - open.start > USUAL_LENGTH)
            });
            if is_full {
                close(&mut open);
            }
            open = Some(open.map_or(sentence.start, |open| open.start)..sentence.end);
        }
        close(&mut open);
    }
    passages
}

/// For each passage its start, its end, the count of its words and their hashes, as little-endian 32-bit numbers.
pub(super) fn to_bytes(passages: &[Passage]) -> Vec<u8> {
    let numbers = passages.iter().flat_map(|Passage { range, words, .. }| {
        [range.start, range.end, words.0.len()].map(|it| it as u32).into_iter().chain(words.0.iter().copied())
    });
    numbers.flat_map(u32::to_le_bytes).collect()
}

/// Undoes [`to_bytes`], unless they do not fit `text`.
pub(super) fn from_bytes(text: &str, bytes: &[u8]) -> Option<Vec<Passage>> {
    let (outline, mut passages) = (Outline::of(text), Vec::new());
    let mut numbers = bytes.as_chunks::<4>().0.iter().copied().map(u32::from_le_bytes);
    while let Some(start) = numbers.next() {
        let (range, count) = (start as usize..numbers.next()? as usize, numbers.next()? as usize);
        text.get(range.clone())?;
        let words = Words(numbers.by_ref().take(count).collect());
        passages.push(Passage { place: outline.place(range.start), range, words });
    }
    Some(passages)
}

/// `range` grown to whole sentences, so that no quote leaves out the "not" before it.
pub(super) fn whole_sentences(text: &str, range: Range<usize>) -> Range<usize> {
    let from = text.floor_char_boundary(range.start.saturating_sub(LONGEST_SENTENCE));
    let to = text.ceil_char_boundary(range.end + LONGEST_SENTENCE);
    let touched =
        sentences(text, from..to).into_iter().filter(|s| s.start < range.end && range.start < s.end);
    touched.fold(range.clone(), |all, sentence| all.start.min(sentence.start)..all.end.max(sentence.end))
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') && line.len() < 200
}

/// A line break alone ends no sentence, since files and PDFs wrap their lines.
pub(super) fn sentences(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = None;
    for (offset, c) in text[within.clone()].char_indices() {
        if start.is_none() && c.is_whitespace() {
            continue;
        }
        let from = *start.get_or_insert(within.start + offset);
        let end = within.start + offset + c.len_utf8();
        let (so_far, rest) = (&text[from..end], &text[end..within.end]);
        let ends = match c {
            _ if rest.is_empty() || so_far.len() >= LONGEST_SENTENCE => true,
            '\n' if is_heading(so_far) || starts_block(rest) => true,
            // Rows without punctuation must end somewhere, but a wrapped sentence should keep its conditions.
            '\n' if rest.trim_start().starts_with(char::is_lowercase) => {
                so_far.len() > LONGEST_SENTENCE - 200
            }
            '\n' => so_far.len() > USUAL_LENGTH,
            _ if is_heading(so_far) => false,
            '。' | '！' | '？' => !rest.starts_with(['”', '」', '）']),
            '”' | '」' | '）' => so_far[..so_far.len() - c.len_utf8()].ends_with(['。', '！', '？']),
            '.' | '!' | '?' => ends_latin_sentence(so_far, rest),
            ' ' | '，' => so_far.len() > LONGEST_SENTENCE - 60,
            _ => false,
        };
        if ends {
            sentences.push(from..from + so_far.trim_end().len());
            start = None;
        }
    }
    sentences
}

fn starts_block(rest: &str) -> bool {
    let line = rest.trim_start_matches([' ', '\t', '\r']);
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with(['\n', '#', '|', '•'])
        || line.starts_with("- ")
        || line.starts_with("* ")
        || (after_number.len() < line.len() && after_number.starts_with(". "))
}

fn ends_latin_sentence(so_far: &str, rest: &str) -> bool {
    let word = so_far[..so_far.len() - 1].rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_short_form =
        ["Mr", "Mrs", "Ms", "Dr", "St", "No", "vs", "Fig", "e.g", "i.e", "U.S"].contains(&word);
    let is_list_number = so_far.len() <= 3;
    rest.starts_with(char::is_whitespace)
        && !rest.trim_start().starts_with(char::is_lowercase)
        && !is_short_form
        && !is_list_number
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn sentences_end_where_a_reader_would_pause() {
        for (text, expected) in [
            ("It costs 1.5 dollars. Dr. Wu\nagrees.", &["It costs 1.5 dollars.", "Dr. Wu\nagrees."][..]),
            ("他说：“成本下降了。”产量上升。", &["他说：“成本下降了。”", "产量上升。"]),
            ("# 1. Tides\nTwo a day\n- spring\n- neap", &["# 1. Tides", "Two a day", "- spring", "- neap"]),
        ] {
            let found: Vec<&str> = sentences(text, 0..text.len()).into_iter().map(|s| &text[s]).collect();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn a_comment_in_code_is_no_heading() {
        let text = "# Use\n\n```sh\n# needs root\nmount it\n```\n\n# Next\n\nMore.";
        let found: Vec<&str> = split(text, &[]).into_iter().map(|it| &text[it.range]).collect();
        assert_eq!(found, ["```sh\n# needs root\nmount it\n```", "More."]);
    }

    #[test]
    fn stored_passages_come_back_as_they_were() {
        let text = "# Tides\n\nTwo a day.\n\n## 潮汐\n\n每天两次。";
        let (cut, bytes) = (split(text, &[]), to_bytes(&split(text, &[])));
        let parts = |it: &Passage| (it.range.clone(), it.place.clone(), it.words.0.clone());
        assert!(
            cut.len() == 2 && from_bytes(text, &bytes).unwrap().iter().map(parts).eq(cut.iter().map(parts))
        );
        assert!(from_bytes("Short.", &bytes).is_none());
    }

    #[test]
    fn a_quote_grows_to_include_its_negation() {
        let text = "Tides vary. It is not true that the Moon causes storms. They are regular.";
        let start = text.find("the Moon").unwrap();
        assert_eq!(
            &text[whole_sentences(text, start..start + 22)],
            "It is not true that the Moon causes storms."
        );
    }

    #[test]
    fn ranks_by_rare_words_in_both_languages() {
        let texts = ["The history of the canal.", "Battery prices fell.", "电池成本下降", "汽车销量上升"]
            .map(Words::of);
        let best = |question| best_first(&scores(&Words::of(question), &texts.each_ref()))[0];
        assert_eq!(best("What is the price of batteries?"), 1);
        assert_eq!(best("电池的成本是多少"), 2);
        assert_eq!(scores(&Words::of("what is the"), &texts.each_ref()), [0.0; 4]);
    }

    proptest! {
        #[test]
        fn passages_are_ordered_bounded_and_within_one_page(text in "[a-cA-C电池。”.# \n-]{0,3000}", at in 0..3000usize) {
            let at = text.floor_char_boundary(at);
            let mut end = 0;
            for Passage { range, .. } in split(&text, &[0, at]) {
                prop_assert!(end <= range.start && range.len() < 2 * LONGEST_SENTENCE);
                prop_assert!(range.end <= at || at <= range.start);
                end = range.end;
            }
        }
    }
}
