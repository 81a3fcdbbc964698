//! Starts, resumes and stops runs. Whoever holds a task's lease owns its newest version.

use std::time::Duration;

use rusqlite::params;
use tokio::task::JoinHandle;

use super::{
    EventKind, Phase, Plan, Research, Status, TaskId, TaskOptions, VersionKind,
    fault::{ResearchFault, required},
    knowledge, library, pipeline,
    rows::{
        self, Json,
        timeline::{self, PhaseBranch},
        versions::{self, Version},
    },
    run::{Run, stop_gateway_runs},
    run_config::{self, RunConfig},
};
use crate::{
    Encoding, Result,
    store::{Lease, Topic, Tx},
};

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
        let (goal, tags) = library::split_tags(required(goal, LONGEST_GOAL)?);
        let mut options = tokio::task::spawn_blocking(move || run_config::checked(options)).await??;
        let config = RunConfig { encoding, ..self.run_config(goal, "", &options).await? };
        let may_recall = config.recall && self.context.store.read(knowledge::has_findings).await?;
        if !config.search && config.docs.is_empty() && !may_recall {
            return Err(ResearchFault::NothingToRead.into());
        }
        options.depth = Some(config.depth);

        let (name, now) = (format!("research:{:032x}", fastrand::u128(..)), self.context.clock.now());
        let lease = self.context.store.claim(&name).await?.ok_or(ResearchFault::Busy { id: 0 })?;
        let create = move |tx: &Tx| {
            let sql = "INSERT INTO research_tasks (lease, goal, options, created_at, updated_at)
                       VALUES (?1, ?2, ?3, ?4, ?4) RETURNING id";
            let id =
                TaskId(tx.query_row(sql, params![name, config.goal, Json(options), now], |row| row.get(0))?);
            library::replace_tags(tx, id, &tags)?;
            versions::add(tx, id, VersionKind::First, None, &config, now)
        };
        self.launch(self.context.store.write(create).await?, lease, EventKind::Started).await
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
        let lease = self.claim(id).await?;
        let load = move |db: &_| Ok((versions::task(db, id)?, versions::finished(db, id, from)?));
        let (task, parent) = self.context.store.read(load).await?;
        let mut config = self.run_config(&task.goal, request, &task.options).await?;
        if config.digest && !parent.config.digest {
            return Err(ResearchFault::NoModel.into());
        }
        config.language = parent.config.language.clone();
        config.encoding = encoding.or(parent.config.encoding);
        let now = self.context.clock.now();
        let add = move |tx: &Tx| versions::add(tx, id, VersionKind::FollowUp, Some(&parent), &config, now);
        self.launch(self.context.store.write(add).await?, lease, EventKind::Started).await
    }

    /// Takes up the newest version where it ended, with a new budget if one is given (0 for none).
    pub async fn resume_task(&self, id: TaskId, token_budget: Option<u32>) -> Result<Started> {
        let lease = self.claim(id).await?;
        let now = self.context.clock.now();
        let reopen = move |tx: &Tx| {
            let mut version = versions::find(tx, id, None)?;
            if version.status != Status::Done {
                if let Some(budget) = token_budget {
                    version.config.token_budget = (budget > 0).then_some(budget);
                }
                timeline::halt_work(tx, version.id)?;
                tx.execute(
                    "UPDATE research_versions SET status = 'running', stop_requested = 0, error = NULL,
                     finished_at = NULL, brief = ?2 WHERE id = ?1",
                    params![version.id.0, Json(&version.config)],
                )?;
                versions::refresh_task(tx, id, now)?;
            }
            Ok(version)
        };
        match self.context.store.write(reopen).await? {
            version if version.status == Status::Done => {
                Ok(Started { id, version: version.number, owner: None })
            }
            version => self.launch(version, lease, EventKind::Resumed).await,
        }
    }

    /// Runs once when the app starts: takes up interrupted work.
    pub(crate) async fn resume(&self) -> Result<()> {
        self.empty_trash().await?;
        let store = self.context.store.clone();
        let interrupted = move |db: &_| {
            let sql = "SELECT t.id, stop_requested FROM research_tasks t
                       JOIN research_versions v ON v.task_id = t.id AND v.number = t.version
                       WHERE t.status = 'running' AND deleted_at IS NULL";
            let mut tasks = rows::all(db, sql, [], |row| Ok((TaskId(row.get(0)?), row.get::<_, bool>(1)?)))?;
            tasks.retain(|(id, _)| {
                versions::status_now(&store, db, *id, Status::Running) == Ok(Status::Interrupted)
            });
            Ok(tasks)
        };
        for (id, was_stopping) in self.context.store.read(interrupted).await? {
            let outcome =
                if was_stopping { self.stop(id).await } else { self.resume_task(id, None).await.map(drop) };
            if let Err(error) = outcome {
                tracing::warn!(task = id.0, code = error.code, "could not resume research");
            }
        }
        Ok(())
    }

    /// Asks the owner, in whichever process, to stop. Does nothing to a task that has ended.
    pub async fn stop(&self, id: TaskId) -> Result<()> {
        let (store, now) = (self.context.store.clone(), self.context.clock.now());
        let stop = move |tx: &Tx| {
            let version = versions::find(tx, id, None)?;
            match versions::status_now(&store, tx, id, version.status)? {
                Status::Running => {
                    tx.execute(
                        "UPDATE research_versions SET stop_requested = 1 WHERE id = ?1",
                        [version.id.0],
                    )?;
                    tx.changed(Topic::Research, Some(id.0)).map(|()| None)
                }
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

    /// The task's lease, unless a run of it is going on.
    pub(super) async fn claim(&self, id: TaskId) -> Result<Lease> {
        let deadline = tokio::time::Instant::now() + LETTING_GO;
        loop {
            let look = move |db: &rusqlite::Connection| {
                let sql = "SELECT count(*) FROM research_versions WHERE task_id = ?1 AND status = 'running' AND NOT stop_requested";
                Ok((versions::task(db, id)?.lease, db.query_row(sql, [id.0], |row| row.get::<_, bool>(0))?))
            };
            let (name, is_running) = self.context.store.read(look).await?;
            match self.context.store.claim(name).await? {
                Some(lease) => return Ok(lease),
                None if is_running || tokio::time::Instant::now() > deadline => {
                    return Err(ResearchFault::Busy { id: id.0 }.into());
                }
                None => tokio::time::sleep(Duration::from_millis(40)).await,
            }
        }
    }

    async fn launch(&self, version: Version, lease: Lease, beginning: EventKind) -> Result<Started> {
        let (research, id, number) = (self.clone(), version.task, version.number);
        let run = Run::open(self, version).await?;
        run.add_event(PhaseBranch::default(), beginning);
        self.live.lock().insert(run.version.id, run.text.subscribe());
        let owner = tokio::spawn(async move {
            let ended = run.drive(Box::pin(pipeline::write_report(&run))).await;
            research.live.lock().remove(&run.version.id);
            let (version, remembers) = (run.version.id, run.config().recall);
            drop(run);
            lease.release().await?;
            if ended.inspect_err(|error| tracing::error!(code = error.code, "could not end a run"))?
                == Status::Done
                && remembers
            {
                research.embed_findings(id, version).await?;
            }
            Ok(())
        });
        Ok(Started { id, version: number, owner: Some(owner) })
    }
}
