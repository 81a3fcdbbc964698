//! The library of tasks: lists, search, tags, pins, and deletion that can be undone.

use std::{fs, path::Path};

use jiff::SignedDuration;
use rusqlite::{Connection, Row, named_params, params};

use super::{
    Awaiting, Research, Status, Task, TaskCursor, TaskFilter, TaskId, TaskOptions, TaskPage, TaskSummary,
    VersionSummary,
    fault::ResearchFault,
    rows::{self, Json, json, versions},
};
use crate::{
    Error, Result, outbox,
    store::{Store, Topic, Tx, search::match_query},
};

const MOST_TAGS: usize = 20;
const LONGEST_TAG: usize = 40;
const TRASH_KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);

const SUMMARY: &str = "SELECT id, goal, options, pinned, version, status, summary, created_at, updated_at,
    (SELECT json_group_array(tag) FROM research_tags WHERE task_id = t.id) AS tags
    FROM research_tasks t WHERE deleted_at IS NULL";

impl Research {
    pub async fn list(&self, filter: TaskFilter) -> Result<TaskPage> {
        let store = self.context.store.clone();
        self.context.store.read(move |db| list(&store, db, &filter)).await
    }

    pub async fn search(&self, words: &str, limit: u32) -> Result<Vec<TaskSummary>> {
        let filter = TaskFilter { search: words.to_owned(), limit: Some(limit), ..TaskFilter::default() };
        Ok(self.list(filter).await?.tasks)
    }

    /// The tasks on which something last happened.
    pub async fn recent(&self, limit: u32) -> Result<Vec<TaskSummary>> {
        let (store, sql) =
            (self.context.store.clone(), format!("{SUMMARY} ORDER BY updated_at DESC LIMIT ?1"));
        let recent = move |db: &_| {
            rows::all(db, &sql, [limit], summary)?
                .into_iter()
                .map(|task| as_of_now(&store, db, task))
                .collect()
        };
        self.context.store.read(recent).await
    }

    pub async fn task(&self, id: TaskId) -> Result<Task> {
        let store = self.context.store.clone();
        let load = move |db: &Connection| {
            let options = versions::task(db, id)?.options;
            let summary =
                as_of_now(&store, db, db.query_row(&format!("{SUMMARY} AND id = ?1"), [id.0], summary)?)?;
            let versions = versions::of_task(db, id)?.into_iter().map(|version| VersionSummary {
                version: version.number,
                kind: version.kind,
                parent: version.parent,
                request: version.config.request,
                status: if version.number == summary.version { summary.status } else { version.status },
                error: version.error,
                created_at: version.created_at,
                finished_at: version.finished_at,
            });
            Ok(Task { versions: versions.collect(), summary, options })
        };
        self.context.store.read(load).await
    }

    /// Every tag in use, the commonest first.
    pub async fn tags(&self) -> Result<Vec<String>> {
        let sql = "SELECT tag FROM research_tags JOIN research_tasks t ON t.id = task_id
                   WHERE deleted_at IS NULL GROUP BY tag ORDER BY count(*) DESC, tag";
        self.context.store.read(move |db| rows::all(db, sql, [], |row| row.get(0))).await
    }

    pub async fn set_tags(&self, id: TaskId, tags: Vec<String>) -> Result<()> {
        self.change(id, move |tx| replace_tags(tx, id, &tags)).await
    }

    pub async fn set_pinned(&self, id: TaskId, pinned: bool) -> Result<()> {
        let sql = "UPDATE research_tasks SET pinned = ?2 WHERE id = ?1";
        self.change(id, move |tx| Ok(tx.execute(sql, params![id.0, pinned]).map(drop)?)).await
    }

    /// Stops the task and hides it. It can be brought back for thirty days.
    pub async fn delete(&self, id: TaskId) -> Result<()> {
        self.stop(id).await?;
        let now = self.context.clock.now();
        let hide = move |tx: &Tx| {
            tx.execute("UPDATE research_tasks SET deleted_at = ?2 WHERE id = ?1", params![id.0, now])?;
            outbox::cancel(tx, &format!("research:{}", id.0)).map(drop)
        };
        self.change(id, hide).await?;
        self.empty_trash().await
    }

    pub async fn undelete(&self, id: TaskId) -> Result<()> {
        let show = move |tx: &Tx| match tx
            .execute("UPDATE research_tasks SET deleted_at = NULL WHERE id = ?1", [id.0])?
        {
            0 => Err(ResearchFault::NoSuchTask { id: id.0 }.into()),
            _ => tx.changed(Topic::Research, Some(id.0)),
        };
        self.context.store.write(show).await
    }

    /// Erases every deleted task now, with the stored pages that no other task has. Gives their number.
    pub async fn erase_deleted(&self) -> Result<usize> {
        let sql = "SELECT id FROM research_tasks WHERE deleted_at IS NOT NULL";
        let erase = move |tx: &Tx| {
            let ids: Vec<i64> = rows::all(tx, sql, [], |row| row.get(0))?;
            for id in &ids {
                tx.execute("DELETE FROM research_tasks WHERE id = ?1", [id])?;
                tx.changed(Topic::Research, Some(*id))?;
            }
            Ok(ids.len())
        };
        self.context.store.write(erase).await
    }

    pub(super) async fn empty_trash(&self) -> Result<()> {
        let (sql, before) =
            ("DELETE FROM research_tasks WHERE deleted_at < ?1", self.context.clock.now().plus(-TRASH_KEPT));
        self.context.store.write(move |tx| Ok(tx.execute(sql, [before]).map(drop)?)).await
    }

    /// Writes a folder for each task: its description, and each version as JSON and, if finished, as Markdown.
    pub async fn export_all(&self, folder: &Path) -> Result<usize> {
        let tasks = self.list(TaskFilter::default()).await?.tasks;
        for TaskSummary { id, .. } in &tasks {
            let task = self.task(*id).await?;
            let mut files = vec![("task.json".to_owned(), serde_json::to_string_pretty(&task)?)];
            for VersionSummary { version, .. } in task.versions {
                let report = self.report(*id, Some(version)).await?;
                let mut whole = serde_json::to_value(&report)?;
                whole["answers"] = serde_json::to_value(self.answers(*id, version).await?)?;
                whole["events"] = serde_json::to_value(self.events(*id, version, 0).await?)?;
                files.push((format!("v{version}.json"), serde_json::to_string_pretty(&whole)?));
                files.extend(report.markdown().map(|markdown| (format!("v{version}.md"), markdown)));
            }
            let folder = folder.join(id.0.to_string());
            let created = folder.clone();
            let create =
                move || fs::create_dir_all(&created).map_err(|cause| Error::writing(&created, &cause));
            tokio::task::spawn_blocking(create).await??;
            for (name, text) in files {
                self.context.store.save_file(folder.join(name), text.into_bytes()).await?;
            }
        }
        Ok(tasks.len())
    }

    async fn change(
        &self,
        id: TaskId,
        change: impl FnOnce(&Tx) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let write = move |tx: &Tx| {
            versions::task(tx, id)?;
            change(tx)?;
            tx.changed(Topic::Research, Some(id.0))
        };
        self.context.store.write(write).await
    }
}

fn list(store: &Store, db: &Connection, filter: &TaskFilter) -> Result<TaskPage> {
    let (tags, words): (Vec<&str>, Vec<&str>) =
        filter.search.split_whitespace().partition(|word| tag(word).is_some());
    let tags: Vec<&str> = tags.into_iter().filter_map(tag).collect();
    let query = match_query(&words.join(" "));
    if query.is_none() && !words.is_empty() {
        return Ok(TaskPage { tasks: Vec::new(), next: None });
    }
    let sql = format!(
        "{SUMMARY} AND (pinned, id) < (:pinned, :id) AND pinned >= :pinned_only
         AND (:status IS NULL OR status IN (:status, 'running'))
         AND (:words IS NULL OR id IN (SELECT rowid FROM research_search WHERE research_search MATCH :words))
         AND NOT EXISTS (SELECT 1 FROM json_each(:tags) WHERE NOT EXISTS
             (SELECT 1 FROM research_tags WHERE task_id = t.id AND tag = value))
         ORDER BY pinned DESC, id DESC"
    );
    let after = filter.after.unwrap_or(TaskCursor { pinned: true, id: TaskId(i64::MAX) });
    let mut statement = db.prepare_cached(&sql)?;
    let values = named_params! {
        ":pinned": after.pinned,
        ":id": after.id.0,
        ":pinned_only": filter.pinned_only,
        ":status": filter.status.map(Json),
        ":words": query,
        ":tags": Json(tags),
    };
    let mut tasks: Vec<TaskSummary> = Vec::new();
    for task in statement.query_map(values, summary)? {
        let task = as_of_now(store, db, task?)?;
        if filter.status.is_some_and(|status| status != task.status) {
            continue;
        }
        if filter.limit.is_some_and(|limit| tasks.len() >= limit as usize) {
            let next = tasks.last().map(|last| TaskCursor { pinned: last.pinned, id: last.id });
            return Ok(TaskPage { tasks, next });
        }
        tasks.push(task);
    }
    Ok(TaskPage { tasks, next: None })
}

fn summary(row: &Row) -> rusqlite::Result<TaskSummary> {
    Ok(TaskSummary {
        id: TaskId(row.get("id")?),
        goal: row.get("goal")?,
        status: json(row, "status")?,
        awaiting: None,
        version: row.get("version")?,
        depth: json::<TaskOptions>(row, "options")?.depth.unwrap_or_default(),
        summary: row.get("summary")?,
        tags: json(row, "tags")?,
        pinned: row.get("pinned")?,
        created_at: row.get("created_at")?,
        updated_at: row.get("updated_at")?,
    })
}

/// Adds what no row of the task can say: whether its owner lives, and what that is waiting for.
fn as_of_now(store: &Store, db: &Connection, mut task: TaskSummary) -> Result<TaskSummary> {
    task.status = versions::status_now(store, db, task.id, task.status)?;
    if task.status == Status::Running {
        let sql = "SELECT awaiting_plan, EXISTS (SELECT 1 FROM research_approvals WHERE version_id = v.id AND choice IS NULL)
                   FROM research_versions v WHERE task_id = ?1 AND number = ?2";
        task.awaiting = match db.query_row(sql, params![task.id.0, task.version], |row| row.try_into())? {
            (true, _) => Some(Awaiting::Plan),
            (_, true) => Some(Awaiting::Approval),
            _ => None,
        };
    }
    Ok(task)
}

/// The name in `#name`. `#12` is a number, not a tag.
fn tag(word: &str) -> Option<&str> {
    word.strip_prefix(['#', '＃']).filter(|name| name.starts_with(char::is_alphabetic))
}

/// The goal without the tags at its end, and those tags.
pub(super) fn split_tags(mut goal: &str) -> (&str, Vec<String>) {
    let mut tags = Vec::new();
    while let Some((rest, name)) =
        goal.rsplit_once(char::is_whitespace).and_then(|(rest, last)| Some((rest, tag(last)?)))
    {
        tags.push(name.to_owned());
        goal = rest.trim_end();
    }
    (goal, tags)
}

pub(super) fn replace_tags(tx: &Tx, id: TaskId, tags: &[String]) -> Result<()> {
    tx.execute("DELETE FROM research_tags WHERE task_id = ?1", [id.0])?;
    for name in
        tags.iter().map(|tag| tag.trim().trim_start_matches(['#', '＃'])).filter(|name| !name.is_empty())
    {
        let is_word = name.starts_with(char::is_alphabetic) && !name.contains(char::is_whitespace);
        if !is_word || name.chars().count() > LONGEST_TAG || tags.len() > MOST_TAGS {
            return Err(ResearchFault::BadTag { most: MOST_TAGS, limit: LONGEST_TAG }.into());
        }
        tx.execute("INSERT OR IGNORE INTO research_tags VALUES (?1, ?2)", params![id.0, name])?;
    }
    Ok(())
}
