//! The token budget. A call reserves its prompt and its longest answer first, so parallel calls cannot overspend.
//! A continuation, a repair or reasoning gets only what no other call has reserved.

use std::{
    ops::RangeInclusive,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use tokio::sync::watch;

use crate::{
    Error, Result,
    research::{Depth, Phase, fault::ResearchFault, rows::timeline::PhaseBranch, run_config::RunConfig},
    services::{Usage, openai::Allowance},
};

#[derive(Clone)]
pub(super) struct Budget {
    limit: Option<u32>,
    depth: Depth,
    ledger: watch::Sender<Ledger>,
}

struct Ledger {
    spent: usize,
    reserved: usize,
}

/// Given back when dropped.
pub(super) struct Reservation {
    budget: Budget,
    ceiling: usize,
    tokens: AtomicUsize,
    /// The tokens of all prompts that have been sent under it.
    sent: AtomicUsize,
}

pub(in crate::research) fn is_over_budget(error: &Error) -> bool {
    matches!(error.fault(), Some(ResearchFault::BudgetSpent { .. }))
}

fn tokens(usage: &Usage) -> usize {
    (usage.input_tokens + usage.output_tokens) as usize
}

impl Budget {
    pub fn new(config: &RunConfig, spent: &Usage) -> Self {
        let ledger = watch::Sender::new(Ledger { spent: tokens(spent), reserved: 0 });
        Self { limit: config.token_budget, depth: config.depth, ledger }
    }

    /// How much may have been spent when the phase or branch `at` ends. Searching leaves enough to write with.
    fn ceiling(&self, at: PhaseBranch) -> usize {
        let percent = match (at.phase, self.depth) {
            (Some(Phase::Research), Depth::Deep) => 35,
            (Some(Phase::Research), _) => 55,
            (Some(Phase::Revise), _) if at.branch > 0 => 70,
            _ => 100,
        };
        self.limit.map_or(usize::MAX, |limit| (u64::from(limit) * percent / 100) as usize)
    }

    pub fn left(&self, at: PhaseBranch) -> usize {
        self.ceiling(at).saturating_sub(self.ledger.borrow().spent)
    }

    /// Whether `tokens` more would pass the whole budget.
    pub fn is_passed_by(&self, tokens: usize) -> bool {
        self.limit.is_some_and(|limit| self.ledger.borrow().spent + tokens > limit as usize)
    }

    pub fn exhausted(&self) -> Error {
        ResearchFault::BudgetSpent { budget: self.limit.unwrap_or_default() }.into()
    }

    /// Waits while calls in flight may yet leave enough; fails once they cannot.
    pub async fn reserve(&self, at: PhaseBranch, tokens: usize) -> Result<Reservation> {
        let (ceiling, mut changes) = (self.ceiling(at), self.ledger.subscribe());
        let take = |ledger: &mut Ledger| {
            let fits = ledger.spent + ledger.reserved + tokens <= ceiling;
            ledger.reserved += if fits { tokens } else { 0 };
            fits
        };
        while !self.ledger.send_if_modified(take) {
            if self.left(at) < tokens {
                return Err(self.exhausted());
            }
            changes.changed().await.map_err(Error::internal)?;
        }
        Ok(Reservation { budget: self.clone(), ceiling, tokens: tokens.into(), sent: 0.into() })
    }
}

impl Reservation {
    pub fn sent(&self) -> usize {
        self.sent.load(Relaxed)
    }

    pub fn settle(&self, usage: &Usage) {
        self.budget.ledger.send_modify(|ledger| ledger.spent += tokens(usage));
    }
}

impl Allowance for Reservation {
    fn grant(&self, spent: &Usage, prompt: usize, answer: RangeInclusive<usize>) -> Result<usize> {
        let before = tokens(spent) + prompt;
        self.budget.ledger.send_modify(|ledger| {
            let lacking = (before + answer.end()).saturating_sub(self.tokens.load(Relaxed));
            let more = lacking.min(self.ceiling.saturating_sub(ledger.spent + ledger.reserved));
            ledger.reserved += more;
            self.tokens.fetch_add(more, Relaxed);
        });
        let granted = self.tokens.load(Relaxed).saturating_sub(before).min(*answer.end());
        let is_enough = answer.contains(&granted);
        self.sent.store(spent.input_tokens as usize + if is_enough { prompt } else { 0 }, Relaxed);
        if is_enough { Ok(granted) } else { Err(self.budget.exhausted()) }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.budget.ledger.send_modify(|ledger| ledger.reserved -= self.tokens.load(Relaxed));
    }
}
