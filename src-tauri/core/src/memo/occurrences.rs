//! What the user does to one occurrence of a repeat: finish it, skip it or move it.

use super::{
    ChangedMemo, MemoContext, MemoId, Memos, Outcome,
    fault::MemoFault,
    record::{Record, check_length},
    reminder::Reminder,
    time::{Plan, Schedule, amend, instant},
};
use crate::{Moment, Result};

impl Memos {
    /// Passes over one occurrence of a repeat: the one that is due, or else the next.
    pub async fn skip(&self, id: MemoId) -> Result<ChangedMemo> {
        self.skip_from(id, None).await
    }

    /// As [`Memos::skip`], or with `from` the first occurrence from then on that day.
    pub async fn skip_from(&self, id: MemoId, from: Option<Moment>) -> Result<ChangedMemo> {
        self.change_by(id, move |record, context, _| {
            let (event, is_present) = occurrence(record, from, context)?;
            if is_present {
                pass_occurrence(record, Outcome::Skipped, context, |it| {
                    it.skip(&context.now, context.calendar())
                });
            } else {
                record
                    .reminder
                    .iter_mut()
                    .for_each(|it| it.except(event, None, &context.now, context.calendar()));
                record.remember(event, Outcome::Skipped, context.moment());
            }
            Ok(())
        })
        .await
    }

    /// Moves one occurrence, chosen as for [`Memos::skip_from`], with its alerts. "4pm" keeps its day, and
    /// "Friday" its hour.
    pub async fn move_occurrence(
        &self,
        id: MemoId,
        from: Option<Moment>,
        words: String,
    ) -> Result<ChangedMemo> {
        check_length(&words)?;
        self.change_by(id, move |record, context, _| {
            let (now, zone, calendar) = (&context.now, context.now.time_zone(), context.calendar());
            let (event, _) = occurrence(record, from, context)?;
            let alone = Plan::from(Schedule::at(event.in_zone(zone).datetime()));
            let preferences = &context.preferences;
            let to = amend::by_words(&alone, &words, preferences.day_first, &preferences.resolver(now))
                .filter(|moved| {
                    moved.schedule.repeat.is_none() && moved.schedule.event != alone.schedule.event
                })
                .ok_or_else(|| MemoFault::NoTimeIn { words: words.clone() })?
                .schedule
                .event;
            let Some(reminder) = &mut record.reminder else { return Ok(()) };
            let start = instant(to, zone).ok_or(MemoFault::NeverFires)?;
            if reminder.event_from(start, now, calendar) == Some(start) {
                return Err(MemoFault::OccurrenceThere.into());
            }
            reminder.except(event, Some(to), now, calendar);
            // Its alerts may all have passed, or it may now come before one that was ticked early.
            if reminder.event_from(start, now, calendar) != Some(start)
                || !reminder.rings_for(start, now, calendar)
            {
                return Err(MemoFault::NeverFires.into());
            }
            record.remember(event, Outcome::Moved { to: start }, context.moment());
            Ok(())
        })
        .await
    }
}

/// The event that is meant, and whether it is the one that is due or next.
fn occurrence(record: &Record, from: Option<Moment>, context: &MemoContext) -> Result<(Moment, bool)> {
    let (zone, calendar) = (context.now.time_zone(), context.calendar());
    let repeat = record.live_reminder().filter(|it| it.repeats());
    let (reminder, present) = repeat
        .and_then(|it| Some((it, it.present_event(zone, calendar)?.start)))
        .ok_or(MemoFault::NotRepeating { id: record.id.0 })?;
    let Some(from) = from else { return Ok((present, true)) };
    let event = reminder.event_from(from, &context.now, calendar).ok_or_else(|| MemoFault::NoOccurrence {
        id: record.id.0,
        day: from.in_zone(zone).date().to_string(),
    })?;
    Ok((event, event == present))
}

/// Passing a repeat's last occurrence finishes the memo.
pub(super) fn pass_occurrence(
    record: &mut Record,
    outcome: Outcome,
    context: &MemoContext,
    pass: impl FnOnce(&mut Reminder),
) {
    let Some(reminder) = &mut record.reminder else { return };
    let before = reminder.clone();
    pass(reminder);
    if !reminder.goes_on() {
        record.done_at = Some(context.moment());
    }
    if *reminder != before
        && let Some(event) = before.present_event(context.now.time_zone(), context.calendar())
    {
        record.remember(event.start, outcome, context.moment());
    }
}
