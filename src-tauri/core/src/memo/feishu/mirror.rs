//! Keeps a Feishu task for each coming firing, so that the phone rings while this computer is off. Finishing either
//! finishes both. A repeat is mirrored as single tasks, since Feishu shows the next only once one is completed.

use jiff::SignedDuration;
use rusqlite::Connection;

use super::state::State;
use crate::{
    Moment, Result,
    memo::{MemoContext, MemoId, Memos, Outcome, occurrences::pass_occurrence, record::Record},
    services::feishu::{App, NewTask, PACE, Refusal, TaskState},
    store::{Topic, Tx},
};

const DAY: SignedDuration = SignedDuration::from_hours(24);
/// A memo's next firing is mirrored this many days ahead, and its later ones for a week.
const DAYS_AHEAD: i32 = 30;
const LATER_DAYS_AHEAD: i32 = 7;
const MOST_FOR_A_MEMO: usize = 14;
const MOST_TASKS: usize = 100;
/// What rings sooner is left to the bot.
const SOONEST: SignedDuration = SignedDuration::from_mins(1);
/// The bounds of the wait between two looks at a task, in milliseconds.
const LOOK_EVERY: (i64, i64) = (5 * 60_000, 12 * 3_600_000);

#[derive(Debug, Clone)]
struct Task {
    memo: MemoId,
    fires_at: Moment,
    event_at: Moment,
    summary: String,
    token: String,
    guid: Option<String>,
    is_gone: bool,
    checked_at: Moment,
}

#[derive(Debug, PartialEq)]
enum Work {
    Look,
    Create,
    Rename(String),
    Complete,
    Delete,
}

impl Task {
    fn is(&self, other: &Self) -> bool {
        (self.memo, self.fires_at, self.event_at) == (other.memo, other.fires_at, other.event_at)
    }

    /// Each look counts against the app's quota, so they are frequent only around the time when it rings.
    fn needs_a_look(&self, connected_at: Option<Moment>, now: Moment) -> bool {
        let wait = ((self.fires_at.0 - now.0).abs() / 2).clamp(LOOK_EVERY.0, LOOK_EVERY.1);
        Some(self.checked_at) < connected_at.filter(|at| *at <= now)
            || !(0..wait).contains(&(now.0 - self.checked_at.0))
    }

    /// What becomes of a task that is no longer among the coming ones. None while it has rung and is not handled.
    fn fate(&self, db: &Connection, context: &MemoContext) -> Result<Option<Work>> {
        let Some(record) = Record::select(db, "WHERE id = ?1", [self.memo])?.pop() else {
            return Ok(Some(Work::Delete));
        };
        let due = record.live_reminder().filter(|it| it.due().is_some() && context.settings.feishu.mirror);
        let present = due.and_then(|it| it.present_event(context.now.time_zone(), context.calendar()));
        if self.guid.is_some() && present.is_some_and(|event| event.start == self.event_at) {
            return Ok(None);
        }
        let was_done = match record.reminder.as_ref().is_some_and(|it| it.repeats()) {
            true => {
                record.history.iter().any(|past| (past.event, past.outcome) == (self.event_at, Outcome::Done))
            }
            false => record.done_at.is_some(),
        };
        Ok(Some(if was_done { Work::Complete } else { Work::Delete }))
    }
}

/// Whether Feishu rings for this firing by itself, so that the bot need not.
pub(in crate::memo) fn rings_as_task(db: &Connection, memo: MemoId, firing: Moment) -> Result<bool> {
    let sql =
        "SELECT 1 FROM feishu_tasks WHERE memo = ?1 AND fires_at = ?2 AND guid IS NOT NULL AND NOT is_gone";
    Ok(db.prepare_cached(sql)?.exists((memo, firing))?)
}

fn stored(db: &Connection) -> Result<Vec<Task>> {
    let sql = "SELECT memo, fires_at, event_at, summary, token, guid, is_gone, checked_at FROM feishu_tasks";
    let mut query = db.prepare_cached(sql)?;
    let tasks = query.query_map([], |row| {
        let (memo, fires_at, event_at, summary, token, guid, is_gone, checked_at) = row.try_into()?;
        Ok(Task { memo, fires_at, event_at, summary, token, guid, is_gone, checked_at })
    })?;
    Ok(tasks.collect::<Result<_, _>>()?)
}

/// The tasks that there should be, soonest first.
fn coming(db: &Connection, context: &MemoContext) -> Result<Vec<Task>> {
    let (now, zone, calendar) = (context.moment(), context.now.time_zone(), context.calendar());
    let most = if context.settings.feishu.mirror { MOST_TASKS as i64 } else { 0 };
    let mut tasks = Vec::new();
    for record in Record::select(
        db,
        "WHERE wake_at <= ?1 ORDER BY wake_at LIMIT ?2",
        (now.plus(DAY * DAYS_AHEAD), most),
    )? {
        let Some(reminder) = record.live_reminder() else { continue };
        for (index, fires_at) in reminder.firings(MOST_FOR_A_MEMO, zone, calendar).into_iter().enumerate() {
            if fires_at <= now.plus(DAY * if index == 0 { DAYS_AHEAD } else { LATER_DAYS_AHEAD }) {
                tasks.push(Task {
                    memo: record.id,
                    fires_at,
                    event_at: reminder.event_at(fires_at, zone, calendar).unwrap_or(fires_at),
                    summary: record.content.clone(),
                    token: format!("hermes-desk-{:016x}", fastrand::u64(..)),
                    guid: None,
                    is_gone: false,
                    checked_at: now,
                });
            }
        }
    }
    tasks.sort_by_key(|task| (task.fires_at, task.memo));
    tasks.truncate(MOST_TASKS);
    Ok(tasks)
}

/// A task is looked at before it is changed, or what the user did there would be lost.
fn next_work(db: &Connection, context: &MemoContext) -> Result<Option<(Task, Work)>> {
    let (stored, coming, now) = (stored(db)?, coming(db, context)?, context.moment());
    let connected_at = State::load(db)?.connected_at;
    for task in &stored {
        let exists = task.guid.is_some() && !task.is_gone;
        let work = match coming.iter().find(|wanted| wanted.is(task)) {
            _ if exists && task.needs_a_look(connected_at, now) => Some(Work::Look),
            None => task.fate(db, context)?,
            Some(_) if task.is_gone => None,
            Some(_) if !exists => (task.fires_at > now).then_some(Work::Create),
            Some(wanted) => (wanted.summary != task.summary).then(|| Work::Rename(wanted.summary.clone())),
        };
        if let Some(work) = work {
            return Ok(Some((task.clone(), work)));
        }
    }
    let is_missing = |task: &Task| task.fires_at > now.plus(SOONEST) && !stored.iter().any(|it| it.is(task));
    Ok(coming.into_iter().find(is_missing).map(|task| (task, Work::Create)))
}

impl Memos {
    /// Says whether it asked Feishu.
    pub(super) async fn mirror(&self, app: &App, owner: &str) -> Result<bool, Refusal> {
        let mut has_asked = false;
        while let Some((task, work)) = self.query(next_work).await? {
            if has_asked {
                tokio::time::sleep(PACE / 2).await;
            }
            has_asked |= work == Work::Create || (task.guid.is_some() && !task.is_gone);
            let outcome = self.work_on(task.clone(), work, app, owner).await;
            if outcome.as_ref().is_err_and(Refusal::is_about_the_item) {
                self.keep_task(Task { is_gone: true, ..task }).await?;
            }
            outcome?;
        }
        Ok(has_asked)
    }

    /// Has every task looked at, since Feishu has told of a change.
    pub(super) async fn doubt_tasks(&self) -> Result<()> {
        let doubt = |tx: &Tx| {
            tx.execute("UPDATE feishu_tasks SET checked_at = 0", [])?;
            tx.changed(Topic::Delivery, None)
        };
        self.context.store.write(doubt).await
    }

    async fn work_on(&self, mut task: Task, work: Work, app: &App, owner: &str) -> Result<(), Refusal> {
        let guid = task.guid.clone().filter(|_| !task.is_gone);
        match (work, guid.as_deref()) {
            (Work::Create, _) => {
                // With its token, before the request, in case the answer is lost.
                self.keep_task(task.clone()).await?;
                let new = NewTask {
                    summary: &task.summary,
                    assignee: Some(owner),
                    due: task.event_at.max(task.fires_at),
                    rings_at: task.fires_at,
                    token: &task.token,
                };
                task.guid = Some(app.create_task(new).await?);
                task.checked_at = self.context.clock.now();
            }
            (Work::Look, Some(guid)) => {
                task.checked_at = self.context.clock.now();
                match app.task_state(guid).await? {
                    TaskState::Open => {}
                    TaskState::Deleted => task.is_gone = true,
                    TaskState::Done => {
                        self.finish_event(task.memo, task.event_at).await?;
                        return Ok(self.forget_task(task).await?);
                    }
                }
            }
            (Work::Rename(summary), Some(guid)) => {
                app.rename_task(guid, &summary).await?;
                task.summary = summary;
            }
            (work, guid) => {
                match guid {
                    Some(guid) if work == Work::Complete => app.complete_task(guid).await?,
                    Some(guid) => app.delete_task(guid).await?,
                    None => {}
                }
                return Ok(self.forget_task(task).await?);
            }
        }
        Ok(self.keep_task(task).await?)
    }

    async fn keep_task(&self, task: Task) -> Result<()> {
        let Task { memo, fires_at, event_at, summary, token, guid, is_gone, checked_at } = task;
        let sql =
            "REPLACE INTO feishu_tasks (memo, fires_at, event_at, summary, token, guid, is_gone, checked_at)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
        let row = (memo, fires_at, event_at, summary, token, guid, is_gone, checked_at);
        self.context.store.write(move |tx| Ok(tx.execute(sql, row).map(drop)?)).await
    }

    async fn forget_task(&self, task: Task) -> Result<()> {
        let sql = "DELETE FROM feishu_tasks WHERE token = ?1";
        self.context.store.write(move |tx| Ok(tx.execute(sql, [task.token]).map(drop)?)).await
    }

    /// Finishes a memo, or of a repeat the occurrence at `event`, which may be past, present or to come.
    async fn finish_event(&self, id: MemoId, event: Moment) -> Result<()> {
        if self.query(move |db, _| Record::select(db, "WHERE id = ?1", [id])).await?.is_empty() {
            return Ok(());
        }
        let finished = self.change_by(id, move |record, context, _| {
            let (now, calendar) = (&context.now, context.calendar());
            let Some(reminder) = record.live_reminder() else { return Ok(()) };
            let present = reminder.present_event(now.time_zone(), calendar).map(|it| it.start);
            if !reminder.repeats() {
                record.done_at = Some(context.moment());
            } else if present == Some(event) {
                pass_occurrence(record, Outcome::Done, context, |it| it.skip(now, calendar));
            } else {
                if present < Some(event) {
                    record.reminder.iter_mut().for_each(|it| it.except(event, None, now, calendar));
                }
                record.remember(event, Outcome::Done, context.moment());
            }
            Ok(())
        });
        finished.await.map(drop)
    }
}
