//! Spells out what was typed in a hurry or misheard by dictation, so that the rules need know only one spelling.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use crate::memo::time::folded::{self, ends_with, starts_with};

/// Whether a row applies, given the text before the word and after it.
type Guard = fn(&str, &str) -> bool;

/// What is written, and what is meant. The first row that applies wins.
const SPELLINGS: &[(&str, &str, Guard)] = &[
    // Abbreviations that do more than drop vowels.
    (
        "tmr|tmrw|tmw|tmrws|2moro|2morow|2morrow|2morro|2moz|2mrw|2mr|tomo|tomoz|tmoz|tmro|tmrow|tomm|to morrow",
        "tomorrow",
        always,
    ),
    ("tom", "tomorrow", |_, after| starts_with(after, "morning|afternoon|evening|night|am")),
    ("tonite|2nite|2night|tnite|2nt", "tonight", always),
    ("2day", "today", |_, after| is_time(after) || after.trim().is_empty()),
    ("tn", "tonight", |before, after| is_time(after) || ends_with(before, "pm")),
    ("mwf|m/w/f", "mon wed fri", always),
    ("m-f", "mon-fri", always),
    ("t/th|tu/th|tth", "tue thu", always),
    ("fri", "friday", |before, _| ends_with(before, "black|good")),
    ("ea", "each", |_, after| starts_with(after, "day|morning|night|week|month")),
    ("wk", "week", |before, _| ends_with(before, "this|next|every|of|a")),
    ("mo", "month", |before, _| ends_with(before, "this|next|every|of")),
    ("yr", "year", |before, _| ends_with(before, "this|next|every|of")),
    ("早晚", "早上和晚上", |before, after| {
        ends_with(before, "天|日") || is_hour(after) || starts_with(after, "各")
    }),
    ("早中晚", "早上和中午和晚上", always),
    ("yday|ystd|ystdy", "yesterday", always),
    ("wkd|w/e", "weekend", |before, _| ends_with(before, "this|next")),
    ("mth", "month", always),
    ("mths|mos", "months", always),
    ("b4|bfr|bef", "before", |_, after| !after.starts_with(is_numeral)),
    ("aft", "after", |_, after| starts_with(after, "work|school|lunch|dinner|breakfast")),
    ("aft|aftn", "afternoon", always),
    ("morn", "morning", always),
    ("nite", "night", always),
    ("trmw", "tomorrow", always),
    ("thrus|thrs|thur", "thurs", always),
    ("teus", "tues", always),
    ("nex|nx", "next", always),
    // The key beside the right one.
    ("om|pn|pmm", "pm", touches_digit),
    ("sm|amm", "am", touches_digit),
    (";", ":", splits_a_clock),
    ("。", ".", splits_a_clock),
    // Dictation: hesitations, and numbers heard as other words.
    ("um|umm|uh|uhh|erm|er|呃|嗯", "", always),
    ("like", "", |before, _| ends_with(before, "at|around|by")),
    ("free|tree", "three", is_spoken_number),
    ("sex|sicks", "six", is_spoken_number),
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
    ("zhongwu", "中午", always),
    ("jinwan", "今晚", always),
    ("mingzao", "明早", always),
    ("xiazhou", "下周", always),
    ("名天|命天|鸣天|明填|明添|明田", "明天", |_, after| is_time(after)),
    ("金天|近天|今填|今添|今田", "今天", |_, after| is_time(after)),
    ("候天|厚天|后填|后添", "后天", |_, after| is_time(after)),
    ("夏午|吓午|下舞|下无|下物|下五|下武|下伍|下屋", "下午", |_, after| is_hour(after)),
    ("尚午|伤午|商午|上舞|上无|上五|上武|商务", "上午", |before, after| {
        is_hour(after) && !ends_with(before, "早|晚|马")
    }),
    ("完上|玩上|碗上|网上|晚尚|晚伤|晚商", "晚上", |before, after| {
        is_hour(after) && ends_with(before, "天|一|二|三|四|五|六|日")
            || !before.ends_with(char::is_alphabetic) && is_hour(after)
    }),
    ("早伤|早尚|早商|枣上|找上|澡上", "早上", |_, after| is_hour(after)),
    ("中五|中舞|中无|钟午|种午", "中午", |_, after| is_hour(after)),
    ("美天|没天|每填|每添", "每天", |_, after| is_time(after)),
    ("州|洲|粥|舟", "周", |before, after| {
        (before.is_empty() || ends_with(before, "下|这|本|每"))
            && after.starts_with(['一', '二', '三', '四', '五', '六', '日', '末'])
    }),
    ("星起|星其|兴期|新期", "星期", |_, after| {
        after.starts_with(['一', '二', '三', '四', '五', '六', '日', '天'])
    }),
    ("意|易|衣|亿", "一", names_a_weekday),
    ("饿|儿|而", "二", names_a_weekday),
    ("散|伞|山", "三", names_a_weekday),
    ("思|寺|死|似", "四", names_a_weekday),
    ("无|舞|午|武|伍", "五", names_a_weekday),
    ("刘|流|留|溜", "六", names_a_weekday),
    ("电|店|典|dian", "点", |before, _| {
        let day = before.trim_end_matches(is_numeral);
        day.len() < before.len() && ends_with(day, "早上|上午|中午|下午|晚上|今晚|明早|明晚")
    }),
    ("提钱|题前", "提前", |_, after| after.starts_with(is_numeral) || after.starts_with('半')),
    ("消失|小事|小是", "小时", |before, after| {
        before.ends_with(|c| is_numeral(c) || "半个".contains(c)) && starts_with(after, "后|之后|以后")
    }),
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
    weekend morning afternoon evening night midnight january february march april june july august september october november december \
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

fn names_a_weekday(before: &str, after: &str) -> bool {
    ends_with(before, "周|星期|礼拜") && is_time(after)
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
    // Any jumble of these letters is meant for "tmrw".
    if word.starts_with("tm") && word.contains('r') && word.chars().all(|letter| "tmrwo".contains(letter)) {
        return Some("tomorrow");
    }
    let written = word.as_bytes();
    // The longest words survive two slips, as in "wendsday" and "tommorw".
    let is_two_slips = |known: &&str| {
        let has_shape = if *known == "tomorrow" {
            word.starts_with("tom")
        } else {
            word.ends_with("day") && known.ends_with("day")
        };
        word.len() >= 6
            && known.len() >= 8
            && has_shape
            && word[..1] == known[..1]
            && strsim::osa_distance(word, known) <= 2
    };
    WORDS
        .split(' ')
        .find(|known| drops_vowels(written, known.as_bytes()) || is_one_slip(written, known.as_bytes()))
        .or_else(|| WORDS.split(' ').find(is_two_slips))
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
            let with_unit = shared_unit(&text, rest, token).map(|unit| format!("{token} {unit}"));
            let meant = with_unit.as_deref().unwrap_or(meant);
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

/// The "min" that the 15 of "15 and 5 min before" leaves to the last number of its list.
fn shared_unit<'a>(before: &str, rest: &'a str, token: &str) -> Option<&'a str> {
    static LIST: LazyLock<Regex> = LazyLock::new(|| {
        let numbers = r"^(?<first>[0-9]{1,2})(?: ?(?:,|, and|and|&|\+|/|、|和) ?(?<last>[0-9]{1,2}))+ ?";
        let english = r"(?<unit>[a-z]{1,7}) (?:before|b4|prior|early|earlier|ahead|in advance)";
        Regex::new(&format!("{numbers}(?:{english}|(?<lead>分钟|个?小时|天|周))")).expect("a valid pattern")
    });
    let after = rest.strip_prefix(token).filter(|_| token.starts_with(|c: char| c.is_ascii_digit()))?;
    starts_with(after, ",|and|&|+|/|、|和").then_some(())?;
    let parts = LIST.captures(rest)?;
    let listed = before.trim_end_matches(|c: char| c.is_ascii_digit() || " 、和,/分钟个小时天周".contains(c));
    let is_asked = match parts.name("lead") {
        Some(_) => ends_with(listed, "提前|提早"),
        // In "dinner at 8, 10 min before" the 8 is the hour.
        None => {
            ends_with(before, "remind me|remind|reminder|reminders|alert|alerts|alert me|ping me|am|pm|(")
                || before.ends_with(", ")
                    && folded::mentions(before, "remind|reminder|reminders|alert|alerts")
        }
    };
    let number = |name: &str| parts[name].parse::<u8>().ok();
    // Leads are listed from the longest, and 1/2 is a half.
    (is_asked && number("first") > number("last"))
        .then_some(parts.name("unit").or(parts.name("lead"))?.as_str())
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
