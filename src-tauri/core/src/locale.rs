//! Text in the user's language. The window, the tray, notifications and `hdesk` share one set of locale files.

use std::{collections::HashMap, sync::LazyLock};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export)]
pub enum Language {
    En,
    Zh,
}

type Dictionary = HashMap<String, String>;

macro_rules! dictionary {
    ($language:literal) => {
        dictionary!($language: "app", "base", "data", "documents", "feishu", "github", "memo-imports", "memo-plans", "memo-reading",
            "memos", "research", "research-screen", "review", "review-finish", "review-rules", "review-screen", "serve", "services")
    };
    ($language:literal: $($file:literal),+) => {
        LazyLock::new(|| {
            merge(&[$(include_str!(concat!("../../../locales/", $language, "/", $file, ".json"))),+])
        })
    };
}

static ENGLISH: LazyLock<Dictionary> = dictionary!("en");
static CHINESE: LazyLock<Dictionary> = dictionary!("zh");

fn merge(files: &[&str]) -> Dictionary {
    let parse =
        |file: &&str| serde_json::from_str::<Dictionary>(file).expect("a locale file is a flat JSON object");
    files.iter().flat_map(parse).collect()
}

impl Language {
    /// The language of the operating system, or English where we have no such translation.
    pub fn system() -> Self {
        if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("zh")) {
            Self::Zh
        } else {
            Self::En
        }
    }

    /// The language for remarks on a user's `text`: Chinese if that is, and otherwise this one.
    pub(crate) fn for_text(self, text: &str) -> Self {
        if text.contains(crate::text::is_ideograph) { Self::Zh } else { self }
    }

    /// The text for `key` with each `{name}` filled in. `key.one` is preferred when `count` is 1.
    pub fn text(self, key: &str, params: &[(&str, &str)]) -> String {
        let dictionary: &Dictionary = match self {
            Self::En => &ENGLISH,
            Self::Zh => &CHINESE,
        };
        let singular =
            params.contains(&("count", "1")).then(|| dictionary.get(&format!("{key}.one"))).flatten();
        let Some(template) = singular.or_else(|| dictionary.get(key)) else { return key.to_owned() };

        // One pass, so that braces inside a value are never read as a placeholder.
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece
                .split_once('}')
                .and_then(|(name, rest)| Some((params.iter().find(|(known, _)| *known == name)?.1, rest)));
            text.extend(filled.map_or(["{", piece], <[&str; 2]>::from));
        }
        text
    }
}

#[cfg(test)]
pub(crate) fn keys_under(prefix: &str) -> Vec<&'static str> {
    ENGLISH.keys().filter_map(|key| key.strip_prefix(prefix)).filter(|name| !name.ends_with(".one")).collect()
}

#[cfg(test)]
pub(crate) fn placeholders(template: &str) -> std::collections::BTreeSet<&str> {
    let names = template.split('{').skip(1).filter_map(|piece| Some(piece.split_once('}')?.0));
    names
        .filter(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_languages_have_the_same_keys_and_placeholders() {
        for (key, english) in ENGLISH.iter().filter(|(key, _)| !key.ends_with(".one")) {
            let chinese = CHINESE.get(key).unwrap_or_else(|| panic!("{key} has no Chinese text"));
            assert_eq!(placeholders(english), placeholders(chinese), "{key}");
        }
        for key in CHINESE.keys() {
            assert!(ENGLISH.contains_key(key), "{key} has no English text");
        }
    }

    #[test]
    fn every_file_is_loaded() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../locales/en")).unwrap() {
            let own = merge(&[&std::fs::read_to_string(file.unwrap().path()).unwrap()]);
            assert_eq!(own.iter().find(|(key, text)| ENGLISH.get(*key) != Some(text)), None);
        }
    }

    #[test]
    fn a_value_is_not_read_as_a_template() {
        let text =
            Language::En.text("error.base.file_unreadable", &[("path", "{cause}"), ("cause", "denied")]);
        assert!(text.contains("{cause}") && text.contains("denied"), "{text}");
    }
}
