//! What the user does to a memo: edit, finish, snooze, trash, and undo any of it.

use jiff::{SignedDuration, ZonedDateTime, civil::Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Memo, MemoContext, MemoId, Memos, Timing, UndoId,
    category::{Category, Learned},
    fault::MemoFault,
    firing,
    reading::{Reading, interpret},
    record::{Record, check_content},
    reminder::Reminder,
    time::{Schedule, amend, instant},
    undo,
};
use crate::{
    Moment, Result, outbox,
    store::{Topic, Tx},
};

const LONGEST_SNOOZE_MINUTES: u32 = 366 * 24 * 60;

#[derive(Debug, Clone, Deserialize, TS, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum MemoChange {
    /// What is none stays as it is, or follows the new text.
    Edit {
        #[ts(optional)]
        content: Option<String>,
        #[ts(optional)]
        category: Option<Category>,
        #[ts(optional)]
        timing: Option<Timing>,
    },
    /// Finishes the memo. Of a repeat, it finishes the occurrence that is due, or else the next. Said twice, it finishes one.
    Done,
    /// Done, said to a notification. That may be an old one, so it never finishes a repeat's next occurrence.
    Acknowledge,
    /// Finishes the memo with all its repeats.
    Finish,
    /// Without minutes, by the setting.
    Snooze {
        #[ts(optional)]
        minutes: Option<u32>,
    },
    /// Until tomorrow's default hour.
    SnoozeUntilTomorrow,
    Trash,
    /// Out of the trash, or else from done back to pending.
    Restore,
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct ChangedMemo {
    pub memo: Memo,
    /// None if the memo was already as asked.
    pub undo: Option<UndoId>,
}

impl Memos {
    pub async fn change(&self, id: MemoId, change: MemoChange) -> Result<ChangedMemo> {
        self.change_by(id, move |record, context, learned| apply(change, record, context, learned)).await
    }

    /// Passes over one occurrence of a repeat: the one that is due, or else the next.
    pub async fn skip(&self, id: MemoId) -> Result<ChangedMemo> {
        self.change_by(id, move |record, context, _| {
            if !record.live_reminder().is_some_and(Reminder::repeats) {
                return Err(MemoFault::NotRepeating { id: id.0 }.into());
            }
            pass_occurrence(record, context, |reminder| reminder.skip(&context.now, context.calendar()));
            Ok(())
        })
        .await
    }

    async fn change_by(
        &self,
        id: MemoId,
        change: impl FnOnce(&mut Record, &MemoContext, &Learned) -> Result<()> + Send + 'static,
    ) -> Result<ChangedMemo> {
        let (context, memos) = (self.memo_context().await?, self.clone());
        self.context
            .store
            .write(move |tx| {
                let stored = Record::load(tx, id)?;
                let mut before = stored.clone();
                // The user acts by the clock that they see.
                firing::trust_clock(tx, &mut before, context.moment())?;
                let mut record = before.clone();
                change(&mut record, &context, &*memos.learned(tx)?)?;
                let undo = (record != before).then(|| undo::keep(tx, &before, &record)).transpose()?;
                save(tx, &stored, &record, &context)?;
                Ok(ChangedMemo { memo: record.show(tx, &context)?, undo })
            })
            .await
    }

    /// Tries again at once to deliver a reminder that failed.
    pub async fn resend(&self, id: MemoId) -> Result<()> {
        let now = self.context.clock.now();
        self.context.store.write(move |tx| outbox::resend(tx, &Record::load(tx, id)?.subject(), now)).await
    }

    /// Deletes for good what is in the trash, and tells how many that was.
    pub async fn empty_trash(&self) -> Result<usize> {
        self.context
            .store
            .write(|tx| {
                let trashed = Record::select(tx, "WHERE state = 'trash'", [])?;
                for record in &trashed {
                    outbox::forget(tx, &record.subject())?;
                    outbox::forget(tx, &record.id.reply_subject())?;
                    tx.prepare_cached("DELETE FROM memo_search WHERE rowid = ?1")?.execute([record.id])?;
                }
                tx.execute("DELETE FROM memos WHERE state = 'trash'", [])?;
                tx.changed(Topic::Memo, None)?;
                Ok(trashed.len())
            })
            .await
    }
}

/// Stores a changed memo, and withdraws what the outbox still holds of its old text or time.
pub(super) fn save(tx: &Tx, before: &Record, after: &Record, context: &MemoContext) -> Result<()> {
    if before == after {
        return Ok(());
    }
    after.update(tx, before)?;
    firing::withdraw_outdated(tx, before, after, context)
}

fn apply(change: MemoChange, record: &mut Record, context: &MemoContext, learned: &Learned) -> Result<()> {
    let now = context.moment();
    match change {
        MemoChange::Edit { content, category, timing } => {
            if let Some(content) = content.filter(|content| *content != record.content) {
                check_content(&content)?;
                rewrite(record, content, context, learned);
            }
            if let Some(category) = category {
                (record.category, record.corrected_at) = (category, Some(now));
                record.refinement.iter_mut().for_each(|refinement| refinement.category_was = None);
            }
            if let Some(timing) = timing {
                let said = record.reminder.take().map(|reminder| reminder.plan);
                (record.reminder, record.timed_by_user) = (timing.applied_to(said, context)?, true);
                record.refinement.iter_mut().for_each(|refinement| refinement.reminder_changed = false);
            }
        }
        MemoChange::Done | MemoChange::Acknowledge
            if record.live_reminder().is_some_and(Reminder::goes_on) =>
        {
            let or_next = matches!(change, MemoChange::Done);
            pass_occurrence(record, context, |reminder| {
                reminder.tick(or_next, &context.now, context.calendar())
            });
        }
        MemoChange::Done | MemoChange::Acknowledge | MemoChange::Finish => {
            record.done_at.get_or_insert(now);
        }
        MemoChange::Snooze { minutes } => {
            let minutes = minutes.unwrap_or(context.settings.memo.snooze_minutes);
            if !(1..=LONGEST_SNOOZE_MINUTES).contains(&minutes) {
                return Err(MemoFault::BadSnooze { most: LONGEST_SNOOZE_MINUTES }.into());
            }
            snooze(record, now.plus(SignedDuration::from_mins(minutes.into())), context)?;
        }
        MemoChange::SnoozeUntilTomorrow => {
            let until =
                tomorrow_at(context.preferences.default_hour, &context.now).ok_or(MemoFault::NeverFires)?;
            snooze(record, until, context)?;
        }
        MemoChange::Trash => {
            record.trashed_at.get_or_insert(now);
        }
        MemoChange::Restore => {
            let was_closed = record.trashed_at.take().or_else(|| record.done_at.take()).is_some();
            if was_closed && let Some(reminder) = &mut record.reminder {
                reminder.silence_past(&context.now, context.calendar());
            }
        }
    }
    Ok(())
}

/// Passing a repeat's last occurrence finishes the memo.
fn pass_occurrence(record: &mut Record, context: &MemoContext, pass: impl FnOnce(&mut Reminder)) {
    let Some(reminder) = &mut record.reminder else { return };
    pass(reminder);
    if !reminder.goes_on() {
        record.done_at = Some(context.moment());
    }
}

/// The reminder follows the text only if its time words changed: mending a typo the next day must not move 明天.
fn rewrite(record: &mut Record, content: String, context: &MemoContext, learned: &Learned) {
    let written = record.created_at.in_zone(context.now.time_zone());
    let interpret = |text: &str, now: &ZonedDateTime| interpret(text, now, &context.preferences, learned);
    let (old, new) = (interpret(&record.content, &written), interpret(&content, &context.now));
    let as_written = interpret(&content, &written);
    if time_words(&record.content, &old.reading) != time_words(&content, &as_written.reading)
        && (new.timing.chosen.is_some() || !record.timed_by_user)
    {
        let resolver = context.preferences.resolver(&context.now);
        let amended = record
            .reminder
            .as_ref()
            .and_then(|it| amend::by_text(&it.plan, &old.timing, &as_written.timing, &resolver));
        record.timed_by_user &= amended.is_some();
        record.reminder = amended
            .or(new.timing.chosen)
            .and_then(|plan| Reminder::new(plan, &context.now, context.calendar()));
    }
    match &mut record.corrected_at {
        Some(corrected_at) => *corrected_at = context.moment(),
        // A category that came from an import or the model is not the classifier's to change.
        None if old.reading.category != record.category => {}
        None => record.category = new.reading.category,
    }
    (record.content, record.refinement) = (content, None);
}

fn time_words(text: &str, reading: &Reading) -> Vec<u16> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let words = reading.spans.iter().filter_map(|span| units.get(span.start as usize..span.end as usize));
    words.flatten().copied().collect()
}

fn snooze(record: &mut Record, until: Moment, context: &MemoContext) -> Result<()> {
    if !record.is_pending() {
        return Err(MemoFault::NotPending { id: record.id.0 }.into());
    }
    record.timed_by_user = true;
    match &mut record.reminder {
        Some(reminder) => reminder.snooze(until),
        None => {
            let schedule = Schedule::fixed(&until.in_zone(context.now.time_zone()));
            record.reminder = Reminder::new(schedule, &context.now, context.calendar());
        }
    }
    Ok(())
}

fn tomorrow_at(hour: i8, now: &ZonedDateTime) -> Option<Moment> {
    instant(now.date().tomorrow().ok()?.to_datetime(Time::new(hour, 0, 0, 0).ok()?), now.time_zone())
}
