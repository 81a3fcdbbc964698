//! The one query behind every list, search and question. It pages by key and never counts its matches.

use rusqlite::{Connection, params_from_iter, types::Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    MemoId,
    category::Category,
    record::{COLUMNS, Record},
};
use crate::{
    Moment, Result,
    store::search,
    text::{hashtags, tag_ranges},
};

pub(super) const ALL_TIME: (Moment, Moment) = (Moment(i64::MIN), Moment(i64::MAX));

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    Done,
    Trash,
}

impl Status {
    /// From an English or Chinese name, in any letter case.
    pub fn parse(name: &str) -> Option<Self> {
        match name.trim().to_lowercase().as_str() {
            "pending" | "待处理" | "待處理" | "未完成" => Some(Self::Pending),
            "done" | "已完成" | "完成" => Some(Self::Done),
            "trash" | "回收站" | "已删除" => Some(Self::Trash),
            _ => None,
        }
    }
}

/// Where a page ended: the last row's sort key and id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
#[ts(export, export_to = "memos/", rename = "MemoCursor")]
pub struct Cursor(pub(super) i64, pub(super) MemoId);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Order {
    #[default]
    Newest,
    /// By the time of writing, for a filter that has `created`.
    LatestWritten,
    /// This and the next leave out memos without a reminder.
    Soonest,
    LatestReminder,
    /// For done or trashed memos only.
    LatestClosed,
}

/// Periods include their start and not their end.
#[derive(Debug, Clone, Default)]
pub(super) struct Filter {
    /// None is everything outside the trash.
    pub status: Option<Status>,
    pub category: Option<Category>,
    pub words: String,
    pub has_reminder: Option<bool>,
    pub repeats: Option<bool>,
    pub listed: Option<(Moment, Moment)>,
    /// When an event that does not repeat begins.
    pub begins: Option<(Moment, Moment)>,
    pub created: Option<(Moment, Moment)>,
    pub order: Order,
}

impl Filter {
    /// Up to `limit` records after `after`, each with the cursor that continues from it.
    pub(super) fn find(
        &self,
        db: &Connection,
        after: Option<Cursor>,
        limit: usize,
    ) -> Result<Vec<(Record, Cursor)>> {
        let mut values: Vec<Value> = Vec::new();
        let mut bind = |value: Value| {
            values.push(value);
            format!("?{}", values.len())
        };
        let mut conditions = vec![match self.status {
            Some(Status::Pending) => "state = 'pending'".to_owned(),
            Some(Status::Done) => "state = 'done'".to_owned(),
            Some(Status::Trash) => "state = 'trash'".to_owned(),
            // Naming the states opens their indexes, which an order by id is better off without.
            None if self.order != Order::Newest => "state IN ('pending', 'done')".to_owned(),
            None => "state != 'trash'".to_owned(),
        }];
        conditions
            .extend(self.category.map(|it| format!("category = {}", bind(it.as_str().to_owned().into()))));
        conditions.extend(self.has_reminder.map(|has| format!("(listed_at IS NOT NULL) = {has}")));
        conditions.extend(self.repeats.map(|repeats| if repeats { "repeats" } else { "NOT repeats" }.into()));
        // SQLite seeks by one bound on each side, so the cursor narrows the period itself.
        let listed = self.listed.map(|(from, until)| match (after, self.order) {
            (Some(Cursor(time, _)), Order::Soonest) => (from.max(Moment(time)), until),
            (Some(Cursor(time, _)), Order::LatestReminder) => {
                (from, until.min(Moment(time.saturating_add(1))))
            }
            _ => (from, until),
        });
        for (column, period) in
            [("listed_at", listed), ("once_at", self.begins), ("created_at", self.created)]
        {
            if let Some((from, until)) = period {
                let (from, until) = (bind(from.0.into()), bind(until.0.into()));
                conditions.push(format!("{column} >= {from} AND {column} < {until}"));
            }
        }

        let mut words = self.words.clone();
        for range in tag_ranges(&self.words).into_iter().rev() {
            words.replace_range(range, " ");
        }
        for tag in hashtags(&self.words) {
            // #books also finds #books/history, and '0' is the character after '/'.
            let tag = bind(tag.into());
            conditions.push(format!(
                "id IN (SELECT memo FROM memo_tags WHERE tag = {tag} OR tag > {tag} || '/' AND tag < {tag} || '0')"
            ));
        }

        // The search table leads the join and gives rows newest first, so a common word stops at the limit.
        let (mut tables, mut id) = ("memos", "id");
        if !words.trim().is_empty() {
            match search::match_query(&words) {
                Some(query) => {
                    (tables, id) =
                        ("memo_search CROSS JOIN memos ON id = memo_search.rowid", "memo_search.rowid");
                    conditions.push(format!("memo_search MATCH {}", bind(query.into())));
                }
                // Signs and emoji are not indexed.
                None => conditions.push(format!("instr(content, {})", bind(words.trim().to_owned().into()))),
            }
        }

        let (key, direction, beyond) = match self.order {
            Order::Newest => (None, "DESC", '<'),
            Order::LatestWritten => (Some("created_at"), "DESC", '<'),
            Order::Soonest => (Some("listed_at"), "ASC", '>'),
            Order::LatestReminder => (Some("listed_at"), "DESC", '<'),
            Order::LatestClosed => (Some("closed_at"), "DESC", '<'),
        };
        conditions.extend(key.map(|key| format!("{key} IS NOT NULL")));
        conditions.extend(after.map(|Cursor(time, last)| match key {
            Some(key) => format!("({key}, id) {beyond} ({}, {})", bind(time.into()), bind(last.0.into())),
            None => format!("{id} < {}", bind(last.0.into())),
        }));
        let order = key.map_or(format!("{id} DESC"), |key| format!("{key} {direction}, id {direction}"));
        let sql = format!(
            "SELECT {COLUMNS}, {} AS sort_key FROM {tables} WHERE {} ORDER BY {order} LIMIT {}",
            key.unwrap_or("0"),
            conditions.join(" AND "),
            bind(i64::try_from(limit).unwrap_or(i64::MAX).into()),
        );
        let mut query = db.prepare_cached(&sql)?;
        let rows = query.query_and_then(params_from_iter(values), |row| {
            Ok((Record::from_row(row)?, Cursor(row.get("sort_key")?, row.get(0)?)))
        })?;
        rows.collect()
    }
}
