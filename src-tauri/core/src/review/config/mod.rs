//! A repository's review settings: `.hermes.yml`, or the same text kept locally for one that has none.

mod offer;
mod patterns;
mod read;
mod skip;
#[cfg(test)]
mod tests;
mod yaml;

use patterns::Patterns;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use offer::{ConfigOffer, DismissReason};
pub(crate) use offer::{Dismissed, offer};
pub use skip::Skip;

use crate::{
    Error, Language,
    error::{ErrorKind, Fault},
};

pub const FILE_NAME: &str = ".hermes.yml";

/// Ordered worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum Level {
    Error,
    Warning,
    Info,
}

impl Level {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Info];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }

    pub fn parse(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.as_str().eq_ignore_ascii_case(name))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Depth {
    #[default]
    Strict,
    /// Errors only.
    Fast,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct FocusRule {
    /// In upper case.
    pub id: String,
    /// `None` where the file gives no level, so that the finding keeps its own.
    pub level: Option<Level>,
    /// `level: off`.
    pub off: bool,
    pub message: String,
}

/// Whom to ask for a review when a path or the title matches. `org/team` names a team.
#[derive(Debug, Clone)]
struct ReviewerRule {
    paths: Patterns,
    title_words: Vec<String>,
    users: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Config {
    pub project_name: String,
    /// The programming language, as a hint for the model.
    pub project_language: String,
    /// What a reviewer must know about the project.
    pub context: Vec<String>,
    pub enabled: bool,
    pub depth: Depth,
    pub instructions: Vec<String>,
    /// The findings' language; `None` follows the user's.
    pub language: Option<Language>,
    pub never_comment_on: Vec<String>,
    pub focus_rules: Vec<FocusRule>,
    pub commit_status: bool,
    pub labels: bool,
    /// What was not understood, such as an unknown key.
    pub warnings: Vec<Error>,
    ignore_files: Patterns,
    /// Files to review although they would be skipped by default.
    include_files: Patterns,
    reviewers: Vec<ReviewerRule>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            project_name: String::new(),
            project_language: String::new(),
            context: Vec::new(),
            enabled: true,
            depth: Depth::Strict,
            instructions: Vec::new(),
            language: None,
            never_comment_on: Vec::new(),
            focus_rules: Vec::new(),
            commit_status: false,
            labels: false,
            warnings: Vec::new(),
            ignore_files: Patterns::default(),
            include_files: Patterns::default(),
            reviewers: Vec::new(),
        }
    }
}

impl Config {
    pub fn focus_rule(&self, id: &str) -> Option<&FocusRule> {
        self.focus_rules.iter().find(|rule| rule.id.eq_ignore_ascii_case(id))
    }

    /// The level at which a finding of `rule` is reported, or `None` if the settings silence it.
    pub fn level_for(&self, rule: &str, proposed: Level) -> Option<Level> {
        let focus = self.focus_rule(rule);
        let level = focus.and_then(|rule| rule.level).unwrap_or(proposed);
        let silenced = focus.is_some_and(|rule| rule.off)
            || self.never_comment_on.iter().any(|topic| topic.eq_ignore_ascii_case(rule));
        (!silenced && self.reports(level)).then_some(level)
    }

    pub fn reports(&self, level: Level) -> bool {
        self.depth == Depth::Strict || level == Level::Error
    }

    /// The logins and `org/team` names to ask, each once.
    pub fn reviewers_for(&self, title: &str, paths: &[&str]) -> Vec<String> {
        let title = title.to_lowercase();
        let applies = |rule: &&ReviewerRule| {
            rule.title_words.iter().any(|word| title.contains(&word.to_lowercase()))
                || paths.iter().any(|path| rule.paths.matches(path))
        };
        let mut users: Vec<String> =
            self.reviewers.iter().filter(applies).flat_map(|rule| rule.users.clone()).collect();
        users.sort();
        users.dedup();
        users
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "code", rename_all = "snake_case")]
enum ConfigFault {
    TooLarge { limit_kb: usize },
    Syntax { line: usize, cause: String },
    TooComplex { line: usize },
    DuplicateKey { line: usize, key: String },
    NeedsKeys { line: usize, key: String },
    NeedsList { line: usize, key: String },
    NeedsText { line: usize, key: String },
    BadChoice { line: usize, key: String, found: String, choices: String },
    BadPattern { line: usize, pattern: String, cause: String },
    DoubtfulPattern { line: usize, pattern: String },
    NeedsQuotes { line: usize, text: String },
    SecondDocument { line: usize },
    MissingKey { line: usize, key: String },
    UnknownKey { line: usize, key: String, known: String },
}

impl Fault for ConfigFault {
    const AREA: &'static str = "hermes_yml";

    fn kind(&self) -> ErrorKind {
        ErrorKind::Input
    }
}
