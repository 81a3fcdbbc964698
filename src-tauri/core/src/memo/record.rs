//! A memo as it is stored. Every write goes through here, which keeps the indexes and the search table in step.

use std::fmt;

use rusqlite::{
    Connection, Row,
    types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use ts_rs::TS;

use super::{category::Category, fault::MemoFault, history::Past, reminder::Reminder};
use crate::{
    Error, Link, Moment, Result,
    store::{Topic, Tx, search},
    text::hashtags,
};

/// In characters.
pub(super) const LONGEST_CONTENT: usize = 20_000;

/// What [`Record::from_row`] reads.
pub(super) const COLUMNS: &str = "id, content, category, created_at, done_at, trashed_at, link, corrected_at,
    timed_by_user, awaits_model, refinement, reminder, history";

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, JsonSchema,
)]
#[ts(export, export_to = "memos/")]
pub struct MemoId(pub i64);

/// What the model made of a memo after it was saved.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct Refinement {
    /// The category before, if the model changed it.
    pub category_was: Option<Category>,
    pub reminder_changed: bool,
    /// The firing time before that change; none if there was no reminder.
    pub remind_at_was: Option<Moment>,
    /// The persona's line.
    pub reply: Option<String>,
    pub error: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub id: MemoId,
    pub content: String,
    pub category: Category,
    pub created_at: Moment,
    pub done_at: Option<Moment>,
    pub trashed_at: Option<Moment>,
    pub link: Option<Link>,
    /// When the user chose the category, if they did.
    pub corrected_at: Option<Moment>,
    pub timed_by_user: bool,
    pub awaits_model: bool,
    pub refinement: Option<Refinement>,
    pub reminder: Option<Reminder>,
    /// Of a repeat, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<Past>,
}

impl Record {
    /// A pending memo with no reminder. It gets its id from [`Record::insert`].
    pub(super) fn new(content: String, category: Category, created_at: Moment) -> Self {
        Self {
            id: MemoId(0),
            content,
            category,
            created_at,
            done_at: None,
            trashed_at: None,
            link: None,
            corrected_at: None,
            timed_by_user: false,
            awaits_model: false,
            refinement: None,
            reminder: None,
            history: Vec::new(),
        }
    }

    pub(super) fn is_pending(&self) -> bool {
        self.done_at.is_none() && self.trashed_at.is_none()
    }

    /// The reminder, while it can fire.
    pub(super) fn live_reminder(&self) -> Option<&Reminder> {
        self.reminder.as_ref().filter(|_| self.is_pending())
    }

    pub(super) fn subject(&self) -> String {
        self.id.subject()
    }

    pub(super) fn from_row(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            content: row.get(1)?,
            category: row.get(2)?,
            created_at: row.get(3)?,
            done_at: row.get(4)?,
            trashed_at: row.get(5)?,
            link: from_json(row, 6)?,
            corrected_at: row.get(7)?,
            timed_by_user: row.get(8)?,
            awaits_model: row.get(9)?,
            refinement: from_json(row, 10)?,
            reminder: from_json(row, 11)?,
            history: from_json(row, 12)?.unwrap_or_default(),
        })
    }

    /// The records that `SELECT … FROM memos {rest}` finds.
    pub(super) fn select(db: &Connection, rest: &str, params: impl rusqlite::Params) -> Result<Vec<Self>> {
        let mut query = db.prepare_cached(&format!("SELECT {COLUMNS} FROM memos {rest}"))?;
        query.query_and_then(params, Self::from_row)?.collect()
    }

    pub(super) fn load(db: &Connection, id: MemoId) -> Result<Self> {
        Self::select(db, "WHERE id = ?1", [id])?.pop().ok_or_else(|| MemoFault::NotFound { id: id.0 }.into())
    }

    /// Stores a new memo and sets its id. The caller reports the change, so that an import does that once.
    pub(super) fn insert(&mut self, tx: &Tx) -> Result<()> {
        self.insert_row(tx)?;
        self.index(tx)
    }

    /// It is not found until it is indexed.
    pub(super) fn insert_row(&mut self, tx: &Tx) -> Result<()> {
        let sql =
            "INSERT INTO memos (id, content, category, created_at, done_at, trashed_at, link, corrected_at,
                timed_by_user, awaits_model, refinement, reminder, repeats, wake_at, due_at, listed_at, fired_at, history)
            VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18)";
        self.bind(tx, sql)?;
        self.id = MemoId(tx.last_insert_rowid());
        Ok(())
    }

    /// Stores the changes since `before`, and reports them.
    pub(super) fn update(&self, tx: &Tx, before: &Self) -> Result<()> {
        let sql = "UPDATE memos SET (content, category, created_at, done_at, trashed_at, link, corrected_at,
                timed_by_user, awaits_model, refinement, reminder, repeats, wake_at, due_at, listed_at, fired_at, history)
            = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18) WHERE id = ?1";
        self.bind(tx, sql)?;
        if self.content != before.content {
            tx.execute("DELETE FROM memo_search WHERE rowid = ?1", [self.id])?;
            tx.execute("DELETE FROM memo_tags WHERE memo = ?1", [self.id])?;
            self.index(tx)?;
        }
        tx.changed(Topic::Memo, Some(self.id.0))
    }

    fn bind(&self, tx: &Tx, sql: &str) -> Result<()> {
        let live = self.live_reminder();
        tx.prepare_cached(sql)?.execute(rusqlite::params![
            self.id,
            &self.content,
            self.category,
            self.created_at,
            self.done_at,
            self.trashed_at,
            to_json(&self.link)?,
            self.corrected_at,
            self.timed_by_user,
            self.awaits_model,
            to_json(&self.refinement)?,
            to_json(&self.reminder)?,
            live.is_some_and(|reminder| reminder.plan.is_series()),
            live.and_then(Reminder::wake_at),
            live.and_then(Reminder::due),
            self.reminder.as_ref().map(Reminder::listed_at),
            live.and_then(Reminder::fired_at),
            to_json(&(!self.history.is_empty()).then_some(&self.history))?,
        ])?;
        Ok(())
    }

    pub(super) fn index(&self, tx: &Tx) -> Result<()> {
        let sql = "INSERT INTO memo_search (rowid, words) VALUES (?1, ?2)";
        tx.prepare_cached(sql)?.execute((self.id, search::index_words(&self.content)))?;
        for tag in hashtags(&self.content) {
            tx.prepare_cached("INSERT INTO memo_tags VALUES (?1, ?2, ?3)")?.execute((
                tag,
                self.id,
                self.is_pending(),
            ))?;
        }
        Ok(())
    }
}

/// Refuses text that is blank or over the limit.
pub(super) fn check_content(content: &str) -> Result<()> {
    if content.trim().is_empty() {
        return Err(MemoFault::Empty.into());
    }
    check_length(content)
}

pub(super) fn check_length(text: &str) -> Result<()> {
    match text.chars().nth(LONGEST_CONTENT) {
        Some(_) => Err(MemoFault::TooLong { limit: LONGEST_CONTENT }.into()),
        None => Ok(()),
    }
}

fn to_json<T: Serialize>(value: &Option<T>) -> Result<Option<String>> {
    Ok(value.as_ref().map(serde_json::to_string).transpose()?)
}

fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<Option<T>> {
    Ok(row.get::<_, Option<String>>(column)?.as_deref().map(serde_json::from_str).transpose()?)
}

impl MemoId {
    /// Names this memo in the outbox.
    pub(super) fn subject(self) -> String {
        format!("memo:{self}")
    }

    /// Names the persona's line in the outbox, apart from the reminder, whose delivery the memo shows.
    pub(super) fn reply_subject(self) -> String {
        format!("memo-reply:{self}")
    }
}

impl fmt::Display for MemoId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl ToSql for MemoId {
    fn to_sql(&self, to: Assign) -> rusqlite::Result<()> {
        to.assign_int(self.0)
    }
}

impl FromSql for MemoId {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        i64::column_result(value).map(Self)
    }
}
