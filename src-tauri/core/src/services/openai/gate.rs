//! The queue that all calls to one endpoint share: how many run at once, and how long they wait after a refusal.

use std::{sync::Arc, time::Duration};

use tokio::{
    sync::{Mutex, watch},
    time::Instant,
};

use super::{OnProgress, Progress};
use crate::services::http;

/// Unit tests wait a hundredth as long.
pub(super) const SECOND: Duration = Duration::from_millis(if cfg!(test) { 10 } else { 1000 });
/// A server that asks for a longer wait is reported instead.
pub(super) const LONGEST_PAUSE: Duration = Duration::from_secs(120);
/// Answers in a row after which a lowered limit rises by one.
const ANSWERS_TO_RISE: usize = 10;
/// Ends the tries at a server that keeps asking for a wait of next to nothing.
const MOST_RATE_LIMITS: u32 = 10;
/// Refusals are not held against work that starts this long after them.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(5);

/// Why an endpoint takes no call for now.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unavailable {
    RateLimited,
    Busy,
    Loading,
}

impl Unavailable {
    /// The first pause, the longest, and how long the refusals may last.
    fn waits(self) -> (Duration, Duration, Duration) {
        match self {
            // Outlasts a limit that is counted by the minute.
            Self::RateLimited => (SECOND, SECOND * 12, SECOND * 75),
            Self::Busy => (SECOND / 2, SECOND * 8, SECOND * 30),
            Self::Loading => (SECOND / 2, SECOND * 2, SECOND * 600),
        }
    }
}

#[derive(Default)]
pub(super) struct Gate {
    /// Held by the call that is next, so that calls go in the order they came.
    next: Mutex<()>,
    state: watch::Sender<State>,
}

#[derive(Default)]
struct State {
    running: usize,
    /// How many calls at once the endpoint takes, as its 429s have shown.
    lowered: Option<usize>,
    answers: usize,
    cool_until: Option<Instant>,
    refusals: Option<Refusals>,
}

/// Those of one kind since the last answer. They count for the endpoint, or each queued call would wait anew.
#[derive(Clone, Copy)]
struct Refusals {
    why: Unavailable,
    since: Instant,
    count: u32,
}

/// A running call.
pub(super) struct Slot {
    gate: Arc<Gate>,
    joined_others: bool,
}

impl Gate {
    /// Waits until fewer than `limit` calls are running and any cool-down is over.
    pub(super) async fn enter(self: &Arc<Self>, limit: usize, on: OnProgress<'_>) -> Slot {
        let has_room = |state: &State| state.running < limit.min(state.lowered.unwrap_or(usize::MAX));
        if self.next.try_lock().is_err() || !has_room(&self.state.borrow()) {
            on(Progress::Queued);
        }
        let _next = self.next.lock().await;
        let mut changes = self.state.subscribe();
        loop {
            self.cool_down(on).await;
            let mut joined_others = false;
            let entered = self.state.send_if_modified(|state| {
                let may_go = has_room(state) && state.cool_until.is_none_or(|until| until <= Instant::now());
                joined_others = state.running > 0;
                state.running += usize::from(may_go);
                may_go
            });
            if entered {
                return Slot { gate: self.clone(), joined_others };
            }
            // The sender lives as long as `self`, so this cannot fail.
            let _ = changes.wait_for(has_room).await;
        }
    }

    /// Waits out any pause.
    pub(super) async fn cool_down(&self, on: OnProgress<'_>) {
        loop {
            let (until, refusals) = {
                let state = self.state.borrow();
                (state.cool_until, state.refusals)
            };
            let Some(wait) = until.and_then(|until| until.checked_duration_since(Instant::now())) else {
                break;
            };
            let is_loading = refusals.is_some_and(|it| it.why == Unavailable::Loading);
            on(if is_loading { Progress::Loading } else { Progress::Waiting(wait) });
            tokio::time::sleep(wait).await;
        }
        self.state.send_if_modified(|state| {
            let is_old = state.cool_until.is_some_and(|until| until.elapsed() > FORGOTTEN_AFTER);
            if is_old && state.running == 0 {
                state.refusals = None;
            }
            false
        });
    }

    /// Pauses every call, for at least the time `asked`. False once the endpoint has refused for too long.
    pub(super) fn pause(&self, why: Unavailable, asked: Option<Duration>, slot: Option<&Slot>) -> bool {
        let (first, longest, patience) = why.waits();
        let (now, mut goes_on) = (Instant::now(), true);
        self.state.send_modify(|state| {
            state.answers = 0;
            let is_crowded = slot.is_some_and(|slot| slot.joined_others || state.running > 1);
            let wait = if why == Unavailable::RateLimited && is_crowded {
                // Our own calls may be the cause. Waiting for them costs no patience.
                state.lowered = Some(state.lowered.unwrap_or(usize::MAX).min(state.running - 1).max(1));
                asked.unwrap_or(first)
            } else {
                let Refusals { since, count, .. } = state
                    .refusals
                    .filter(|it| it.why == why)
                    .unwrap_or(Refusals { why, since: now, count: 0 });
                state.refusals = Some(Refusals { why, since, count: count + 1 });
                let left = patience.saturating_sub(now - since);
                let is_hurried = why == Unavailable::RateLimited && asked.is_some_and(|wait| !wait.is_zero());
                goes_on = !(left.is_zero() || is_hurried && count >= MOST_RATE_LIMITS);
                let doubled = http::back_off(asked.filter(|wait| !wait.is_zero()).unwrap_or(first), count);
                doubled.min(longest).min(left).max(asked.unwrap_or_default())
            };
            goes_on &= wait <= LONGEST_PAUSE;
            state.cool_until = state.cool_until.max(Some(if goes_on { now + wait } else { now }));
        });
        goes_on
    }
}

impl Slot {
    pub(super) fn answered(&self) {
        self.gate.state.send_modify(|state| {
            state.refusals = None;
            state.answers += 1;
            if state.answers >= ANSWERS_TO_RISE {
                (state.answers, state.lowered) = (0, state.lowered.map(|limit| limit + 1));
            }
        });
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.gate.state.send_modify(|state| state.running -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_lowered_limit_rises_slowly() {
        let gate = Arc::<Gate>::default();
        let lowered = || gate.state.borrow().lowered;
        let (first, second) = (gate.enter(8, &|_| {}).await, gate.enter(8, &|_| {}).await);
        assert!(gate.pause(Unavailable::RateLimited, None, Some(&second)));
        (1..ANSWERS_TO_RISE).for_each(|_| first.answered());
        assert_eq!(lowered(), Some(1));
        first.answered();
        assert_eq!(lowered(), Some(2));
    }
}
