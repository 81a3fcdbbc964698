//! A chat model, asked for whole text or for a valid JSON value. A part of either is never an answer.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::{
    Allowance, Answer, ModelFault, OnProgress, Progress, Prompt, Usage, call::Request, clip_to_tokens,
    connection::Connection, dialect::Dialect, json, lock, probe::Probe, tokens,
};
use crate::{Result, settings::ModelSettings};

/// For an endpoint that reports none. An overflow lowers it.
const ASSUMED_HOSTED_WINDOW: usize = 128_000;
/// Smaller, since a local server may cut a long prompt without a word. The common ones do report theirs.
const ASSUMED_LOCAL_WINDOW: usize = 32_768;
const SMALLEST_WINDOW: usize = 1024;
const HOSTED_PARALLEL_CALLS: usize = 8;
const CONTINUATIONS: usize = 3;
/// A local server may be restarted with another window while the app stays open.
const PROBE_LIFE: Duration = Duration::from_secs(1800);
const PROVISIONAL_LIFE: Duration = Duration::from_secs(5);

const SHORTER: &str = include_str!("../../../prompts/json_shorter.md");
const CONTINUE: &str = include_str!("../../../prompts/continue.md");

#[derive(Clone)]
pub(crate) struct Model {
    pub(super) connection: Arc<Connection>,
    pub(super) knowledge: Arc<Knowledge>,
    pub(super) allowance: Option<Arc<dyn Allowance>>,
    name: String,
    settings: Arc<ModelSettings>,
}

/// What this process has found out about one model at one endpoint.
#[derive(Default)]
pub(super) struct Knowledge {
    pub dialect: Mutex<Dialect>,
    probe: tokio::sync::Mutex<Option<(Probe, Instant)>>,
    /// How much fits, as an overflow has shown.
    fits: Mutex<Option<usize>>,
}

impl Knowledge {
    pub(super) fn shrink(&self, tokens: usize) {
        let mut fits = lock(&self.fits);
        *fits = Some(fits.unwrap_or(usize::MAX).min(tokens).max(SMALLEST_WINDOW));
    }

    pub(super) async fn forget_provisional(&self) {
        self.probe.lock().await.take_if(|(probe, _)| probe.provisional);
    }
}

impl Model {
    pub(super) fn new(
        connection: Connection,
        name: String,
        settings: ModelSettings,
        knowledge: Arc<Knowledge>,
    ) -> Self {
        Self {
            connection: Arc::new(connection),
            knowledge,
            allowance: None,
            name,
            settings: Arc::new(settings),
        }
    }

    pub(crate) fn within(self, allowance: Arc<dyn Allowance>) -> Self {
        Self { allowance: Some(allowance), ..self }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_local(&self) -> bool {
        self.connection.is_local()
    }

    /// The tokens that a prompt and its answer may take together.
    pub(crate) async fn window(&self) -> usize {
        let assumed = if self.is_local() { ASSUMED_LOCAL_WINDOW } else { ASSUMED_HOSTED_WINDOW };
        let window = self.reported_window().await.unwrap_or(assumed);
        window.min(lock(&self.knowledge.fits).unwrap_or(usize::MAX))
    }

    /// In US dollars, if the settings hold a price for this model.
    pub(crate) fn price(&self, usage: &Usage) -> Option<f64> {
        let price = self.settings.prices.get(&self.name)?;
        Some((usage.input_tokens as f64 * price.input + usage.output_tokens as f64 * price.output) / 1e6)
    }

    pub(super) async fn reported_window(&self) -> Option<usize> {
        match self.settings.context_window {
            0 => self.probe().await.window,
            set => Some(set as usize),
        }
    }

    pub(crate) async fn parallel_calls(&self) -> usize {
        match self.settings.parallel_calls {
            0 if self.is_local() => self.probe().await.slots.unwrap_or(1).min(HOSTED_PARALLEL_CALLS),
            0 => HOSTED_PARALLEL_CALLS,
            set => set as usize,
        }
    }

    pub(super) async fn probe(&self) -> Probe {
        let mut known = self.knowledge.probe.lock().await;
        match *known {
            Some((probe, at)) if probe.provisional && at.elapsed() > PROVISIONAL_LIFE => {}
            Some((_, at)) if at.elapsed() > PROBE_LIFE => *lock(&self.knowledge.fits) = None,
            Some((probe, _)) => return probe,
            None => {}
        }
        known.insert((Probe::of(&self.connection, &self.name).await, Instant::now())).0
    }

    /// Streams an answer, continuing it where it runs out of tokens.
    pub(crate) async fn text(&self, prompt: &Prompt, on: OnProgress<'_>) -> Result<Answer<String>> {
        let (mut text, mut usage) = (String::new(), Usage::default());
        let mut was_empty = false;
        for _ in 0..=CONTINUATIONS {
            let messages = vec![("system", prompt.system.as_str()), ("user", prompt.user.as_str())];
            let mut request = Request { messages, max_tokens: prompt.max_tokens as usize, schema: None };
            if !text.is_empty() {
                request.messages.push(("user", CONTINUE));
                let room = self.window().await.saturating_sub(request.tokens());
                let so_far = tokens::tail(&text, room.saturating_sub(request.max_tokens).max(room / 2));
                if so_far.is_empty() {
                    break;
                }
                request.messages.insert(2, ("assistant", so_far));
            }
            // Taking back a piece must leave the pieces before it on show.
            let on_piece = |progress: Progress| match progress {
                Progress::Retract => show_only(&text, on),
                other => on(other),
            };
            let piece = self.complete(&request, &mut usage, &on_piece).await?;
            let joined = join(&text, &piece.text);
            if joined.len() != text.len() + piece.text.len() {
                show_only(&joined, on);
            }
            match (piece.is_whole, piece.text.trim().is_empty()) {
                (true, false) => return Ok(Answer { value: joined.trim().to_owned(), usage }),
                (true, true) if was_empty && text.is_empty() => return Err(ModelFault::Empty.into()),
                (_, true) => was_empty = true,
                // More tokens would only buy more of the same.
                (false, false) if is_looping(&joined) => break,
                (false, false) => text = joined,
            }
        }
        Err(ModelFault::Truncated.into())
    }

    /// Asks for a `T` that passes `validate`, and asks once more, naming the problem, if it does not.
    pub(crate) async fn json<T: DeserializeOwned + JsonSchema>(
        &self,
        prompt: &Prompt,
        on: OnProgress<'_>,
        validate: impl Fn(&T) -> Result<(), String>,
    ) -> Result<Answer<T>> {
        let system = format!("{}\n\n{}", prompt.system.trim_end(), json::describe(&json::schema_of::<T>()));
        self.json_as_described(&Prompt { system, ..prompt.clone() }, on, validate).await
    }

    /// As `json`, for a prompt that ends with [`json::describe`] itself, so that its start is the same for any `T`.
    pub(crate) async fn json_as_described<T: DeserializeOwned + JsonSchema>(
        &self,
        prompt: &Prompt,
        on: OnProgress<'_>,
        validate: impl Fn(&T) -> Result<(), String>,
    ) -> Result<Answer<T>> {
        let schema = json::schema_of::<T>();
        let read =
            |text: &str| json::read::<T>(text, &schema).and_then(|value| validate(&value).map(|()| value));
        let messages = vec![("system", prompt.system.trim_start()), ("user", prompt.user.as_str())];
        let mut request = Request { messages, max_tokens: prompt.max_tokens as usize, schema: Some(&schema) };
        let mut usage = Usage::default();

        let first = self.complete(&request, &mut usage, on).await?;
        let correction = match first.is_whole.then(|| read(&first.text)) {
            Some(Ok(value)) => return Ok(Answer { value, usage }),
            Some(Err(problem)) => json::correction(&problem),
            None => SHORTER.to_owned(),
        };
        let asked_again = format!("{}\n\n{correction}", prompt.user);
        let needed = request.tokens() + tokens::estimate_tokens(&first.text) + request.max_tokens;
        if first.is_whole && !first.text.trim().is_empty() && needed < self.window().await * 9 / 10 {
            request.messages.extend([("assistant", first.text.as_str()), ("user", correction.as_str())]);
        } else {
            request.messages[1].1 = &asked_again;
            request.max_tokens *= 2;
        }
        on(Progress::Retract);
        let second = self.complete(&request, &mut usage, on).await?;
        if !second.is_whole {
            return Err(ModelFault::Truncated.into());
        }
        let value = read(&second.text).map_err(|cause| ModelFault::BadJson { cause })?;
        Ok(Answer { value, usage })
    }
}

fn show_only(text: &str, on: OnProgress<'_>) {
    on(Progress::Retract);
    if !text.is_empty() {
        on(Progress::Delta(text.to_owned()));
    }
}

/// Whether `text` ends by saying the same thing again and again, as small models do.
fn is_looping(text: &str) -> bool {
    let end = tokens::tail(text, 30);
    end.len() < text.len() && tokens::tail(text, 300).matches(end).count() >= 4
}

/// Appends a continuation, which may repeat the end of `text` or start all over.
fn join(text: &str, piece: &str) -> String {
    const SHORTEST_OVERLAP: usize = 12;
    let repeated = piece.trim_start();
    let opening = clip_to_tokens(text.trim(), 12);
    if opening.len() >= SHORTEST_OVERLAP && repeated.starts_with(opening) {
        return repeated.to_owned();
    }
    let mut lengths = (SHORTEST_OVERLAP..=repeated.len().min(2000)).rev();
    let overlap = lengths.find(|length| repeated.get(..*length).is_some_and(|start| text.ends_with(start)));
    format!("{text}{}", overlap.map_or(piece, |length| &repeated[length..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_continuation_is_joined_without_repeats() {
        let text = "The tide comes in twice a day, because";
        for piece in [
            " of the moon.",
            "twice a day, because of the moon.",
            "The tide comes in twice a day, because of the moon.",
        ] {
            assert_eq!(join(text, piece), "The tide comes in twice a day, because of the moon.");
        }
    }
}
