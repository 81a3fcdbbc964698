//! Records how each phase and branch is getting on.

use rusqlite::params;

use super::{Run, is_over_budget, lock};
use crate::{
    Result,
    research::{
        Activity, EventKind, Phase, WorkState,
        rows::{
            Json,
            timeline::{self, PhaseBranch},
        },
    },
};

const AT_BRANCH: &str = "version_id = ?1 AND phase = ?2 AND branch = ?3";

impl Run {
    /// Does `work` as the phase or branch `at`. Passing through finished work again changes no record.
    pub async fn work<T>(
        &self,
        at: impl Into<PhaseBranch>,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let (version, at, began) = (self.version.id, at.into(), self.context.clock.now());
        let phase = at.phase.map(Json);
        self.journal.note(move |tx| {
            let sql = "INSERT INTO research_work (version_id, phase, branch, state, running_since)
                       VALUES (?1, ?2, ?3, 'running', ?4) ON CONFLICT DO UPDATE
                       SET state = 'running', running_since = ?4, error = NULL WHERE state != 'done'";
            if tx.execute(sql, params![version.0, phase, at.branch, began])? > 0 && at.branch == 0 {
                timeline::add_event(tx, version, at, began, &EventKind::PhaseStarted)?;
            }
            Ok(())
        });

        let outcome = Box::pin(work).await;

        let (error, now) = (outcome.as_ref().err().cloned(), self.context.clock.now());
        let (state, event) = match (&error, at.branch) {
            (None, 0) => (WorkState::Done, Some(EventKind::PhaseDone)),
            (None, _) => (WorkState::Done, None),
            (Some(error), _) if is_over_budget(error) => (WorkState::Stopped, None),
            (Some(_), 0) => (WorkState::Failed, None),
            (Some(error), _) => (WorkState::Failed, Some(EventKind::BranchFailed { error: error.clone() })),
        };
        self.journal.note(move |tx| {
            let sql = format!(
                "UPDATE research_work SET state = ?4, error = ?5, activity = NULL, running_since = NULL,
                 elapsed_ms = elapsed_ms + max(0, ?6 - running_since) WHERE {AT_BRANCH} AND state = 'running'"
            );
            let values = params![version.0, at.phase.map(Json), at.branch, Json(state), error, now];
            match (tx.execute(&sql, values)?, event) {
                (1, Some(event)) => timeline::add_event(tx, version, at, now, &event),
                _ => Ok(()),
            }
        });
        outcome
    }

    /// Shows a branch as waiting its turn.
    pub fn announce_branch(&self, phase: Phase, branch: u32, question: &str) -> PhaseBranch {
        let (version, question) = (self.version.id, question.to_owned());
        let sql = "INSERT OR IGNORE INTO research_work (version_id, phase, branch, question) VALUES (?1, ?2, ?3, ?4)";
        self.journal.note(move |tx| {
            Ok(tx.execute(sql, params![version.0, Json(phase), branch, question]).map(drop)?)
        });
        PhaseBranch { phase: Some(phase), branch }
    }

    pub fn count_quotes(&self, at: PhaseBranch, count: usize) {
        self.set(at, "quotes", count as u32);
    }

    /// Cheap to call for every piece of a stream.
    pub fn doing(&self, at: PhaseBranch, activity: Activity) {
        if lock(&self.activities).insert(at, activity) != Some(activity) {
            self.set(at, "activity", Json(activity));
        }
    }

    fn set(&self, at: PhaseBranch, column: &'static str, value: impl rusqlite::ToSql + Send + 'static) {
        let version = self.version.id;
        self.journal.note(move |tx| {
            let sql =
                format!("UPDATE research_work SET {column} = ?4 WHERE {AT_BRANCH} AND state = 'running'");
            Ok(tx.execute(&sql, params![version.0, at.phase.map(Json), at.branch, value]).map(drop)?)
        });
    }
}
