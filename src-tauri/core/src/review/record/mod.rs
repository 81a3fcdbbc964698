//! A review as it is stored and shown.

pub(super) mod detail;
pub(super) mod diffs;
pub(super) mod read;
pub(super) mod write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Finding, LevelCounts, Problem, PullRef, config::Skip};
pub(super) use crate::store::Json;
use crate::{Error, Language, Moment, services::openai::Usage};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "review/")]
pub struct ReviewId(pub i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum ReviewKind {
    Pull,
    Checkout,
    Diff,
}

/// How a run ended, whatever is made of its findings afterwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum State {
    Running,
    Complete,
    Partial,
    Failed,
    Stopped,
    Interrupted,
    Disabled,
    Empty,
}

/// Only `Lgtm` may be shown as green. Worded by the locale key `reviewer.outcome.NAME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum Outcome {
    Running,
    /// Rules and model read everything, and no finding stands.
    Lgtm,
    /// No model ran, and no finding of the rules stands.
    RulesPassed,
    Findings,
    /// Some files were not read; `skipped` names them.
    Partial,
    Failed,
    Stopped,
    Interrupted,
    /// `review.enabled` is false.
    Disabled,
    /// No file was worth reading.
    Empty,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/", rename = "ReviewStage")]
pub enum Stage {
    #[default]
    Fetching,
    /// Waiting for a turn at the model, or for it to load.
    Queued,
    Loading,
    Reading,
    /// The pass that tries to refute each finding.
    Checking,
}

/// What a running review is doing. The stage is worded by the locale key `reviewer.stage.NAME`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/", rename = "ReviewActivity")]
pub struct Activity {
    pub stage: Stage,
    /// Files, or parts of large files, that the model has finished and has to read.
    pub done: usize,
    pub total: usize,
}

/// Worded by the locale key `skip.NAME`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum SkipReason {
    Ignored,
    Lock,
    Vendored,
    Generated,
    Binary,
    Removed,
    /// A finding in it was dismissed as being in the wrong file.
    WrongFile,
    Disabled,
    Unavailable,
    TooLarge,
    OverLimit,
    ModelFailed,
    Stopped,
}

impl SkipReason {
    /// Whether the file should have been read, so that the review is partial.
    pub fn is_gap(self) -> bool {
        matches!(
            self,
            Self::Unavailable | Self::TooLarge | Self::OverLimit | Self::ModelFailed | Self::Stopped
        )
    }

    pub fn in_words(self, language: Language) -> String {
        language.text(&format!("skip.{}", name_of(&self)), &[])
    }
}

impl From<Skip> for SkipReason {
    fn from(skip: Skip) -> Self {
        match skip {
            Skip::Ignored => Self::Ignored,
            Skip::Lock => Self::Lock,
            Skip::Vendored => Self::Vendored,
            Skip::Generated => Self::Generated,
            Skip::Binary => Self::Binary,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
pub struct SkippedFile {
    pub path: String,
    pub reason: SkipReason,
    /// Whether it should have been read, as opposed to left out on purpose.
    pub gap: bool,
    pub error: Option<Error>,
}

impl SkippedFile {
    pub(super) fn new(path: &str, reason: impl Into<SkipReason>, error: Option<Error>) -> Self {
        let reason = reason.into();
        Self { path: path.to_owned(), reason, gap: reason.is_gap(), error }
    }

    /// Whether this is `path`, and a finding in it may still be there unseen.
    pub(super) fn leaves_open(&self, path: &str) -> bool {
        self.path == path && self.reason != SkipReason::Removed
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum ConfigSource {
    #[default]
    Defaults,
    /// The repository's `.hermes.yml`.
    Repository,
    /// `RepoSettings::config`.
    Local,
    /// `--config`.
    Given,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Notes {
    pub skipped: Vec<SkippedFile>,
    pub warnings: Vec<Error>,
    pub config: String,
    pub config_source: ConfigSource,
    /// Every file that was read, for labels and reviewers.
    pub paths: Vec<String>,
    pub summary: String,
    pub reading_order: Vec<String>,
    pub fixed: Vec<Problem>,
    pub origin: Option<Origin>,
    /// A hash of all the code that the model was shown, if it read the whole change.
    pub basis: Option<String>,
}

/// Where a checkout stood, so that a later review can tell whether it is of the same work.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Origin {
    /// The commit that the change was measured from.
    pub start: String,
    pub head: String,
    pub branch: Option<String>,
}

/// A review as a row in a list.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct ReviewSummary {
    pub id: ReviewId,
    pub kind: ReviewKind,
    /// `OWNER/REPO#N`, a folder, or a diff's hash. Reviews of the same thing share it.
    pub subject: String,
    /// `OWNER/REPO` for `repo_settings`, or a folder without a remote; for a diff from no folder, its subject.
    pub scope: String,
    pub title: String,
    pub pull: Option<PullRef>,
    pub head: Option<String>,
    pub outcome: Outcome,
    /// Whether all that should be read was read. A rules-only review can be complete.
    pub complete: bool,
    pub rules_only: bool,
    pub model: Option<String>,
    /// Of the findings that stand.
    pub counts: LevelCounts,
    pub activity: Option<Activity>,
    pub usage: Usage,
    pub error: Option<Error>,
    pub created_at: Moment,
    pub posted_at: Option<Moment>,
    pub posted_url: Option<String>,
    /// Why posting failed, or why the commit status was refused.
    pub post_error: Option<Error>,
}

impl ReviewSummary {
    /// One line, such as "LGTM" or "Incomplete · 1 error".
    pub fn headline(&self, language: Language) -> String {
        let outcome = (self.outcome != Outcome::Findings)
            .then(|| language.text(&format!("reviewer.outcome.{}", name_of(&self.outcome)), &[]));
        let counts = (self.counts.total() > 0).then(|| self.counts.in_words(language));
        let rules_only = (self.rules_only && matches!(self.outcome, Outcome::Findings | Outcome::Partial))
            .then(|| language.text("reviewer.rules_only", &[]));
        [outcome, counts, rules_only].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Review {
    #[serde(flatten)]
    pub summary: ReviewSummary,
    /// Those that stand: worst first, at most five for a file.
    pub findings: Vec<Finding>,
    pub dismissed: Vec<Finding>,
    /// Findings past a file's five. Each appears once another is fixed or dismissed.
    pub held_back: usize,
    pub skipped: Vec<SkippedFile>,
    /// What did not stop the review, such as an unknown key in `.hermes.yml`.
    pub warnings: Vec<Error>,
    pub config_source: ConfigSource,
}

/// The name under which a plain enum is serialised.
pub(super) fn name_of<T: Serialize>(variant: &T) -> String {
    serde_json::to_value(variant).ok().and_then(|name| name.as_str().map(str::to_owned)).unwrap_or_default()
}
