//! Rows of tasks and their versions.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Json, all, json, optional_json, timeline};
use crate::{
    Error, Moment, Result,
    research::{
        CritiquePoint, Judgement, Plan, SkippedDocument, Status, TaskId, TaskOptions, VersionKind,
        fault::ResearchFault, prose, run_config::RunConfig,
    },
    store::{Store, Topic, Tx, search::index_words},
};

/// Names a version across tasks, where its number does so only within one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::research) struct VersionId(pub i64);

pub(in crate::research) struct TaskRow {
    pub lease: String,
    pub goal: String,
    pub options: TaskOptions,
}

#[derive(Clone)]
pub(in crate::research) struct Version {
    pub id: VersionId,
    pub task: TaskId,
    pub number: u32,
    pub kind: VersionKind,
    pub parent: Option<u32>,
    /// As stored: see [`status_now`].
    pub status: Status,
    pub awaiting_plan: bool,
    pub error: Option<Error>,
    pub config: RunConfig,
    pub plan: Option<Plan>,
    pub skipped: Vec<SkippedDocument>,
    pub critique: Vec<CritiquePoint>,
    pub judgements: Option<Vec<Judgement>>,
    pub body: Option<String>,
    pub created_at: Moment,
    pub finished_at: Option<Moment>,
}

impl Version {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: VersionId(row.get("id")?),
            task: TaskId(row.get("task_id")?),
            number: row.get("number")?,
            kind: json(row, "kind")?,
            parent: row.get("parent")?,
            status: json(row, "status")?,
            awaiting_plan: row.get("awaiting_plan")?,
            error: row.get("error")?,
            config: json(row, "brief")?,
            plan: optional_json(row, "plan")?,
            skipped: json(row, "skipped")?,
            critique: json(row, "critique")?,
            judgements: optional_json(row, "judgements")?,
            body: row.get("body")?,
            created_at: row.get("created_at")?,
            finished_at: row.get("finished_at")?,
        })
    }

    pub fn finished_body(&self) -> Result<&str> {
        let unfinished = ResearchFault::NotFinished { id: self.task.0, version: self.number };
        Ok(self.body.as_deref().ok_or(unfinished)?)
    }
}

pub(in crate::research) fn task(db: &Connection, id: TaskId) -> Result<TaskRow> {
    let sql = "SELECT lease, goal, options FROM research_tasks WHERE id = ?1 AND deleted_at IS NULL";
    let read = |row: &Row| {
        Ok(TaskRow { lease: row.get("lease")?, goal: row.get("goal")?, options: json(row, "options")? })
    };
    Ok(db
        .prepare_cached(sql)?
        .query_row([id.0], read)
        .optional()?
        .ok_or(ResearchFault::NoSuchTask { id: id.0 })?)
}

/// The version with this number, or the newest.
pub(in crate::research) fn find(db: &Connection, id: TaskId, number: Option<u32>) -> Result<Version> {
    task(db, id)?;
    let sql = "SELECT * FROM research_versions WHERE task_id = ?1 AND NOT discarded
               AND number = coalesce(?2, number) ORDER BY number DESC LIMIT 1";
    let found = db.prepare_cached(sql)?.query_row(params![id.0, number], Version::from_row).optional()?;
    Ok(found.ok_or(ResearchFault::NoSuchVersion { id: id.0, version: number.unwrap_or(1) })?)
}

/// The version with this number, which must be finished, or the newest finished one.
pub(in crate::research) fn finished(db: &Connection, id: TaskId, number: Option<u32>) -> Result<Version> {
    task(db, id)?;
    let newest =
        "SELECT max(number) FROM research_versions WHERE task_id = ?1 AND status = 'done' AND NOT discarded";
    let number = number.or(db.query_row(newest, [id.0], |row| row.get(0))?);
    let version = find(db, id, Some(number.ok_or(ResearchFault::NoReport { id: id.0 })?))?;
    version.finished_body()?;
    Ok(version)
}

pub(in crate::research) fn of_task(db: &Connection, id: TaskId) -> Result<Vec<Version>> {
    let sql = "SELECT * FROM research_versions WHERE task_id = ?1 AND NOT discarded ORDER BY number";
    all(db, sql, [id.0], Version::from_row)
}

/// What `version` was made from, even if that has been discarded since.
pub(in crate::research) fn parent(db: &Connection, version: &Version) -> Result<Option<Version>> {
    let sql = "SELECT * FROM research_versions WHERE task_id = ?1 AND number = ?2";
    Ok(db.query_row(sql, params![version.task.0, version.parent], Version::from_row).optional()?)
}

/// What is stored as running has been interrupted unless a living process owns it.
pub(in crate::research) fn status_now(
    store: &Store,
    db: &Connection,
    id: TaskId,
    stored: Status,
) -> Result<Status> {
    let orphaned = stored == Status::Running && !store.leases().is_held(db, &task(db, id)?.lease)?;
    Ok(if orphaned { Status::Interrupted } else { stored })
}

/// Adds a running version, which shares the evidence of its parent. The caller holds the task's lease.
pub(in crate::research) fn add(
    tx: &Tx,
    id: TaskId,
    kind: VersionKind,
    parent: Option<&Version>,
    config: &RunConfig,
    now: Moment,
) -> Result<Version> {
    tx.execute(
        "UPDATE research_versions SET status = 'interrupted' WHERE task_id = ?1 AND status = 'running'",
        [id.0],
    )?;
    let version = tx.query_row(
        "INSERT INTO research_versions (task_id, number, kind, parent, status, created_at, brief)
         SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, 'running', ?4, ?5
         FROM research_versions WHERE task_id = ?1 RETURNING *",
        params![id.0, Json(kind), parent.map(|parent| parent.number), now, Json(config)],
        Version::from_row,
    )?;
    refresh_task(tx, id, now)?;
    Ok(version)
}

/// Ends a version's run, whichever way it went.
pub(in crate::research) fn end(
    tx: &Tx,
    version: &Version,
    status: Status,
    error: Option<&Error>,
    now: Moment,
) -> Result<()> {
    tx.execute(
        "UPDATE research_versions SET status = ?2, error = ?3, finished_at = ?4 WHERE id = ?1",
        params![version.id.0, Json(status), error, now],
    )?;
    timeline::halt_work(tx, version.id)?;
    refresh_task(tx, version.task, now)
}

/// Brings a task's row and its words in the search index up to date with its versions.
pub(in crate::research) fn refresh_task(tx: &Tx, id: TaskId, now: Moment) -> Result<()> {
    let versions = of_task(tx, id)?;
    let Some(newest) = versions.last() else { return Ok(()) };
    let body = versions.iter().rev().find_map(|version| version.body.as_deref()).unwrap_or_default();
    tx.execute(
        "UPDATE research_tasks SET version = ?2, status = ?3, summary = ?4, updated_at = ?5 WHERE id = ?1",
        params![id.0, newest.number, Json(newest.status), prose::opening(body), now],
    )?;
    let requests = versions.iter().map(|version| version.config.request.as_str());
    let sql = "SELECT coalesce(title, '') FROM research_tasks WHERE id = ?1";
    let title: String = tx.query_row(sql, [id.0], |row| row.get(0))?;
    let text: Vec<&str> = requests.chain([title.as_str(), newest.config.goal.as_str(), body]).collect();
    tx.execute(
        "REPLACE INTO research_search (rowid, words) VALUES (?1, ?2)",
        params![id.0, index_words(&text.join("\n"))],
    )?;
    tx.changed(Topic::Research, Some(id.0))
}
