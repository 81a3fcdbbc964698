//! A provider's moderation refuses a whole prompt and does not say why. This finds the source that it objects to,
//! by halving, and keeps that source out of the task's later prompts to the same endpoint.

use std::{collections::HashMap, sync::Mutex};

use rusqlite::{Connection, params};

use super::{Run, Shown, is_unusable};
use crate::{
    Error, Result,
    research::{
        Engine, SourceId, TaskId,
        fault::ResearchFault,
        prompts::{self, Form},
        rows::{self, fingerprint, sources, timeline::PhaseBranch},
    },
    services::openai::{ModelFault, Prompt, is_moderated},
    settings::Settings,
    sync::lock,
};

/// For a model that says more than it is asked to.
const PROBE_ANSWER: u32 = 200;

pub(super) struct Refusals {
    /// A hash, since an address may hold a credential.
    endpoint: String,
    /// With the warning that names each.
    sources: Mutex<HashMap<SourceId, Error>>,
    /// Held during a search, so that branches which were refused the same page look for it once.
    searching: tokio::sync::Mutex<()>,
}

impl Refusals {
    pub fn endpoint(settings: &Settings, engine: Engine) -> String {
        fingerprint(match engine {
            Engine::Direct => &settings.model.base_url,
            Engine::Hermes => &settings.hermes.base_url,
        })
    }

    pub fn load(db: &Connection, task: TaskId, endpoint: String) -> Result<Self> {
        let sql =
            "SELECT source_id, warning FROM research_refusals JOIN research_sources s ON s.id = source_id
                   WHERE task_id = ?1 AND endpoint = ?2";
        let refused =
            rows::all(db, sql, params![task.0, endpoint], |row| Ok((SourceId(row.get(0)?), row.get(1)?)))?;
        Ok(Self {
            endpoint,
            sources: Mutex::new(refused.into_iter().collect()),
            searching: Default::default(),
        })
    }
}

/// Moderation refused a call, and leaving out sources was no way round it.
pub(in crate::research) fn is_refused(error: &Error) -> bool {
    is_moderated(error)
        || matches!(
            error.fault(),
            Some(ResearchFault::GoalRefused { .. } | ResearchFault::EverySourceRefused)
        )
}

#[derive(Clone, Copy, PartialEq)]
enum Probe {
    /// Asks for one word, which shows what is refused on the way in.
    Short,
    /// Asks for the real answer, which also shows what is refused on the way out.
    Whole,
}

impl Run {
    pub fn is_left_out(&self, source: SourceId) -> bool {
        lock(&self.refusals.sources).contains_key(&source)
    }

    pub fn count_left_out(&self) -> usize {
        lock(&self.refusals.sources).len()
    }

    /// Names in this version's warnings what an earlier version found to be refused.
    pub fn warn_of_refusals(&self) {
        let mut refused: Vec<(SourceId, Error)> = lock(&self.refusals.sources).clone().into_iter().collect();
        refused.sort_by_key(|(source, _)| *source);
        refused.into_iter().for_each(|(_, error)| self.warn(PhaseBranch::default(), error));
    }

    /// What `call` gives for `form`, without the sources that the provider refuses.
    pub async fn moderated<T, F: Future<Output = Result<T>>>(
        &self,
        at: PhaseBranch,
        form: &Form,
        call: impl Fn(Prompt) -> F,
    ) -> Result<T> {
        loop {
            let mut sent = form.sources();
            sent.retain(|source| !self.is_left_out(*source));
            if form.loses_its_material(&sent) {
                return Err(ResearchFault::EverySourceRefused.into());
            }
            match Box::pin(call(form.prompt(&sent))).await {
                Err(cause) if is_moderated(&cause) => {
                    Box::pin(self.leave_out_some(at, form, &sent, cause)).await?
                }
                outcome => return outcome,
            }
        }
    }

    /// Fails unless at least one of `sent` is now left out.
    async fn leave_out_some(
        &self,
        at: PhaseBranch,
        form: &Form,
        sent: &[SourceId],
        cause: Error,
    ) -> Result<()> {
        let _alone = self.refusals.searching.lock().await;
        if sent.iter().any(|source| self.is_left_out(*source)) {
            return Ok(());
        }
        let was_answering = matches!(cause.fault(), Some(ModelFault::Filtered));
        for probe in [Probe::Short, Probe::Whole].into_iter().skip(was_answering.into()) {
            if sent.is_empty() || self.refuses(at, form, &[], probe).await? {
                return Err(ResearchFault::GoalRefused { cause }.into());
            }
            let refused = self.halve(at, form, sent, probe).await?;
            if !refused.is_empty() {
                return self.leave_out(at, refused, cause).await;
            }
        }
        Err(cause)
    }

    /// Those of `sent` that are refused on their own. No source is blamed without having been tried alone.
    async fn halve(
        &self,
        at: PhaseBranch,
        form: &Form,
        sent: &[SourceId],
        probe: Probe,
    ) -> Result<Vec<SourceId>> {
        let (mut suspects, mut refused) = (vec![sent], Vec::new());
        while let Some(group) = suspects.pop() {
            if let [source] = group {
                refused.push(*source);
                continue;
            }
            let (first, second) = group.split_at(group.len() / 2);
            let verdicts = tokio::try_join!(
                self.refuses(at, form, first, probe),
                self.refuses(at, form, second, probe)
            )?;
            suspects.extend(verdicts.1.then_some(second).into_iter().chain(verdicts.0.then_some(first)));
        }
        Ok(refused)
    }

    async fn refuses(
        &self,
        at: PhaseBranch,
        form: &Form,
        sources: &[SourceId],
        probe: Probe,
    ) -> Result<bool> {
        let mut prompt = form.prompt(sources);
        if probe == Probe::Short {
            prompt.user = format!("{}\n\n{}", prompt.user, prompts::PROBE.trim_end());
            prompt.max_tokens = PROBE_ANSWER;
        }
        match Box::pin(self.send_for_text(at, &prompt, Shown::No)).await {
            Err(error) if is_moderated(&error) => Ok(true),
            Err(error) if !is_unusable(&error) => Err(error),
            _ => Ok(false),
        }
    }

    async fn leave_out(&self, at: PhaseBranch, refused: Vec<SourceId>, cause: Error) -> Result<()> {
        for id in refused {
            let source = self.context.store.read(move |db| sources::find(db, id)).await?;
            let warning: Error =
                ResearchFault::SourceRefused { title: source.title, url: source.url, cause: cause.clone() }
                    .into();
            let row = (id.0, self.refusals.endpoint.clone(), warning.clone());
            self.warn(at, warning.clone());
            let sql = "REPLACE INTO research_refusals VALUES (?1, ?2, ?3)";
            self.journal.commit(move |tx| Ok(tx.execute(sql, row).map(drop)?)).await?;
            lock(&self.refusals.sources).insert(id, warning);
        }
        Ok(())
    }
}
