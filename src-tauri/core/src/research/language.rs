//! The language that a report is written in.

use serde::{Deserialize, Serialize};

use crate::{Language, text::is_ideograph};

const NAMES: &[(&str, &str, &[&str])] = &[
    ("en", "English", &["english", "英文", "英语"]),
    ("zh", "Chinese (中文)", &["chinese", "zh-cn", "中文", "简体中文", "汉语"]),
    ("zh-TW", "Traditional Chinese (繁體中文)", &["zh-tw", "繁體中文", "繁体中文"]),
    ("ja", "Japanese (日本語)", &["japanese", "日本語", "日语"]),
    ("ko", "Korean (한국어)", &["korean", "韩语"]),
    ("de", "German", &["german", "deutsch"]),
    ("fr", "French", &["french", "français"]),
    ("es", "Spanish", &["spanish", "español"]),
];

/// Words that show a goal in Latin letters to be English.
const ENGLISH: &[&str] =
    &["the", "of", "and", "what", "how", "why", "which", "is", "are", "for", "to", "does", "with", "on"];

/// A code such as `zh`, or a name that the user typed. Empty when only the model can tell from the goal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ReportLanguage(String);

impl ReportLanguage {
    pub fn choose(asked: &str, goal: &str) -> Self {
        let lower = asked.trim().to_lowercase();
        match NAMES.iter().find(|(code, _, others)| *code == lower || others.contains(&lower.as_str())) {
            Some((code, ..)) => Self((*code).to_owned()),
            None if lower.is_empty() => Self(detect(goal).to_owned()),
            None => Self(asked.trim().to_owned()),
        }
    }

    /// `other`, if this one could not be told.
    pub fn or(self, other: &Self) -> Self {
        if self.0.is_empty() { other.clone() } else { self }
    }

    pub fn code(&self) -> &str {
        if self.0.is_empty() { "en" } else { &self.0 }
    }

    /// For a search engine, which knows only codes.
    pub fn search_code(&self) -> Option<String> {
        NAMES.iter().any(|(code, ..)| *code == self.0).then(|| self.0.clone())
    }

    /// For a prompt, after "Write in".
    pub fn name(&self) -> &str {
        match NAMES.iter().find(|(code, ..)| *code == self.0) {
            Some((_, name, _)) => name,
            None if self.0.is_empty() => "the language of the goal",
            None => &self.0,
        }
    }

    /// For the few words that code puts in a report.
    pub fn locale(&self) -> Language {
        if self.0.starts_with("zh") { Language::Zh } else { Language::En }
    }
}

fn detect(goal: &str) -> &'static str {
    let words: Vec<&str> = goal.split_whitespace().filter(|word| !word.starts_with("http")).collect();
    let has = |range: std::ops::RangeInclusive<char>| goal.chars().any(|c| range.contains(&c));
    let ideographs = words.iter().flat_map(|word| word.chars()).filter(|c| is_ideograph(*c)).count();
    let english = words.iter().filter(|word| ENGLISH.contains(&word.to_lowercase().as_str())).count();
    // English may name something in Chinese, and Chinese may be mostly the names of products.
    if ideographs > english * 4 {
        match (has('\u{3041}'..='\u{30fa}'), has('\u{ac00}'..='\u{d7af}')) {
            (true, _) => "ja",
            (_, true) => "ko",
            _ => "zh",
        }
    } else if english > 0 {
        "en"
    } else {
        ""
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_is_in_the_language_of_its_goal_unless_set_otherwise() {
        for (asked, goal, name) in [
            ("", "固态电池的成本", "Chinese (中文)"),
            ("", "对比 React Server Components 和 Astro Islands", "Chinese (中文)"),
            ("", "What is the market share of 宁德时代?", "English"),
            ("", "全固体電池のコスト", "Japanese (日本語)"),
            ("", "Wie teuer sind Festkörperbatterien?", "the language of the goal"),
            ("English", "固态电池的成本", "English"),
            ("Svenska", "What is a tide?", "Svenska"),
        ] {
            assert_eq!(ReportLanguage::choose(asked, goal).name(), name, "{goal}");
        }
    }
}
