//! Memos: one sentence in, a category and a reminder out.

mod agenda;
mod answer;
mod capture;
pub mod category;
mod change;
mod fault;
mod feishu;
mod filter;
mod firing;
mod full_reading;
mod history;
mod leftovers;
mod lists;
mod occurrences;
mod plan_form;
pub mod question;
pub mod reading;
mod record;
mod recurrence;
mod refine;
mod reminder;
mod restore;
mod rewriting;
mod tags;
#[cfg(test)]
mod tests;
pub mod time;
mod timeline;
mod transfer;
mod undo;
mod view;

use std::sync::{Arc, Mutex};

pub use agenda::{Agenda, AgendaDay, Glance};
pub use answer::Answer;
pub use capture::{NewMemo, Reader, Timing};
use category::Learned;
pub use change::{ChangedMemo, ChangedMemos, MemoChange};
pub use feishu::{FeishuStatus, FeishuStep};
pub use filter::{Cursor, Status};
pub use full_reading::{FullReading, ReadPart};
pub use history::{Outcome, Past};
use jiff::ZonedDateTime;
pub use lists::{Listing, MemoCounts, MemoPage, MemoView};
pub(crate) use plan_form::PlanForm;
use reading::Preferences;
pub use record::{MemoId, Refinement};
pub(crate) use recurrence::Recurrence;
pub(crate) use restore::keep_delivered;
use rusqlite::Connection;
pub use tags::Tag;
use time::Calendar;
pub use timeline::{Entry, Timeline};
pub(crate) use transfer::MemoFile;
pub use transfer::{
    ExportFormat, ImportId, ImportOptions, ImportPreview, ImportSource, Imported, PastImport, PreviewRow,
    UndoneImport,
};
pub use undo::UndoId;
pub use view::{Memo, MemoReminder};

use crate::{Error, Moment, Result, context::Context, services::Services, settings::Settings};

#[derive(Clone)]
pub struct Memos {
    context: Context,
    services: Services,
    /// What the corrections teach, with a stamp of the corrections that it was worked out from.
    lessons: Arc<Mutex<(i64, Arc<Learned>)>>,
    last_tick: Arc<tokio::sync::Mutex<firing::LastTick>>,
}

/// The time and the settings, fixed for the length of one operation.
#[derive(Clone)]
struct MemoContext {
    now: ZonedDateTime,
    settings: Settings,
    preferences: Preferences,
}

impl Memos {
    pub(crate) fn new(context: Context, services: Services) -> Self {
        Self { context, services, lessons: Arc::default(), last_tick: Arc::default() }
    }

    /// Names a year whose holidays no table has: this one, or from 1 December the next.
    pub async fn holiday_warning(&self) -> Result<Option<Error>> {
        let context = self.memo_context().await?;
        let year = context.now.year();
        let missing = (year..=year + i16::from(context.now.month() == 12))
            .find(|year| !context.calendar().knows(*year));
        Ok(missing.map(|year| fault::MemoFault::NoHolidays { year }.into()))
    }

    /// True the first time only: the caller then says that reminders need the app running.
    pub async fn explain_delivery(&self) -> Result<bool> {
        let is_first = !self.context.settings().await?.memo.delivery_explained;
        if is_first {
            self.context.config.set("memo.delivery_explained", true.into()).await?;
        }
        Ok(is_first)
    }

    async fn memo_context(&self) -> Result<MemoContext> {
        let settings = self.context.settings().await?;
        Ok(MemoContext {
            now: self.context.clock.zoned(),
            preferences: Preferences::new(&settings),
            settings,
        })
    }

    async fn query<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection, &MemoContext) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let context = self.memo_context().await?;
        self.context.store.read(move |db| query(db, &context)).await
    }
}

impl MemoContext {
    fn moment(&self) -> Moment {
        (&self.now).into()
    }

    fn calendar(&self) -> &Calendar {
        &self.preferences.calendar
    }

    fn uses_model(&self) -> bool {
        self.settings.memo.use_model && !self.settings.model.base_url.is_empty()
    }
}
