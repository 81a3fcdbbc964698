//! Pull request review: the inbox, the reviewer and posting.
//!
//! A run (`run`) loads a change (`source`), has it read (`reviewer`) and stores the result (`record`). People
//! then judge the findings (`triage`), add their own words (`finish`) and send it all to GitHub (`publish`).

mod app;
mod batch;
pub mod config;
pub mod diff;
mod fault;
mod figures;
mod finding;
mod finish;
mod inbox;
mod library;
mod publish;
mod record;
mod repos;
mod reviewer;
mod rules;
mod run;
mod schedule;
mod source;
#[cfg(test)]
mod tests;
mod triage;
mod weekly;

pub use app::{AppSetup, AppStatus, Delivery, SetupPage};
pub use batch::{
    Batch, BatchItem, BatchScope, BatchState, Estimate, ItemState, PlannedPull, Starter, Unneeded,
};
pub use figures::{
    Acceptance, Figures, FiguresDetail, MonthSpending, RuleFigure, UndecidedFigure, WeekFigures,
};
pub use finding::{Finding, FindingId, FoundBy, LevelCounts, Problem, Triage};
pub use finish::{
    ChangesSince, CheckResult, CheckState, CommentId, Conversation, FileMark, Message, ModelAnswer,
    OwnComment, Place, Side, Thread, ViewedState, Worksheet,
};
pub use inbox::{Inbox, InboxPull, PullFacts, Section, SectionState};
pub use publish::{
    CommitState, FindingsPosted, LineComment, PlacedComment, PostReport, Posted, Preview, Submission,
    SubmissionPreview, Verdict,
};
pub use record::{
    Activity, ConfigSource, Outcome, Review, ReviewId, ReviewKind, ReviewSummary, SkipReason, SkippedFile,
    Stage,
    detail::{Filter, FilteredFinding, ReviewDetail},
};
pub use repos::{ChangedRepoSettings, RepoSettings, RepoSettingsChange, Repository, RepositoryList};
pub use run::{ModelUse, RunOptions, Target};
use rusqlite::Connection;
pub use source::{read_text, read_text_with};
pub use triage::{Decision, Dismissal};
pub use weekly::WeeklyReport;

pub use crate::services::github::{PullRef, RepoName};
use crate::{
    Encoding, Result,
    context::Context,
    services::Services,
    store::{Lease, Leases},
};

#[derive(Clone)]
pub struct Reviews {
    context: Context,
    services: Services,
    encoding: Option<Encoding>,
}

impl Reviews {
    pub(crate) fn new(context: Context, services: Services) -> Self {
        Self { context, services, encoding: None }
    }

    /// A handle whose reviews read a repository's files and `.hermes.yml` in `encoding`, in place of a guess.
    pub fn with_encoding(&self, encoding: Option<Encoding>) -> Self {
        Self { encoding, ..self.clone() }
    }

    /// Whether a review or a batch is under way.
    pub async fn is_busy(&self) -> Result<bool> {
        let batch_runs = self.batch().await?.is_some_and(|batch| batch.state == BatchState::Running);
        Ok(batch_runs || !self.running().await?.is_empty())
    }

    async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection, &Leases) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.context.store.clone();
        self.context.store.read(move |db| query(db, store.leases())).await
    }

    async fn wait_for_lease(&self, resource: &str) -> Result<Lease> {
        self.context.store.wait_for_lease(resource).await
    }
}

/// Runs `work` without waiting for it. Whatever it could record about a failure, it has.
fn in_background<T>(work: impl Future<Output = Result<T>> + Send + 'static) {
    tokio::spawn(async move {
        if let Err(error) = work.await {
            tracing::warn!("review work in the background failed: {error}");
        }
    });
}
