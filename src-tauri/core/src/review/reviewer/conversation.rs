//! Asks the model, lets it look things up, and keeps each answer under the whole of its prompt. So an answer is
//! used again only if all that it was based on, lookups included, is the same.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
};

use rusqlite::OptionalExtension;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::watch;

use super::{
    excerpt::without_numbers,
    prompt::{self, Instructions},
    surroundings::Surroundings,
};
use crate::{
    Error, Result,
    context::Context,
    review::{Activity, Stage, finding::digest},
    services::openai::{Model, ModelFault, Progress, Prompt, Usage, estimate_tokens},
    sync::lock,
};

const ROUNDS: usize = 3;
const FAST_ROUNDS: usize = 1;
pub(super) const LOOKUPS_AT_ONCE: usize = 4;
/// For the lookups of one round.
const LEAST_LOOKUP_TOKENS: usize = 150;
const MOST_LOOKUP_TOKENS: usize = 10_000;
/// After this many failures in a row the endpoint is taken to be down, and is asked no more.
const FAILURES_BORNE: usize = 2;

pub(super) trait Answer: DeserializeOwned + Serialize + JsonSchema + Send {
    /// Whether a model that cannot give this shape is asked in a simpler one, so that this is no failure yet.
    const HAS_SIMPLER: bool = false;

    fn lookups(&self) -> &[String];
}

/// All that the model has been shown for one part of a change.
#[derive(Clone)]
pub(super) struct Seen {
    text: String,
    /// What further lookups may take.
    tokens_left: usize,
    asked: HashSet<String>,
}

impl Seen {
    pub fn new(instructions: &Instructions, guidance: &str, code: &str) -> Self {
        Self {
            text: format!("{guidance}{}\n{code}", instructions.map),
            tokens_left: instructions.room.saturating_sub(estimate_tokens(guidance) + estimate_tokens(code)),
            asked: HashSet::new(),
        }
    }
}

/// What is asked about what was seen.
pub(super) struct Question<'a> {
    /// Data that belongs to this question alone, such as the claims to check.
    pub subject: &'a str,
    pub task: &'a str,
    pub stage: Stage,
    pub max_tokens: u32,
}

/// Kept outside the calls, so that Stop loses only those in flight.
#[derive(Default)]
pub(super) struct Ledger {
    pub usage: Usage,
    failures: Vec<Error>,
}

pub(super) struct Conversation<'a> {
    pub context: &'a Context,
    pub model: &'a Model,
    pub instructions: &'a Instructions,
    pub surroundings: &'a Surroundings,
    pub activity: &'a watch::Sender<Activity>,
    pub ledger: Mutex<Ledger>,
}

impl Conversation<'_> {
    /// Asks again after each round of lookups, which `seen` keeps.
    pub async fn ask<T: Answer>(&self, seen: &mut Seen, question: &Question<'_>) -> Result<T> {
        let mut rounds = if self.instructions.is_fast { FAST_ROUNDS } else { ROUNDS };
        loop {
            let is_last = rounds == 0 || (seen.tokens_left < LEAST_LOOKUP_TOKENS && !seen.asked.is_empty());
            let ending =
                if is_last { "\nThere is no further lookup. Give your whole answer now." } else { "" };
            let task = prompt::task::<T>(&format!("{}{ending}", question.task.trim()));
            let user =
                self.surroundings.masker.hide_repeats(&format!("{}{}{task}", seen.text, question.subject))?;
            let prompt =
                Prompt { system: self.instructions.system.clone(), user, max_tokens: question.max_tokens };
            let answer: T = self.answer(&prompt, question.stage).await?;
            let wanted = answer.lookups().to_vec();
            if is_last || !self.look_up(seen, wanted).await? {
                return Ok(answer);
            }
            rounds -= 1;
        }
    }

    /// Gives whether `seen` has grown.
    pub async fn look_up(&self, seen: &mut Seen, mut wanted: Vec<String>) -> Result<bool> {
        wanted.retain(|request| !request.trim().is_empty() && !seen.asked.contains(request));
        wanted.truncate(LOOKUPS_AT_ONCE);
        if wanted.is_empty() || seen.tokens_left < LEAST_LOOKUP_TOKENS {
            return Ok(false);
        }
        seen.asked.extend(wanted.iter().cloned());
        // A later round is left something too.
        let round = (seen.tokens_left * 2 / 3).clamp(LEAST_LOOKUP_TOKENS * 2 / 3, MOST_LOOKUP_TOKENS);
        let (codebase, tokens) = (Arc::clone(self.surroundings.whole().await?), round / wanted.len());
        let finding =
            move || wanted.iter().map(|request| codebase.look_up(request, tokens)).collect::<String>();
        let found = tokio::task::spawn_blocking(finding).await?;
        seen.tokens_left = seen.tokens_left.saturating_sub(estimate_tokens(&found));
        seen.text += &found;
        Ok(true)
    }

    async fn answer<T: Answer>(&self, prompt: &Prompt, stage: Stage) -> Result<T> {
        let key = digest(&[self.model.name(), &prompt.system, &prompt.user]);
        let (sql, wanted) = ("SELECT claims FROM review_cache WHERE key = ?1", key.clone());
        let kept: Option<String> = self
            .context
            .store
            .read(move |db| Ok(db.query_row(sql, [wanted], |row| row.get(0)).optional()?))
            .await?;
        if let Some(kept) = kept {
            return Ok(serde_json::from_str(&kept)?);
        }
        let mut answer = serde_json::to_value(self.call::<T>(prompt, stage).await?)?;
        self.mask(&mut answer)?;
        let row = (key, answer.to_string(), self.context.clock.now());
        let sql = "REPLACE INTO review_cache VALUES (?1, ?2, ?3)";
        self.context.store.write(move |tx| Ok(tx.execute(sql, row).map(drop)?)).await?;
        Ok(serde_json::from_value(answer)?)
    }

    fn mask(&self, answer: &mut Value) -> Result<()> {
        let masker = &self.surroundings.masker;
        match answer {
            Value::String(text) => *text = masker.hide_repeats(&masker.mask_text(&without_numbers(text)))?,
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.mask(item))?,
            Value::Object(fields) => fields.values_mut().try_for_each(|field| self.mask(field))?,
            _ => {}
        }
        Ok(())
    }

    async fn call<T: Answer>(&self, prompt: &Prompt, stage: Stage) -> Result<T> {
        if let Some(error) = lock(&self.ledger).failures.get(FAILURES_BORNE - 1) {
            return Err(error.clone());
        }
        let show = |stage: Stage| {
            self.activity.send_if_modified(|now| std::mem::replace(&mut now.stage, stage) != stage)
        };
        show(stage);
        let on = |progress: Progress| {
            show(match progress {
                Progress::Queued | Progress::Waiting(_) => Stage::Queued,
                Progress::Loading => Stage::Loading,
                _ => stage,
            });
        };
        let answer = self.model.json_as_described::<T>(prompt, &on, |_| Ok(())).await;
        let mut ledger = lock(&self.ledger);
        let answer = answer.inspect_err(|error| {
            if !(T::HAS_SIMPLER && is_misshapen(error)) {
                ledger.failures.push(error.clone());
            }
        })?;
        ledger.failures.clear();
        ledger.usage += answer.usage;
        Ok(answer.value)
    }
}

pub(super) fn is_misshapen(error: &Error) -> bool {
    matches!(error.fault(), Some(ModelFault::BadJson { .. } | ModelFault::Truncated))
}
