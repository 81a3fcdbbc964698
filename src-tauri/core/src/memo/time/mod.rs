//! Time in memos: finding it in a sentence, and working out when a reminder fires.
//!
//! A sentence is `folded` to one spelling, and the `grammar` fills a `frame` for each time expression, with
//! some `guessing` at bare numbers. Expressions about one time become a `candidate`, `resolve` turns frames into
//! schedules, and `sentence` picks among them by the `cues` around each. The result is a `plan`: a schedule with
//! its `shape`, `alerts` and `ending`. What was not used is `leftovers`. `amend` changes one part of a plan.

mod alerts;
pub(crate) mod amend;
mod calendar;
mod candidate;
mod cues;
pub(crate) mod days;
mod ending;
mod event;
mod festival;
pub(crate) mod folded;
pub(crate) mod frame;
pub(crate) mod grammar;
mod guessing;
mod leftovers;
mod plan;
#[cfg(test)]
mod properties;
mod repeat;
pub(crate) mod resolve;
mod schedule;
pub(crate) mod sentence;
mod shape;
mod tasks;
mod tense;
#[cfg(test)]
pub(crate) mod tests;

pub use calendar::Calendar;
pub(crate) use calendar::holiday_key;
pub(crate) use cues::asks_for_reminder;
pub use event::Event;
pub(crate) use plan::{Exception, Plan, Span};
pub use repeat::Repeat;
pub(crate) use schedule::instant;
pub use schedule::{Alert, Schedule};
