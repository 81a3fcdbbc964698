//! `hdesk review`: which call each command makes.

mod annotations;
mod app;
mod arguments;
mod findings;
mod finishing;
mod lists;
mod reading;
mod running;

pub use arguments::Command;
use arguments::{Open, Reason, Repo, SectionName, read_text};
use hermes_core::{
    Desk, Error, Result,
    review::{
        BatchScope, Decision, FindingId, RepoName, RepoSettingsChange, ReviewId, Reviews, Section, Target,
        Verdict, config::DismissReason,
    },
};
use serde_json::json;

use crate::output::{Exit, Output, plain};

pub async fn run(command: Command, desk: &Desk, out: &Output) -> Result<Exit> {
    let reviews = desk.reviews();
    let here = || std::env::current_dir().map_err(|cause| Error::reading(".".as_ref(), &cause));
    match command {
        Command::Inbox { offline } => {
            let stored = reviews.inbox().await?;
            // With an App and no token, deliveries fill the inbox.
            let is_delivered = !stored.signed_in
                && !stored.pulls.is_empty()
                && !reviews.app_status().await?.repositories.is_empty();
            let offline = offline || is_delivered;
            let inbox = if offline { stored } else { reviews.refresh().await? };
            out.result(&inbox, || lists::inbox(&inbox, desk.clock().now(), out));
            let problems = inbox.sections.iter().flat_map(|section| &section.problems);
            return Ok(if offline { Exit::Done } else { running::report(problems, out) });
        }
        Command::Open(open) => return review_open(open, reviews, out).await,
        Command::Pr { pull, post, how } => {
            return running::one(reviews, Target::Pull { pull }, &how, post, out).await;
        }
        Command::Local { base, how } => {
            return running::one(reviews, Target::Checkout { folder: here()?, base }, &how, false, out).await;
        }
        Command::Diff { file, how } => {
            let target = Target::Diff { text: read_text(&file, how.encoding, out)?, folder: Some(here()?) };
            return running::one(reviews, target, &how, false, out).await;
        }
        Command::List { search, limit } => {
            let found = match search {
                Some(words) => reviews.search(&words, limit).await?,
                None => reviews.list(None, limit).await?,
            };
            out.result(&found, || lists::reviews(&found, desk.clock().now(), out));
        }
        Command::Show { review } => {
            let review = reviews.detail(ReviewId(review)).await?;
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
        Command::Restore { finding, undo } => {
            reviews.restore(FindingId(finding), !undo).await?;
            done("reviewer.cli.saved", out);
        }
        Command::Dismiss { finding, reason, note } => {
            let reason = match reason {
                Reason::MissingContext => DismissReason::MissingContext,
                Reason::RuleTooBroad => DismissReason::RuleTooBroad,
                Reason::WrongFile => DismissReason::WrongFile,
            };
            decide(reviews, finding, Decision::Dismiss { reason, note }, out).await?;
        }
        Command::Finishing(command) => return finishing::run(command, reviews, out).await,
        Command::Preview { review, words } => {
            let submission = words.submission();
            let preview = reviews.preview_submission(ReviewId(review), submission.findings).await?;
            if let Some(refusal) =
                preview.cannot_judge.clone().filter(|_| submission.verdict != Verdict::Comment)
            {
                return Err(refusal);
            }
            out.result(&preview, || findings::preview(&preview, &submission, out));
        }
        Command::Post { review, words } => {
            let report = reviews.submit(ReviewId(review), &words.submission(), None).await?;
            let posted = &report.posted;
            let key = if posted.created { "reviewer.cli.posted" } else { "reviewer.cli.nothing_new" };
            out.result(&report, || out.text(key, &[("url", posted.url.as_deref().unwrap_or_default())]));
            for warning in &report.warnings {
                out.warn(warning);
            }
            return Ok(running::report(&posted.problem, out));
        }
        Command::Repos { search } => {
            let (mut list, word) = (reviews.repositories().await?, search.unwrap_or_default().to_lowercase());
            list.repositories.retain(|repository| repository.name.as_str().to_lowercase().contains(&word));
            out.result(&list, || lists::repositories(&list.repositories));
            return Ok(list.problems.iter().map(|error| out.failure(error)).max().unwrap_or(Exit::Done));
        }
        Command::Repo(repo) => configure(repo, reviews, out).await?,
        Command::Login { with_token, owner, bot } => {
            let key = match owner {
                Some(owner) => format!("github.owner_token.{}", owner.trim().to_lowercase()),
                None if bot => "github.bot_token".to_owned(),
                None => "github.token".to_owned(),
            };
            let login = match with_token {
                true => reviews.save_token(&key, &read_text("-".as_ref(), None, out)?).await?,
                false => reviews.sign_in_with_gh().await?,
            };
            out.result(&json!({ "login": login }), || {
                out.text("github.check.signed_in", &[("login", &login)])
            });
        }
        Command::App(command) => app::run(command, desk, out).await?,
        Command::Replies => {
            let count = reviews.collect_replies().await?;
            let words = || out.text("reviewer.cli.replies", &[("count", &count.to_string())]);
            out.result(&json!({ "dismissed": count }), words);
        }
        Command::Figures { weeks } => {
            let figures = reviews.figures_detail(weeks).await?;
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
    let options = open.how.options(open.post, out)?;
    let reviews = &reviews.with_encoding(open.how.encoding);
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
    let mut change = RepoSettingsChange::default();
    (change.watched, change.auto_post) = (repo.watch, repo.auto_post);
    (change.commit_status, change.labels) = (repo.status, repo.labels);
    if let Some(file) = &repo.config {
        change.config = Some(read_text(file, repo.encoding, out)?);
    }
    let changed = reviews.change_repo_settings(&name, change).await?;
    for warning in &changed.warnings {
        out.note(&warning.message(out.language));
    }
    out.result(&changed.settings, || lists::repo_settings(&changed.settings));
    Ok(())
}
