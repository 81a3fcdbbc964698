//! The arguments of `hdesk research`.

use std::path::PathBuf;

use clap::{
    Args, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use hermes_core::{
    Encoding,
    research::{ApprovalChoice, Depth, Engine, ExportFormat, PhaseModels, Status, TaskId, TaskOptions},
};
use jiff::civil::Date;
use serde::de::DeserializeOwned;

#[derive(Subcommand)]
pub enum Command {
    /// Research a goal and print the report
    Run {
        /// What to find out; #words at its end become tags
        goal: String,
        #[command(flatten)]
        options: Box<RunOptions>,
        /// The encoding of the text files in --docs, such as gbk [default: guessed]
        #[arg(long, value_name = "NAME")]
        encoding: Option<Encoding>,
    },
    /// Estimate the tokens and cost of a run, without starting it
    Estimate {
        goal: String,
        #[command(flatten)]
        options: Box<RunOptions>,
    },
    /// Read a report's sources again, search again, and bring it up to date
    Rerun(Task),
    /// Have a report run again by the app, `serve` or `remind`, or show when it is
    Schedule {
        #[command(flatten)]
        task: Task,
        /// As in a memo: "every Monday 9am"
        when: Option<String>,
        /// End the schedule
        #[arg(long, conflicts_with = "when")]
        off: bool,
    },
    /// Make the next version of a report
    FollowUp {
        #[command(flatten)]
        task: Task,
        /// What to add or change
        #[arg(required_unless_present = "answer")]
        request: Option<String>,
        /// Work this answer of `ask` into the report, counting from 1
        #[arg(long, value_name = "N", conflicts_with_all = ["request", "encoding"])]
        answer: Option<u32>,
        /// Start from this version [default: the newest finished one]
        #[arg(long, value_name = "N")]
        from: Option<u32>,
        /// The encoding of the task's text files [default: as before]
        #[arg(long, value_name = "NAME")]
        encoding: Option<Encoding>,
    },
    /// Go on with a failed, stopped or interrupted run, repeating no finished call
    Resume {
        #[command(flatten)]
        task: Task,
        /// A new budget for this version; 0 for none
        #[arg(long, value_name = "TOKENS")]
        token_budget: Option<u32>,
    },
    /// Print a report
    Show(Version),
    /// Compare two versions by line and by claim
    Diff {
        #[command(flatten)]
        task: Task,
        from: u32,
        to: u32,
    },
    /// List tasks: pinned ones, then the newest
    List {
        /// Words in the goal or the report; a #word is a tag
        #[arg(long, value_name = "WORDS", default_value = "", hide_default_value = true)]
        search: String,
        #[arg(long, value_parser = one_of::<Status>(&["running", "done", "failed", "cancelled", "interrupted"]))]
        status: Option<Status>,
        /// Only pinned tasks
        #[arg(long)]
        pinned: bool,
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// List a task's versions
    Versions(Task),
    /// Show a run's phases, branches, spending and events
    Timeline(Version),
    /// Stop a run, in whichever process it is
    Stop(Task),
    /// Print the plan, or let a run that waits after Plan go on
    Plan {
        #[command(flatten)]
        task: Task,
        /// Go on with the plan as it is
        #[arg(long)]
        accept: bool,
        /// Go on with the plan in this JSON file; - is stdin
        #[arg(long, conflicts_with = "accept")]
        file: Option<PathBuf>,
        /// The file's encoding, such as gbk [default: guessed]
        #[arg(long, value_name = "NAME", requires = "file")]
        encoding: Option<Encoding>,
    },
    /// Answer a gateway's request to run a command
    Approve {
        /// The number that `timeline` shows
        approval: i64,
        #[arg(value_parser = one_of::<ApprovalChoice>(&["once", "session", "always", "deny"]))]
        choice: ApprovalChoice,
    },
    /// Print the stored page behind a citation, with its quote marked
    Source {
        #[command(flatten)]
        version: Version,
        /// The n of [n]
        evidence: u32,
    },
    /// Save your own Markdown as a new version, and check its citations
    Edit {
        #[command(flatten)]
        version: Version,
        /// A changed copy of what `show` prints; - is stdin
        file: PathBuf,
        /// The file's encoding, such as gbk [default: guessed]
        #[arg(long, value_name = "NAME")]
        encoding: Option<Encoding>,
    },
    /// Hide a version
    Discard {
        #[command(flatten)]
        task: Task,
        version: u32,
        /// Bring it back
        #[arg(long)]
        undo: bool,
    },
    /// Have the model judge whether each quote supports its sentence
    Judge(Version),
    /// Ask a question of a report and its stored sources, or list the conversation so far
    Ask {
        #[command(flatten)]
        version: Version,
        question: Option<String>,
    },
    /// Write a report as Markdown, HTML or DOCX
    Export {
        #[command(flatten)]
        version: Version,
        file: PathBuf,
        /// [default: by the file's extension]
        #[arg(long, value_parser = one_of::<ExportFormat>(&["markdown", "html", "docx"]))]
        format: Option<ExportFormat>,
        /// Leave out the marks of the citation check, and its summary
        #[arg(long)]
        clean: bool,
    },
    /// Search the findings of all reports
    Recall {
        words: String,
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: u32,
    },
    /// Give a task a title of your own
    Rename {
        #[command(flatten)]
        task: Task,
        /// "" takes it away
        title: String,
    },
    /// Replace a task's tags
    Tag {
        #[command(flatten)]
        task: Task,
        tags: Vec<String>,
    },
    /// Keep a task at the top of the list
    Pin(Task),
    /// Undo `pin`
    Unpin(Task),
    /// Delete a task; it can be brought back for 30 days
    Delete(Task),
    /// Undo `delete`
    Undelete(Task),
    /// Erase the deleted tasks now, and free their space
    EmptyTrash,
}

#[derive(Args, Clone, Copy)]
pub struct Task {
    /// The task's number
    id: i64,
}

impl Task {
    pub fn id(self) -> TaskId {
        TaskId(self.id)
    }
}

#[derive(Args, Clone, Copy)]
pub struct Version {
    #[command(flatten)]
    pub task: Task,
    /// [default: the newest]
    #[arg(long = "version", value_name = "N")]
    pub number: Option<u32>,
}

#[derive(Args)]
pub struct RunOptions {
    /// [default: standard, or the setting research.depth]
    #[arg(long, value_parser = one_of::<Depth>(&["quick", "standard", "deep"]))]
    depth: Option<Depth>,
    /// A file, folder or address to read; may be repeated
    #[arg(long, value_name = "PATH_OR_URL")]
    docs: Vec<String>,
    /// Read only --docs and addresses in the goal: no search, no knowledge base
    #[arg(long)]
    docs_only: bool,
    /// Also fetch pages on this computer and the local network
    #[arg(long)]
    allow_private_hosts: bool,
    /// [default: hermes if a gateway is set and no model is]
    #[arg(long, value_parser = one_of::<Engine>(&["direct", "hermes"]))]
    engine: Option<Engine>,
    /// On a terminal, wait after Plan so that you can edit it
    #[arg(long)]
    review_plan: bool,
    /// The report's language [default: the goal's]
    #[arg(long)]
    language: Option<String>,
    /// Leave out pages known to be older than this
    #[arg(long, value_name = "YYYY-MM-DD")]
    since: Option<Date>,
    /// Use only search results from here; may be repeated
    #[arg(long, value_name = "DOMAIN")]
    include_domain: Vec<String>,
    /// Use no search results from here; may be repeated
    #[arg(long, value_name = "DOMAIN")]
    exclude_domain: Vec<String>,
    /// The most tokens that each version may spend; 0 for no limit
    #[arg(long, value_name = "TOKENS")]
    token_budget: Option<u32>,
    /// Another model for one phase: plan, research, draft, critique or revise; may be repeated
    #[arg(long, value_name = "PHASE=NAME", value_parser = phase_and_model)]
    model: Vec<(String, String)>,
}

impl From<RunOptions> for TaskOptions {
    fn from(run: RunOptions) -> Self {
        let model = |phase: &str| {
            run.model.iter().rfind(|it| it.0 == phase).map(|it| it.1.clone()).unwrap_or_default()
        };
        Self {
            models: PhaseModels {
                plan: model("plan"),
                research: model("research"),
                draft: model("draft"),
                critique: model("critique"),
                revise: model("revise"),
            },
            depth: run.depth,
            engine: run.engine,
            docs: run.docs,
            docs_only: run.docs_only,
            allow_private_hosts: run.allow_private_hosts,
            review_plan: run.review_plan.then_some(true),
            language: run.language.unwrap_or_default(),
            since: run.since,
            include_domains: run.include_domain,
            exclude_domains: run.exclude_domain,
            token_budget: run.token_budget,
        }
    }
}

/// Reads one of the core's enums by the name that it has in JSON.
fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: &'static [&'static str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

fn phase_and_model(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((phase @ ("plan" | "research" | "draft" | "critique" | "revise"), name)) => {
            Ok((phase.into(), name.into()))
        }
        _ => Err("expected plan, research, draft, critique or revise, then = and a model's name"),
    }
}
