//! The commands and flags of `hdesk review`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueEnum, builder::BoolishValueParser};
use hermes_core::{
    Encoding, Result,
    review::{FindingsPosted, ModelUse, RunOptions, Submission, Verdict, read_text_with},
};

use super::finishing::Finishing;
use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    /// List your pull requests, review requests, and those in your repositories
    Inbox {
        /// Show the last fetch without asking GitHub
        #[arg(long)]
        offline: bool,
    },
    /// Review the open pull requests that are new or have changed
    Open(Open),
    /// Review one pull request, open or not
    Pr {
        /// OWNER/REPO#N, or its URL
        pull: String,
        /// Post the result as one GitHub review
        #[arg(long)]
        post: bool,
        #[command(flatten)]
        how: How,
    },
    /// Review the git checkout here, uncommitted work included
    Local {
        /// What to compare with [default: the main branch]
        #[arg(long, value_name = "REF")]
        base: Option<String>,
        #[command(flatten)]
        how: How,
    },
    /// Review a unified diff
    Diff {
        /// The diff, or - for standard input
        file: PathBuf,
        #[command(flatten)]
        how: How,
    },
    /// List past reviews, newest first
    List {
        #[arg(long, value_name = "WORDS")]
        search: Option<String>,
        #[arg(long, default_value_t = 30)]
        limit: u32,
    },
    /// Show a past review
    Show { review: i64 },
    /// Stop a running review, or else the running batch
    Stop { review: Option<i64> },
    /// Delete a past review
    Delete { review: i64 },
    /// Accept a finding
    Accept { finding: i64 },
    /// Accept a finding in your own words
    Edit { finding: i64, message: String },
    /// Dismiss a finding for good, and see the .hermes.yml change that would do so for the team
    Dismiss {
        finding: i64,
        #[arg(long)]
        reason: Reason,
        /// What the reviewer should have known
        #[arg(long)]
        note: Option<String>,
    },
    /// Undo accepting or dismissing a finding
    Reopen { finding: i64 },
    /// Show a filtered finding like any other
    Restore {
        finding: i64,
        /// Filter it again
        #[arg(long)]
        undo: bool,
    },
    /// Show what posting a review would send
    Preview {
        review: i64,
        #[command(flatten)]
        words: Words,
    },
    /// Post a past review with your comments and verdict; what is on the pull request already is left out
    Post {
        review: i64,
        #[command(flatten)]
        words: Words,
    },
    #[command(flatten)]
    Finishing(Finishing),
    /// List the repositories that your tokens can see
    Repos {
        #[arg(long, value_name = "WORD")]
        search: Option<String>,
    },
    /// Show or change one repository's settings
    Repo(Repo),
    /// Sign in with the token of your gh login, or with another; it is tried before it is saved
    Login {
        /// Read the token from standard input
        #[arg(long)]
        with_token: bool,
        /// Use it only for this user or organisation
        #[arg(long, requires = "with_token", value_name = "OWNER")]
        owner: Option<String>,
        /// Post findings with it, in place of you
        #[arg(long, requires = "with_token", conflicts_with = "owner")]
        bot: bool,
    },
    /// Set up the GitHub App that reviews each push, or see how it stands
    #[command(subcommand)]
    App(super::app::AppCommand),
    /// Count teammates' recent "false positive" replies as dismissals
    Replies,
    /// Show acceptance by rule, and tokens and cost by month
    Figures {
        #[arg(long, default_value_t = 12)]
        weeks: u32,
    },
    /// Print the weekly false-positive report as Markdown
    Weekly {
        /// 0 is this week, 1 is last week
        #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=520))]
        weeks_ago: u16,
        /// Also queue it for Feishu; the app or `hdesk remind` delivers it
        #[arg(long)]
        push: bool,
    },
}

#[derive(Args)]
pub struct How {
    /// Use this file in place of the repository's .hermes.yml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Run the built-in rules only
    #[arg(long, conflicts_with = "require_model")]
    no_model: bool,
    /// Exit 2 if no model is set
    #[arg(long)]
    require_model: bool,
    /// The encoding of the files that are read, such as gbk [default: a guess for each]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

#[derive(Args)]
pub struct Words {
    /// Approve the pull request, as yourself
    #[arg(long)]
    approve: bool,
    /// Ask for changes, as yourself
    #[arg(long, conflicts_with = "approve")]
    request_changes: bool,
    /// Your own words, above the summary
    #[arg(long, short, value_name = "TEXT")]
    message: Option<String>,
    /// Which of the findings that stand to post
    #[arg(long, default_value = "all")]
    findings: Chosen,
}

#[derive(Clone, Copy, ValueEnum)]
enum Chosen {
    All,
    Accepted,
    None,
}

impl Words {
    pub fn submission(self) -> Submission {
        let mut submission = Submission::default();
        submission.message = self.message.unwrap_or_default();
        submission.verdict = match (self.approve, self.request_changes) {
            (true, _) => Verdict::Approve,
            (_, true) => Verdict::RequestChanges,
            _ => Verdict::Comment,
        };
        submission.findings = match self.findings {
            Chosen::All => FindingsPosted::All,
            Chosen::Accepted => FindingsPosted::Accepted,
            Chosen::None => FindingsPosted::None,
        };
        submission
    }
}

#[derive(Args)]
pub struct Open {
    /// One repository's pull requests, in place of the inbox
    #[arg(long, value_name = "OWNER/REPO")]
    pub repo: Option<String>,
    /// Only this section of the inbox; may be repeated
    #[arg(long, conflicts_with = "repo")]
    pub section: Vec<SectionName>,
    /// Post each result as one GitHub review
    #[arg(long)]
    pub post: bool,
    /// Review pull requests from forks with the built-in rules only
    #[arg(long)]
    pub forks_by_rules: bool,
    /// Only show what would be reviewed, with the estimated tokens and cost
    #[arg(long, conflicts_with = "post")]
    pub estimate: bool,
    #[command(flatten)]
    pub how: How,
}

#[derive(Args)]
pub struct Repo {
    #[arg(value_name = "OWNER/REPO")]
    pub name: String,
    /// List its open pull requests in the inbox
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub watch: Option<bool>,
    /// Let the app post complete reviews without asking
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub auto_post: Option<bool>,
    /// Set a commit status when posting
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub status: Option<bool>,
    /// Add the label bug, enhancement or docs when first posting
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub labels: Option<bool>,
    /// Keep this file's text for while the repository has no .hermes.yml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// That file's encoding, such as gbk [default: a guess]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Reason {
    MissingContext,
    RuleTooBroad,
    WrongFile,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum SectionName {
    Mine,
    Requested,
    Repositories,
}

impl How {
    pub fn options(&self, post: bool, out: &Output) -> Result<RunOptions> {
        let model = match self {
            Self { no_model: true, .. } => ModelUse::Never,
            Self { require_model: true, .. } => ModelUse::Required,
            _ => ModelUse::IfSet,
        };
        let config = self.config.as_deref().map(|file| read_text(file, self.encoding, out)).transpose()?;
        Ok(RunOptions { config, model, post })
    }
}

/// The text of a file that an argument names. A guess at its encoding is said on stderr.
pub fn read_text(file: &Path, encoding: Option<Encoding>, out: &Output) -> Result<String> {
    let decoded = read_text_with(file, encoding)?;
    if let Some(guess) = decoded.guess {
        out.note(&out.text("reviewer.cli.warning", &[("message", &guess.message(out.language))]));
    }
    Ok(decoded.text)
}
