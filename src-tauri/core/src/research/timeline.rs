//! How a run is going or went: its plan, phases, branches, approvals and events.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Awaiting, Engine, Status};
use crate::{Error, Moment, services::Usage};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "research/")]
pub struct Plan {
    pub title: String,
    /// The report's headings.
    pub sections: Vec<String>,
    pub questions: Vec<Question>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "research/", rename = "PlanQuestion")]
pub struct Question {
    pub question: String,
    /// What to type into a search engine first. The question itself when empty.
    #[serde(default)]
    pub query: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Phase {
    Plan,
    Research,
    Draft,
    Critique,
    Revise,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum WorkState {
    Pending,
    Running,
    Done,
    Failed,
    /// The run was stopped or interrupted here.
    Stopped,
}

/// What running work is doing at this moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum Activity {
    Searching,
    Reading,
    /// Behind other calls to the same model.
    Queued,
    /// The server is loading the model.
    Loading,
    /// Waiting out a rate limit or before another try.
    Waiting,
    Thinking,
    Writing,
}

/// One phase, or one branch of it.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Work {
    pub state: WorkState,
    pub activity: Option<Activity>,
    /// A phase's figures include its branches'.
    pub usage: Usage,
    /// Each tool with the number of its calls: `search`, `fetch`, or a gateway's own.
    pub tools: Vec<(String, u32)>,
    /// Time spent before `running_since`.
    pub elapsed_ms: i64,
    pub running_since: Option<Moment>,
    pub error: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct PhaseProgress {
    pub phase: Phase,
    #[serde(flatten)]
    pub work: Work,
    /// Research has one for each question, and Revise one for each point that is researched further.
    pub branches: Vec<Branch>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Branch {
    /// From 1, within its phase.
    pub number: u32,
    pub question: String,
    /// How many quotes it found.
    pub quotes: u32,
    #[serde(flatten)]
    pub work: Work,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct RunProgress {
    pub version: u32,
    pub status: Status,
    pub awaiting: Option<Awaiting>,
    pub engine: Engine,
    pub plan: Option<Plan>,
    /// Those of the task's depth, in order. None for a hand edit.
    pub phases: Vec<PhaseProgress>,
    /// Those that wait for an answer.
    pub approvals: Vec<Approval>,
    pub usage: Usage,
    pub token_budget: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "research/")]
pub struct ApprovalId(pub i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum ApprovalChoice {
    Once,
    Session,
    Always,
    Deny,
}

/// A command that a gateway wants to run.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
pub struct Approval {
    pub id: ApprovalId,
    pub command: String,
    pub description: String,
    pub choices: Vec<ApprovalChoice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/", rename = "TimelineEvent")]
pub struct Event {
    /// Increases with time.
    pub id: i64,
    pub at: Moment,
    pub phase: Option<Phase>,
    pub branch: Option<u32>,
    pub what: EventKind,
    /// `what` as one line in the user's language.
    pub text: String,
}

/// Worded by the locale key `research.event.KIND`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum EventKind {
    Started,
    Resumed,
    PhaseStarted,
    PhaseDone,
    PlanCompleted,
    PlanAwaited,
    PlanAccepted,
    PlanEdited,
    FilesRead {
        count: u32,
    },
    Searched {
        query: String,
        count: u32,
    },
    SearchFailed {
        query: String,
        error: Error,
    },
    Read {
        url: String,
        title: String,
    },
    /// The page could not be read; its search snippet is used if there is one.
    Unread {
        url: String,
        error: Error,
    },
    Recalled {
        count: u32,
    },
    RecallFailed {
        error: Error,
    },
    Reused {
        count: u32,
    },
    Quoted {
        count: u32,
    },
    /// Quotes that the model gave and the stored pages do not hold.
    QuotesDropped {
        count: u32,
    },
    /// Code chose passages because the model gave no quote that could be found.
    PassagesChosen {
        count: u32,
    },
    BranchFailed {
        error: Error,
    },
    BudgetReached,
    /// An answer could not be used, and a smaller one was asked for.
    AskedAgain {
        error: Error,
    },
    Tool {
        tool: String,
        preview: String,
    },
    ApprovalAsked {
        command: String,
    },
    ApprovalAnswered {
        command: String,
        choice: ApprovalChoice,
    },
    /// Something worth knowing that did not stop the run.
    Warning {
        error: Error,
    },
    Judged {
        count: u32,
    },
    Edited,
    Finished,
    Stopped,
    Failed {
        error: Error,
    },
}

/// A change to the text that Draft or Revise is writing.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export, export_to = "research/")]
pub enum TextUpdate {
    /// All the text so far, in place of what is shown. A feed begins with one.
    Replace {
        text: String,
    },
    Append {
        text: String,
    },
}
