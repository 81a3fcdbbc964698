//! What a reminder does when the clock is set back past its last firing.
//!
//! Either the clock was ahead and is now right, or it was right and is now behind, and nothing tells which. So the
//! reminder is armed by the new time and keeps its old state. If the clock then runs up to the next occurrence, the
//! new time stands. If it first jumps to where it was, the old state returns and nothing rings twice.

use jiff::{SignedDuration, ZonedDateTime};

use super::{Progress, Reminder};
use crate::{Moment, memo::time::Calendar};

/// A smaller step back is an ordinary correction, for which no reminder rings again.
pub(in crate::memo) const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(5);
/// A clock that is seen this close before an occurrence has run there, and not jumped.
const APPROACH: SignedDuration = SignedDuration::from_mins(15);

impl Reminder {
    /// The clock's time when it was last announced.
    pub(in crate::memo) fn fired_at(&self) -> Option<Moment> {
        self.progress.fired.map(|fired| fired.when)
    }

    /// Takes back what fired later than `now`.
    pub(in crate::memo) fn rewind(&mut self, now: &ZonedDateTime, calendar: &Calendar) {
        let (moment, ahead) = (Moment::from(now), self.progress);
        let Some(fired) = self.progress.fired.as_mut().filter(|fired| fired.when > moment) else { return };
        let occurrence = fired.occurrence;
        if occurrence <= moment {
            // It was due by either time. Only what was counted from the later one moves.
            let error = std::mem::replace(&mut fired.when, moment).0 - moment.0;
            for time in self.progress.nag_at.iter_mut().chain(&mut self.progress.snoozed_until) {
                time.0 -= error;
            }
            return;
        }
        let is_sound = |before: &Progress| before.fired.is_none_or(|fired| fired.when <= moment);
        self.progress = match self.before_firing.take().map(|before| *before).filter(is_sound) {
            // Handling the early occurrence also dealt with any before it.
            Some(before) if ahead.due.is_none() => Progress { due: None, nag_at: None, ..before },
            Some(before) => before,
            None => {
                let next = self.plan.next_after(moment, None, now.time_zone(), calendar);
                Progress::armed_for(next.unwrap_or(occurrence), now)
            }
        };
        self.before_rewind.get_or_insert(Box::new(ahead));
    }

    pub(super) fn clock_check_at(&self) -> Option<Moment> {
        self.before_rewind.as_ref().and(self.upcoming()).map(|next| next.plus(-APPROACH))
    }

    /// Returns to the state before the rewind if the clock is back where it was, and says whether it did.
    pub(in crate::memo) fn resume(&mut self, now: Moment) -> bool {
        let is_past = |ahead: &mut Box<Progress>| ahead.fired.is_some_and(|fired| fired.when < now);
        self.before_rewind.take_if(is_past).map(|ahead| self.progress = *ahead).is_some()
    }

    /// Takes the present time as the right one, and says whether that was in doubt.
    pub(in crate::memo) fn trust_clock(&mut self) -> bool {
        self.before_rewind.take().is_some()
    }
}
