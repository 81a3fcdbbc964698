//! The built-in rules, which need no model. They look at changed lines only, and give an error only on proof.
//!
//! Run them on the text as it is, and mask it afterwards.

mod fragment;
mod frameworks;
mod gitleaks;
mod harmless;
mod literal;
mod logging;
mod mask;
mod placeholders;
mod scopes;
mod secret_formats;
mod secret_names;
mod secrets;
mod splice;
mod sql;
mod syntax;
mod test_missing;
#[cfg(test)]
mod tests;
mod tokens;

use std::{collections::BTreeMap, ops::RangeInclusive};

pub(crate) use mask::{KnownSecrets, MASK, SecretValues, mask_secrets};
pub(crate) use syntax::Syntax;
pub(crate) use test_missing::{check_change, is_test};

use super::{
    config::{Config, Level},
    diff::FileDiff,
};
use crate::Language;
use splice::Strings;
use tokens::Tokens;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    SecretLeak,
    SqlInjection,
    LogPlaceholderMismatch,
    TestMissing,
}

impl Rule {
    pub const ALL: [Self; 4] =
        [Self::SecretLeak, Self::SqlInjection, Self::LogPlaceholderMismatch, Self::TestMissing];

    pub fn id(self) -> &'static str {
        match self {
            Self::SecretLeak => "SECRET_LEAK",
            Self::SqlInjection => "SQL_INJECTION",
            Self::LogPlaceholderMismatch => "LOG_PLACEHOLDER_MISMATCH",
            Self::TestMissing => "TEST_MISSING",
        }
    }

    fn usual_level(self) -> Level {
        match self {
            Self::SecretLeak | Self::SqlInjection => Level::Error,
            Self::LogPlaceholderMismatch => Level::Warning,
            Self::TestMissing => Level::Info,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RuleFinding {
    pub rule: Rule,
    /// With the repository's settings applied.
    pub level: Level,
    pub path: String,
    /// An added line, numbered as in the new file.
    pub line: u32,
    /// The statement or key that the line is part of.
    pub lines: RangeInclusive<u32>,
    pub problem: String,
    pub fix: String,
    /// If a model may settle whether it is true, its level once that is confirmed.
    pub confirmed: Option<Level>,
}

/// What a rule saw, before it is levelled and worded.
struct Hit {
    rule: Rule,
    /// Worth a look but never an error, whatever level the settings give the rule.
    doubtful: bool,
    line: u32,
    /// The whole statement. A change anywhere in it counts.
    lines: RangeInclusive<u32>,
    /// The locale keys are `rule.WORDING.problem` and `rule.WORDING.fix`.
    wording: &'static str,
    params: Vec<(&'static str, String)>,
}

/// A minified line is quoted only this far.
pub(crate) const MAX_QUOTE_CHARS: usize = 400;
/// Besides the languages of `is_code`.
const OTHER_SOURCE: &str =
    "sql sh bash ps1 bat cmd yml yaml json toml ini cfg conf env properties xml html css ipynb";

#[derive(Default)]
pub(crate) struct Checked {
    /// In line order.
    pub findings: Vec<RuleFinding>,
    /// The first line of code that was too large or too tangled to parse.
    pub unread_from: Option<u32>,
}

/// Whether the name says that the file is code or configuration.
pub(crate) fn is_source(path: &str) -> bool {
    let path = path.to_lowercase();
    secrets::is_code(&path)
        || path.rsplit_once('.').is_some_and(|(_, extension)| among(OTHER_SOURCE, extension))
}

/// The findings in one file's added lines. `full_text` is the file after the change, if
/// it is at hand. `language` is used unless the settings name one.
pub(crate) fn check(
    file: &FileDiff,
    full_text: Option<&str>,
    config: &Config,
    language: Language,
) -> Checked {
    let added: BTreeMap<u32, &str> = file.added_lines().collect();
    if added.is_empty() {
        return Checked::default();
    }
    let (mut hits, mut unread_from) = (secrets::check(file), None);
    let extension = file.path.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_component = among("vue svelte", extension);
    let embedded =
        is_component.then_some(Syntax::TypeScript).or((extension == "ipynb").then_some(Syntax::Python));
    if extension == "xml" {
        // As for Rust, no hunk is taken to start inside a string.
        let fragments = fragment::of(file, full_text, Syntax::Rust);
        hits.extend(fragments.iter().flat_map(|fragment| sql::check_mapper(&file.path, fragment)));
    } else if let Some(syntax) = Syntax::of(&file.path).or(embedded) {
        // Both rules are about string literals, so code without any is not even parsed.
        let has_text = |fragment: &fragment::Fragment| {
            fragment.text.contains(['"', '\'', '`']) || matches!(syntax, Syntax::Php | Syntax::Ruby)
        };
        for fragment in fragment::of(file, full_text, syntax).into_iter().filter(has_text) {
            let fragment = if is_component { fragment.scripts() } else { fragment };
            // The rest would most likely take as long to fail, and the file is a gap already.
            let Some(tokens) = Tokens::read(&fragment, syntax) else {
                unread_from = Some(fragment.first_line);
                break;
            };
            let strings = Strings::new(&tokens);
            hits.extend(logging::check(&tokens, &strings));
            hits.extend(sql::check(&tokens, &strings, &fragment, test_missing::is_test(&file.path)));
        }
    }
    let on_a_changed_line = |mut hit: Hit| {
        if !added.contains_key(&hit.line) {
            hit.line = *added.range(hit.lines.clone()).next()?.0;
        }
        Some(hit)
    };
    let mut hits: Vec<Hit> = hits.into_iter().filter_map(on_a_changed_line).collect();
    hits.sort_by_key(|hit| (hit.line, hit.rule, hit.doubtful));
    hits.dedup_by_key(|hit| (hit.line, hit.rule));
    Checked { findings: findings(file, once_each(hits), config, language), unread_from }
}

/// The same value spliced into a file's queries again and again is one finding, which lists the other lines.
fn once_each(hits: Vec<Hit>) -> Vec<(Hit, Vec<u32>)> {
    let mut kept: Vec<(Hit, Vec<u32>)> = Vec::new();
    let mut places = BTreeMap::new();
    for hit in hits {
        let pattern = (hit.rule == Rule::SqlInjection).then(|| (hit.wording, hit.params.clone()));
        let place = pattern.map_or(kept.len(), |pattern| *places.entry(pattern).or_insert(kept.len()));
        match kept.get_mut(place) {
            Some((_, repeats)) => repeats.push(hit.line),
            None => kept.push((hit, Vec::new())),
        }
    }
    kept
}

fn findings(
    file: &FileDiff,
    hits: Vec<(Hit, Vec<u32>)>,
    config: &Config,
    language: Language,
) -> Vec<RuleFinding> {
    let language = config.language.unwrap_or(language);
    let finding = |(hit, repeats): (Hit, Vec<u32>)| {
        let level = config.level_for(hit.rule.id(), hit.rule.usual_level())?;
        let confirmed = (hit.doubtful && hit.rule == Rule::SqlInjection).then_some(level);
        let level = if hit.doubtful { level.max(Level::Warning) } else { level };
        let params: Vec<(&str, &str)> =
            hit.params.iter().map(|(name, value)| (*name, value.as_str())).collect();
        let text = |part: &str| language.text(&format!("rule.{}.{part}", hit.wording), &params);
        let own_words =
            config.focus_rule(hit.rule.id()).map(|rule| rule.message.as_str()).unwrap_or_default();
        let lines = repeats.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        let again = (!repeats.is_empty()).then(|| language.text("rule.again", &[("lines", &lines)]) + " ");
        config.reports(level).then(|| RuleFinding {
            rule: hit.rule,
            level,
            path: file.path.clone(),
            line: hit.line,
            lines: hit.lines.clone(),
            problem: format!("{} {}{own_words}", text("problem"), again.unwrap_or_default())
                .trim_end()
                .to_owned(),
            fix: text("fix"),
            confirmed,
        })
    };
    hits.into_iter().filter_map(finding).collect()
}

/// Whether `word` is in a list that is written as words between spaces.
fn among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// The words of a name in lower case: `dbPassword`, `DB_PASSWORD` and `db.password` give the same.
fn name_words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut letters = name.chars().peekable();
    let mut previous = ' ';
    while let Some(letter) = letters.next() {
        let ends_acronym = previous.is_uppercase() && letters.peek().is_some_and(|next| next.is_lowercase());
        if !letter.is_alphabetic() || (letter.is_uppercase() && (previous.is_lowercase() || ends_acronym)) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_alphabetic()) {
            word.push(letter.to_ascii_lowercase());
        }
        previous = letter;
    }
    words.retain(|word| !word.is_empty());
    words
}

fn has_word(name: &str, list: &str) -> bool {
    name_words(name).iter().any(|word| among(list, word))
}
