//! Rows of a run's events, phases and spending.

use rusqlite::{Connection, params};

use super::{Json, all, json, optional_json, versions::VersionId};
use crate::{
    Error, Moment, Result,
    research::{EventKind, Phase, TaskId},
    services::Usage,
    store::Tx,
};

/// Where in a run something happens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(in crate::research) struct PhaseBranch {
    /// Absent for the run as a whole, and for calls about a finished report.
    pub phase: Option<Phase>,
    /// 0 for the phase itself.
    pub branch: u32,
}

impl From<Phase> for PhaseBranch {
    fn from(phase: Phase) -> Self {
        Self { phase: Some(phase), branch: 0 }
    }
}

pub(in crate::research) fn add_event(
    tx: &Tx,
    version: VersionId,
    at: PhaseBranch,
    now: Moment,
    what: &EventKind,
) -> Result<()> {
    let tool = match what {
        EventKind::Searched { .. } | EventKind::SearchFailed { .. } => Some("search"),
        EventKind::Read { .. } | EventKind::Unread { .. } => Some("fetch"),
        EventKind::Tool { tool, .. } => Some(tool.as_str()),
        _ => None,
    };
    let sql = "INSERT INTO research_events (version_id, at, phase, branch, tool, what) VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
    tx.prepare_cached(sql)?.execute(params![
        version.0,
        now,
        at.phase.map(Json),
        at.branch,
        tool,
        Json(what)
    ])?;
    Ok(())
}

/// The warnings of all versions, each once.
pub(in crate::research) fn warnings_of_task(db: &Connection, task: TaskId) -> Result<Vec<Error>> {
    let sql =
        "SELECT DISTINCT what -> 'error' FROM research_events JOIN research_versions v ON v.id = version_id
               WHERE task_id = ?1 AND tool IS NULL AND what ->> 'kind' = 'warning'";
    all(db, sql, [task.0], |row| row.get(0))
}

/// The address that a gateway last opened for this branch.
pub(in crate::research) fn last_opened(
    db: &Connection,
    version: VersionId,
    at: PhaseBranch,
) -> Result<Option<String>> {
    let sql = "SELECT what ->> 'preview' FROM research_events
               WHERE version_id = ?1 AND phase = ?2 AND branch = ?3 AND tool = 'web_extract' ORDER BY id DESC LIMIT 1";
    Ok(all(db, sql, params![version.0, at.phase.map(Json), at.branch], |row| row.get(0))?.pop())
}

pub(in crate::research) fn add_spending(
    tx: &Tx,
    version: VersionId,
    at: PhaseBranch,
    usage: &Usage,
) -> Result<()> {
    let sql = "INSERT INTO research_spending VALUES (?1, ?2, ?3, ?4)";
    tx.prepare_cached(sql)?.execute(params![version.0, at.phase.map(Json), at.branch, Json(usage)])?;
    Ok(())
}

pub(in crate::research) fn spending(
    db: &Connection,
    version: VersionId,
) -> Result<Vec<(PhaseBranch, Usage)>> {
    all(db, "SELECT * FROM research_spending WHERE version_id = ?1", [version.0], |row| {
        Ok((
            PhaseBranch { phase: optional_json(row, "phase")?, branch: row.get("branch")? },
            json(row, "usage")?,
        ))
    })
}

pub(in crate::research) fn total<'a>(spending: impl IntoIterator<Item = &'a (PhaseBranch, Usage)>) -> Usage {
    let mut total = Usage::default();
    for (_, usage) in spending {
        total += *usage;
    }
    total
}

/// When anything was last heard of the run. The time of interrupted work is counted up to then.
pub(in crate::research) fn last_heard(db: &Connection, version: VersionId) -> Result<Moment> {
    let sql = "SELECT coalesce(max(at), 0) FROM research_events WHERE version_id = ?1";
    Ok(db.query_row(sql, [version.0], |row| row.get(0))?)
}

/// Marks whatever was going on as stopped, and withdraws what was asked of the user.
pub(in crate::research) fn halt_work(tx: &Tx, version: VersionId) -> Result<()> {
    tx.execute(
        "UPDATE research_work SET state = 'stopped', activity = NULL, running_since = NULL,
         elapsed_ms = elapsed_ms + max(0, ?2 - running_since) WHERE version_id = ?1 AND state = 'running'",
        params![version.0, last_heard(tx, version)?],
    )?;
    tx.execute("DELETE FROM research_approvals WHERE version_id = ?1", [version.0])?;
    Ok(())
}
