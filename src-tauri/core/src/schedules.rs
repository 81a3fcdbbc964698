//! Reports that are run again on a schedule: the memos' time grammar says when, and research does the run.

use jiff::SignedDuration;
use serde::Serialize;
use ts_rs::TS;

use crate::{
    Desk, Moment, Result,
    jobs::{self, Job, Kind, Runner},
    memo::Recurrence,
    research::{ResearchFault, StoredSchedule, TaskId},
    store::{Topic, Tx},
};

/// Its key and its request are the task's id.
const RERUN: Kind =
    Kind { topic: Some(Topic::Research), at_once: 2, attempts: 5, ..Kind::named("research-rerun") };
/// How long a run that falls due waits for one that is going on.
const WHILE_BUSY: SignedDuration = SignedDuration::from_mins(5);
const LONGEST_WORDS: usize = 200;

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "research/")]
#[non_exhaustive]
pub struct ReportSchedule {
    /// As the user typed it.
    pub when: String,
    /// Such as "Every Mon", in the user's language.
    pub repeat_text: Option<String>,
    /// Absent once the schedule has run out.
    pub next_at: Option<Moment>,
    pub last_run_at: Option<Moment>,
}

impl Desk {
    pub async fn report_schedule(&self, id: TaskId) -> Result<Option<ReportSchedule>> {
        match self.context.store.read(move |db| StoredSchedule::of_task(db, id)).await? {
            Some(stored) => self.describe_schedule(&stored).await.map(Some),
            None => Ok(None),
        }
    }

    /// Has a report run again `when`, as a memo would say it, or with `None` never. The runs are made by whatever
    /// keeps the background work going.
    pub async fn schedule_report(&self, id: TaskId, when: Option<&str>) -> Result<Option<ReportSchedule>> {
        let Some(when) = when else {
            // The job that is waiting finds no schedule, and ends.
            return self.context.store.write(move |tx| StoredSchedule::remove(tx, id)).await.map(|()| None);
        };
        let (stored, ReportSchedule { next_at, .. }) = self.read_schedule(when).await?;
        let save = move |tx: &Tx| stored.save(tx, id).and_then(|()| enqueue(tx, id, next_at));
        self.context.store.write(save).await?;
        self.report_schedule(id).await
    }

    /// Fails unless `when` names a time to come. Nothing is stored.
    pub(crate) async fn read_schedule(&self, when: &str) -> Result<(StoredSchedule, ReportSchedule)> {
        let words: String = when.trim().chars().take(LONGEST_WORDS).collect();
        let no_time = || ResearchFault::NoTime { words: words.clone() };
        let rule =
            self.memos().recurrence(&words).await?.filter(|_| words == when.trim()).ok_or_else(no_time)?;
        let stored =
            StoredSchedule { words: words.clone(), rule: serde_json::to_string(&rule)?, last_run_at: None };
        let described = self.describe_schedule(&stored).await?;
        described.next_at.ok_or_else(no_time)?;
        Ok((stored, described))
    }

    async fn describe_schedule(&self, stored: &StoredSchedule) -> Result<ReportSchedule> {
        let rule: Recurrence = serde_json::from_str(&stored.rule)?;
        let (next_at, repeat_text) = self.memos().upcoming(&rule).await?;
        Ok(ReportSchedule {
            when: stored.words.clone(),
            repeat_text,
            next_at,
            last_run_at: stored.last_run_at,
        })
    }

    pub(crate) fn add_scheduled_reports(&self, runner: &mut Runner) {
        runner.handle(&RERUN, self, Self::run_scheduled);
    }

    /// However many times were missed, there is one run.
    async fn run_scheduled(self, _: Job, id: TaskId) -> Result<()> {
        let (store, now) = (&self.context.store, self.clock().now());
        let Some(stored) = store.read(move |db| StoredSchedule::load(db, id)).await? else { return Ok(()) };
        let mut next = self.describe_schedule(&stored).await?.next_at;
        let started = match self.research().rerun(id).await {
            Ok(started) => Some(started),
            Err(error) => {
                match error.fault() {
                    Some(ResearchFault::Busy { .. }) => next = Some(now.plus(WHILE_BUSY)),
                    // It is in the trash, and goes on if it comes back.
                    Some(ResearchFault::NoSuchTask { .. }) => {}
                    _ => self.research().report_missed_run(id, &error).await?,
                }
                None
            }
        };
        let has_run = started.is_some();
        let advance = move |tx: &Tx| {
            if has_run {
                StoredSchedule::note_run(tx, id, now)?;
            }
            // A schedule that was changed meanwhile has its own job.
            let is_same = StoredSchedule::load(tx, id)?.is_some_and(|it| it.rule == stored.rule);
            enqueue(tx, id, next.filter(|_| is_same))
        };
        store.write(advance).await?;
        match started {
            Some(started) => started.finish().await,
            None => Ok(()),
        }
    }
}

fn enqueue(tx: &Tx, id: TaskId, due: Option<Moment>) -> Result<()> {
    due.map_or(Ok(()), |due| jobs::enqueue(tx, &RERUN, &id.0.to_string(), &id, Some(due)))
}
