//! What spans the jobs: Today, search across everything, and export of everything.

mod export;
mod kept;

use serde::Serialize;
use ts_rs::TS;

use crate::{
    Desk, Result,
    memo::Memo,
    research::TaskSummary,
    review::{InboxPull, ReviewSummary},
    text::terms,
};

const RESEARCH_SHOWN: u32 = 5;
const PULLS_SHOWN: u32 = 8;

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "overview/")]
pub struct Today {
    /// Due and not yet handled, then the rest of today's reminders.
    pub memos: Vec<Memo>,
    /// Running and lately finished.
    pub research: Vec<TaskSummary>,
    /// Those that need the user, as last fetched.
    pub pulls: Vec<InboxPull>,
}

/// The newest matches of each kind.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "overview/")]
pub struct Found {
    pub memos: Vec<Memo>,
    pub research: Vec<TaskSummary>,
    /// Open pull requests in the inbox, reviewed or not.
    pub pulls: Vec<InboxPull>,
    /// Reviews of anything else.
    pub reviews: Vec<ReviewSummary>,
}

impl Desk {
    pub async fn today(&self) -> Result<Today> {
        let memos = self.memos().today().await?;
        let research = self.research().recent(RESEARCH_SHOWN).await?;
        Ok(Today { memos, research, pulls: self.reviews().needing_attention(PULLS_SHOWN).await? })
    }

    /// Up to `limit` of each kind that hold all of `words`.
    pub async fn search(&self, words: &str, limit: u32) -> Result<Found> {
        let wanted = terms(words);
        let matches = |pull: &InboxPull| {
            let text = format!("{} {}", name_of(pull), pull.facts.title).to_lowercase();
            !wanted.is_empty() && wanted.iter().all(|term| text.contains(term))
        };
        let inbox = self.reviews().inbox().await?.pulls;
        let pulls: Vec<InboxPull> = inbox.into_iter().filter(matches).take(limit as usize).collect();
        let mut reviews = self.reviews().search(words, limit).await?;
        reviews.retain(|review| !pulls.iter().any(|pull| name_of(pull) == review.subject));
        let memos = self.memos().search(words, limit as usize).await?;
        Ok(Found { memos, research: self.research().search(words, limit).await?, pulls, reviews })
    }

    /// Whether quitting now would interrupt research or a review.
    pub async fn is_busy(&self) -> Result<bool> {
        Ok(self.research().is_busy() || self.reviews().is_busy().await?)
    }
}

fn name_of(pull: &InboxPull) -> String {
    format!("{}#{}", pull.facts.repo, pull.facts.number)
}
