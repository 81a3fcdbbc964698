//! The one place where a run asks its engine for text or JSON.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use tokio::sync::watch;

use super::{Run, budget::Reservation, gateway};
use crate::{
    Error, Result,
    research::{
        Activity, Engine, Phase,
        fault::ResearchFault,
        prompts::Form,
        rows::timeline::{self, PhaseBranch},
    },
    services::{
        Usage,
        hermes::Outcome,
        openai::{Answer, Model, ModelFault, Progress, Prompt, estimate_tokens},
    },
};

/// Less than this holds no instructions, evidence and answer together.
const LEAST_ROOM: usize = 1400;
/// For the chat template, and for the shape of a JSON answer, which the client adds to the prompt.
const OVERHEAD: usize = 250;
/// Models attend poorly to more, and it would be paid for at every call.
pub(in crate::research) const MOST_ROOM: usize = 128_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::research) enum Shown {
    /// Added to the run's text as it arrives.
    Live,
    No,
}

/// The model did answer, but what it wrote was cut off by the token cap, empty, or not of the shape asked for.
pub(in crate::research) fn is_unusable(error: &Error) -> bool {
    matches!(error.fault(), Some(ModelFault::Truncated | ModelFault::Empty | ModelFault::BadJson { .. }))
        || matches!(error.fault(), Some(ResearchFault::EmptyAnswer | ResearchFault::Looped))
}

impl Run {
    pub async fn window(&self, at: PhaseBranch) -> Result<usize> {
        match self.config().engine {
            Engine::Direct => Ok(self.model(at).await?.window().await),
            Engine::Hermes => Ok(gateway::WINDOW),
        }
    }

    /// The tokens that a prompt and its answer may take together in this phase or branch.
    pub async fn room(&self, at: PhaseBranch) -> Result<usize> {
        let window = self.window(at).await?;
        let affordable = self.budget.left(at) / copies(at);
        if window < LEAST_ROOM + OVERHEAD {
            return Err(ResearchFault::WindowTooSmall { window }.into());
        }
        if affordable < LEAST_ROOM + OVERHEAD {
            return Err(self.budget.exhausted());
        }
        // Our count of tokens is an estimate.
        Ok((window - window / 20).min(affordable).min(MOST_ROOM) - OVERHEAD)
    }

    /// What the budget still allows in this phase or branch.
    pub fn tokens_left(&self, at: PhaseBranch) -> usize {
        self.budget.left(at)
    }

    /// The room for one of `calls` that are still to be made, so that the first do not spend the budget alone.
    pub async fn room_for_one_of(&self, at: PhaseBranch, calls: usize) -> Result<usize> {
        let share = (self.budget.left(at) / calls).saturating_sub(OVERHEAD);
        Ok(self.room(at).await?.min(share.max(LEAST_ROOM)))
    }

    pub async fn text(&self, at: PhaseBranch, form: &Form, shown: Shown) -> Result<String> {
        let start = self.text.borrow().len();
        let attempt = |prompt: Prompt| async move {
            if shown == Shown::Live {
                self.text.send_modify(|text| text.truncate(start));
            }
            self.send_for_text(at, &prompt, shown).await
        };
        self.moderated(at, form, attempt).await
    }

    pub async fn json<T: DeserializeOwned + JsonSchema>(&self, at: PhaseBranch, form: &Form) -> Result<T> {
        self.moderated(at, form, |prompt| async move { self.send_for_json(at, &prompt).await }).await
    }

    pub(super) async fn send_for_text(
        &self,
        at: PhaseBranch,
        prompt: &Prompt,
        shown: Shown,
    ) -> Result<String> {
        if self.config().engine == Engine::Hermes {
            return self.gateway_text(at, prompt, shown).await;
        }
        let (model, watcher) = (self.model(at).await?, Watcher::new(self, at, shown));
        let bill = watcher.reserve(prompt).await?;
        let model = model.within(bill.reservation.clone());
        bill.pay(model.text(prompt, &|progress| watcher.see(progress))).await
    }

    async fn send_for_json<T: DeserializeOwned + JsonSchema>(
        &self,
        at: PhaseBranch,
        prompt: &Prompt,
    ) -> Result<T> {
        if self.config().engine == Engine::Hermes {
            return self.gateway_json(at, prompt).await;
        }
        let (model, watcher) = (self.model(at).await?, Watcher::new(self, at, Shown::No));
        let bill = watcher.reserve(prompt).await?;
        let model = model.within(bill.reservation.clone());
        bill.pay(model.json(prompt, &|progress| watcher.see(progress), |_: &T| Ok(()))).await
    }

    /// One run on the gateway, with whatever tools it has.
    pub async fn delegate(&self, at: PhaseBranch, prompt: &Prompt, shown: Shown) -> Result<Outcome> {
        let watcher = Watcher::new(self, at, shown);
        let bill = watcher.reserve(prompt).await?;
        bill.pay(self.run_on_gateway(at, prompt, &|progress| watcher.see(progress))).await
    }

    /// That of the model for a call, where it is not the usual one. Revise's branches do research too.
    pub(super) fn model_name(&self, at: PhaseBranch) -> Option<&str> {
        self.config().model(at.phase.map(|phase| if at.branch > 0 { Phase::Research } else { phase })?)
    }

    pub(super) async fn model(&self, at: PhaseBranch) -> Result<Model> {
        Ok(self.services.models.chat(self.model_name(at)).await?.ok_or(ResearchFault::NoModel)?)
    }
}

/// A branch also reserves the repair of its answer, because nothing later could make up for several at once.
fn copies(at: PhaseBranch) -> usize {
    if at.branch > 0 { 2 } else { 1 }
}

/// Follows one call: shows its progress and accounts for its tokens.
struct Watcher<'a> {
    run: &'a Run,
    at: PhaseBranch,
    /// Where the answer begins in the run's text, if it is shown.
    start: Option<usize>,
    received: AtomicUsize,
    /// The tokens received since the answer last began anew.
    length: watch::Sender<usize>,
}

impl<'a> Watcher<'a> {
    fn new(run: &'a Run, at: PhaseBranch, shown: Shown) -> Self {
        let start = (shown == Shown::Live).then(|| run.text.borrow().len());
        Self { run, at, start, received: AtomicUsize::new(0), length: watch::Sender::new(0) }
    }

    fn see(&self, progress: Progress) {
        let activity = match &progress {
            Progress::Queued => Activity::Queued,
            Progress::Loading => Activity::Loading,
            Progress::Waiting(_) => Activity::Waiting,
            Progress::Delta(_) if self.start.is_some() => Activity::Writing,
            _ => Activity::Thinking,
        };
        self.run.doing(self.at, activity);
        if let Progress::Delta(more) | Progress::Reasoning(more) = &progress {
            self.received.fetch_add(estimate_tokens(more), Ordering::Relaxed);
            self.length.send_modify(|length| *length += estimate_tokens(more));
        } else if matches!(progress, Progress::Retract) {
            self.length.send_replace(0);
        }
        match (progress, self.start) {
            (Progress::Delta(more), Some(_)) => self.run.text.send_modify(|text| text.append(&more)),
            (Progress::Retract, Some(start)) => self.run.text.send_modify(|text| text.truncate(start)),
            _ => {}
        }
    }

    async fn reserve(&self, prompt: &Prompt) -> Result<Bill<'_>> {
        let Self { run, at, .. } = *self;
        let asked = estimate_tokens(&prompt.system) + estimate_tokens(&prompt.user);
        let most = (asked + prompt.max_tokens as usize + OVERHEAD) * copies(at);
        let reservation = Arc::new(run.budget.reserve(at, most).await?);
        run.doing(at, Activity::Thinking);
        Ok(Bill {
            watcher: self,
            reservation,
            asked,
            longest_answer: prompt.max_tokens as usize,
            reported: None,
        })
    }
}

/// Settled when dropped, since an answer that breaks off or is stopped has been paid for too.
struct Bill<'a> {
    watcher: &'a Watcher<'a>,
    reservation: Arc<Reservation>,
    asked: usize,
    longest_answer: usize,
    reported: Option<Usage>,
}

impl Bill<'_> {
    async fn pay<T>(mut self, call: impl Future<Output = Result<Answer<T>>>) -> Result<T> {
        let (budget, mut length) = (&self.watcher.run.budget, self.watcher.length.subscribe());
        let overspending = async {
            // The watcher outlives this, so the wait ends only when the answer is too long.
            drop(length.wait_for(|length| self.overspends(*length)).await);
        };
        let answer = tokio::select! {
            answer = Box::pin(call) => Some(answer?),
            () = overspending => None,
        };
        let is_too_long = self.overspends(*self.watcher.length.borrow());
        let answer = answer.filter(|_| !is_too_long).ok_or_else(|| budget.exhausted())?;
        self.reported = Some(answer.usage);
        Ok(answer.value)
    }

    /// Whether a gateway's answer has passed both its share and the budget. A model's client keeps it to its cap.
    fn overspends(&self, length: usize) -> bool {
        // Our count errs high, and must not cut an answer that keeps to its share.
        let length = length * 2 / 3;
        let run = self.watcher.run;
        run.config().engine == Engine::Hermes
            && length > self.longest_answer
            && run.budget.is_passed_by(self.asked + length)
    }
}

impl Drop for Bill<'_> {
    fn drop(&mut self) {
        let Watcher { run, at, ref received, .. } = *self.watcher;
        let input_tokens = self.asked.max(self.reservation.sent()) as u64;
        let output_tokens = received.load(Ordering::Relaxed) as u64;
        let estimate = Usage { input_tokens, output_tokens, calls: 1, estimated: true, cost: None };
        let Some(usage) = self.reported.or((output_tokens > 0).then_some(estimate)) else { return };
        self.reservation.settle(&usage);
        let version = run.version.id;
        run.journal.note(move |tx| timeline::add_spending(tx, version, at, &usage));
    }
}
