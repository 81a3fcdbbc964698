//! The time grammar, for what is no memo: the times that a phrase such as "every Monday 9am" names.

use serde::{Deserialize, Serialize};

use super::{Memos, category::Learned, reading::interpret, time::Plan};
use crate::{Moment, Result};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recurrence(Plan);

impl Memos {
    /// `None` unless every time word of `words` goes into one schedule.
    pub(crate) async fn recurrence(&self, words: &str) -> Result<Option<Recurrence>> {
        let context = self.memo_context().await?;
        let read = interpret(words, &context.now, &context.preferences, &Learned::default());
        let is_whole = read.unread.is_empty() && read.cuts.is_empty();
        Ok(read.timing.chosen.filter(|_| is_whole).map(Recurrence))
    }

    /// Its first time after now, and its repeat in the user's language.
    pub(crate) async fn upcoming(
        &self,
        Recurrence(plan): &Recurrence,
    ) -> Result<(Option<Moment>, Option<String>)> {
        let context = self.memo_context().await?;
        let next = plan.next_after(context.moment(), None, context.now.time_zone(), context.calendar());
        Ok((next, plan.repeat_text(context.preferences.language)))
    }
}
