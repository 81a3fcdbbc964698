//! What the user does to a memo: edit, finish, snooze, trash, and undo any of it.

use jiff::{SignedDuration, ZonedDateTime, civil::Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Memo, MemoContext, MemoId, Memos, Outcome, Timing, UndoId,
    category::{Category, Learned},
    fault::MemoFault,
    firing,
    occurrences::pass_occurrence,
    record::{Record, check_content},
    reminder::Reminder,
    rewriting::{merged, rewrite},
    time::{Schedule, instant},
    undo,
};
use crate::{
    Moment, Result, outbox,
    store::{Topic, Tx},
};

const MOST_AT_ONCE: usize = 500;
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

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
#[non_exhaustive]
pub struct ChangedMemos {
    pub memos: Vec<Memo>,
    /// None if all were already as asked.
    pub undo: Option<UndoId>,
}

impl Memos {
    pub async fn change(&self, id: MemoId, change: MemoChange) -> Result<ChangedMemo> {
        self.change_by(id, move |record, context, learned| apply(change.clone(), record, context, learned))
            .await
    }

    /// One change to each of several memos, all or none, which one undo takes back.
    pub async fn change_many(&self, ids: Vec<MemoId>, change: MemoChange) -> Result<ChangedMemos> {
        if matches!(change, MemoChange::Edit { content: Some(_), .. }) {
            return Err(MemoFault::OneTextForMany.into());
        }
        self.change_each(ids, move |record, context, learned| apply(change.clone(), record, context, learned))
            .await
    }

    /// As [`Memos::change`], for an edit that began from the text `started_from`. What was written since is kept.
    pub async fn change_from(
        &self,
        id: MemoId,
        change: MemoChange,
        started_from: Option<String>,
    ) -> Result<ChangedMemo> {
        self.change_by(id, move |record, context, learned| {
            let mut change = change.clone();
            if let MemoChange::Edit { content: Some(text), .. } = &mut change {
                check_content(text)?;
                *text =
                    merged(started_from.as_deref().ok_or(MemoFault::NoStartingText)?, &record.content, text);
            }
            apply(change, record, context, learned)
        })
        .await
    }

    pub(super) async fn change_by(
        &self,
        id: MemoId,
        change: impl Fn(&mut Record, &MemoContext, &Learned) -> Result<()> + Send + 'static,
    ) -> Result<ChangedMemo> {
        let ChangedMemos { mut memos, undo } = self.change_each(vec![id], change).await?;
        Ok(ChangedMemo { memo: memos.pop().ok_or(MemoFault::NotFound { id: id.0 })?, undo })
    }

    pub(super) async fn change_each(
        &self,
        mut ids: Vec<MemoId>,
        change: impl Fn(&mut Record, &MemoContext, &Learned) -> Result<()> + Send + 'static,
    ) -> Result<ChangedMemos> {
        ids.sort();
        ids.dedup();
        if ids.len() > MOST_AT_ONCE {
            return Err(MemoFault::TooMany { limit: MOST_AT_ONCE }.into());
        }
        let (context, memos) = (self.memo_context().await?, self.clone());
        self.context
            .store
            .write(move |tx| {
                let (learned, mut changed) =
                    (memos.learned(tx)?, ChangedMemos { memos: Vec::new(), undo: None });
                for id in ids {
                    let stored = Record::load(tx, id)?;
                    let mut before = stored.clone();
                    // The user acts by the clock that they see.
                    firing::trust_clock(tx, &mut before, context.moment())?;
                    let mut record = before.clone();
                    change(&mut record, &context, &learned)?;
                    if record != before {
                        changed.undo = Some(undo::keep(tx, &before, &record, changed.undo)?);
                    }
                    save(tx, &stored, &record, &context)?;
                    changed.memos.push(record.show(tx, &context)?);
                }
                Ok(changed)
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
                let said = record.reminder.take().map(|it| it.into_plan(&context.now, context.calendar()));
                (record.reminder, record.timed_by_user) = (timing.applied_to(said, context)?, true);
                record.refinement.iter_mut().for_each(|refinement| refinement.reminder_changed = false);
            }
        }
        MemoChange::Done | MemoChange::Acknowledge
            if record.live_reminder().is_some_and(Reminder::goes_on) =>
        {
            let or_next = matches!(change, MemoChange::Done);
            pass_occurrence(record, Outcome::Done, context, |reminder| {
                reminder.tick(or_next, &context.now, context.calendar())
            });
        }
        MemoChange::Done | MemoChange::Acknowledge | MemoChange::Finish => {
            let repeat = record.live_reminder().filter(|it| it.repeats() && it.due().is_some());
            if let Some(event) =
                repeat.and_then(|it| it.present_event(context.now.time_zone(), context.calendar()))
            {
                record.remember(event.start, Outcome::Done, now);
            }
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
