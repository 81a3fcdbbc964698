//! `hdesk review`: its arguments, and which call each command makes.

mod annotations;
mod findings;
mod lists;
mod running;

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum, builder::BoolishValueParser};
use hermes_core::{
    Desk, Error, Result,
    review::{
        BatchScope, Decision, FindingId, ModelUse, RepoName, ReviewId, Reviews, RunOptions, Section, Target,
        config::DismissReason, read_text,
    },
};
use serde_json::json;

use crate::output::{Exit, Output, plain};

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
    /// Show what posting a review would send
    Preview { review: i64 },
    /// Post a past review; what is on the pull request already is left out
    Post { review: i64 },
    /// List the repositories that your tokens can see
    Repos {
        #[arg(long, value_name = "WORD")]
        search: Option<String>,
    },
    /// Show or change one repository's settings
    Repo(Repo),
    /// Sign in with the token of your gh login
    Login,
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
}

#[derive(Args)]
pub struct Open {
    /// One repository's pull requests, in place of the inbox
    #[arg(long, value_name = "OWNER/REPO")]
    repo: Option<String>,
    /// Only this section of the inbox; may be repeated
    #[arg(long, conflicts_with = "repo")]
    section: Vec<SectionName>,
    /// Post each result as one GitHub review
    #[arg(long)]
    post: bool,
    /// Review pull requests from forks with the built-in rules only
    #[arg(long)]
    forks_by_rules: bool,
    /// Only show what would be reviewed, with the estimated tokens and cost
    #[arg(long, conflicts_with = "post")]
    estimate: bool,
    #[command(flatten)]
    how: How,
}

#[derive(Args)]
pub struct Repo {
    #[arg(value_name = "OWNER/REPO")]
    name: String,
    /// List its open pull requests in the inbox
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    watch: Option<bool>,
    /// Let the app post complete reviews without asking
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    auto_post: Option<bool>,
    /// Set a commit status when posting
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    status: Option<bool>,
    /// Add the label bug, enhancement or docs when first posting
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    labels: Option<bool>,
    /// Keep this file's text for while the repository has no .hermes.yml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Reason {
    MissingContext,
    RuleTooBroad,
    WrongFile,
}

#[derive(Clone, Copy, ValueEnum)]
enum SectionName {
    Mine,
    Requested,
    Repositories,
}

impl How {
    fn options(&self, post: bool) -> Result<RunOptions> {
        let model = match self {
            Self { no_model: true, .. } => ModelUse::Never,
            Self { require_model: true, .. } => ModelUse::Required,
            _ => ModelUse::IfSet,
        };
        Ok(RunOptions { config: self.config.as_deref().map(read_text).transpose()?, model, post })
    }
}

pub async fn run(command: Command, desk: &Desk, out: &Output) -> Result<Exit> {
    let reviews = desk.reviews();
    let here = || std::env::current_dir().map_err(|cause| Error::reading(".".as_ref(), &cause));
    match command {
        Command::Inbox { offline } => {
            let inbox = if offline { reviews.inbox().await? } else { reviews.refresh().await? };
            out.result(&inbox, || lists::inbox(&inbox, desk.clock().now(), out));
            let problems = inbox.sections.iter().flat_map(|section| &section.problems);
            return Ok(if offline { Exit::Done } else { running::report(problems, out) });
        }
        Command::Open(open) => return review_open(open, reviews, out).await,
        Command::Pr { pull, post, how } => {
            return running::one(reviews, Target::Pull { pull }, how.options(post)?, out).await;
        }
        Command::Local { base, how } => {
            return running::one(
                reviews,
                Target::Checkout { folder: here()?, base },
                how.options(false)?,
                out,
            )
            .await;
        }
        Command::Diff { file, how } => {
            let (options, text) = (how.options(false)?, read_text(&file)?);
            return running::one(reviews, Target::Diff { text, folder: here().ok() }, options, out).await;
        }
        Command::List { search, limit } => {
            let found = match search {
                Some(words) => reviews.search(&words, limit).await?,
                None => reviews.list(None, limit).await?,
            };
            out.result(&found, || lists::reviews(&found, desk.clock().now(), out));
        }
        Command::Show { review } => {
            let review = reviews.review(ReviewId(review)).await?;
            out.result(&review, || findings::review(&review, out));
        }
        Command::Stop { review } => {
            match review {
                Some(id) => reviews.stop(reviews.review(ReviewId(id)).await?.summary.id).await?,
                None => reviews.stop_batch().await?,
            }
            done("reviewer.cli.stopping", out);
        }
        Command::Delete { review } => {
            reviews.delete(ReviewId(review)).await?;
            done("reviewer.cli.deleted", out);
        }
        Command::Accept { finding } => decide(reviews, finding, Decision::Accept, out).await?,
        Command::Edit { finding, message } => {
            decide(reviews, finding, Decision::Edit { message }, out).await?
        }
        Command::Reopen { finding } => decide(reviews, finding, Decision::Reopen, out).await?,
        Command::Dismiss { finding, reason, note } => {
            let reason = match reason {
                Reason::MissingContext => DismissReason::MissingContext,
                Reason::RuleTooBroad => DismissReason::RuleTooBroad,
                Reason::WrongFile => DismissReason::WrongFile,
            };
            decide(reviews, finding, Decision::Dismiss { reason, note }, out).await?;
        }
        Command::Preview { review } => {
            let preview = reviews.preview(ReviewId(review)).await?;
            out.result(&preview, || findings::preview(&preview, out));
        }
        Command::Post { review } => {
            let posted = reviews.post(ReviewId(review), None).await?;
            let key = if posted.created { "reviewer.cli.posted" } else { "reviewer.cli.nothing_new" };
            out.result(&posted, || out.text(key, &[("url", posted.url.as_deref().unwrap_or_default())]));
            return Ok(running::report(&posted.problem, out));
        }
        Command::Repos { search } => {
            let (mut list, word) = (reviews.repositories().await?, search.unwrap_or_default().to_lowercase());
            list.repositories.retain(|repository| repository.name.as_str().to_lowercase().contains(&word));
            out.result(&list, || lists::repositories(&list.repositories));
            return Ok(list.problems.iter().map(|error| out.failure(error)).max().unwrap_or(Exit::Done));
        }
        Command::Repo(repo) => configure(repo, reviews, out).await?,
        Command::Login => {
            let login = reviews.sign_in_with_gh().await?;
            out.result(&json!({ "login": login }), || {
                out.text("github.check.signed_in", &[("login", &login)])
            });
        }
        Command::Replies => {
            let count = reviews.collect_replies().await?;
            let words = || out.text("reviewer.cli.replies", &[("count", &count.to_string())]);
            out.result(&json!({ "dismissed": count }), words);
        }
        Command::Figures { weeks } => {
            let figures = reviews.figures(weeks).await?;
            out.result(&figures, || lists::figures(&figures, out));
        }
        Command::Weekly { weeks_ago, push } => {
            if push {
                reviews.push_weekly_report(weeks_ago).await?;
                out.note(&out.text("reviewer.cli.queued", &[]));
            }
            let report = reviews.weekly_report(weeks_ago).await?;
            out.result(&report, || plain(&report.markdown));
        }
    }
    Ok(Exit::Done)
}

fn done(key: &str, out: &Output) {
    out.result(&json!({ "ok": true }), || out.text(key, &[]));
}

async fn review_open(open: Open, reviews: &Reviews, out: &Output) -> Result<Exit> {
    let section = |name: &SectionName| match name {
        SectionName::Mine => Section::Mine,
        SectionName::Requested => Section::Requested,
        SectionName::Repositories => Section::Repositories,
    };
    let scope = BatchScope {
        sections: (!open.section.is_empty()).then(|| open.section.iter().map(section).collect()),
        repo: open.repo.as_deref().map(str::parse).transpose()?,
        forks_by_rules: open.forks_by_rules,
    };
    let options = open.how.options(open.post)?;
    if !open.estimate {
        return running::batch(reviews, &scope, &options, out).await;
    }
    let sections = if scope.repo.is_none() { reviews.refresh().await?.sections } else { Vec::new() };
    let estimate = reviews.estimate(&scope, &options).await?;
    out.result(&estimate, || lists::estimate(&estimate, out));
    Ok(running::report(sections.iter().flat_map(|section| &section.problems), out))
}

async fn decide(reviews: &Reviews, finding: i64, decision: Decision, out: &Output) -> Result<()> {
    let offer = reviews.triage(FindingId(finding), decision).await?;
    out.result(&json!({ "id": finding, "offer": offer }), || match &offer {
        Some(offer) => format!("{}\n\n{}", out.text("reviewer.cli.dismissed", &[]), plain(&offer.snippet)),
        None => out.text("reviewer.cli.saved", &[]),
    });
    Ok(())
}

async fn configure(repo: Repo, reviews: &Reviews, out: &Output) -> Result<()> {
    let name: RepoName = repo.name.parse()?;
    let mut settings = reviews.repo_settings(&name).await?;
    let before = settings.clone();
    settings.watched = repo.watch.or(settings.watched);
    settings.auto_post = repo.auto_post.unwrap_or(settings.auto_post);
    settings.commit_status = repo.status.unwrap_or(settings.commit_status);
    settings.labels = repo.labels.unwrap_or(settings.labels);
    if let Some(file) = &repo.config {
        settings.config = read_text(file)?;
    }
    if settings != before {
        for warning in reviews.set_repo_settings(&name, settings.clone()).await? {
            out.note(&warning.message(out.language));
        }
    }
    out.result(&settings, || lists::repo_settings(&settings));
    Ok(())
}
