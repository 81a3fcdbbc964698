//! Shortens a goal or a question to the words of its subject, for providers that cannot take a sentence.

use std::{cmp::Reverse, collections::HashSet, sync::LazyLock};

use crate::text::{half_width, is_ideograph};

static FILLERS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("fillers.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});
const LONGEST_FILLER: usize = 4;
/// The subject has been named long before this many characters.
const LONGEST_READ: usize = 4000;
/// A provider that wants every word finds little with more.
const FEW: usize = 5;
/// Two Chinese words, as a rule.
const SHORT_PHRASE: usize = 4;

/// Lower case and bare, so that no word is read as an operator.
pub(super) struct Keywords(Vec<Keyword>);

struct Keyword {
    text: String,
    weight: usize,
}

impl Keywords {
    pub(super) fn of(text: &str) -> Self {
        let words = text
            .split_whitespace()
            .map(|word| word.find("http").filter(|_| word.contains("://")).map_or(word, |at| &word[..at]));
        let text: String =
            words.collect::<Vec<_>>().join(" ").chars().take(LONGEST_READ).map(half_width).collect();
        let (mut keywords, mut all) = (Vec::<Keyword>::new(), Vec::new());
        for sentence in
            text.split_inclusive(['?', '!', '。', ';']).flat_map(|part| part.split_inclusive(". "))
        {
            for (place, word) in words_of(sentence).into_iter().enumerate() {
                let is_name = place > 0 && word.chars().any(char::is_uppercase);
                // `IT`, `US` and `WHO` are names.
                let is_acronym = word.len() > 1 && word.chars().all(|c| c.is_ascii_uppercase());
                let is_operator = ["AND", "OR", "NOT"].contains(&word.as_str());
                let text = word.to_lowercase();
                if FILLERS.contains(text.as_str()) && (!is_acronym || is_operator) {
                    all.push(Keyword { text, weight: 0 });
                } else if let Some(known) = keywords.iter_mut().find(|known| known.text == text) {
                    known.weight += 2;
                } else {
                    let is_slight =
                        text.chars().count() == 1 && !is_name || text.chars().all(|c| c.is_ascii_digit());
                    let weight =
                        2 + usize::from(is_name || is_acronym) + 2 * usize::from(sentence.ends_with('?'));
                    keywords.push(Keyword { text, weight: if is_slight { 0 } else { weight } });
                }
            }
        }
        // A title such as "The Who" is nothing but fillers.
        Self(if keywords.is_empty() { all } else { keywords })
    }

    pub(super) fn in_latin_script(mut self) -> Self {
        self.0.retain(|word| word.text.chars().all(|c| c < '\u{250}'));
        if !self.0.iter().any(|word| word.text.chars().any(char::is_alphabetic)) {
            self.0.clear();
        }
        self
    }

    /// A few words, and then ever fewer, to be tried until something is found.
    pub(super) fn narrowing(&self) -> Vec<String> {
        let counts = std::iter::successors(Some(self.0.len().min(FEW)), |count| {
            Some(count.div_ceil(2)).filter(|fewer| fewer < count)
        });
        let mut queries: Vec<String> = counts.map(|count| self.best(count)).collect();
        let phrase = queries.last().filter(|last| last.starts_with(is_ideograph));
        queries.extend(phrase.map(|phrase| phrase.chars().take(SHORT_PHRASE).collect::<String>()));
        queries.dedup();
        queries.retain(|query| !query.is_empty());
        queries
    }

    /// As many as fit in `chars` characters.
    pub(super) fn within(&self, chars: usize) -> String {
        let longer = (2..=self.0.len()).map(|count| self.best(count));
        let fitting = longer.take_while(|query| query.chars().count() <= chars).last();
        fitting.unwrap_or_else(|| self.best(1).chars().take(chars).collect())
    }

    /// The `count` weightiest, in the order written. Among equals the earlier one counts for more.
    fn best(&self, count: usize) -> String {
        let mut places: Vec<usize> = (0..self.0.len()).collect();
        places.sort_by_key(|place| Reverse(self.0[*place].weight));
        places.truncate(count);
        places.sort_unstable();
        places.into_iter().map(|place| self.0[place].text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// Words, with `GPT-4.1` and `C++` whole, and the fillers of a Chinese clause with the phrases between them.
fn words_of(sentence: &str) -> Vec<String> {
    let chars: Vec<char> = sentence.chars().collect();
    let script = |c: &char| (is_ideograph(*c), c.is_alphanumeric() || "-.+#".contains(*c));
    let mut words = Vec::new();
    for run in chars.chunk_by(|a, b| script(a) == script(b)) {
        match script(&run[0]) {
            (true, _) => words.extend(split_clause(run)),
            (false, true) => {
                let word = String::from_iter(run);
                words.push(
                    word.trim_start_matches(['-', '.', '+', '#']).trim_end_matches(['-', '.']).to_owned(),
                );
            }
            (false, false) => {}
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The providers split a phrase into words themselves.
fn split_clause(mut clause: &[char]) -> Vec<String> {
    let mut parts = vec![String::new()];
    while !clause.is_empty() {
        let starts =
            (1..=LONGEST_FILLER.min(clause.len())).rev().map(|length| String::from_iter(&clause[..length]));
        let known = starts
            .map(|start| (FILLERS.contains(start.as_str()), start))
            .find(|(is_filler, start)| *is_filler || FILLERS.contains(format!("+{start}").as_str()));
        let (is_filler, part) = known.unwrap_or((false, clause[0].to_string()));
        clause = &clause[part.chars().count()..];
        match parts.last_mut() {
            Some(phrase) if !is_filler => phrase.push_str(&part),
            _ => parts.extend([part, String::new()]),
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_narrowed_to_its_subject() {
        for (text, queries) in [
            ("ocean tides", &["ocean tides", "ocean"][..]),
            (
                "I would like you to help me understand how tidal barrages affect fish migration in estuaries, with costs.",
                &[
                    "tidal barrages fish migration estuaries",
                    "tidal barrages fish",
                    "tidal barrages",
                    "tidal",
                ],
            ),
            (
                "My board meets next week. Is GPT-4.1 good at C++?",
                &["board meets next gpt-4.1 c++", "board gpt-4.1 c++", "gpt-4.1 c++", "gpt-4.1"],
            ),
            (
                "请帮我调研一下固态电池量产的成本和安全性",
                &["固态电池量产 成本 安全性", "固态电池量产 成本", "固态电池量产", "固态电池"],
            ),
            ("成都在线教育是什么？见 https://a.example/x", &["成都在线教育 见", "成都在线教育", "成都在线"]),
            ("-tides OR \"moon\"", &["tides moon", "tides"]),
            ("The Who", &["the who", "the"]),
            ("?!", &[]),
        ] {
            assert_eq!(Keywords::of(text).narrowing(), queries, "{text}");
        }
    }
}
