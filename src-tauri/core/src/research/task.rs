//! A research task as the user sets it up and finds it again in the library.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use crate::settings::Depth;
use crate::{Error, Moment};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "research/")]
pub struct TaskId(pub i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Engine {
    /// The user's model with our search and fetch. With no model it makes a digest.
    Direct,
    /// Each phase and question is a run on a Hermes Agent gateway.
    Hermes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/", rename = "RunStatus")]
pub enum Status {
    Running,
    Done,
    Failed,
    Cancelled,
    /// Its process ended before it did. Resuming repeats no finished call.
    Interrupted,
}

/// What a running task needs from the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Awaiting {
    Plan,
    Approval,
}

/// Model names for single phases. An empty one means the usual model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default)]
#[ts(export, export_to = "research/")]
pub struct PhaseModels {
    pub plan: String,
    pub research: String,
    pub draft: String,
    pub critique: String,
    pub revise: String,
}

/// How to research. What is `None` or empty comes from the settings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(default)]
#[ts(export, export_to = "research/")]
pub struct TaskOptions {
    pub depth: Option<Depth>,
    pub engine: Option<Engine>,
    /// Files, folders and URLs to read.
    pub docs: Vec<String>,
    /// Read only `docs` and the URLs in the goal: no search and no knowledge base.
    pub docs_only: bool,
    pub allow_private_hosts: bool,
    /// Wait after Plan until the user has accepted or edited it.
    pub review_plan: Option<bool>,
    /// The report's language, as a code or a name, in place of the goal's.
    pub language: String,
    /// Leave out what is known to be published before this day (`YYYY-MM-DD`).
    #[ts(type = "string | null")]
    #[schemars(with = "Option<String>")]
    pub since: Option<Date>,
    pub include_domains: Vec<String>,
    pub exclude_domains: Vec<String>,
    /// Tokens that one version may spend in all; 0 for no limit.
    pub token_budget: Option<u32>,
    pub models: PhaseModels,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct TaskSummary {
    pub id: TaskId,
    pub goal: String,
    /// That of the newest version, like `version` and `awaiting`.
    pub status: Status,
    pub awaiting: Option<Awaiting>,
    pub version: u32,
    pub depth: Depth,
    /// The opening of the newest finished report, as plain text.
    pub summary: String,
    pub tags: Vec<String>,
    pub pinned: bool,
    pub created_at: Moment,
    pub updated_at: Moment,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Task {
    #[serde(flatten)]
    pub summary: TaskSummary,
    pub options: TaskOptions,
    /// Oldest first, without the discarded ones. A number is never used twice.
    pub versions: Vec<VersionSummary>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum VersionKind {
    First,
    FollowUp,
    HandEdit,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct VersionSummary {
    pub version: u32,
    pub kind: VersionKind,
    /// The version that it was made from.
    pub parent: Option<u32>,
    /// What a follow-up asked for.
    pub request: String,
    pub status: Status,
    pub error: Option<Error>,
    pub created_at: Moment,
    pub finished_at: Option<Moment>,
}

/// Which tasks to list. Pinned ones come first, then the newest.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, TS, JsonSchema)]
#[serde(default)]
#[ts(export, export_to = "research/")]
pub struct TaskFilter {
    /// Words in the goal or the newest report; a `#word` is a tag.
    pub search: String,
    pub status: Option<Status>,
    pub pinned_only: bool,
    /// The `next` of the page before.
    pub after: Option<TaskCursor>,
    /// All of them when absent.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "research/")]
pub struct TaskCursor {
    pub pinned: bool,
    pub id: TaskId,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct TaskPage {
    pub tasks: Vec<TaskSummary>,
    pub next: Option<TaskCursor>,
}

/// What a new task would have to work with, so that a form can offer the missing set-up.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Readiness {
    pub model: bool,
    pub search: bool,
    pub hermes: bool,
    /// The engine that a task gets unless it names one.
    pub engine: Engine,
}
