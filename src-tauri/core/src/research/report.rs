//! A version as the reader gets it: the text, its checked claims, and the evidence and sources behind them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Status, TaskId, VersionKind,
    citation::Claim,
    rating::{RatedClaim, serialize_rated},
};
use crate::{Error, Moment, services::Usage};

#[derive(Debug, Clone, PartialEq, TS)]
#[ts(export, export_to = "research/")]
pub struct Report {
    pub id: TaskId,
    pub version: u32,
    pub kind: VersionKind,
    pub status: Status,
    pub error: Option<Error>,
    pub goal: String,
    /// A code such as `zh` or `en`, or the name that the user gave.
    pub language: String,
    /// Markdown in which `[n]` cites evidence `n`, without a source list. Only a finished version has it.
    pub body: Option<String>,
    /// Quotes ranked by code, because no model was set.
    pub digest: bool,
    /// The sentences of `body`, checked by code. In JSON each also has its rating.
    #[ts(as = "Vec<RatedClaim>")]
    pub claims: Vec<Claim>,
    /// The model's opinion of the cited claims; absent until it has been asked.
    pub judgements: Option<Vec<Judgement>>,
    /// By number. A version keeps the numbers of the one that it was made from.
    pub evidence: Vec<Evidence>,
    /// The pages that `evidence` comes from, in its order.
    pub sources: Vec<Source>,
    /// Documents that the user named and that could not be read.
    pub skipped: Vec<SkippedDocument>,
    /// What the run had to leave out or do without.
    pub warnings: Vec<Error>,
    pub critique: Vec<CritiquePoint>,
    pub usage: Usage,
    pub created_at: Moment,
    pub finished_at: Option<Moment>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[ts(export, export_to = "research/")]
pub struct SourceId(pub i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Origin {
    Search,
    /// A file or URL that the user gave.
    User,
    /// Recalled from an earlier task.
    Knowledge,
}

/// A page or file whose text is stored.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Source {
    pub id: SourceId,
    /// A file has a `file://` one.
    pub url: String,
    pub title: String,
    pub origin: Origin,
    /// Only what the search engine showed of it was read.
    pub snippet_only: bool,
    pub published: Option<String>,
    pub read_at: Moment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Chooser {
    Model,
    Code,
}

/// A quote that code has found in a stored page.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Evidence {
    pub number: u32,
    pub source: SourceId,
    /// The stored text from byte `start` to byte `end`.
    pub quote: String,
    pub start: u32,
    pub end: u32,
    /// The page of a PDF, from 1.
    pub page: Option<u32>,
    pub chosen_by: Chooser,
}

/// A stored page, cut at one piece of evidence so that the window can highlight it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct StoredPage {
    pub source: Source,
    pub page: Option<u32>,
    pub before: String,
    pub quote: String,
    pub after: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "research/")]
pub struct SkippedDocument {
    pub path: String,
    pub reason: Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Verdict {
    Supported,
    Partly,
    Unsupported,
    Contradicted,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Judgement {
    /// An index into the report's claims.
    pub claim: u32,
    pub verdict: Verdict,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Critic {
    /// The model, reading the draft as an editor.
    Editor,
    /// Code's check of the citations.
    Check,
    /// The model, comparing a sentence with its quotes.
    Judge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/", rename = "PointOutcome")]
pub enum Outcome {
    Fixed,
    Researched,
    Unresolved,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "research/")]
pub struct CritiquePoint {
    pub critic: Critic,
    pub problem: String,
    /// The words of the draft that it is about, if any.
    pub passage: String,
    /// What to search for, where the evidence is lacking.
    pub query: String,
    /// Absent until Revise has finished.
    pub outcome: Option<Outcome>,
    pub note: String,
}

/// A question put to a finished report. Its markers cite that report's evidence.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct ReportAnswer {
    pub question: String,
    pub markdown: String,
    #[serde(serialize_with = "serialize_rated")]
    #[ts(as = "Vec<RatedClaim>")]
    pub claims: Vec<Claim>,
    /// The closest quotes, because no model was set.
    pub digest: bool,
    pub usage: Usage,
    pub asked_at: Moment,
}

/// A quote that the knowledge base holds from a finished report.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Finding {
    pub task: TaskId,
    pub quote: String,
    pub source: Source,
    /// The byte of the stored page at which the quote begins.
    pub start: u32,
}
