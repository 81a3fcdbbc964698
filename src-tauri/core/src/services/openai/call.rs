//! One completion: sizes its cap, sends it in the endpoint's dialect, and tries again where that helps.

use serde_json::Value;

use super::{
    Model, ModelFault, OnProgress, Progress, Usage,
    connection::Failure,
    estimate_tokens,
    listing::{self, Kind},
    lock,
    reply::{Finish, Reply, show_loading},
};
use crate::{Result, services::refusal::Refusal};

/// Reasoning counts against the cap on an answer. OpenAI advises this much.
const ROOM_TO_REASON: usize = 25_000;
/// How far a model that ignores its cap may write past it, if the budget allows.
const OVERRUN: usize = 4096;
pub(super) const SMALLEST_CAP: usize = 256;
const TOKENS_PER_MESSAGE: usize = 8;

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

impl Model {
    /// Adds what each try spends to `usage`.
    pub(super) async fn complete(
        &self,
        request: &Request<'_>,
        usage: &mut Usage,
        on: OnProgress<'_>,
    ) -> Result<Completion> {
        let estimate = request.tokens();
        let (mut retries, mut adapted, mut fitting_cap) = (0, None, usize::MAX);
        loop {
            let probe = show_loading(self.is_local(), on, self.probe()).await;
            let slot = self.connection.gate.enter(self.parallel_calls().await, on).await;
            let mut dialect = adapted.unwrap_or_else(|| *lock(&self.knowledge.dialect));
            // Hosted models reason by default, some without a trace of it.
            let may_reason = dialect.reasons || probe.reasons || !self.is_local();
            let wanted = request.max_tokens + if may_reason { ROOM_TO_REASON } else { 0 };
            let room = self.window().await.saturating_sub(estimate).max(SMALLEST_CAP);
            let limits = [dialect.largest_cap, probe.largest_cap].into_iter().flatten();
            let mut cap = limits.fold(wanted.min(room).min(fitting_cap), usize::min);
            if let Some(allowance) = &self.allowance {
                cap = allowance.grant(usage, estimate, cap.min(SMALLEST_CAP)..=cap)?;
            }

            let mut body = dialect.body(self.name(), request, cap);
            // llama.cpp alone has no penalty by default, and small models then repeat a sentence up to the cap.
            // JSON is spared, since its quotes must repeat the prompt.
            if request.schema.is_none() && probe.is_llama {
                (body["repeat_penalty"], body["repeat_last_n"]) = (1.1.into(), 256.into());
            }
            let spent = *usage;
            let may_write = |tokens: usize| {
                let is_granted = || {
                    self.allowance
                        .as_ref()
                        .is_none_or(|it| it.grant(&spent, estimate, tokens..=tokens).is_ok())
                };
                tokens <= cap + cap / 8 || tokens <= cap + OVERRUN && is_granted()
            };
            let mut reply = Reply::new(&may_write);
            let mut outcome = reply.receive(&self.connection, &body, on).await;
            if matches!(&outcome, Err(Failure::Refused(refusal)) if ran_out_of_tokens(refusal)) {
                reply.spent_unseen(estimate, cap);
                outcome = Ok(());
            }
            if outcome.is_ok() || !reply.text.answer.is_empty() {
                *usage += self.usage_of(&reply, estimate);
            }
            let Err(failure) = outcome else {
                slot.answered();
                // Only what has worked is remembered, so a refusal for some other reason changes nothing.
                dialect.reasons |= reply.shows_reasoning(cap);
                *lock(&self.knowledge.dialect) = dialect;
                return self.accept(reply, estimate).await;
            };
            if !reply.text.answer.is_empty() {
                on(Progress::Retract);
            }
            match &failure {
                Failure::Refused(refusal) if refusal.is_moderation() => {}
                Failure::Refused(refusal) if listing::refuses_the_name(refusal) => {
                    return Err(self.connection.unknown_name(refusal, Kind::Chat).await);
                }
                Failure::Refused(refusal) if is_too_long(refusal) => {
                    // Many servers add the cap to the prompt, so the room to reason may be all that is too much.
                    let stated = stated_window(refusal);
                    let left = stated.map_or(request.max_tokens, |window| window.saturating_sub(estimate));
                    if !(request.max_tokens..cap).contains(&left) {
                        return Err(self.overflow(refusal, estimate).await.into());
                    }
                    stated.into_iter().for_each(|window| self.knowledge.shrink(window));
                    fitting_cap = left;
                    continue;
                }
                Failure::Refused(refusal) if dialect.adapt(refusal, request, cap) => {
                    adapted = Some(dialect);
                    continue;
                }
                _ => {}
            }
            self.connection.recover(failure, &mut retries, Some(slot), on).await?;
        }
    }

    async fn accept(&self, reply: Reply<'_>, estimate: usize) -> Result<Completion> {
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
    async fn overflow(&self, refusal: &Refusal, estimate: usize) -> ModelFault {
        let stated = stated_window(refusal);
        let believed = self.window().await;
        let fits = match (stated, refusal.number_after(&["n_prompt_tokens", "resulted in"])) {
            (Some(window), Some(counted)) if counted > 0 => {
                window.min(window.saturating_mul(estimate) / counted)
            }
            (Some(window), _) if window < believed => window,
            // An assumed window may be many times the true one.
            (None, _) if self.reported_window().await.is_none() => believed.min(estimate) / 2,
            _ => believed.min(estimate) * 3 / 4,
        };
        self.knowledge.shrink(fits);
        ModelFault::Overflow { window: stated.unwrap_or(fits) }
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

fn stated_window(refusal: &Refusal) -> Option<usize> {
    refusal.number_after(&[
        "n_ctx",
        "maximum context length is",
        "context length of only",
        "token limit",
        "maximum number of tokens allowed",
        "maximum prompt length is",
        "range of input length should be [1,",
    ])
}

/// OpenAI refuses when reasoning has left no room for a single word.
fn ran_out_of_tokens(refusal: &Refusal) -> bool {
    refusal.status == 400 && refusal.mentions(&["output limit was reached", "could not finish the message"])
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
        "input is too long",
        "maximum number of tokens allowed",
        "maximum prompt length",
        "exceeds max length",
        "prompt 超长",
        "\"1261\"",
    ];
    refusal.status != 429 && refusal.mentions(&words)
}
