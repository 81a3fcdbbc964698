//! The token budget. A call reserves its prompt and its longest answer first, so parallel calls cannot overspend.

use tokio::sync::watch;

use crate::{
    Error, Result,
    research::{Depth, Phase, brief::Brief, fault::ResearchFault, rows::timeline::Spot},
    services::Usage,
};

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
pub(super) struct Reservation<'a> {
    budget: &'a Budget,
    tokens: usize,
}

pub(in crate::research) fn is_over_budget(error: &Error) -> bool {
    error.code == "research.budget_spent"
}

fn tokens(usage: &Usage) -> usize {
    (usage.input_tokens + usage.output_tokens) as usize
}

impl Budget {
    pub fn new(brief: &Brief, spent: &Usage) -> Self {
        let ledger = watch::Sender::new(Ledger { spent: tokens(spent), reserved: 0 });
        Self { limit: brief.token_budget, depth: brief.depth, ledger }
    }

    /// How much may have been spent when work at `spot` ends. Searching leaves enough to write with.
    fn ceiling(&self, spot: Spot) -> usize {
        let percent = match (spot.phase, self.depth) {
            (Some(Phase::Research), Depth::Deep) => 35,
            (Some(Phase::Research), _) => 55,
            (Some(Phase::Revise), _) if spot.branch > 0 => 70,
            _ => 100,
        };
        self.limit.map_or(usize::MAX, |limit| (u64::from(limit) * percent / 100) as usize)
    }

    pub fn left(&self, spot: Spot) -> usize {
        self.ceiling(spot).saturating_sub(self.ledger.borrow().spent)
    }

    pub fn exhausted(&self) -> Error {
        ResearchFault::BudgetSpent { budget: self.limit.unwrap_or_default() }.into()
    }

    /// Waits while calls in flight may yet leave enough; fails once they cannot.
    pub async fn reserve(&self, spot: Spot, tokens: usize) -> Result<Reservation<'_>> {
        let (ceiling, mut changes) = (self.ceiling(spot), self.ledger.subscribe());
        let take = |ledger: &mut Ledger| {
            let fits = ledger.spent + ledger.reserved + tokens <= ceiling;
            ledger.reserved += if fits { tokens } else { 0 };
            fits
        };
        while !self.ledger.send_if_modified(take) {
            if self.left(spot) < tokens {
                return Err(self.exhausted());
            }
            changes.changed().await.map_err(Error::internal)?;
        }
        Ok(Reservation { budget: self, tokens })
    }
}

impl Reservation<'_> {
    pub fn settle(&self, usage: &Usage) {
        self.budget.ledger.send_modify(|ledger| ledger.spent += tokens(usage));
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.budget.ledger.send_modify(|ledger| ledger.reserved -= self.tokens);
    }
}
