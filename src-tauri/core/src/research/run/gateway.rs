//! The Hermes engine: each call is a run on the gateway. Its id is saved before it is watched, so that a
//! resumed task takes up the run instead of paying for it again.

use std::time::Duration;

use futures::{FutureExt, future::join_all};
use rusqlite::{OptionalExtension, params};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{Run, Shown, is_unusable};
use crate::{
    Result,
    context::Context,
    research::{
        Activity, ApprovalChoice, EventKind,
        fault::ResearchFault,
        rows::{self, fingerprint, timeline::PhaseBranch, versions::VersionId},
    },
    services::{
        Services, Usage,
        hermes::{Admission, Approval, Event, Gateway, HermesFault, Outcome, RunId, is_lost},
        openai::{Answer, ModelFault, OnProgress, Progress, Prompt, estimate_tokens, json},
    },
};

/// The gateway wants a model with 64,000 tokens, and its own prompt and tools take a part.
pub(in crate::research) const WINDOW: usize = 48_000;
const START_IN_FLIGHT: Duration = Duration::from_secs(3);

const PREAMBLE: &str = include_str!("../../../prompts/research/gateway.md");
const NO_TOOLS: &str = include_str!("../../../prompts/research/gateway-no-tools.md");

impl Run {
    pub(super) async fn gateway_text(
        &self,
        at: PhaseBranch,
        prompt: &Prompt,
        shown: Shown,
    ) -> Result<String> {
        let prompt = Prompt { system: format!("{NO_TOOLS}\n{}", prompt.system), ..prompt.clone() };
        self.delegate(at, &prompt, shown).await?.answer
    }

    /// A gateway has no JSON mode, so the shape is in the prompt, and a second run repairs the answer.
    pub(super) async fn gateway_json<T: DeserializeOwned + JsonSchema>(
        &self,
        at: PhaseBranch,
        prompt: &Prompt,
    ) -> Result<T> {
        let schema = json::schema_of::<T>();
        let mut prompt =
            Prompt { system: format!("{}\n\n{}", prompt.system, json::describe(&schema)), ..prompt.clone() };
        let problem =
            match self.gateway_text(at, &prompt, Shown::No).await.map(|text| json::read(&text, &schema)) {
                Ok(Ok(value)) => return Ok(value),
                Ok(Err(problem)) => problem,
                Err(error) if is_unusable(&error) => error.to_string(),
                Err(error) => return Err(error),
            };
        prompt.user = format!("{}\n\n{}", prompt.user, json::correction(&problem));
        let text = self.gateway_text(at, &prompt, Shown::No).await?;
        Ok(json::read(&text, &schema).map_err(|cause| ModelFault::BadJson { cause })?)
    }

    /// Sees a run through to its end. One that a restart of the gateway took away is run once more.
    pub(super) async fn run_on_gateway(
        &self,
        at: PhaseBranch,
        prompt: &Prompt,
        on: OnProgress<'_>,
    ) -> Result<Answer<Outcome>> {
        let gateway = self.services.hermes.gateway().await?.ok_or(ResearchFault::NoGateway)?;
        // The spelling is part of keys that are already stored.
        let saved_as = format!("Spot {{ phase: {:?}, branch: {} }}", at.phase, at.branch);
        let key = format!("gateway:{}", fingerprint(&format!("{saved_as}{}{}", prompt.system, prompt.user)));
        let place = (self.version.id.0, key.clone());
        let sql = "SELECT output FROM research_steps WHERE version_id = ?1 AND key = ?2";
        let saved =
            self.context.store.read(move |db| Ok(db.query_row(sql, place, |row| row.get(0)).optional()?));
        let (mut saved, mut may_repeat) = (saved.await?.map(RunId), true);
        loop {
            let is_new = saved.is_none();
            let id = match saved.take() {
                Some(id) => id,
                None => self.start_on_gateway(&gateway, at, &key, prompt, on).await?,
            };
            let outcome = self.watch(&gateway, &id, is_new, at, on).await?;
            self.let_go(&gateway, &key, id);
            match &outcome.answer {
                Err(error) if is_lost(error) && !is_new => {}
                // A cancel of a run that we are watching may be the gateway's owner saying no.
                Err(error) if matches!(error.fault(), Some(HermesFault::Lost)) && may_repeat => {
                    self.add_event(at, EventKind::AskedAgain { error: error.clone() });
                    may_repeat = false;
                }
                _ => return Ok(Answer { usage: usage_of(&outcome, prompt), value: outcome }),
            }
        }
    }

    /// The phase's model, if the gateway lists it. It would ignore any other name, so that gives one warning.
    async fn route(&self, gateway: &Gateway, at: PhaseBranch) -> Result<Option<String>> {
        let Some(name) = self.model_name(at) else { return Ok(None) };
        let mut routes = self.routes.lock().await;
        if !routes.contains_key(name) {
            let alias = gateway.route(name).await?.map_err(|warning| self.warn(at, warning)).ok();
            routes.insert(name.to_owned(), alias);
        }
        Ok(routes[name].clone())
    }

    async fn start_on_gateway(
        &self,
        gateway: &Gateway,
        at: PhaseBranch,
        key: &str,
        prompt: &Prompt,
        on: OnProgress<'_>,
    ) -> Result<RunId> {
        let (model, mut waited) = (self.route(gateway, at).await?, Duration::ZERO);
        loop {
            let model = model.clone();
            let (gateway, key, prompt) = (gateway.clone(), key.to_owned(), prompt.clone());
            let (store, version) = (self.context.store.clone(), self.version.id);
            let starting = self.starting.clone().read_owned().await;
            // A task of its own, because a stop that cut this short would leave a run whose id nobody knows.
            let ask = tokio::spawn(async move {
                let _starting = starting;
                let admission = gateway
                    .start(model.as_deref(), &format!("{PREAMBLE}\n{}", prompt.system), &prompt.user, waited)
                    .await?;
                if let Admission::Started(RunId(id)) = &admission {
                    let (sql, row) =
                        ("REPLACE INTO research_steps VALUES (?1, ?2, ?3)", (version.0, key, id.clone()));
                    store.write(move |tx| Ok(tx.execute(sql, row)?)).await?;
                }
                Ok::<_, crate::Error>(admission)
            });
            match ask.await?? {
                Admission::Started(id) => return Ok(id),
                Admission::Later(wait) => {
                    on(Progress::Queued);
                    tokio::time::sleep(wait).await;
                    waited += wait;
                }
            }
        }
    }

    async fn watch(
        &self,
        gateway: &Gateway,
        id: &RunId,
        is_new: bool,
        at: PhaseBranch,
        on: OnProgress<'_>,
    ) -> Result<Outcome> {
        self.doing(at, Activity::Thinking);
        let see = |event| match event {
            Event::Delta(more) => on(Progress::Delta(more)),
            Event::Tool { tool, preview } => {
                on(Progress::Retract);
                self.doing(at, if tool == "web_search" { Activity::Searching } else { Activity::Reading });
                self.add_event(at, EventKind::Tool { tool, preview });
            }
            Event::Warning(error) => self.add_event(at, EventKind::Warning { error }),
        };
        let outcome =
            gateway.watch(id, is_new, &see, &|approval| self.put_to_user(at, approval).boxed()).await?;
        on(Progress::Retract);
        if let Ok(answer) = &outcome.answer {
            on(Progress::Delta(answer.clone()));
        }
        Ok(outcome)
    }

    async fn put_to_user(&self, at: PhaseBranch, approval: Approval) -> Result<String> {
        let known = |choice: String| serde_json::from_value(choice.into()).ok();
        let choices: Vec<ApprovalChoice> = approval.choices.into_iter().filter_map(known).collect();
        let choice = self.seek_approval(at, &approval.command, &approval.description, &choices).await?;
        Ok(serde_json::from_value(serde_json::to_value(choice)?)?)
    }

    /// Forgets a run that has ended, here and on the gateway.
    fn let_go(&self, gateway: &Gateway, key: &str, id: RunId) {
        let (gateway, version, key) = (gateway.clone(), self.version.id, key.to_owned());
        let sql = "DELETE FROM research_steps WHERE version_id = ?1 AND key = ?2";
        self.journal.note(move |tx| Ok(tx.execute(sql, params![version.0, key]).map(drop)?));
        tokio::spawn(async move { gateway.forget(&id).await });
    }

    /// Stops what the pipeline left running when it was stopped or failed.
    pub(super) async fn leave_gateway(&self) {
        let _no_start_in_flight = tokio::time::timeout(START_IN_FLIGHT, self.starting.write()).await;
        if let Err(cause) = stop_gateway_runs(&self.context, &self.services, self.version.id).await {
            self.add_event(
                PhaseBranch::default(),
                EventKind::Warning { error: HermesFault::NotStopped { cause }.into() },
            );
        }
    }
}

/// The gateway counts nothing for a run that it pieced together, or whose model reported no usage.
fn usage_of(outcome: &Outcome, prompt: &Prompt) -> Usage {
    if outcome.usage.calls == 0 || outcome.usage.input_tokens > 0 {
        return outcome.usage;
    }
    Usage {
        input_tokens: (estimate_tokens(&prompt.system) + estimate_tokens(&prompt.user)) as u64,
        output_tokens: estimate_tokens(outcome.answer.as_deref().unwrap_or_default()) as u64,
        estimated: true,
        ..outcome.usage
    }
}

/// The ids stay saved, since a run may have finished just in time for a resume to use it.
pub(in crate::research) async fn stop_gateway_runs(
    context: &Context,
    services: &Services,
    version: VersionId,
) -> Result<()> {
    let sql = "SELECT output FROM research_steps WHERE version_id = ?1 AND key LIKE 'gateway:%'";
    let runs =
        context.store.read(move |db| rows::all(db, sql, [version.0], |row| row.get(0).map(RunId))).await?;
    if runs.is_empty() {
        return Ok(());
    }
    let gateway = services.hermes.gateway().await?.ok_or(ResearchFault::NoGateway)?;
    join_all(runs.iter().map(|run| gateway.stop(run))).await.into_iter().collect()
}
