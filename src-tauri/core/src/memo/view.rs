//! A memo as the window and `hdesk` see it.

use rusqlite::Connection;
use serde::Serialize;
use ts_rs::TS;

use super::{
    MemoContext,
    category::Category,
    record::{MemoId, Record, Refinement},
    reminder::Reminder,
    time::Schedule,
};
use crate::{
    Link, Moment, Result,
    outbox::{self, Delivery},
};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct Memo {
    pub id: MemoId,
    pub content: String,
    pub category: Category,
    pub created_at: Moment,
    pub done_at: Option<Moment>,
    pub trashed_at: Option<Moment>,
    pub link: Option<Link>,
    pub reminder: Option<MemoReminder>,
    /// The model has yet to look at it.
    pub awaits_model: bool,
    pub refinement: Option<Refinement>,
    /// How its latest reminder fared on each channel.
    pub deliveries: Vec<Delivery>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct MemoReminder {
    pub schedule: Schedule,
    /// The next firing time, or the last one when there is no other.
    pub remind_at: Moment,
    /// The occurrence that a list shows: the one that is due, the one that was asked about, or the next.
    pub listed_at: Moment,
    /// It has fired and is not handled.
    pub due: bool,
    pub snoozed: bool,
    pub repeat_text: Option<String>,
    /// It counts working days in this year, whose 调休 no table has yet.
    pub unknown_year: Option<i16>,
}

impl Record {
    pub(super) fn show(self, db: &Connection, context: &MemoContext) -> Result<Memo> {
        let deliveries =
            if self.reminder.is_some() { outbox::deliveries(db, &self.subject())? } else { Vec::new() };
        let pending = self.is_pending();
        Ok(Memo {
            id: self.id,
            content: self.content,
            category: self.category,
            created_at: self.created_at,
            done_at: self.done_at,
            trashed_at: self.trashed_at,
            link: self.link,
            reminder: self.reminder.map(|reminder| show_reminder(reminder, pending, context)),
            awaits_model: self.awaits_model,
            refinement: self.refinement,
            deliveries,
        })
    }
}

fn show_reminder(reminder: Reminder, pending: bool, context: &MemoContext) -> MemoReminder {
    let repeat = reminder.plan.schedule.repeat.as_ref();
    let year = reminder.remind_at().in_zone(context.now.time_zone()).year();
    let counts_workdays = repeat.is_some_and(|repeat| repeat.follows_workdays());
    MemoReminder {
        remind_at: reminder.remind_at(),
        listed_at: reminder.listed_at(),
        due: pending && reminder.due().is_some(),
        snoozed: pending && reminder.is_snoozed(),
        repeat_text: reminder.plan.repeat_text(context.preferences.language),
        unknown_year: (counts_workdays && !context.calendar().knows(year)).then_some(year),
        schedule: reminder.plan.schedule,
    }
}
