//! Scores a memo for each category, from its words and from the shape of the sentence.

use std::{collections::HashMap, sync::LazyLock};

use super::{Category, Learned};
use crate::{
    memo::time::folded::{self, is_letter, mentions, starts_with},
    text::hashtags,
};

const MARKER_WEIGHT: f32 = 7.0;
const LINK_WEIGHT: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Topic,
    Note,
    Task,
}

struct Word {
    text: String,
    category: Category,
    weight: f32,
    role: Role,
}

/// Keyed by the first token.
static VOCABULARY: LazyLock<HashMap<&'static str, Vec<Word>>> = LazyLock::new(|| {
    let mut index: HashMap<&str, Vec<Word>> = HashMap::new();
    for section in include_str!("vocabulary.txt").split("\n[").skip(1) {
        let (heading, words) = section.split_once(']').expect("a heading in vocabulary.txt is closed");
        let mut heading = heading.split(' ');
        let category = heading.next().and_then(Category::parse).expect("a heading starts with a category");
        let weight = heading.next().and_then(|weight| weight.parse().ok()).expect("a heading has a weight");
        let role = match heading.next() {
            Some("note") => Role::Note,
            Some(_) => Role::Task,
            None => Role::Topic,
        };
        for word in words.split_whitespace() {
            index.entry(folded::token(word)).or_default().push(Word {
                text: word.replace('_', " "),
                category,
                weight,
                role,
            });
        }
    }
    index
});

pub(crate) struct Evidence<'a> {
    text: &'a str,
    scores: [f32; 5],
    /// The part of `scores` that says "this is a thought or a fact".
    note_weight: f32,
    has_task_word: bool,
}

impl<'a> Evidence<'a> {
    pub fn of(folded: &'a str) -> Self {
        let mut evidence = Self { text: folded, scores: [0.0; 5], note_weight: 0.0, has_task_word: false };
        let links = folded::links(folded);
        let mut at = 0;
        while at < folded.len() {
            let word = links.iter().all(|link| !link.contains(&at)).then(|| word_at(&folded[at..])).flatten();
            // Past the start, "til" is "until".
            if let Some((word, _)) = word.filter(|(word, _)| at == 0 || word.text != "til") {
                // People say what kind of note it is first.
                let opens = word.weight >= MARKER_WEIGHT && folded[..at].chars().count() < 12;
                let weight = word.weight + if opens { 4.0 } else { 0.0 };
                evidence.add(word.category, weight);
                evidence.note_weight += if word.role == Role::Note { weight } else { 0.0 };
                evidence.has_task_word |= word.role == Role::Task;
            }
            at += word.map_or_else(|| folded::token(&folded[at..]).len(), |(_, length)| length);
        }
        if !links.is_empty() {
            evidence.add(Category::Bookmark, LINK_WEIGHT);
        }
        evidence.weigh_shape();
        evidence
    }

    fn add(&mut self, category: Category, weight: f32) {
        self.scores[category as usize] += weight;
    }

    fn weigh_shape(&mut self) {
        let text = self.text.trim();
        if let Some(category) = text.split_once(':').and_then(|(label, _)| Category::parse(label)) {
            self.add(category, 20.0);
        }
        for category in hashtags(text).iter().filter_map(|tag| Category::parse(tag)) {
            self.add(category, 20.0);
        }
        // A product described, with no verb to act on: "a lamp that…".
        if starts_with(text, "a|an") && mentions(text, "that|where|which|for|but")
            || starts_with(text, "一个|一款|一种")
                && !starts_with(text, "一个半|一个多|一个小时|一个钟|一个月|一个星期|一个礼拜|一个工作日")
        {
            self.add(Category::Idea, 4.0);
            self.note_weight += 4.0;
        }
        // One thing made into another.
        let pairs = [("把", "做成"), ("要是", "就好"), ("给", "加个"), ("让", "而不是"), ("turn ", " into ")];
        if pairs
            .iter()
            .any(|(first, second)| text.split_once(first).is_some_and(|(_, rest)| rest.contains(second)))
        {
            self.add(Category::Idea, 3.0);
        }
        if text.split_once('第').is_some_and(|(_, rest)| rest.chars().take(4).any(|c| "讲课章".contains(c)))
        {
            self.add(Category::Learning, 3.0);
            self.has_task_word = true;
        }
        // English in a Chinese sentence is mostly a term of the trade.
        let is_chinese = text.chars().filter(|c| ('一'..='鿿').contains(c)).count() > 3;
        if is_chinese && text.split(|c: char| !is_letter(c)).any(is_term) {
            self.add(Category::Work, 1.0);
        }
        let is_personal = mentions(text, "我|记得|要|去|别忘|i|my|me|we|our|need|needs|remember to");
        let states = mentions(
            text,
            "是|会|可以|能|不能|比|越|即|属于|决定|导致|is|are|can|cannot|does|only|always|never|uses|returns|than|equals",
        );
        if states && !is_personal {
            self.add(Category::Learning, 1.5);
        }
    }

    /// Whether the memo records a thought or a fact, as against something to do.
    pub fn is_note(&self) -> bool {
        // One word alone, such as "vs" or 因为, must not cost a reminder.
        let is_fact = self.note_weight > 0.0 && self.scores[Category::Learning as usize] > 3.0;
        match best(&self.scores) {
            Category::Idea => self.note_weight >= 3.0 && self.scores[Category::Idea as usize] >= 4.0,
            Category::Learning => self.note_weight >= MARKER_WEIGHT || (is_fact && !self.has_task_word),
            Category::Bookmark => self.scores[Category::Bookmark as usize] >= MARKER_WEIGHT,
            _ => false,
        }
    }

    pub fn category(&self, has_reminder: bool, learned: &Learned) -> Category {
        let mut scores = self.scores;
        if has_reminder {
            scores[Category::Work as usize] += 1.0;
            scores[Category::Life as usize] += 1.0;
            // With a time, a link is as often the way into a meeting.
            if !folded::links(self.text).is_empty() {
                scores[Category::Bookmark as usize] -= LINK_WEIGHT - 3.5;
            }
            if !self.has_task_word && self.note_weight < MARKER_WEIGHT {
                scores[Category::Learning as usize] /= 2.0;
            }
        }
        learned.adjust(self.text, &mut scores);
        best(&scores)
    }
}

fn is_term(word: &str) -> bool {
    word.len() > 1 && !matches!(word, "am" | "pm" | "min" | "kg" | "ml" | "mg" | "km" | "cm" | "ok")
}

/// A tie goes to the later of these, so a memo with no evidence is daily life.
fn best(scores: &[f32; 5]) -> Category {
    let order = [Category::Bookmark, Category::Idea, Category::Work, Category::Learning, Category::Life];
    order
        .into_iter()
        .max_by(|a, b| scores[*a as usize].total_cmp(&scores[*b as usize]))
        .unwrap_or(Category::Life)
}

/// The longest word of the vocabulary that `text` starts with, and its length there.
fn word_at(text: &str) -> Option<(&'static Word, usize)> {
    let token = folded::token(text);
    let fits = |word: &&Word| {
        text.strip_prefix(&word.text)
            .is_some_and(|rest| !(word.text.ends_with(is_letter) && rest.starts_with(is_letter)))
    };
    let exact =
        VOCABULARY.get(token).and_then(|words| words.iter().filter(fits).max_by_key(|word| word.text.len()));
    exact.map(|word| (word, word.text.len())).or_else(|| {
        let stems = ["s", "es", "d", "ed", "ing"].into_iter().filter_map(|ending| token.strip_suffix(ending));
        let word = stems
            .filter(|stem| stem.len() > 2)
            .find_map(|stem| VOCABULARY.get(stem)?.iter().find(|word| word.text == stem))?;
        Some((word, token.len()))
    })
}
