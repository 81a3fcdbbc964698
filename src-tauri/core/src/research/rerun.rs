//! Runs a finished report again on today's sources, and keeps when that is to happen. `crate::schedules` says when.

use rusqlite::{Connection, params};

use super::{
    EventKind, Plan, Research, Started, TaskId, VersionKind, compare,
    fault::ResearchFault,
    pipeline,
    rows::{
        self, Json, evidence,
        versions::{self, Version},
    },
    run::notices,
    run_config::RunConfig,
};
use crate::{
    Error, Language, Moment, Result, outbox,
    store::{Topic, Tx},
};

/// Of all that earlier versions asked, the first and the newest are kept.
const MOST_QUESTIONS: usize = 12;

impl Research {
    /// Starts a version that reads the newest report's sources again, searches again, and brings it up to date.
    pub async fn rerun(&self, id: TaskId) -> Result<Started> {
        let claim = self.claim(id).await?;
        let load = move |db: &Connection| Ok((versions::task(db, id)?, lineage(db, id)?));
        let (task, (parent, earlier)) = self.context.store.read(load).await?;
        let mut config = RunConfig {
            language: parent.config.language.clone(),
            encoding: parent.config.encoding,
            has_uploads: parent.config.has_uploads,
            rerun: true,
            recall: false,
            review_plan: false,
            ..self.run_config(&task.goal, "", &task.options).await?
        };
        if config.digest && !parent.config.digest {
            return Err(ResearchFault::NoModel.into());
        }
        let mut plan = Plan::default();
        for version in earlier.iter().rev().chain([&parent]) {
            add_new(&mut config.docs, version.config.docs.clone());
            let own = version.plan.clone().unwrap_or_else(|| pipeline::plan_of_the_goal(&version.config));
            add_new(&mut plan.questions, own.questions);
            (plan.title, plan.sections) = (own.title, own.sections);
        }
        while plan.questions.len() > MOST_QUESTIONS {
            plan.questions.remove(MOST_QUESTIONS / 2);
        }
        let now = self.context.clock.now();
        let add = move |tx: &Tx| {
            let version = versions::add(tx, id, VersionKind::FollowUp, Some(&parent), &config, now)?;
            let sql = "UPDATE research_versions SET plan = ?2, numbered_after = ?3 WHERE id = ?1";
            tx.execute(sql, params![version.id.0, Json(&plan), evidence::last_number(tx, parent.id)?])?;
            Ok(Version { plan: Some(plan), ..version })
        };
        self.launch(self.begin(&claim, add).await?, claim, EventKind::Started).await
    }

    /// Tells the user that a run which was due could not even start.
    pub(crate) async fn report_missed_run(&self, id: TaskId, cause: &Error) -> Result<()> {
        let (settings, now) = (self.context.settings().await?, self.context.clock.now());
        let body = cause.message(settings.general.language());
        let tell = move |tx: &Tx| {
            let (version, occasion) = (versions::find(tx, id, None)?, format!("missed:{}", now.0));
            let messages = notices(&version, &settings, now, &occasion, "research.notice.failed", body);
            messages.iter().try_for_each(|message| outbox::enqueue(tx, message))
        };
        self.context.store.write(tell).await
    }
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}

/// The newest finished version, and those that it was made from, newest first. A re-run stands for all before it.
fn lineage(db: &Connection, id: TaskId) -> Result<(Version, Vec<Version>)> {
    let (newest, mut earlier) = (versions::finished(db, id, None)?, Vec::<Version>::new());
    loop {
        let last = earlier.last().unwrap_or(&newest);
        match versions::parent(db, last)?.filter(|_| !last.config.rerun) {
            Some(parent) => earlier.push(parent),
            None => return Ok((newest, earlier)),
        }
    }
}

/// What a re-run's report says that its parent's did not, for a notification. `None` if no claim differs.
pub(super) fn news(old: &str, new: &str, language: Language) -> Option<String> {
    let changes = compare::news(old, new);
    let first = changes.first()?;
    let count = |is_kind: fn(&compare::ClaimChange) -> bool| changes.iter().filter(|it| is_kind(it)).count();
    let (added, dropped) = (count(|it| it.old.is_empty()), count(|it| it.new.is_empty()));
    let [changed, added, dropped] =
        [changes.len() - added - dropped, added, dropped].map(|it| it.to_string());
    let counts = [("changed", changed.as_str()), ("added", added.as_str()), ("dropped", dropped.as_str())];
    let example: String = first.new.iter().map(|span| span.text.as_str()).collect();
    Some(format!("{} {example}", language.text("research.rerun.counts", &counts)).trim_end().to_owned())
}

/// Of re-runs in a row that found nothing new, only the last stays in the list of versions.
pub(super) fn hide_idle_parent(tx: &Tx, version: &Version, body: &str) -> Result<()> {
    let Some(parent) = versions::parent(tx, version)?.filter(|it| it.config.rerun) else { return Ok(()) };
    let before = versions::parent(tx, &parent)?.and_then(|it| it.body);
    if parent.body.as_deref() == Some(body) && before.as_deref() == Some(body) {
        let sql = "UPDATE research_versions SET discarded = 1 WHERE id = ?1
                   AND NOT EXISTS (SELECT 1 FROM research_answers WHERE version_id = ?1)";
        tx.execute(sql, [parent.id.0])?;
    }
    Ok(())
}

/// When a task is run again.
pub(crate) struct StoredSchedule {
    pub words: String,
    /// JSON, of which research knows nothing.
    pub rule: String,
    pub last_run_at: Option<Moment>,
}

impl StoredSchedule {
    /// Also that of a task in the trash, which may come back.
    pub(crate) fn load(db: &Connection, id: TaskId) -> Result<Option<Self>> {
        let sql = "SELECT words, rule, last_run_at FROM research_schedules WHERE task_id = ?1";
        let read = |row: &rusqlite::Row| {
            Ok(Self { words: row.get(0)?, rule: row.get(1)?, last_run_at: row.get(2)? })
        };
        Ok(rows::all(db, sql, [id.0], read)?.pop())
    }

    /// Fails if there is no such task.
    pub(crate) fn of_task(db: &Connection, id: TaskId) -> Result<Option<Self>> {
        versions::task(db, id)?;
        Self::load(db, id)
    }

    /// Only a task with a report can have one.
    pub(crate) fn save(&self, tx: &Tx, id: TaskId) -> Result<()> {
        versions::finished(tx, id, None)?;
        let sql = "INSERT INTO research_schedules VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET words = ?2, rule = ?3";
        tx.execute(sql, params![id.0, self.words, self.rule, self.last_run_at])?;
        tx.changed(Topic::Research, Some(id.0))
    }

    pub(crate) fn remove(tx: &Tx, id: TaskId) -> Result<()> {
        versions::task(tx, id)?;
        tx.execute("DELETE FROM research_schedules WHERE task_id = ?1", [id.0])?;
        tx.changed(Topic::Research, Some(id.0))
    }

    pub(crate) fn note_run(tx: &Tx, id: TaskId, now: Moment) -> Result<()> {
        tx.execute("UPDATE research_schedules SET last_run_at = ?2 WHERE task_id = ?1", params![id.0, now])?;
        tx.changed(Topic::Research, Some(id.0))
    }
}
