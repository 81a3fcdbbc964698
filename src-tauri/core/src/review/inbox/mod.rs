//! The inbox as it was last fetched, with each pull request's latest review.

mod fetch;
pub(super) mod versions;
mod watch;

use rusqlite::{Connection, OptionalExtension};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Outcome, PullRef, RepoName, ReviewSummary, Reviews,
    finish::fault::FinishFault,
    record::{Json, read},
    source::mask_text,
};
use crate::{
    Error, Moment, Result,
    jobs::Kind,
    redact::Secret,
    services::github::{Github, shapes},
    store::{Leases, Topic},
};

const REFRESH: Kind = Kind { topic: Some(Topic::Review), ..Kind::named("review-inbox") };

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[ts(export, export_to = "review/")]
pub enum Section {
    Mine,
    Requested,
    /// Every open pull request in the repositories that the user owns or has ticked.
    Repositories,
}

impl Section {
    pub const ALL: [Self; 3] = [Self::Mine, Self::Requested, Self::Repositories];
}

/// What GitHub last said about a pull request.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "review/")]
pub struct PullFacts {
    pub repo: RepoName,
    pub number: u32,
    pub title: String,
    pub author: String,
    pub url: Option<String>,
    pub open: bool,
    pub draft: bool,
    pub fork: bool,
    pub head: String,
    pub additions: u32,
    pub deletions: u32,
    pub changed_files: u32,
    pub created_at: Moment,
    pub updated_at: Moment,
}

impl PullFacts {
    pub(super) fn new(name: &PullRef, pull: &shapes::Pull, now: Moment) -> Self {
        Self {
            repo: name.repo.clone(),
            number: name.number,
            title: mask_text(&pull.title),
            author: pull.user.login.clone(),
            url: pull.html_url.clone(),
            open: pull.is_open(),
            draft: pull.draft,
            fork: pull.is_from_fork(),
            head: pull.head.sha.clone(),
            additions: pull.additions.unwrap_or(0),
            deletions: pull.deletions.unwrap_or(0),
            changed_files: pull.changed_files.unwrap_or(0),
            created_at: pull.created_at.unwrap_or(now),
            updated_at: pull.updated_at.unwrap_or(now),
        }
    }

    pub fn name(&self) -> PullRef {
        PullRef { repo: self.repo.clone(), number: self.number }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct InboxPull {
    #[serde(flatten)]
    pub facts: PullFacts,
    /// Empty for one that was opened by its URL.
    pub sections: Vec<Section>,
    pub review: Option<ReviewSummary>,
    /// Whether the head has moved since that review.
    pub new_commits: bool,
}

impl InboxPull {
    /// Whether the user has something to do here: a request to answer, or findings or a failure to look at.
    fn needs_attention(&self) -> bool {
        let requested = self.sections.contains(&Section::Requested);
        match &self.review {
            _ if self.facts.draft => false,
            None => requested,
            Some(_) if self.new_commits => requested || self.sections.contains(&Section::Mine),
            Some(review) => match review.outcome {
                Outcome::Partial | Outcome::Failed | Outcome::Interrupted => true,
                Outcome::Findings if review.posted_at.is_none() => true,
                Outcome::Findings if review.counts.error > 0 && self.sections.contains(&Section::Mine) => {
                    true
                }
                _ => requested && review.posted_at.is_none(),
            },
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct SectionState {
    pub section: Section,
    /// When it was last read, in whole or in part.
    pub fetched_at: Option<Moment>,
    /// What the last fetch could not read, each naming the repository or host. Earlier rows are kept.
    pub problems: Vec<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "review/")]
pub struct Inbox {
    pub signed_in: bool,
    pub refreshing: bool,
    pub sections: Vec<SectionState>,
    /// Each once, most recently updated first.
    pub pulls: Vec<InboxPull>,
}

impl Reviews {
    /// Answers at once from the last fetch.
    pub async fn inbox(&self) -> Result<Inbox> {
        let signed_in = self.services.github.is_signed_in().await?;
        self.read(move |db, leases| {
            let state = |section: Section| -> Result<SectionState> {
                let sql = "SELECT fetched_at, problems FROM review_sections WHERE section = ?1";
                let row = db.query_row(sql, [Json(section)], |row| row.try_into()).optional()?;
                let (fetched_at, Json(problems)) = row.unwrap_or((None, Json(Vec::new())));
                Ok(SectionState { section, fetched_at, problems })
            };
            Ok(Inbox {
                signed_in,
                refreshing: leases.is_held(db, &REFRESH.lease(""))?,
                sections: Section::ALL.into_iter().map(state).collect::<Result<_>>()?,
                pulls: listed(db)?
                    .into_iter()
                    .map(|facts| with_review(db, leases, facts))
                    .collect::<Result<_>>()?,
            })
        })
        .await
    }

    /// Any pull request that was ever listed or reviewed, by `OWNER/REPO#N`.
    pub async fn pull(&self, subject: &str) -> Result<Option<InboxPull>> {
        let subject = subject.to_owned();
        self.read(move |db, leases| {
            stored(db, &subject)?.map(|facts| with_review(db, leases, facts)).transpose()
        })
        .await
    }

    pub async fn needing_attention(&self, limit: u32) -> Result<Vec<InboxPull>> {
        self.read(move |db, leases| {
            let pulls = listed(db)?.into_iter().map(|facts| with_review(db, leases, facts));
            let wanted = pulls.filter(|pull| pull.as_ref().map_or(true, InboxPull::needs_attention));
            wanted.take(limit as usize).collect()
        })
        .await
    }

    /// Saves the token of the user's `gh` login, and gives the account's name.
    pub async fn sign_in_with_gh(&self) -> Result<String> {
        self.services.github.sign_in_with_gh().await
    }

    /// Saves a token as `github.token`, `github.bot_token` or `github.owner_token.OWNER` once GitHub has taken it,
    /// and gives the account's name.
    pub async fn save_token(&self, key: &str, token: &str) -> Result<String> {
        let token = Secret::new(token);
        if !Github::is_token_key(key) {
            return Err(FinishFault::NotATokenKey { key: key.to_owned() }.into());
        }
        if token.expose().is_empty() {
            return Err(FinishFault::NoText.into());
        }
        let tried = self.services.github.account_of(&token).await;
        let login = tried.map_err(|cause| FinishFault::TokenNotSaved { cause })?;
        self.context.config.set(key, token.expose().into()).await?;
        Ok(login)
    }
}

pub(super) fn stored(db: &Connection, subject: &str) -> Result<Option<PullFacts>> {
    let mut query = db.prepare_cached("SELECT facts FROM review_pulls WHERE subject = ?1")?;
    Ok(query.query_row([subject], |row| row.get(0)).optional()?.map(|Json(facts)| facts))
}

fn listed(db: &Connection) -> Result<Vec<PullFacts>> {
    let sql = "SELECT facts FROM review_pulls WHERE subject IN (SELECT subject FROM review_inbox)";
    let mut query = db.prepare_cached(sql)?;
    let rows = query.query_map([], |row| row.get(0).map(|Json(facts)| facts))?;
    let mut pulls: Vec<PullFacts> = rows.collect::<Result<_, _>>()?;
    pulls.retain(|facts| facts.open);
    pulls.sort_by_key(|facts| std::cmp::Reverse((facts.updated_at, facts.number)));
    Ok(pulls)
}

pub(super) fn with_review(db: &Connection, leases: &Leases, facts: PullFacts) -> Result<InboxPull> {
    let subject = facts.name().to_string();
    let mut query = db.prepare_cached("SELECT section FROM review_inbox WHERE subject = ?1")?;
    let rows = query.query_map([&subject], |row| row.get(0).map(|Json(section)| section))?;
    let mut sections: Vec<Section> = rows.collect::<Result<_, _>>()?;
    sections.sort_by_key(|section| *section as u8);
    let review = read::latest(db, leases, &subject)?;
    let reviewed_head = review.as_ref().and_then(|review| review.head.as_ref());
    let new_commits = reviewed_head.is_some_and(|head| *head != facts.head);
    Ok(InboxPull { facts, sections, review, new_commits })
}
