//! One completion: builds the request in the endpoint's dialect, learns from refusals, and tries again.

use serde_json::{Value, json};

use super::{
    Model, ModelFault, OnProgress, Progress, Usage,
    connection::Failure,
    estimate_tokens, lock,
    reply::{Finish, Reply},
};
use crate::{Error, Result, services::refusal::Refusal};

/// Reasoning counts against the cap on an answer.
const ROOM_TO_REASON: usize = 8192;
const SMALLEST_CAP: usize = 256;
const TOKENS_PER_MESSAGE: usize = 8;
const TEMPERATURE: f64 = 0.3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum JsonMode {
    #[default]
    Schema,
    Object,
    PromptOnly,
}

/// Where a model departs from the common form of a request.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Dialect {
    json: JsonMode,
    completion_tokens: bool,
    no_temperature: bool,
    no_stream_options: bool,
    no_stream: bool,
    largest_cap: Option<usize>,
    reasons: bool,
}

pub(super) struct Request<'a> {
    /// Role and content.
    pub messages: Vec<(&'static str, &'a str)>,
    pub max_tokens: usize,
    pub schema: Option<&'a Value>,
}

pub(super) struct Completion {
    pub text: String,
    pub is_whole: bool,
}

impl Request<'_> {
    pub(super) fn tokens(&self) -> usize {
        self.messages.iter().map(|(_, text)| estimate_tokens(text) + TOKENS_PER_MESSAGE).sum()
    }
}

impl Dialect {
    fn body(&self, model: &str, request: &Request, cap: usize) -> Value {
        let messages = request.messages.iter().filter(|(_, content)| !content.is_empty());
        let messages: Vec<Value> =
            messages.map(|(role, content)| json!({ "role": role, "content": content })).collect();
        let mut body = json!({ "model": model, "messages": messages, "stream": !self.no_stream });
        body[if self.completion_tokens { "max_completion_tokens" } else { "max_tokens" }] = cap.into();
        if !self.no_temperature {
            body["temperature"] = TEMPERATURE.into();
        }
        if !self.no_stream && !self.no_stream_options {
            body["stream_options"] = json!({ "include_usage": true });
        }
        match (request.schema, self.json) {
            (Some(schema), JsonMode::Schema) => {
                let named = json!({ "name": "answer", "strict": true, "schema": schema });
                body["response_format"] = json!({ "type": "json_schema", "json_schema": named });
            }
            (Some(_), JsonMode::Object) => body["response_format"] = json!({ "type": "json_object" }),
            _ => {}
        }
        body
    }

    /// Changes what `refusal` objects to. False if nothing is left to change.
    fn adapt(&mut self, refusal: &Refusal, wants_json: bool, cap: usize) -> bool {
        let is_invalid = matches!(refusal.status, 400 | 415 | 422);
        let names = |words: &[&str]| is_invalid && refusal.mentions(words);
        let names_format = refusal.mentions(&["response_format", "json_schema", "json_object", "grammar"]);
        let names_range = names(&["range", "too large", "at most", "less than", "exceed", "maximum", "范围"]);
        if names(&["max_tokens", "max_completion_tokens"]) && names_range && cap > SMALLEST_CAP {
            self.largest_cap = Some((cap.next_power_of_two() / 2).max(SMALLEST_CAP));
        } else if names(&["max_tokens"]) && !self.completion_tokens {
            self.completion_tokens = true;
        } else if names(&["temperature"]) && !self.no_temperature {
            self.no_temperature = true;
        } else if names(&["stream_options", "include_usage"]) && !self.no_stream_options {
            self.no_stream_options = true;
        } else if names(&["'stream'", "\"stream\"", "streaming"]) && !names_format && !self.no_stream {
            self.no_stream = true;
        } else if wants_json && self.json != JsonMode::PromptOnly && (is_invalid || names_format) {
            self.json = if self.json == JsonMode::Schema { JsonMode::Object } else { JsonMode::PromptOnly };
        } else {
            return false;
        }
        true
    }
}

impl Model {
    /// Adds what each try spends to `usage`.
    pub(super) async fn complete(
        &self,
        request: &Request<'_>,
        usage: &mut Usage,
        on: OnProgress<'_>,
    ) -> Result<Completion> {
        let estimate = request.tokens();
        let (mut retries, mut adapted) = (0, None);
        loop {
            let slot = self.connection.gate.enter(self.parallel_calls().await, on).await?;
            let mut dialect = adapted.unwrap_or_else(|| *lock(&self.knowledge.dialect));
            let wanted = request.max_tokens + if dialect.reasons { ROOM_TO_REASON } else { 0 };
            let room = self.window().await.saturating_sub(estimate).max(SMALLEST_CAP);
            let mut cap = wanted.min(room).min(dialect.largest_cap.unwrap_or(usize::MAX));
            if let Some(allowance) = &self.allowance {
                cap = allowance.grant(usage, estimate, cap.min(SMALLEST_CAP)..=cap)?;
            }

            let mut body = dialect.body(self.name(), request, cap);
            // llama.cpp alone has no penalty by default, and small models then repeat a sentence up to the cap.
            // JSON is spared, since its quotes must repeat the prompt.
            if request.schema.is_none() && self.is_local() && self.probe().await.is_llama {
                (body["repeat_penalty"], body["repeat_last_n"]) = (1.1.into(), 256.into());
            }
            let mut reply = Reply::default();
            let outcome = reply.receive(&self.connection, &body, on).await;
            if outcome.is_ok() || !reply.text.answer.is_empty() {
                *usage += self.usage_of(&reply, estimate);
            }
            let Err(failure) = outcome else {
                // Only what has worked is remembered, so a refusal for some other reason changes nothing.
                let spent_unseen =
                    reply.finish == Some(Finish::Length) && reply.text.answer.trim().is_empty();
                dialect.reasons |= spent_unseen || reply.reasoned_unseen || !reply.text.reasoning.is_empty();
                *lock(&self.knowledge.dialect) = dialect;
                return self.accept(reply, estimate).await;
            };
            if !reply.text.answer.is_empty() {
                on(Progress::Retract);
            }
            if let Failure::Refused(refusal) = &failure {
                if refusal.is_moderation() {
                    return Err(self.connection.error(failure));
                }
                if is_too_long(refusal) {
                    return Err(self.overflow(refusal, estimate).await);
                }
                if dialect.adapt(refusal, request.schema.is_some(), cap) {
                    adapted = Some(dialect);
                    continue;
                }
            }
            // The slot is kept until a cool-down is in place, or the next call would slip past it.
            self.connection.recover(failure, &mut retries, on).await?;
            drop(slot);
        }
    }

    async fn accept(&self, reply: Reply, estimate: usize) -> Result<Completion> {
        self.knowledge.forget_provisional().await;
        // Ollama drops the start of a prompt that is too long, and reports its window as the prompt's size.
        let read = reply.reported.map_or(0, |usage| usage.input_tokens as usize);
        let window = read.next_multiple_of(2048);
        let fills_window = read > 0 && window - read <= 1 && estimate > read;
        if self.is_local() && fills_window && self.reported_window().await.is_none_or(|known| known == window)
        {
            self.knowledge.shrink(window * 7 / 8);
            return Err(ModelFault::Overflow { window }.into());
        }
        match reply.finish {
            Some(Finish::Filtered) => Err(ModelFault::Filtered.into()),
            finish => Ok(Completion { text: reply.text.answer, is_whole: finish == Some(Finish::Stop) }),
        }
    }

    /// Learns from the refusal how much fits, measured by our own estimate.
    async fn overflow(&self, refusal: &Refusal, estimate: usize) -> Error {
        let stated = refusal.number_after(&[
            "n_ctx",
            "maximum context length is",
            "context length of only",
            "token limit",
        ]);
        let believed = self.window().await;
        let fits = match (stated, refusal.number_after(&["n_prompt_tokens", "resulted in"])) {
            (Some(window), Some(counted)) if counted > 0 => {
                window.min(window.saturating_mul(estimate) / counted)
            }
            (Some(window), _) if window < believed => window,
            _ => believed.min(estimate) * 3 / 4,
        };
        self.knowledge.shrink(fits);
        ModelFault::Overflow { window: stated.unwrap_or(fits) }.into()
    }

    fn usage_of(&self, reply: &Reply, estimate: usize) -> Usage {
        let usage = reply.reported.unwrap_or_else(|| Usage {
            input_tokens: estimate as u64,
            output_tokens: (estimate_tokens(&reply.text.answer) + estimate_tokens(&reply.text.reasoning))
                as u64,
            calls: 1,
            estimated: true,
            cost: None,
        });
        Usage { cost: self.price(&usage).or(usage.cost), ..usage }
    }
}

fn is_too_long(refusal: &Refusal) -> bool {
    let words = [
        "exceed_context_size",
        "context_length_exceeded",
        "context length",
        "context size",
        "context window",
        "prompt is too long",
        "model token limit",
        "range of input length",
    ];
    refusal.status != 429 && refusal.mentions(&words)
}
