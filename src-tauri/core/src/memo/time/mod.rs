//! Time in memos: finding it in a sentence, and working out when a reminder fires.

mod calendar;
pub(crate) mod days;
mod repeat;
mod schedule;

pub use calendar::Calendar;
pub use repeat::Repeat;
pub(crate) use schedule::instant;
pub use schedule::{Alert, Schedule};
