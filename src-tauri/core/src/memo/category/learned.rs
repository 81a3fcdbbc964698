//! What the user's corrections have taught the classifier: a memo leans to the category of those it resembles.

use std::collections::{HashMap, HashSet};

use super::Category;
use crate::memo::{
    reading::opening,
    time::{folded, grammar},
};

/// What a full resemblance adds to a score. Half of one outweighs a few words of the vocabulary.
const WEIGHT: f32 = 30.0;
const LEAST_RESEMBLANCE: f32 = 0.12;
const EMPTY_WORDS: &str =
    "the|a|an|to|of|for|and|in|on|at|with|my|me|is|it|this|that|remind|about|提醒|醒我|记得|一下|一个|这个";

#[derive(Debug, Clone, Default)]
pub struct Learned {
    /// Each correction's category and its number of features.
    corrections: Vec<(Category, usize)>,
    holders: HashMap<String, Vec<usize>>,
    exact: HashMap<String, Category>,
}

impl Learned {
    /// How many of the latest corrections are worth loading.
    pub const MOST: usize = 500;

    /// From each corrected memo's text and the category that the user chose, oldest first.
    pub fn new<T: AsRef<str>>(corrections: impl IntoIterator<Item = (T, Category)>) -> Self {
        let mut learned = Self::default();
        for (index, (text, category)) in corrections.into_iter().enumerate() {
            let text = folded::fold(opening(text.as_ref()));
            let features = features(&text);
            learned.corrections.push((category, features.len()));
            for feature in features {
                learned.holders.entry(feature).or_default().push(index);
            }
            learned.exact.insert(text.trim().to_owned(), category);
        }
        learned
    }

    pub(super) fn adjust(&self, folded: &str, scores: &mut [f32; 5]) {
        if self.corrections.is_empty() {
            return;
        }
        if let Some(category) = self.exact.get(folded.trim()) {
            scores[*category as usize] = f32::MAX;
            return;
        }
        let features = features(folded);
        let mut shared: HashMap<usize, f32> = HashMap::new();
        for holders in features.iter().filter_map(|feature| self.holders.get(feature)) {
            // A word says less when the user has filed it under several categories.
            let categories: HashSet<Category> =
                holders.iter().map(|index| self.corrections[*index].0).collect();
            for index in holders {
                *shared.entry(*index).or_default() += 1.0 / categories.len() as f32;
            }
        }
        let mut closest = [0.0_f32; 5];
        for (index, shared) in shared {
            let (category, size) = self.corrections[index];
            let resemblance = shared / ((size * features.len()) as f32).sqrt();
            closest[category as usize] = closest[category as usize].max(resemblance);
        }
        for (score, resemblance) in scores.iter_mut().zip(closest) {
            *score += WEIGHT * (resemblance - LEAST_RESEMBLANCE).max(0.0);
        }
    }
}

/// Words and pairs of Chinese characters. Time words are left out, since they say nothing of the subject.
fn features(folded: &str) -> HashSet<String> {
    let mut text = folded.chars().take(200).collect::<String>();
    for expression in grammar::expressions(&text.clone(), false).into_iter().rev().filter(|found| !found.weak)
    {
        text.replace_range(expression.range, " ");
    }
    let words = text.split(|c: char| !folded::is_letter(c)).filter(|word| word.len() > 1).map(str::to_owned);
    let is_chinese = |c: &char| !c.is_ascii() && c.is_alphabetic();
    let pairs = text.chars().zip(text.chars().skip(1)).filter(|(a, b)| is_chinese(a) && is_chinese(b));
    let all = words.chain(pairs.map(|(a, b)| String::from_iter([a, b])));
    all.filter(|feature| !EMPTY_WORDS.split('|').any(|word| word == feature)).collect()
}
