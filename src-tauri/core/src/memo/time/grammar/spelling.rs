//! Spells out what was typed in a hurry or misheard by dictation, so that the rules need know only one spelling.

use std::ops::Range;

use crate::memo::time::folded::{self, ends_with, starts_with};

/// Whether a row applies, given the text before the word and after it.
type Guard = fn(&str, &str) -> bool;

/// What is written, and what is meant. The first row that applies wins.
const SPELLINGS: &[(&str, &str, Guard)] = &[
    // Abbreviations that do more than drop vowels.
    ("2morrow|2morro|2moz|2mrw|2mr|tomo|tomoz|tmoz|tmro|tmrow|tomm|to morrow", "tomorrow", always),
    ("2nite|2night|tnite", "tonight", always),
    ("2day", "today", |_, after| is_time(after) || after.trim().is_empty()),
    ("tn", "tonight", |before, after| is_time(after) || ends_with(before, "pm")),
    ("yday|ystd|ystdy", "yesterday", always),
    ("wkd|w/e", "weekend", |before, _| ends_with(before, "this|next")),
    ("mth", "month", always),
    ("mths|mos", "months", always),
    ("b4", "before", |_, after| !after.starts_with(is_numeral)),
    ("aft", "after", |_, after| starts_with(after, "work|school|lunch|dinner|breakfast")),
    ("aft|aftn", "afternoon", always),
    ("morn", "morning", always),
    ("nite", "night", always),
    // The key beside the right one.
    ("om|pn|pmm", "pm", touches_digit),
    ("sm|amm", "am", touches_digit),
    (";", ":", splits_a_clock),
    ("。", ".", splits_a_clock),
    // Dictation: hesitations, and numbers heard as other words.
    ("um|umm|uh|uhh|erm|呃|嗯", "", always),
    ("like", "", |before, _| ends_with(before, "at|around|by")),
    ("won", "one", is_spoken_number),
    ("to|too", "two", is_spoken_number),
    ("for|fore", "four", is_spoken_number),
    ("ate", "eight", is_spoken_number),
    // Pinyin that was not converted, or became another character of the same sound.
    ("jintian", "今天", always),
    ("mingtian", "明天", always),
    ("houtian", "后天", always),
    ("zaoshang", "早上", always),
    ("shangwu", "上午", always),
    ("xiawu", "下午", always),
    ("wanshang", "晚上", always),
    ("名天|命天|鸣天|明填|明添|明田", "明天", |_, after| is_time(after)),
    ("金天|近天|今填|今添|今田", "今天", |_, after| is_time(after)),
    ("候天|厚天|后填|后添", "后天", |_, after| is_time(after)),
    ("夏午|下舞|下无|下物", "下午", |_, after| is_hour(after)),
    ("尚午|上舞|上无", "上午", |_, after| is_hour(after)),
    ("完上|玩上|碗上|晚尚", "晚上", |_, after| is_hour(after)),
    ("分种|分终", "分钟", |before, _| before.ends_with(is_numeral)),
    ("候|厚", "后", |before, after| {
        (ends_with(before, "分钟") || follows_hours(before)) && !starts_with(after, "机|车|诊|场|补|选")
    }),
    ("伴|拌", "半", |before, after| {
        before.strip_suffix('点').is_some_and(|hour| hour.ends_with(is_numeral))
            && !starts_with(after, "奏|郎|娘|面|饭")
    }),
];

/// The words that are known without their vowels, or with one slip of the finger.
const WORDS: &str = "today tonight tomorrow yesterday monday tuesday wednesday thursday friday saturday sunday \
    weekend morning afternoon evening night midnight january february august september october november december \
    minute minutes hour hours week weeks month months next every";

/// Real words that are one slip away from those.
const LOOKALIKES: &str = "sundae sundry sunray mourning moaning mooning mooring eventing toady augusta auguste \
    augusto frida mint mints minuet minuets moths mouths hors horus";

/// A shorter word has too many neighbours for any slip but two swapped letters.
const SHORTEST_MISTYPED: usize = 6;

fn always(_: &str, _: &str) -> bool {
    true
}

fn is_numeral(c: char) -> bool {
    c.is_ascii_digit() || "一二两三四五六七八九十".contains(c)
}

fn is_hour(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(is_numeral) && starts_with(text.trim_start_matches(is_numeral), "点|:|am|pm")
}

fn is_time(text: &str) -> bool {
    is_hour(text) || starts_with(text, "at|@|早上|上午|中午|下午|晚上")
}

fn touches_digit(before: &str, _: &str) -> bool {
    before.ends_with(|c: char| c.is_ascii_digit())
}

fn splits_a_clock(before: &str, after: &str) -> bool {
    let minutes = folded::token(after);
    let hour = before.len() - before.trim_end_matches(|c: char| c.is_ascii_digit()).len();
    (1..=2).contains(&hour) && minutes.len() == 2 && minutes.ends_with(['0', '5'])
}

fn is_spoken_number(before: &str, after: &str) -> bool {
    let minutes_or_half = "am|pm|a.m|p.m|oclock|o clock|fifteen|thirty|forty five";
    ends_with(before, "half past|quarter past|quarter to")
        || (ends_with(before, "at|by|around") && starts_with(after, minutes_or_half))
        || (ends_with(before, "in") && starts_with(after, "minutes|hours|days|weeks|months"))
}

/// 半小时候 counts hours, while 小时候 alone is childhood.
fn follows_hours(before: &str) -> bool {
    before
        .strip_suffix("小时")
        .is_some_and(|count| count.ends_with(|c| is_numeral(c) || c == '半' || c == '个'))
}

/// The known word that `word` is a short or mistyped form of.
fn meant_by(word: &str) -> Option<&'static str> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let is_a_word =
        WORDS.split(' ').chain(LOOKALIKES.split(' ')).any(|known| known == word || known == singular);
    if word.len() < 3 || is_a_word {
        return None;
    }
    let written = word.as_bytes();
    WORDS
        .split(' ')
        .find(|known| drops_vowels(written, known.as_bytes()) || is_one_slip(written, known.as_bytes()))
}

/// As "wknd", "tmrrw" and "evry" do.
fn drops_vowels(written: &[u8], known: &[u8]) -> bool {
    let consonants = |word: &[u8]| {
        let mut kept: Vec<u8> = word.iter().copied().filter(|letter| !b"aeiou".contains(letter)).collect();
        kept.dedup();
        kept
    };
    let mut letters = known.iter();
    written[0] == known[0]
        && written.iter().all(|letter| letters.any(|other| other == letter))
        && consonants(written) == consonants(known)
}

/// One letter is missing, added, wrong or swapped with the next.
fn is_one_slip(written: &[u8], known: &[u8]) -> bool {
    let same = written.iter().zip(known).take_while(|(a, b)| a == b).count();
    let (typed, meant) = (&written[same..], &known[same..]);
    let is_swap = matches!((typed, meant), ([a, b, rest @ ..], [c, d, other @ ..]) if (a, b) == (d, c) && rest == other);
    let (after_typed, after_meant) = (typed.get(1..), meant.get(1..));
    is_swap
        || (same > 0
            && known.len() >= SHORTEST_MISTYPED
            && (after_typed == Some(meant) || after_meant == Some(typed) || after_typed == after_meant))
}

pub(super) struct Respelled {
    pub text: String,
    /// For each replacement that moved what follows it: its place in `text`, and in the source.
    moves: Vec<(Range<usize>, Range<usize>)>,
}

impl Respelled {
    /// `source` is folded.
    pub fn new(source: &str) -> Self {
        let (mut text, mut moves, mut at) = (String::with_capacity(source.len()), Vec::new(), 0);
        while at < source.len() {
            let rest = &source[at..];
            let token = folded::token(rest);
            let (length, meant) = replacement(&text, rest, token).unwrap_or((token.len(), token));
            if length != meant.len() || rest[..length].is_ascii() != meant.is_ascii() {
                moves.push((text.len()..text.len() + meant.len(), at..at + length));
            }
            text.push_str(meant);
            at += length;
        }
        Self { text, moves }
    }

    /// The part of the source that `range` of the text stands for.
    pub fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let start = match self.moves.iter().rfind(|(new, _)| new.start <= range.start) {
            Some((new, old)) if range.start < new.end => old.start,
            Some((new, old)) => old.end + (range.start - new.end),
            None => range.start,
        };
        let end = match self.moves.iter().rfind(|(new, _)| new.start < range.end) {
            Some((new, old)) => old.end + range.end.saturating_sub(new.end),
            None => range.end,
        };
        start..end
    }
}

/// How many bytes of `rest` to replace, and by what.
fn replacement(before: &str, rest: &str, token: &str) -> Option<(usize, &'static str)> {
    if token == " " {
        return None;
    }
    let listed =
        SPELLINGS.iter().filter(|row| row.0.contains(token)).find_map(|(written, meant, applies)| {
            // A stray space must not join two words into a misspelling.
            let spelled = written.split('|').filter(|phrase| rest.starts_with(phrase));
            let length = spelled.filter_map(|phrase| folded::spells(rest, phrase)).max()?;
            applies(before, &rest[length..]).then_some((length, *meant))
        });
    listed.or_else(|| Some((token.len(), token.starts_with(folded::is_letter).then(|| meant_by(token))??)))
}
