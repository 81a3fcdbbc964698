//! What the pipeline stands on: saved steps, the timeline, the budget, and calls to the engine.

mod approval;
mod budget;
mod call;
mod concurrency;
mod ending;
mod gateway;
mod journal;
mod moderation;
mod work;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use rusqlite::{Connection, params};
use serde::{Serialize, de::DeserializeOwned};
use tokio::sync::{OnceCell, Semaphore, watch};

use self::{budget::Budget, journal::Journal, moderation::Refusals};
pub(super) use self::{
    budget::is_over_budget,
    call::{MOST_ROOM, Shown, is_unusable},
    ending::{Written, notices, publish},
    gateway::{WINDOW as GATEWAY_WINDOW, stop_gateway_runs},
    moderation::is_refused,
};
use super::{
    Activity, EventKind, Research,
    rows::{
        self,
        evidence::{self, SourcedEvidence},
        fingerprint,
        timeline::{self, PhaseBranch},
        versions::Version,
    },
    run_config::RunConfig,
    stream::Text,
};
use crate::{Result, context::Context, services::Services, sync::lock};

/// How soon the owner notices a row that another process has written for it.
const WATCH: Duration = Duration::from_millis(150);

pub(super) struct Run {
    pub context: Context,
    pub services: Services,
    pub version: Version,
    pub journal: Journal,
    /// What Draft or Revise has written so far.
    pub text: watch::Sender<Text>,
    budget: Budget,
    refusals: Refusals,
    /// Each step's output as JSON. Branches that want the same step share one cell, and so one call.
    steps: Mutex<HashMap<String, Arc<OnceCell<String>>>>,
    permits: OnceCell<Semaphore>,
    activities: Mutex<HashMap<PhaseBranch, Activity>>,
    /// What a gateway is sent for each model name.
    routes: tokio::sync::Mutex<HashMap<String, Option<String>>>,
    /// Read-locked while a gateway run has been asked for and its id is not yet saved.
    starting: Arc<tokio::sync::RwLock<()>>,
}

impl Run {
    /// Takes up `version` with whatever it has saved.
    pub async fn open(research: &Research, version: Version) -> Result<Self> {
        let (context, id) = (research.context.clone(), version.id);
        let (task, endpoint) =
            (version.task, Refusals::endpoint(&context.settings().await?, version.config.engine));
        let load = move |db: &Connection| {
            let sql = "SELECT key, output FROM research_steps WHERE version_id = ?1";
            let steps: Vec<(String, String)> = rows::all(db, sql, [id.0], |row| row.try_into())?;
            Ok((
                steps,
                timeline::total(&timeline::spending(db, id)?),
                Text::load(db, id)?,
                Refusals::load(db, task, endpoint)?,
            ))
        };
        let (steps, spent, text, refusals) = context.store.read(load).await?;
        let saved = |(key, output)| (key, Arc::new(OnceCell::from(output)));
        Ok(Self {
            journal: Journal::start(context.store.clone(), version.task),
            budget: Budget::new(&version.config, &spent),
            steps: Mutex::new(steps.into_iter().map(saved).collect()),
            text: watch::Sender::new(text),
            refusals,
            permits: OnceCell::new(),
            activities: Mutex::default(),
            routes: Default::default(),
            starting: Arc::default(),
            services: research.services.clone(),
            context,
            version,
        })
    }

    pub fn config(&self) -> &RunConfig {
        &self.version.config
    }

    /// What `work` gives. It runs only if no step of this name and these inputs has finished before.
    pub async fn step<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        inputs: impl Serialize,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let key = format!("{name}:{}", fingerprint(&serde_json::to_string(&inputs)?));
        let cell = lock(&self.steps).entry(key.clone()).or_default().clone();
        // Boxed, because steps nest and their futures would otherwise outgrow a thread's stack.
        let work = Box::pin(work);
        let run_and_save = || async {
            let output = serde_json::to_string(&work.await?)?;
            let (version, saved) = (self.version.id, output.clone());
            let sql = "REPLACE INTO research_steps VALUES (?1, ?2, ?3)";
            self.journal
                .commit(move |tx| Ok(tx.execute(sql, params![version.0, key, saved]).map(drop)?))
                .await?;
            Ok::<_, crate::Error>(output)
        };
        Ok(serde_json::from_str(cell.get_or_try_init(run_and_save).await?)?)
    }

    /// The outputs of the finished steps of this name, in the order in which they were saved.
    pub async fn outputs<T: DeserializeOwned + Send + 'static>(&self, name: &str) -> Result<Vec<T>> {
        let sql = "SELECT output FROM research_steps WHERE version_id = ?1 AND key LIKE ?2 ORDER BY rowid";
        let values = (self.version.id.0, format!("{name}:%"));
        let saved: Vec<String> =
            self.context.store.read(move |db| rows::all(db, sql, values, |row| row.get(0))).await?;
        saved.iter().map(|output| Ok(serde_json::from_str(output)?)).collect()
    }

    /// Adds an event to the timeline.
    pub fn add_event(&self, at: impl Into<PhaseBranch>, what: EventKind) {
        let (version, at, now) = (self.version.id, at.into(), self.context.clock.now());
        self.journal.note(move |tx| timeline::add_event(tx, version, at, now, &what));
    }

    /// Adds to the report's warnings.
    pub fn warn(&self, at: impl Into<PhaseBranch>, error: impl Into<crate::Error>) {
        self.add_event(at, EventKind::Warning { error: error.into() });
    }

    /// The version's evidence so far.
    pub async fn evidence(&self) -> Result<Vec<SourcedEvidence>> {
        let version = self.version.id;
        self.context.store.read(move |db| evidence::of_version(db, version)).await
    }

    /// Waits until `probe` finds what the user, in any process, has written for this run.
    pub async fn wait_for<T: Send + 'static>(
        &self,
        probe: impl Fn(&Connection) -> Result<Option<T>> + Clone + Send + 'static,
    ) -> Result<T> {
        let mut changes = self.context.store.follow().await?;
        loop {
            if let Some(found) = self.context.store.read(probe.clone()).await? {
                return Ok(found);
            }
            if let Ok(changed) = tokio::time::timeout(WATCH, changes.next()).await {
                changed?;
            }
        }
    }
}
