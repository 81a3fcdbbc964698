//! The lists of memos, their counts, and search.

use std::collections::BTreeMap;

use rusqlite::Connection;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    Cursor, Memo, MemoContext, MemoId, Memos, Status,
    category::Category,
    filter::{ALL_TIME, Filter, Order},
    record::{Record, check_length},
    time::instant,
};
use crate::{Moment, Result};

const PAGE: usize = 60;
/// Counting by time stops here, since no trigger can keep up with the clock.
const MOST_COUNTED: u32 = 1000;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS, JsonSchema)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
#[ts(export, export_to = "memos/")]
pub enum MemoView {
    /// Everything pending.
    All,
    Today,
    Upcoming,
    Overdue,
    Category(Category),
    Done,
    Trash,
    /// Pending and done memos with all these words.
    Search(String),
}

#[derive(Debug, Clone, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct MemoPage {
    pub memos: Vec<Memo>,
    pub next: Option<Cursor>,
}

/// The three counts by time go no higher than 1,000.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS)]
#[ts(export, export_to = "memos/")]
pub struct MemoCounts {
    pub all: u32,
    pub today: u32,
    pub upcoming: u32,
    pub overdue: u32,
    pub categories: BTreeMap<Category, u32>,
    pub done: u32,
    pub trash: u32,
}

/// What `hdesk memo list` asks for.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    pub category: Option<Category>,
    /// None is everything outside the trash.
    pub status: Option<Status>,
    pub words: String,
    pub limit: Option<usize>,
}

impl Memos {
    pub async fn get(&self, id: MemoId) -> Result<Memo> {
        self.query(move |db, context| Record::load(db, id)?.show(db, context)).await
    }

    pub async fn page(&self, view: MemoView, after: Option<Cursor>) -> Result<MemoPage> {
        self.query(move |db, context| {
            let mut rows = view.filter(context)?.find(db, after, PAGE + 1)?;
            let next = (rows.len() > PAGE).then(|| rows[PAGE - 1].1);
            rows.truncate(PAGE);
            Ok(MemoPage { memos: show_all(db, context, rows)?, next })
        })
        .await
    }

    /// Newest first.
    pub async fn list(&self, Listing { category, status, words, limit }: Listing) -> Result<Vec<Memo>> {
        check_length(&words)?;
        let filter = Filter { category, status, words, ..Filter::default() };
        self.query(move |db, context| {
            show_all(db, context, filter.find(db, None, limit.unwrap_or(usize::MAX))?)
        })
        .await
    }

    pub async fn search(&self, words: &str, limit: usize) -> Result<Vec<Memo>> {
        self.list(Listing { words: words.to_owned(), limit: Some(limit), ..Listing::default() }).await
    }

    /// The reminders that have fired and are not handled, latest first.
    pub async fn due(&self, limit: usize) -> Result<Vec<Memo>> {
        self.query(move |db, context| {
            due(db, limit)?.into_iter().map(|record| record.show(db, context)).collect()
        })
        .await
    }

    /// What is due, from whichever day, and today's other reminders, by time. At most a page of each.
    pub async fn today(&self) -> Result<Vec<Memo>> {
        self.query(|db, context| {
            let mut records = due(db, PAGE)?;
            // Their time has come, but nothing that delivers has run since.
            records.extend(Record::select(
                db,
                "WHERE wake_at <= ?1 LIMIT ?2",
                (context.moment(), PAGE as i64),
            )?);
            records
                .extend(MemoView::Today.filter(context)?.find(db, None, PAGE)?.into_iter().map(|row| row.0));
            records.sort_by_key(|record| (record.reminder.as_ref().map(|it| it.listed_at()), record.id));
            records.dedup_by_key(|record| record.id);
            records.into_iter().map(|record| record.show(db, context)).collect()
        })
        .await
    }

    pub async fn counts(&self) -> Result<MemoCounts> {
        self.query(|db, context| {
            let within = |view: MemoView| -> Result<u32> {
                let (from, until) = view.filter(context)?.listed.unwrap_or(ALL_TIME);
                let sql = "SELECT count(*) FROM (SELECT 1 FROM memos
                    WHERE state = 'pending' AND listed_at >= ?1 AND listed_at < ?2 LIMIT ?3)";
                Ok(db.prepare_cached(sql)?.query_row((from, until, MOST_COUNTED), |row| row.get(0))?)
            };
            let mut counts = MemoCounts {
                today: within(MemoView::Today)?,
                upcoming: within(MemoView::Upcoming)?,
                overdue: within(MemoView::Overdue)?,
                categories: Category::ALL.map(|category| (category, 0)).into(),
                ..MemoCounts::default()
            };
            let mut query = db.prepare_cached("SELECT state, category, count FROM memo_counts")?;
            for row in query.query_map([], |row| <(String, Category, u32)>::try_from(row))? {
                let (state, category, count) = row?;
                match Status::parse(&state) {
                    Some(Status::Done) => counts.done += count,
                    Some(Status::Trash) => counts.trash += count,
                    Some(Status::Pending) | None => {
                        counts.all += count;
                        counts.categories.insert(category, count);
                    }
                }
            }
            Ok(counts)
        })
        .await
    }
}

impl MemoView {
    fn filter(self, context: &MemoContext) -> Result<Filter> {
        let (today, zone) = (context.now.date(), context.now.time_zone());
        let start_of = |day: Option<jiff::civil::Date>| {
            day.and_then(|day| instant(day.into(), zone)).unwrap_or(context.moment())
        };
        let (midnight, next_midnight) = (start_of(Some(today)), start_of(today.tomorrow().ok()));
        let pending = Filter { status: Some(Status::Pending), ..Filter::default() };
        let timed = |period, order| Filter { listed: Some(period), order, ..pending.clone() };
        let closed =
            |status| Filter { status: Some(status), order: Order::LatestClosed, ..Filter::default() };
        Ok(match self {
            Self::All => pending,
            Self::Today => timed((midnight, next_midnight), Order::Soonest),
            Self::Upcoming => timed((next_midnight, ALL_TIME.1), Order::Soonest),
            Self::Overdue => timed((ALL_TIME.0, Moment(context.moment().0 + 1)), Order::LatestReminder),
            Self::Category(category) => Filter { category: Some(category), ..pending },
            Self::Done => closed(Status::Done),
            Self::Trash => closed(Status::Trash),
            Self::Search(words) => check_length(&words).map(|()| Filter { words, ..Filter::default() })?,
        })
    }
}

fn due(db: &Connection, limit: usize) -> Result<Vec<Record>> {
    let limit = i64::try_from(limit).unwrap_or(i64::MAX);
    Record::select(db, "WHERE due_at IS NOT NULL ORDER BY due_at DESC LIMIT ?1", [limit])
}

fn show_all(db: &Connection, context: &MemoContext, rows: Vec<(Record, Cursor)>) -> Result<Vec<Memo>> {
    rows.into_iter().map(|(record, _)| record.show(db, context)).collect()
}
