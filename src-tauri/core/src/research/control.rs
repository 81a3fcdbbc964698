//! Starts, resumes and stops runs. Whoever has claimed a task's job owns its newest version.

use std::time::Duration;

use jiff::SignedDuration;
use rusqlite::{Connection, params};
use tokio::task::JoinHandle;

use super::{
    EventKind, Phase, Plan, Research, Status, TaskId, TaskOptions, VersionKind,
    fault::{ResearchFault, required},
    knowledge, library, pipeline, remote,
    rows::{
        Json,
        timeline::{self, PhaseBranch},
        versions::{self, Version},
    },
    run::{Run, stop_gateway_runs},
    run_config::{self, RunConfig},
};
use crate::{
    Encoding, Moment, Result,
    jobs::{self, Claim, Job, Kind, Runner},
    services::Document,
    store::{Topic, Tx},
};

/// Its item and its request are the task's id. Its key is made up before the task, which is so never seen ownerless.
const RUN: Kind = Kind { topic: Some(Topic::Research), at_once: 8, ..Kind::named("research") };
const TIDY: Kind = Kind::named("research-tidy");

/// In characters, like the next.
const LONGEST_GOAL: usize = 8000;
const LONGEST_REQUEST: usize = 4000;
/// An owner lets go just after it has recorded the end, or within moments of a stop.
const LETTING_GO: Duration = Duration::from_secs(3);

/// A run that is under way. It goes on when this is dropped.
pub struct Started {
    pub id: TaskId,
    pub version: u32,
    owner: Option<JoinHandle<Result<()>>>,
}

impl Started {
    /// Waits for the end, whatever it is. The version's status and error tell how it went.
    pub async fn finish(self) -> Result<()> {
        match self.owner {
            Some(owner) => owner.await?,
            None => Ok(()),
        }
    }
}

impl Research {
    /// Saves a new task and starts it. `#words` at the end of the goal become its tags.
    pub async fn start(&self, goal: &str, options: TaskOptions) -> Result<Started> {
        self.start_with(goal, options, None).await
    }

    /// [`Research::start`], reading the user's text files in `encoding` where one is given.
    pub async fn start_with(
        &self,
        goal: &str,
        options: TaskOptions,
        encoding: Option<Encoding>,
    ) -> Result<Started> {
        self.start_reading(goal, options, encoding, Vec::new()).await
    }

    /// The same, with documents that have been read already.
    pub(super) async fn start_reading(
        &self,
        goal: &str,
        options: TaskOptions,
        encoding: Option<Encoding>,
        uploads: Vec<Document>,
    ) -> Result<Started> {
        let (goal, tags) = library::split_tags(required(goal, LONGEST_GOAL)?);
        let mut options = tokio::task::spawn_blocking(move || run_config::checked(options)).await??;
        let has_uploads = !uploads.is_empty();
        let config = RunConfig { encoding, has_uploads, ..self.run_config(goal, "", &options).await? };
        let may_recall = config.recall && self.context.store.read(knowledge::has_findings).await?;
        if !config.search && config.docs.is_empty() && !has_uploads && !may_recall {
            return Err(ResearchFault::NothingToRead.into());
        }
        options.depth = Some(config.depth);

        let (key, now) = (format!("{:032x}", fastrand::u128(..)), self.context.clock.now());
        let (claim, name) = (RUN.claim(&self.context, &key).await?, RUN.lease(&key));
        let create = move |tx: &Tx| {
            let sql = "INSERT INTO research_tasks (lease, goal, options, created_at, updated_at)
                       VALUES (?1, ?2, ?3, ?4, ?4) RETURNING id";
            let id =
                TaskId(tx.query_row(sql, params![name, config.goal, Json(options), now], |row| row.get(0))?);
            library::replace_tags(tx, id, &tags)?;
            let version = versions::add(tx, id, VersionKind::First, None, &config, now)?;
            remote::store_uploads(tx, &version, uploads, now).map(|()| version)
        };
        self.launch(self.begin(&claim, create).await?, claim, EventKind::Started).await
    }

    /// Starts the next version from version `from`, or from the newest finished one.
    pub async fn follow_up(&self, id: TaskId, from: Option<u32>, request: &str) -> Result<Started> {
        self.follow_up_with(id, from, request, None).await
    }

    /// [`Research::follow_up`], with another encoding for the user's text files than that version had.
    pub async fn follow_up_with(
        &self,
        id: TaskId,
        from: Option<u32>,
        request: &str,
        encoding: Option<Encoding>,
    ) -> Result<Started> {
        let request = required(request, LONGEST_REQUEST)?;
        let claim = self.claim(id).await?;
        let load = move |db: &_| Ok((versions::task(db, id)?, versions::finished(db, id, from)?));
        let (task, parent) = self.context.store.read(load).await?;
        let mut config = self.run_config(&task.goal, request, &task.options).await?;
        if config.digest && !parent.config.digest {
            return Err(ResearchFault::NoModel.into());
        }
        config.language = parent.config.language.clone();
        config.encoding = encoding.or(parent.config.encoding);
        config.has_uploads = parent.config.has_uploads;
        let now = self.context.clock.now();
        let add = move |tx: &Tx| versions::add(tx, id, VersionKind::FollowUp, Some(&parent), &config, now);
        self.launch(self.begin(&claim, add).await?, claim, EventKind::Started).await
    }

    /// Takes up the newest version where it ended, with a new budget if one is given (0 for none).
    pub async fn resume_task(&self, id: TaskId, token_budget: Option<u32>) -> Result<Started> {
        let claim = self.claim(id).await?;
        let newest = self.context.store.read(move |db| versions::find(db, id, None)).await?;
        if newest.status == Status::Done {
            return claim.release().await.map(|()| Started { id, version: newest.number, owner: None });
        }
        let now = self.context.clock.now();
        let version = self.begin(&claim, move |tx| reopen(tx, id, token_budget, now)).await?;
        self.launch(version, claim, EventKind::Resumed).await
    }

    pub(crate) fn add_jobs(&self, runner: &mut Runner) {
        runner.handle(&RUN, self, Self::resume_interrupted);
        runner.repeat(&TIDY, self, Self::tidying_is_due, |it: Self| async move { it.empty_trash().await });
    }

    async fn tidying_is_due(self, last: Option<Moment>) -> Result<bool> {
        Ok(last.is_none_or(|last| last.plus(SignedDuration::from_hours(24)) <= self.context.clock.now()))
    }

    /// Takes up a run that the app found interrupted, unless it has since been stopped or deleted.
    async fn resume_interrupted(self, job: Job, id: TaskId) -> Result<()> {
        let now = self.context.clock.now();
        let reopen = move |tx: &Tx| {
            let sql =
                "SELECT 1 FROM research_tasks WHERE id = ?1 AND status = 'running' AND deleted_at IS NULL";
            tx.prepare(sql)?.exists([id.0])?.then(|| reopen(tx, id, None, now)).transpose()
        };
        let Some(version) = self.context.store.write(reopen).await? else { return Ok(()) };
        // One that died as it was stopping only finishes that.
        let beginning = (!job.stop.is_cancelled()).then_some(EventKind::Resumed);
        let run = self.open(version, beginning).await?;
        self.conduct(run, job).await.map(drop)
    }

    /// Asks the owner, in whichever process, to stop. Does nothing to a task that has ended.
    pub async fn stop(&self, id: TaskId) -> Result<()> {
        let (store, now) = (self.context.store.clone(), self.context.clock.now());
        let stop = move |tx: &Tx| {
            let version = versions::find(tx, id, None)?;
            match versions::status_now(&store, tx, id, version.status)? {
                Status::Running => jobs::stop(tx, &RUN, Some(id.0)).map(|()| None),
                Status::Interrupted => {
                    versions::end(tx, &version, Status::Cancelled, None, now)?;
                    timeline::add_event(tx, version.id, PhaseBranch::default(), now, &EventKind::Stopped)?;
                    Ok(Some(version.id))
                }
                _ => Ok(None),
            }
        };
        match self.context.store.write(stop).await? {
            // An owner that died has left its runs going on the gateway.
            Some(ownerless) => stop_gateway_runs(&self.context, &self.services, ownerless).await,
            None => Ok(()),
        }
    }

    /// Lets a run that waits after Plan go on, with the user's plan in place of the model's if there is one.
    pub async fn accept_plan(&self, id: TaskId, edited: Option<Plan>) -> Result<()> {
        let now = self.context.clock.now();
        let accept = move |tx: &Tx| {
            let version = versions::find(tx, id, None)?;
            if !version.awaiting_plan {
                return Err(ResearchFault::NoPlanAwaited { id: id.0 }.into());
            }
            let edited =
                edited.map(|plan| pipeline::checked_plan(plan, version.parent.is_some())).transpose()?;
            let edited = edited.filter(|plan| Some(plan) != version.plan.as_ref());
            let event = if edited.is_some() { EventKind::PlanEdited } else { EventKind::PlanAccepted };
            tx.execute(
                "UPDATE research_versions SET awaiting_plan = 0, plan = coalesce(?2, plan) WHERE id = ?1",
                params![version.id.0, edited.map(Json)],
            )?;
            timeline::add_event(tx, version.id, Phase::Plan.into(), now, &event)?;
            tx.changed(Topic::Research, Some(id.0))
        };
        self.context.store.write(accept).await
    }

    /// Whether this process is in the middle of a run.
    pub fn is_busy(&self) -> bool {
        !self.live.lock().is_empty()
    }

    /// The task's job, unless a run of it is going on.
    pub(super) async fn claim(&self, id: TaskId) -> Result<Claim> {
        let deadline = tokio::time::Instant::now() + LETTING_GO;
        loop {
            let look = move |db: &Connection| {
                let key = versions::task(db, id)?.lease.replacen(&RUN.lease(""), "", 1);
                let sql = "SELECT 1 FROM research_versions WHERE task_id = ?1 AND status = 'running'";
                let is_running = db.prepare(sql)?.exists([id.0])? && !jobs::is_stopping(db, &RUN, &key)?;
                Ok((key, is_running))
            };
            let (key, is_running) = self.context.store.read(look).await?;
            match RUN.try_claim(&self.context, &key).await? {
                Some(claim) => return Ok(claim),
                None if is_running || tokio::time::Instant::now() > deadline => {
                    return Err(ResearchFault::Busy { id: id.0 }.into());
                }
                None => tokio::time::sleep(Duration::from_millis(40)).await,
            }
        }
    }

    /// Saves the version that is to run together with its job.
    pub(super) async fn begin(
        &self,
        claim: &Claim,
        save: impl FnOnce(&Tx) -> Result<Version> + Send + 'static,
    ) -> Result<Version> {
        let job = claim.job.clone();
        let begin = move |tx: &Tx| {
            let version = save(tx)?;
            job.begin(tx, Some(version.task.0), Some(version.task)).map(|()| version)
        };
        self.context.store.write(begin).await
    }

    pub(super) async fn launch(
        &self,
        version: Version,
        claim: Claim,
        beginning: EventKind,
    ) -> Result<Started> {
        let (id, number) = (version.task, version.number);
        let work = self.clone().conduct(self.open(version, Some(beginning)).await?, claim.job.clone());
        let owner = tokio::spawn(async move {
            match claim.run(work).await? {
                Some(embedding) => embedding.await?,
                None => Ok(()),
            }
        });
        Ok(Started { id, version: number, owner: Some(owner) })
    }

    async fn open(&self, version: Version, beginning: Option<EventKind>) -> Result<Run> {
        let run = Run::open(self, version).await?;
        if let Some(beginning) = beginning {
            run.add_event(PhaseBranch::default(), beginning);
        }
        self.live.lock().insert(run.version.id, run.text.subscribe());
        Ok(run)
    }

    /// Runs to the end. The findings are then embedded outside the job, so that a follow-up need not wait for that.
    async fn conduct(self, run: Run, job: Job) -> Result<Option<JoinHandle<Result<()>>>> {
        let ended = run.drive(Box::pin(pipeline::write_report(&run)), &job.stop).await;
        let (task, version) = (run.version.task, run.version.id);
        self.live.lock().remove(&version);
        let status = ended.inspect_err(|error| tracing::error!(code = error.code, "could not end a run"))?;
        let remembers = status == Status::Done && run.config().recall;
        Ok(remembers.then(|| tokio::spawn(async move { self.embed_findings(task, version).await })))
    }
}

/// Marks the newest version as running again, with a new budget if one is given.
fn reopen(tx: &Tx, id: TaskId, token_budget: Option<u32>, now: Moment) -> Result<Version> {
    let mut version = versions::find(tx, id, None)?;
    if let Some(budget) = token_budget {
        version.config.token_budget = (budget > 0).then_some(budget);
    }
    timeline::halt_work(tx, version.id)?;
    tx.execute(
        "UPDATE research_versions SET status = 'running', error = NULL, finished_at = NULL, brief = ?2 WHERE id = ?1",
        params![version.id.0, Json(&version.config)],
    )?;
    versions::refresh_task(tx, id, now)?;
    Ok(version)
}
