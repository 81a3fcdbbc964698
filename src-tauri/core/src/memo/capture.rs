//! Reading a sentence with what the user's corrections have taught, and saving it as a memo.

use std::sync::{Arc, PoisonError};

use jiff::{ZonedDateTime, civil::DateTime};
use rusqlite::Connection;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use super::{
    FullReading, Memo, MemoContext, Memos,
    category::{Category, Learned},
    fault::MemoFault,
    full_reading::{parts, read_fully},
    reading::{Interpretation, Preferences, Reading, interpret, read},
    record::{Record, check_content, check_length},
    reminder::Reminder,
    time::{Plan, Schedule, amend},
};
use crate::{
    Link, Result,
    store::{Topic, Tx},
};

/// The reminder that the user asks for, in place of what the text says.
#[derive(Debug, Clone, PartialEq, Deserialize, TS, JsonSchema)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum Timing {
    Never,
    /// A local time. If the text names a repeat, that goes on afterwards.
    At(
        #[ts(type = "string")]
        #[schemars(with = "String")]
        DateTime,
    ),
    Schedule(Schedule),
    /// A phrase such as 每周五下午三点. In an edit, what it does not name stays as it is.
    Words(String),
}

#[derive(Debug, Clone, Default, Deserialize, TS, JsonSchema)]
#[serde(default)]
#[ts(export, export_to = "memos/", optional_fields)]
pub struct NewMemo {
    pub content: String,
    pub category: Option<Category>,
    pub timing: Option<Timing>,
    pub link: Option<Link>,
}

/// Reads many sentences by the same settings and corrections.
pub struct Reader {
    preferences: Preferences,
    learned: Arc<Learned>,
}

impl Reader {
    pub fn read(&self, text: &str, now: &ZonedDateTime) -> Result<Reading> {
        check_length(text)?;
        Ok(read(text, now, &self.preferences, &self.learned))
    }

    pub fn read_fully(&self, text: &str, now: &ZonedDateTime) -> Result<FullReading> {
        check_length(text)?;
        Ok(read_fully(text, now, &self.preferences, &self.learned))
    }
}

impl Memos {
    pub async fn reader(&self) -> Result<Reader> {
        let (context, memos) = (self.memo_context().await?, self.clone());
        let learned = self.context.store.read(move |db| memos.learned(db)).await?;
        Ok(Reader { preferences: context.preferences, learned })
    }

    /// What saving `text` now would make of it. Nothing is stored, and no model is asked.
    pub async fn read(&self, text: String) -> Result<Reading> {
        let (reader, now) = (self.reader().await?, self.context.clock.zoned());
        tokio::task::spawn_blocking(move || reader.read(&text, &now)).await?
    }

    /// As [`Memos::read`], with every firing time, the unused time words and the sentence's parts.
    pub async fn read_fully(&self, text: String) -> Result<FullReading> {
        let (reader, now) = (self.reader().await?, self.context.clock.zoned());
        tokio::task::spawn_blocking(move || reader.read_fully(&text, &now)).await?
    }

    /// Saves at once, by the offline reading of whatever `new` leaves open.
    pub async fn add(&self, new: NewMemo) -> Result<Memo> {
        check_content(&new.content)?;
        let (context, memos) = (self.memo_context().await?, self.clone());
        self.context
            .store
            .write(move |tx| {
                let said = interpret(&new.content, &context.now, &context.preferences, &*memos.learned(tx)?);
                insert(tx, new, said, &context)
            })
            .await
    }

    /// Saves each task of `text` as a memo of its own; a text with one task gives one memo.
    pub async fn add_split(&self, text: String, category: Option<Category>) -> Result<Vec<Memo>> {
        check_content(&text)?;
        let (context, memos) = (self.memo_context().await?, self.clone());
        self.context
            .store
            .write(move |tx| {
                let learned = memos.learned(tx)?;
                let whole = interpret(&text, &context.now, &context.preferences, &learned);
                let mut parts = parts(&text, &whole, &context.now, &context.preferences, &learned);
                if parts.is_empty() {
                    parts.push((text, whole));
                }
                let save = |(content, said)| {
                    insert(tx, NewMemo { content, category, ..NewMemo::default() }, said, &context)
                };
                parts.into_iter().map(save).collect()
            })
            .await
    }

    /// What the latest corrections teach. It is worked out again only when they have changed, in any process.
    pub(super) fn learned(&self, db: &Connection) -> Result<Arc<Learned>> {
        let latest = format!(
            "FROM memos WHERE corrected_at IS NOT NULL ORDER BY corrected_at DESC LIMIT {}",
            Learned::MOST
        );
        let stamp: i64 = db
            .prepare_cached(&format!(
                "SELECT coalesce(sum(corrected_at), 0) FROM (SELECT corrected_at {latest})"
            ))?
            .query_row([], |row| row.get(0))?;
        let mut cached = self.lessons.lock().unwrap_or_else(PoisonError::into_inner);
        if cached.0 != stamp {
            let mut query = db.prepare(&format!("SELECT content, category {latest}"))?;
            let rows: Vec<(String, Category)> =
                query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
            *cached = (stamp, Arc::new(Learned::new(rows.into_iter().rev())));
        }
        Ok(cached.1.clone())
    }
}

pub(super) fn insert(tx: &Tx, new: NewMemo, said: Interpretation, context: &MemoContext) -> Result<Memo> {
    let mut record =
        Record::new(new.content, new.category.unwrap_or(said.reading.category), context.moment());
    record.corrected_at = new.category.map(|_| context.moment());
    record.timed_by_user = new.timing.is_some();
    record.reminder = match new.timing {
        Some(timing) => timing.reminder(said.timing.chosen, context)?,
        None => said.timing.chosen.and_then(|plan| Reminder::new(plan, &context.now, context.calendar())),
    };
    record.awaits_model = context.uses_model() && new.link.is_none();
    record.link = new.link;
    record.insert(tx)?;
    tx.changed(Topic::Memo, Some(record.id.0))?;
    record.show(tx, context)
}

impl Timing {
    /// The reminder after an edit of one that has this `plan`.
    pub(super) fn applied_to(self, plan: Option<Plan>, context: &MemoContext) -> Result<Option<Reminder>> {
        if let (Self::Words(words), Some(plan)) = (&self, &plan) {
            check_length(words)?;
            let (preferences, now) = (&context.preferences, &context.now);
            if let Some(amended) =
                amend::by_words(plan, words, preferences.day_first, &preferences.resolver(now))
            {
                return Ok(Some(
                    Reminder::new(amended, now, context.calendar()).ok_or(MemoFault::NeverFires)?,
                ));
            }
        }
        self.reminder(plan, context)
    }

    /// `said` is the plan that the memo has so far, by its text or otherwise.
    fn reminder(self, said: Option<Plan>, context: &MemoContext) -> Result<Option<Reminder>> {
        let start =
            |plan: Plan| Reminder::new(plan, &context.now, context.calendar()).ok_or(MemoFault::NeverFires);
        Ok(match self {
            Self::Never => None,
            Self::Schedule(schedule) => Some(start(match said {
                Some(said) => said.edited(schedule, &context.now, context.calendar()),
                None => schedule.into(),
            })?),
            Self::At(time) => {
                let once = start(Schedule::at(time).into())?;
                // A repeat that has ended leaves the one time.
                let series =
                    said.filter(|said| said.schedule.repeat.is_some()).and_then(|said| start(said).ok());
                Some(series.map_or(once.clone(), |mut series| {
                    series.start_at(&once.remind_at().in_zone(context.now.time_zone()), context.calendar());
                    series
                }))
            }
            Self::Words(words) => {
                check_length(&words)?;
                let found = interpret(&words, &context.now, &context.preferences, &Learned::default());
                let other =
                    found.reading.alternatives.into_iter().next().map(|other| Plan::from(other.schedule));
                Some(start(found.timing.chosen.or(other).ok_or(MemoFault::NoTimeIn { words })?)?)
            }
        })
    }
}
