//! A finding: the problem that was found, and what people have made of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::config::{DismissReason, Level};

pub(super) const MOST_PER_FILE: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "review/")]
pub struct FindingId(pub i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum FoundBy {
    Rule,
    Model,
}

/// All its text has had secrets masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Problem {
    pub path: String,
    /// The first and last line in the new file.
    pub line: u32,
    pub end_line: u32,
    pub level: Level,
    pub rule: String,
    pub message: String,
    /// What to do, in words. May be empty.
    pub fix: String,
    pub code: String,
    /// Code to put in place of the lines `line..=end_line`.
    pub suggestion: Option<String>,
    pub found_by: FoundBy,
    /// Whether GitHub's diff shows these lines, so that a comment can be attached to them.
    pub in_diff: bool,
    /// The same for the same problem across re-runs, pushes and rebases.
    pub fingerprint: String,
}

impl Problem {
    pub(super) fn is_about_tests(&self) -> bool {
        self.rule == super::rules::Rule::TestMissing.id()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "state", rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum Triage {
    Open,
    Accepted,
    /// A teammate's reply on GitHub dismisses without a reason.
    Dismissed {
        reason: Option<DismissReason>,
        note: Option<String>,
        teammate: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Finding {
    pub id: FindingId,
    /// Its message is the user's, if `edited`.
    #[serde(flatten)]
    pub problem: Problem,
    pub triage: Triage,
    pub edited: bool,
    /// Whether it is on the pull request already, from this review or an earlier one.
    pub posted: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct LevelCounts {
    pub error: u32,
    pub warning: u32,
    pub info: u32,
}

impl LevelCounts {
    pub(super) fn of(levels: impl IntoIterator<Item = Level>) -> Self {
        let mut counts = Self::default();
        for level in levels {
            match level {
                Level::Error => counts.error += 1,
                Level::Warning => counts.warning += 1,
                Level::Info => counts.info += 1,
            }
        }
        counts
    }

    pub fn total(self) -> u32 {
        self.error + self.warning + self.info
    }

    /// Such as "1 error · 2 warnings".
    pub fn in_words(self, language: crate::Language) -> String {
        let levels =
            Level::ALL.into_iter().zip([self.error, self.warning, self.info]).filter(|(_, n)| *n > 0);
        let word = |(level, count): (Level, u32)| {
            language.text(&format!("reviewer.count.{}", level.as_str()), &[("count", &count.to_string())])
        };
        levels.map(word).collect::<Vec<_>>().join(" · ")
    }
}

/// A short hash of `parts`, which keeps their boundaries.
pub(super) fn digest(parts: &[&str]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part.as_bytes());
    }
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
